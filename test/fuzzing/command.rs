//! `ruleproof fuzz`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Scratch, call, desk};

const QUICK: &str = "fuzz --seed 3 --requests 50 --format json";

fn rules() -> Value {
    let above = |amount: i32| json!({"fact": "amount", "op": ">", "value": amount});
    desk(json!([
        {"id": "cap", "when": [above(500)], "then": {"answer": "deny"}},
        {"id": "always", "when": [{"fact": "amount", "op": ">=", "value": 0}], "then": {"answer": "allow"}},
        {"id": "nobody", "who": "!*", "then": {"answer": "deny"}},
    ]))
}

#[test]
fn a_seed_fixes_the_run_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let [one, three] = ["1", "3"].map(|threads| {
        let mut command = scratch.command(&format!("{QUICK} --cases 6"));
        let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        ruleproof::json::parse(&output.stdout).unwrap()
    });
    assert_eq!(one, three);
    assert_eq!((&one["seed"], &one["cases"], &one["failures"]), (&json!(3), &json!(6), &json!([])));
    assert!(
        ["pairs", "requests", "pinned", "laws"].iter().all(|count| one[count].as_u64() > Some(0))
    );
    assert!(!scratch.path("fuzz-failures").exists());
}

#[test]
fn shards_divide_the_cases_between_them() {
    let run = |shard| {
        Scratch::new().run(&format!("{QUICK} --start 7 --cases 3 --shard {shard}")).exits(0).json()
    };
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(run);
    assert_eq!((&first["cases"], &second["cases"]), (&json!(1), &json!(2)));
    for count in ["pairs", "requests", "laws"] {
        assert_eq!(whole[count], first[count].as_u64().unwrap() + second[count].as_u64().unwrap());
    }
}

#[test]
fn a_given_rulebook_is_told_what_was_not_exercised() {
    let scratch = Scratch::new().with("rules.json", rules());
    scratch.run("compile rules.json -o compiled.json").exits(0);
    let run = scratch.run("fuzz compiled.json --seed 1 --cases 2 --requests 100").exits(0);
    run.says("2 of 3 rules matched; not nobody")
        .says("1 of 2 conditions seen both true and false; not always when[0]");
}

#[test]
fn time_ends_a_run() {
    let summary = Scratch::new().run(&format!("{QUICK} --time 1ms")).exits(0).json();
    assert_eq!(summary["failures"], json!([]));
}

/// Reading the rulebook from a pipe comes after the handler is set, and tells the test when to interrupt.
#[test]
fn an_interrupt_still_gives_the_summary() {
    use std::io::Write;
    let scratch = Scratch::new();
    let mut child = scratch
        .command(&format!("{QUICK} - --time 1h"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let more_than_a_pipe_holds = " ".repeat(2 << 20);
    write!(input, "{}{more_than_a_pipe_holds}", rules()).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(ruleproof::json::parse(&output.stdout).unwrap()["seed"], 3);
}

#[test]
fn a_saved_case_is_replayed() {
    let case = |rulebook, check| json!([{"id": "saved", "rulebook": rulebook, "requests": [call("pay", "bank", json!({}))], "expect": {"holds": check}}]);
    let scratch = Scratch::new()
        .with("holds.json", case(rules(), "decisions"))
        .with("fails.json", case(json!({"tools": []}), "valid"))
        .with("broken.json", case(json!({"tools": []}), "decisions"))
        .with("other.json", case(rules(), "luck"));
    scratch.run("fuzz --replay holds.json").exits(0).says("1 case, 0 failures");
    scratch.run("fuzz --replay fails.json").exits(1).says("fails `valid`");
    scratch.run("fuzz --replay broken.json").exits(2);
    scratch.run("fuzz --replay other.json").exits(2).says("expect.holds");
}

#[test]
fn bad_input_gives_no_verdict() {
    let scratch = Scratch::new().with("invalid.json", json!({"tools": []}));
    for arguments in ["--time 10", "--time 0s", "--cases 0", "--shard 0/2", "absent.json"] {
        scratch.run(&format!("fuzz {arguments}")).exits(2);
    }
    assert_eq!(scratch.run("fuzz invalid.json --format json").exits(2).json()["valid"], false);
}
