//! Formats, report files, colour and pipes, through the binary.

use std::process::Stdio;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Scratch, desk};

const FORMATS: [&str; 6] = ["text", "json", "sarif", "junit", "markdown", "html"];

const SOURCE: &str = r#"# A desk with one conflict.
id: desk
name: Desk
authorities: [{id: law}, {id: team}]
tools: [{id: pay, kinds: [agent]}]
scopes: [{id: bank, name: Bank}]
roles: [{id: clerk, name: Clerk, kind: agent, tools: [pay]}]
facts: [{id: amount, type: number, required: true}]
rules:
  - id: clerks-pay
    text: Clerks may pay.
    setBy: team
    who: clerk
    does: pay
    where: "*"
    then: {answer: allow}
  - id: cap
    text: Nothing over 500.
    setBy: law
    who: "*"
    does: pay
    where: "*"
    when: [{fact: amount, op: ">", value: 500}]
    then: {answer: deny}
"#;

fn scratch() -> Scratch {
    Scratch::new().with("rules.yaml", SOURCE)
}

fn sarif_results(text: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(text).unwrap()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn an_audit_in_each_format() {
    let versions = Regex::new(r#"(Z3 |"semanticVersion": ")[0-9.]+"#).unwrap();
    let assets = Regex::new(r"(?s)(<style>|<script>).*?(</style>|</script>)").unwrap();
    for format in FORMATS {
        let run = scratch().run(&format!("audit rules.yaml --format {format}")).exits(1);
        let output = if format == "sarif" { format!("{:#}", run.json()) } else { run.out };
        let output = assets.replace_all(&output, "$1…$2");
        insta::assert_snapshot!(format!("audit_{format}"), versions.replace_all(&output, "$1…"));
    }
}

#[test]
fn one_run_writes_each_format_as_it_would_print_it() {
    let scratch = scratch();
    let reports = FORMATS.map(|format| format!("--report {format}=out.{format}")).join(" ");
    scratch.run(&format!("audit rules.yaml {reports}")).exits(1).says("FAIL rules.yaml");
    for format in FORMATS {
        let printed = scratch.run(&format!("audit rules.yaml --format {format}")).exits(1);
        assert_eq!(scratch.read(&format!("out.{format}")), printed.out, "{format}");
    }
}

#[test]
fn yaml_and_json_have_one_fingerprint() {
    let value = ruleproof::document::Document::parse("a.yaml", SOURCE.as_bytes()).unwrap();
    let scratch = scratch().with("rules.json", value.value());
    let from_json = scratch.run("fingerprint rules.json").exits(0).out;
    assert_eq!(scratch.run("fingerprint rules.yaml").out, from_json);
    assert_eq!(scratch.pipe(SOURCE, "fingerprint -").out, from_json);
}

#[test]
fn a_sarif_result_keeps_its_fingerprint_when_its_lines_move() {
    let scratch = scratch();
    let result = || sarif_results(&scratch.run("audit rules.yaml --format sarif").out).remove(0);
    let before = result();
    scratch.write("rules.yaml", format!("# Two\n# more lines.\n{SOURCE}"));
    let after = result();
    let lines = [&before, &after]
        .map(|result| result["locations"][0]["physicalLocation"]["region"]["startLine"].clone());
    assert_eq!(lines, [10, 12]);
    assert_eq!(before["partialFingerprints"], after["partialFingerprints"]);
}

#[test]
fn formats_for_tools_list_more_than_text_does() {
    let rules = (0..10).map(|n| json!({"id": format!("r{n}"), "then": {"answer": "deny"}}));
    let scratch = Scratch::new().with("a.json", desk(rules.collect()));
    scratch.run("check a.json --report sarif=a.sarif").says("and 15 more");
    assert_eq!(sarif_results(&scratch.read("a.sarif")).len(), 45);
}

#[test]
fn no_earlier_pass_outlives_a_broken_rulebook() {
    for (broken, exit, verdict) in [("tools: 1", 1, "fail"), ("tools: *", 2, "unknown")] {
        let scratch = Scratch::new().with("rules.yaml", broken).with("out.md", "pass");
        scratch.run("audit rules.yaml --report markdown=out.md").exits(exit);
        assert!(scratch.read("out.md").contains(&format!(": {verdict}\n")), "{broken}");
    }
    let scratch = Scratch::new().with("out.json", "pass");
    scratch.run("audit absent.yaml --report json=out.json").exits(2).says("absent.yaml");
    assert!(scratch.read("out.json").contains(r#""verdict": "unknown""#));
}

#[test]
fn a_report_file_replaces_no_input_and_no_other_report() {
    let scratch = scratch();
    scratch.run("audit rules.yaml --report html=./rules.yaml").exits(2).says("would replace");
    assert_eq!(scratch.read("rules.yaml"), SOURCE);
    scratch.run("audit rules.yaml --report html=a --report sarif=a").exits(2).says("twice");
    scratch.run("audit rules.yaml --report pdf=a").exits(2).says("the formats are");
    scratch.run("audit rules.yaml --report html=no/a").exits(2).says("no/a").says("FAIL");
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let scratch = scratch();
    let has_colour = |variables: &[&str]| {
        let mut command = scratch.command("audit rules.yaml --report text=out.txt");
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        let coloured = command.output().unwrap().stdout.contains(&0x1b);
        assert!(!scratch.read("out.txt").contains('\x1b'));
        coloured
    };
    assert!(!has_colour(&[]), "a pipe");
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_error_and_keeps_the_verdict() {
    let scratch = scratch().with("clean.json", desk(json!([])));
    for format in FORMATS {
        for (file, exit) in [("rules.yaml", 1), ("clean.json", 0)] {
            let (_, closed) = std::io::pipe().unwrap();
            let mut command = scratch.command(&format!("audit {file} --format {format}"));
            let output = command.stdout(closed).stderr(Stdio::piped()).output().unwrap();
            assert_eq!((output.status.code(), &*output.stderr), (Some(exit), &[][..]), "{format}");
        }
    }
}
