//! The `contracts` commands.

use serde_json::{Value, json};

use super::{Example, FIX, REVIEWER};
use crate::support::Scratch;

const ALL: &str = "--bundle bundle --task task --handoff handoff";

fn saved(example: &Example) -> Scratch {
    let labels = ["bundle", "task", "handoff"].into_iter();
    labels.fold(Scratch::new(), |scratch, label| {
        scratch.with(label, format!("{:#}", example.0[label]))
    })
}

#[test]
fn the_exit_code_follows_the_verdict() {
    let scratch = saved(&Example::new().with("/handoff", "task_id", "other"));
    assert_eq!(scratch.run("contracts validate --bundle bundle").exits(0).json()["kind"], "bundle");
    scratch
        .run("contracts explain --task task --format text --bundle bundle")
        .exits(0)
        .says("PASS: explain");
    let failed = scratch.run(&format!("contracts handoff {ALL}")).exits(1);
    assert_eq!(
        (&failed.json()["errors"][0]["path"], &*failed.err),
        (&json!("handoff/task_id"), "")
    );
}

#[test]
fn a_usage_or_file_error_is_one_json_line_on_standard_error() {
    let scratch =
        saved(&Example::new()).with("broken", "{").with("large", " ".repeat((1 << 20) + 1));
    scratch.write("latin1", b"\"\xe9\"");
    for (arguments, cause) in [
        ("", "subcommand"),
        ("verify --bundle bundle", "verify"),
        ("validate", "--bundle"),
        ("validate --bundle", "--bundle"),
        ("validate --bundle bundle --bundle bundle", "multiple times"),
        ("validate --bundle bundle --task task", "--task"),
        ("validate --bundle bundle --format sarif", "sarif"),
        ("validate --bundle bundle extra", "extra"),
        (&format!("explain {ALL}"), "--handoff"),
        ("validate --bundle absent\u{202e} --format text", "absent"),
        ("validate --bundle .", "not a regular file"),
        ("validate --bundle large", "larger than"),
        ("explain --bundle broken --task latin1", "not UTF-8"),
    ] {
        let run = scratch.run(&format!("contracts {arguments}")).exits(2).says(cause);
        assert_eq!(
            (&*run.out, run.err.lines().count(), run.err.is_ascii()),
            ("", 1, true),
            "{arguments}"
        );
        assert!(run.err.starts_with(
            r#"{"valid":false,"execution_authorized":false,"error":"CLI_ERROR","message":"#
        ));
        serde_json::from_str::<Value>(&run.err).unwrap();
    }
    scratch.run("contracts validate --help").exits(0).says("--bundle");
}

#[test]
fn an_audit_shows_errors_and_warnings_in_their_sources() {
    let dependent = Example::new().with(REVIEWER, "authority/reports_to", "developer");
    let scratch = saved(&dependent);
    let json = scratch.run(&format!("contracts audit {ALL} --format json")).exits(0).json();
    assert_eq!(json["warnings"][0]["code"], "reviewer-reports-to-executor");
    let json = scratch
        .run("contracts audit --bundle bundle --fail-on warning --format json")
        .exits(1)
        .json();
    assert_eq!((&json["valid"], &json["verdict"]), (&json!(true), &json!("fail")));
    scratch.run("contracts audit --bundle bundle --handoff handoff").exits(2).says("--task");
    scratch
        .run(&format!("contracts audit {ALL} --report sarif=task"))
        .exits(2)
        .says("would replace");
    scratch.run(&format!("contracts audit {ALL} --format sarif")).exits(0).says("startLine");

    let outside = saved(&dependent.with("/task", "inputs/scope", "deploy/**"));
    insta::assert_snapshot!(outside.run(&format!("contracts audit {ALL}")).exits(1).out);
    outside.with("task", "{\n,").run(&format!("contracts audit {ALL}")).exits(1).says("task:2:1");
}

#[test]
fn a_rulebook_is_written_only_for_a_valid_bundle_and_never_over_it() {
    let scratch = saved(&Example::new());
    scratch
        .run("contracts rulebook --bundle bundle -o source.json")
        .exits(0)
        .says("not carried over: required inputs");
    scratch.run("check source.json --fail-on info").exits(0);
    scratch.run("contracts rulebook --bundle bundle -o ./bundle").exits(2).says("would replace");
    let invalid = saved(&Example::new().with(FIX, "reviewers", ["developer"]));
    assert_eq!(
        invalid.run("contracts rulebook --bundle bundle").exits(1).says("SELF_REVIEW_DECLARED").out,
        ""
    );
}
