//! `diff`: what a release changes.

mod command;
mod edits;
mod exhaustive;

use ruleproof::verify::Budget;
use ruleproof::verify::diff::{Diff, diff};
use serde_json::Value;

use crate::support::load;

fn compared(old: &Value, new: &Value) -> Diff {
    let diff = diff(&load(old), &load(new), Budget::default()).unwrap();
    assert_eq!(diff.undecided, [""; 0]);
    diff
}

/// `document` with `value` at `pointer`. A last step of `-` appends, and `null` removes.
fn with(document: &Value, pointer: &str, value: Value) -> Value {
    let mut document = document.clone();
    let (parent, step) = pointer.rsplit_once('/').unwrap();
    match (document.pointer_mut(parent).unwrap(), value) {
        (Value::Array(list), Value::Null) => drop(list.remove(step.parse().unwrap())),
        (Value::Array(list), value) if step == "-" => list.push(value),
        (Value::Array(list), value) => list[step.parse::<usize>().unwrap()] = value,
        (Value::Object(members), Value::Null) => drop(members.shift_remove(step)),
        (object, value) => object[step] = value,
    }
    document
}
