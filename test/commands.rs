//! `compile`, `validate`, `check`, `fingerprint` and `eval`, through the binary.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Scratch, call, desk, load, merged};

fn colliding() -> Value {
    desk(json!([
        {"id": "pay-freely", "does": "pay", "then": {"answer": "allow"}},
        {"id": "cap", "when": [{"fact": "amount", "op": ">", "value": 500}], "then": {"answer": "deny"}},
    ]))
}

fn scratch() -> Scratch {
    Scratch::new().with("desk.json", colliding())
}

#[test]
fn check_shows_both_rules_the_winner_and_a_witness() {
    scratch()
        .run("check desk.json")
        .exits(1)
        .says("The rule pay-freely.")
        .says("The rule cap.")
        .says("`cap` wins: deny")
        .says("`clerk` does `pay` in `files`, with amount = 501");
}

#[test]
fn check_fails_from_the_chosen_level() {
    let twice = desk(
        json!([{"id": "a", "then": {"answer": "deny"}}, {"id": "b", "then": {"answer": "deny"}}]),
    );
    let scratch = Scratch::new().with("desk.json", twice);
    scratch.run("check desk.json --fail-on warning").exits(0);
    let report = scratch.run("check desk.json --fail-on info --format json").exits(1).json();
    assert_eq!(report["findings"][0]["ruleIds"], json!(["a", "b"]));
}

#[test]
fn a_long_report_counts_what_it_does_not_show() {
    let rules =
        (0..20).map(|n| json!({"id": format!("r{n}"), "then": {"answer": "deny"}})).collect();
    let scratch = Scratch::new().with("desk.json", desk(rules));
    scratch.run("check desk.json").exits(0).says("and 160 more").says("190 info");
    assert_eq!(scratch.run("check desk.json --all").out.matches("info[duplicate]").count(), 190);
}

#[test]
fn a_source_and_its_compiled_form_have_one_fingerprint() {
    let scratch = scratch();
    scratch.run("compile desk.json -o book.json").exits(0);
    let fingerprint = format!("{}\n", load(&colliding()).fingerprint());
    assert_eq!(scratch.run("fingerprint desk.json").out, fingerprint);
    assert_eq!(scratch.run("fingerprint book.json").out, fingerprint);
    assert_eq!(scratch.run("compile book.json").exits(0).out, scratch.read("book.json"));
    assert_eq!(
        scratch.pipe(r#"{"tools": 1.0, "a": []}"#, "fingerprint - --canonical").out,
        "{\"a\":[],\"tools\":1}\n"
    );
}

#[test]
fn stale_findings_are_refused_until_recompiled() {
    let scratch = scratch();
    let compiled = scratch.run("compile desk.json").json();
    scratch.write("book.json", merged(compiled.clone(), json!({"findings": []})).to_string());
    scratch.run("validate book.json").exits(1).says("recompile");
    scratch.run("compile book.json -o book.json").exits(0);
    assert_eq!(scratch.read("book.json").parse::<Value>().unwrap(), compiled);
}

#[test]
fn compile_loses_nothing() {
    let scratch = scratch().with("book.json", "as before");
    scratch.run("compile desk.json --strict -o book.json").exits(1).says("contradiction");
    assert_eq!(scratch.read("book.json"), "as before");
    scratch.run("compile desk.json -o ./desk.json").exits(2);
    assert_eq!(scratch.read("desk.json"), colliding().to_string());
    scratch.run("compile desk.json -o /dev/full").exits(2).says("/dev/full");
}

#[test]
fn an_invalid_rulebook_is_a_verdict_except_where_it_must_decide() {
    let scratch = Scratch::new()
        .with("desk.json", merged(colliding(), json!({"trustedKey": []})))
        .with("call.json", "{}");
    for command in ["validate", "check", "compile"] {
        let report = scratch.run(&format!("{command} desk.json --format json")).exits(1).json();
        assert_eq!(
            (&report["valid"], &report["problems"][0]["path"]),
            (&json!(false), &json!("/trustedKey"))
        );
    }
    scratch.run("compile desk.json").exits(1).says("did you mean `trustedKeys`?");
    assert_eq!(scratch.run("eval desk.json call.json").exits(2).out, "");
}

#[test]
fn what_is_not_json_gets_no_verdict() {
    let scratch = Scratch::new()
        .with("twice.json", "{\"id\": 1,\n\"id\": 2}")
        .with("deep.json", "[".repeat(100_000));
    scratch.run("check twice.json").exits(2).says("twice.json:2:").says("repeated");
    scratch.run("check deep.json").exits(2).says("nested more than 64");
    scratch.run("check absent.json").exits(2).says("absent.json");
}

#[test]
fn eval_answers_each_line_in_order() {
    let lines: String = (0..3000)
        .map(|sum| format!("{}\r\n\r\n", call("pay", "bank", json!({"amount": sum}))))
        .collect();
    let run = scratch()
        .pipe(format!("\u{feff}{lines}"), "eval desk.json - --format json --matches")
        .exits(1);
    let answers: Vec<Value> = run.out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers.len(), 3000);
    assert!(
        answers
            .iter()
            .enumerate()
            .all(|(sum, answer)| answer["status"] == if sum > 500 { "BLOCK" } else { "ALLOW" })
    );
    assert_eq!(answers[501]["matches"], json!(["pay-freely", "cap"]));
}

#[test]
fn eval_takes_one_request_on_many_lines_and_blocks_any_other_json() {
    let scratch = scratch();
    scratch
        .pipe(format!("{:#}", call("read", "files", json!({}))), "eval desk.json -")
        .exits(0)
        .says("ALLOW");
    assert_eq!(
        scratch
            .pipe("null\n[]\n7\n{}\n", "eval desk.json -")
            .exits(1)
            .out
            .matches("BLOCK  required_facts")
            .count(),
        4
    );
    scratch.pipe("{}\n{\n", "eval desk.json -").exits(2).says("line 2");
    scratch.pipe("\n", "eval desk.json -").exits(2).says("no request");
    scratch.pipe(colliding().to_string(), "eval - -").exits(2).says("only one input");
}

#[test]
fn eval_answers_before_its_input_ends() {
    let scratch = scratch();
    let mut child = scratch
        .command("eval desk.json -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    writeln!(input, "{}", call("read", "files", json!({}))).unwrap();
    assert!(answers.next().unwrap().unwrap().starts_with("ALLOW"));

    // A reader that leaves does not hide a later BLOCK.
    drop(answers);
    writeln!(input, "{{}}").unwrap();
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_rulebook_of_another_format_blocks() {
    let scratch = Scratch::new()
        .with("old.json", json!({"format": "robot-domain-rules/3", "fingerprint": "abc"}));
    let decision = scratch.pipe("{}", "eval old.json - --format json").exits(1).json();
    assert_eq!(
        (&decision["reasons"][0]["ruleId"], &decision["fingerprint"]),
        (&json!("rulebook_version"), &json!("abc"))
    );
    scratch.run("validate old.json").exits(1).says("neuroverse-domain-rules/3");
}
