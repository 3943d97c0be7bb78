//! What Z3's answers look like: the simplest request, or the fewest reasons.

use std::sync::atomic::{AtomicU64, Ordering};

use ruleproof::engine::request_in_words;
use ruleproof::verify::{Budget, Meeting, Obstacle, Undecided, Verifier};
use ruleproof_smt::{Book, Ground};
use serde_json::{Value, json};

use super::{paying, rule};
use crate::support::{desk, load, merged};

/// In words, the simplest request that all the rules match; or why there is none.
fn met(source: &Value) -> Result<Result<String, Meeting>, Undecided> {
    let rulebook = load(source);
    let rules: Vec<_> = rulebook.rules().iter().map(|(id, _)| id).collect();
    Ok(match Verifier::new(&rulebook, Budget::default()).unwrap().meet(&rules).unwrap()? {
        Meeting::Occurs(request) => Ok(request_in_words(&rulebook, &request)),
        apart => Err(apart),
    })
}

fn counting(history: Value) -> Value {
    desk(json!([rule("r", "deny", json!({"history": history}))]))
}

fn reads(op: &str, count: u32, minutes: f64) -> Value {
    json!({"tools": "read", "op": op, "value": count, "withinMinutes": minutes})
}

#[test]
fn a_history_is_short_and_oldest_first() {
    let source = counting(json!([reads(">=", 5, 60.0), reads("==", 1, 10.0)]));
    assert_eq!(
        met(&source).unwrap().unwrap(),
        "`clerk` does `read` in `files`, after `read` in `files` 4 times 11 min earlier, `read` in `files` 1 min earlier"
    );
    let source = counting(json!([reads(">", 0, 1.5), reads("==", 0, 1.0)]));
    assert!(met(&source).unwrap().unwrap().ends_with("after `read` in `files` 90 s earlier"));
}

#[test]
fn a_history_past_the_limit_is_no_answer() {
    assert!(
        met(&counting(json!([reads(">=", 100_000, 5.0)])))
            .unwrap()
            .unwrap()
            .contains("100000 times")
    );
    assert_eq!(met(&counting(json!([reads(">", 100_000, 5.0)]))), Err(Undecided));
}

#[test]
fn rules_that_cannot_meet_say_on_what() {
    let apart = |a, b| {
        met(&desk(json!([rule("a", "deny", a), rule("b", "deny", b)]))).unwrap().unwrap_err()
    };
    let impossible = Meeting::Impossible;
    assert_eq!(
        apart(json!({"who": "clerk"}), json!({"who": "reader"})),
        impossible(Obstacle::Roles)
    );
    assert_eq!(
        apart(json!({"does": "read"}), json!({"does": "pay"})),
        impossible(Obstacle::Actions)
    );
    let [never_read, has_read] = [reads("==", 0, 5.0), reads(">", 0, 5.0)]
        .map(|count| merged(paying(">", 1), json!({"history": [count]})));
    assert_eq!(apart(never_read, has_read), impossible(Obstacle::History));
}

#[test]
fn a_witness_has_the_arguments_that_its_tool_requires_and_plain_words() {
    let when = json!([{"fact": "payee", "op": "!=", "value": "other"}]);
    let mut source = desk(json!([rule("r", "deny", json!({"does": "pay", "when": when}))]));
    source["tools"][1]["args"]["sum"]["required"] = json!(true);
    source["facts"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "payee", "type": "string", "required": true}));
    assert_eq!(
        met(&source).unwrap().unwrap(),
        "`clerk` does `pay` in `files`, with amount = 0, payee = other_"
    );
}

#[test]
fn each_dead_rule_is_explained_by_what_covers_it() {
    let deny =
        |id, op, amount| rule(id, "deny", merged(paying(op, amount), json!({"who": "clerk"})));
    let rulebook = load(&desk(json!([
        deny("over-10", ">", 10),
        deny("over-20", ">", 20),
        deny("under-5", "<", 5),
        deny("under-2", "<", 2),
        deny("over-30", ">", 30),
        rule("unlisted", "deny", json!({"who": "reader", "does": "pay"})),
        rule("free", "allow", json!({})),
    ])));
    let done = AtomicU64::new(0);
    let book = Book::new(rulebook.document()).unwrap();
    let dead = book.dead_rules(&|rules| _ = done.fetch_add(rules, Ordering::Relaxed));
    let by = |rule| Ok(vec![Ground::Rule(rule)]);
    assert_eq!(
        dead,
        [(1, by(0)), (3, by(2)), (4, by(0)), (5, Ok(vec![Ground::Builtin("role_permits_tool")]))]
    );
    assert_eq!(done.into_inner(), 7);
}

#[test]
fn of_two_rules_that_each_cover_a_third_one_is_named() {
    let rulebook = load(&desk(json!([
        rule("inner", "deny", merged(paying(">", 10), json!({"who": "clerk"}))),
        rule("payments", "deny", json!({"does": "pay"})),
        rule("clerks", "deny", json!({"who": "clerk"})),
    ])));
    let dead = Book::new(rulebook.document()).unwrap().dead_rules(&|_| {});
    assert_eq!(dead[0], (0, Ok(vec![Ground::Rule(1)])));
}

#[test]
fn a_rule_that_only_hides_a_needless_one_is_not_named() {
    let instead = |id, text, more| {
        merged(json!({"id": id, "then": {"answer": "deny", "instead": text}}), more)
    };
    let rulebook = load(&desk(json!([
        instead("dead", "ask", json!({})),
        instead("other-advice", "wait", json!({"does": "pay"})),
        instead("twin", "ask", json!({})),
        rule("hides-it", "deny", json!({"does": "pay", "never": true})),
    ])));
    let dead = Book::new(rulebook.document()).unwrap().dead_rules(&|_| {});
    assert_eq!(dead[0], (0, Ok(vec![Ground::Rule(2)])));
}
