//! Cases about comparing two rulebooks.

use std::collections::BTreeSet;

use ruleproof::verify::Budget;
use ruleproof::verify::diff::diff;
use serde_json::{Value, json};

use crate::case::{Case, Failure};
use crate::compare::{items, same};

/// Every `[from, to]` with different statuses that some request without approvals shows.
pub fn status_changes(case: &Case, expected: &Value) -> Result<(), Failure> {
    let diff = diff(&case.rulebook("old")?, &case.rulebook("new")?, Budget::default())?;
    if let Some(question) = diff.undecided.first() {
        return Err(format!("Z3 left open {question}").into());
    }
    let shown = diff.changes.iter().filter(|change| !change.approved && change.from != change.to);
    let actual: BTreeSet<_> =
        shown.map(|change| json!([change.from, change.to]).to_string()).collect();
    let expected: BTreeSet<_> = items(expected).map(Value::to_string).collect();
    same(&json!(actual), &json!(expected))
}
