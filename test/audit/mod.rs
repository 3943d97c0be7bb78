//! `audit`, and the commands that it is made of.

mod acceptance;
mod crosscheck;
mod exhaustive;
mod findings;
mod properties;
mod warnings;
mod witnesses;

use serde_json::{Value, json};

use crate::support::{Scratch, merged};

/// A rule with this answer, and what else `more` says.
fn rule(id: &str, answer: &str, more: Value) -> Value {
    merged(json!({"id": id, "then": {"answer": answer}}), more)
}

/// An approval wait.
fn wait(id: &str, by: &str, more: Value) -> Value {
    merged(json!({"id": id, "then": {"answer": "wait", "for": "approval", "by": by}}), more)
}

/// What makes a rule about payments whose amount compares so with `value`.
fn paying(op: &str, value: impl Into<Value>) -> Value {
    json!({"does": "pay", "when": [{"fact": "amount", "op": op, "value": value.into()}]})
}

/// The JSON of an audit of `source` that exits with `code`.
#[track_caller]
fn audited(source: &Value, options: &str, code: i32) -> Value {
    let scratch = Scratch::new().with("book.json", source);
    scratch.run(&format!("audit book.json --format json {options}")).exits(code).json()
}

/// The member `key` of each item of `list`.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
