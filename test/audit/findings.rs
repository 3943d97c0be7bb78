//! Findings with `occurs`, dead rules, verdicts, and the `witness` command.

use serde_json::{Value, json};

use super::{audited, each, paying, rule, wait};
use crate::support::{Scratch, call, desk, load, merged};

fn colliding() -> Value {
    desk(json!([
        rule("pays", "allow", json!({"does": "pay"})),
        rule("large", "deny", paying(">", 500))
    ]))
}

/// About payments, after so many reads within so many minutes.
fn after_reads(op: &str, count: u32, minutes: u32) -> Value {
    json!({"does": "pay", "history": [{"tools": "read", "op": op, "value": count, "withinMinutes": minutes}]})
}

/// At least three reads in ten minutes are more than one in an hour, but not the other way round.
fn with_history(deny_within: u32, allow_within: u32) -> Value {
    desk(json!([
        rule("calm", "allow", after_reads("<=", 1, allow_within)),
        rule("hasty", "deny", after_reads(">=", 3, deny_within)),
    ]))
}

#[test]
fn an_audit_says_what_it_found_checked_and_skipped() {
    let scratch = Scratch::new().with("book.json", format!("{:#}", colliding()));
    insta::assert_snapshot!(
        scratch.run("audit book.json").exits(1).out.replace(&solver_version(), "Z3")
    );

    let audit = audited(&colliding(), "", 1);
    assert_eq!(audit["verdict"], "fail");
    assert_eq!(audit["skipped"], json!(["diff", "properties", "backtest"]));
    assert_eq!(audit["checked"].as_array().unwrap().len(), 6);
    assert_eq!(
        (&audit["crosscheck"]["agreed"], &audit["findings"][0]["occurs"]),
        (&json!(1), &json!(true))
    );
    assert_eq!(audit["findings"][0]["witness"]["args"], json!({"sum": 501}));
}

fn solver_version() -> String {
    audited(&desk(json!([])), "", 0)["crosscheck"]["solver"].as_str().unwrap().into()
}

#[test]
fn a_possible_finding_gets_a_history_or_is_harmless() {
    let real = with_history(60, 10);
    let finding = &audited(&real, "", 1)["findings"][0];
    assert_eq!((&finding["certainty"], &finding["occurs"]), (&json!("possible"), &json!(true)));
    assert_eq!(finding["witness"]["history"].as_array().unwrap().len(), 3);
    let rulebook = load(&real);
    assert_eq!(rulebook.read(&(&finding["witness"]).into()).decide().matches().len(), 2);

    let finding = &audited(&with_history(10, 60), "--fail-on info", 0)["findings"][0];
    assert_eq!((&finding["severity"], &finding["occurs"]), (&json!("conflict"), &json!(false)));
    assert!(finding.get("witness").is_none());
}

#[test]
fn a_finding_outside_the_tools_scopes_is_harmless() {
    let mut source = colliding();
    source["tools"][1]["scopes"] = json!(["bank"]);
    source["rules"][0]["where"] = json!("files");
    let scratch = Scratch::new().with("book.json", source);
    scratch.run("check book.json").exits(1);
    scratch.run("audit book.json").exits(0).says("outside the tool's own scopes");
    scratch.run("witness book.json pays large").exits(1).says("no real request gets there");
}

#[test]
fn what_is_undecided_never_passes_and_hides_no_failure() {
    let audit = audited(&with_history(60, 10), "--budget 0", 2);
    assert_eq!(
        (&audit["verdict"], &audit["findings"][0]["occurs"]),
        (&json!("unknown"), &json!("unknown"))
    );
    assert!(each(&audit["unknown"], "check").as_array().unwrap().contains(&json!("deadRules")));
    assert_eq!(audited(&colliding(), "--budget 0", 1)["verdict"], "fail");
}

#[test]
fn stale_findings_fail_and_the_true_ones_are_shown() {
    let mut source = colliding();
    source["rules"][0]["setBy"] = json!("law");
    let mut compiled = serde_json::to_value(load(&source).compiled().unwrap()).unwrap();
    audited(&compiled, "", 0);
    compiled["findings"] = json!([]);
    let audit = audited(&compiled, "", 1);
    assert_eq!(
        (&audit["valid"], each(&audit["problems"], "code")),
        (&json!(false), json!(["stale-findings"]))
    );
    assert_eq!(each(&audit["findings"], "kind"), json!(["tightening"]));
    let scratch = Scratch::new().with("book.json", compiled);
    scratch
        .run("audit book.json --write-accept ok.json")
        .exits(1)
        .says("recompile")
        .says("tightens");
}

#[test]
fn an_invalid_rulebook_is_a_verdict_against_it() {
    let scratch =
        Scratch::new().with("book.json", desk(json!([rule("a", "deny", json!({"who": "clerc"}))])));
    for command in [
        "audit book.json",
        "crosscheck book.json",
        "witness book.json a",
        "prove book.json none.json",
    ] {
        let result = scratch.run(&format!("{command} --format json")).exits(1).json();
        assert_eq!(
            (&result["valid"], each(&result["problems"], "path")),
            (&json!(false), json!(["/rules/0/who"]))
        );
    }
}

#[test]
fn a_rule_that_two_others_cover_between_them_is_dead() {
    let source = desk(json!([
        rule("low", "deny", paying("<", 100)),
        rule("high", "deny", paying(">=", 100)),
        wait("asks", "law", json!({"does": "pay"})),
    ]));
    let dead = &audited(&source, "", 0)["deadRules"];
    assert_eq!(
        (each(dead, "ruleId"), each(dead, "coveredBy")),
        (json!(["asks"]), json!([["low", "high"]]))
    );
    audited(&source, "--fail-on warning", 1);
}

#[test]
fn twins_are_each_dead_only_while_the_other_stays() {
    let source =
        desk(json!([rule("a", "deny", paying(">", 1)), rule("b", "deny", paying(">", 1))]));
    assert_eq!(each(&audited(&source, "", 0)["deadRules"], "deadToo"), json!([["b"], ["a"]]));
    Scratch::new()
        .with("book.json", source)
        .run("audit book.json")
        .says("only while the other stays");
}

#[test]
fn a_never_rule_that_backs_up_a_role_list_is_only_info() {
    let backup = |never| {
        desk(json!([rule("a", "deny", json!({"who": "reader", "does": "pay", "never": never}))]))
    };
    let dead = &audited(&backup(true), "--fail-on warning", 0)["deadRules"][0];
    assert_eq!(
        (&dead["severity"], &dead["coveredBy"]),
        (&json!("info"), &json!(["role_permits_tool"]))
    );
    assert_eq!(
        audited(&backup(false), "--fail-on warning", 1)["deadRules"][0]["severity"],
        "warning"
    );
}

#[test]
fn a_log_shows_which_findings_have_happened() {
    let event = |amount| json!({"at": "2026-10-05T07:00Z", "request": call("pay", "bank", json!({"amount": amount}))});
    let scratch = Scratch::new()
        .with("book.json", colliding())
        .with("log.jsonl", format!("{}\n{}\n", event(5), event(600)));
    scratch
        .run("audit book.json --log log.jsonl")
        .exits(1)
        .says("1 event, the first at 2026-10-05T07:00Z");
    let audit = scratch.run("audit book.json --log log.jsonl --format json").json();
    assert_eq!(audit["backtest"], scratch.run("backtest book.json log.jsonl --format json").json());
    scratch.pipe("{", "audit book.json --log -").exits(2);
}

#[test]
fn many_findings_are_counted_and_the_worst_are_shown() {
    let denials = (0..12).map(|amount| rule(&format!("d{amount}"), "deny", paying(">", amount)));
    let source = desk(denials.chain([rule("late", "allow", paying("<", 0.5))]).collect());
    let scratch = Scratch::new().with("book.json", source);
    let run = scratch
        .run("audit book.json")
        .exits(1)
        .says("1 conflict, 11 warnings, 66 info")
        .says("48 more");
    assert!(run.out.starts_with("conflict[contradiction]"));
    scratch
        .run("audit book.json --fail-on info --write-accept ok.json")
        .exits(0)
        .says("78 accepted");
}

#[test]
fn witness_gives_a_request_and_its_decision_or_why_there_is_none() {
    let mut source = with_history(60, 10);
    let more = desk(json!([
        rule("small", "deny", paying("<", 5)),
        rule("large", "deny", paying(">", 500))
    ]));
    source["rules"].as_array_mut().unwrap().extend(more["rules"].as_array().unwrap().clone());
    let scratch = Scratch::new().with("book.json", source);

    let found = scratch.run("witness book.json calm hasty large --format json").exits(0).json();
    let replayed = scratch
        .pipe(found["witness"].to_string(), "eval book.json - --matches --format json")
        .json();
    assert_eq!(
        replayed,
        merged(found["decision"].clone(), json!({"matches": ["calm", "hasty", "large"]}))
    );
    scratch.run("witness book.json hasty").exits(0).says("`read` in `files` 3 times");

    let none = scratch.run("witness book.json small large --format json").exits(1).json();
    assert_eq!(
        none,
        json!({"witness": null, "why": "no value of `amount` passes all the conditions on it"})
    );
    scratch.run("witness book.json smal").exits(2).says("did you mean `small`?");
    scratch.run("witness book.json calm hasty --budget 0").exits(2).says("could not decide");
}
