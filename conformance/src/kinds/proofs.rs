//! Cases about whole rulebooks: dead rules, findings that depend on history, and properties.

use ruleproof::Rulebook;
use ruleproof::verify::{AuditOptions, Budget, Properties, Verifier};
use serde_json::{Value, json, to_value};

use crate::case::{Case, Failure};
use crate::compare::{items, same, same_multiset};

/// Exactly the ids of the dead rules.
pub fn dead_rules(case: &Case, expected: &Value) -> Result<(), Failure> {
    let audit = audited(&case.rulebook("source")?, None)?;
    let ids = items(&audit["deadRules"]).map(|dead| dead["ruleId"].clone());
    same_multiset(ids, items(expected).cloned())
}

/// For each `possible` finding, whether it occurs.
pub fn possible(case: &Case, expected: &Value) -> Result<(), Failure> {
    let audit = audited(&case.rulebook("source")?, None)?;
    let possible = items(&audit["findings"]).filter(|finding| finding["certainty"] == "possible");
    let actual = possible.map(|it| json!({"ruleIds": it["ruleIds"], "occurs": it["occurs"]}));
    same_multiset(actual, items(expected).cloned())
}

/// The result for each property, by its id.
pub fn results(case: &Case, expected: &Value) -> Result<(), Failure> {
    let rulebook = case.rulebook("source")?;
    let properties = Properties::read(&json!({"properties": case["properties"]}), &rulebook);
    let audit =
        audited(&rulebook, Some(&properties.map_err(ruleproof::rulebook::Error::Invalid)?))?;
    let results = items(&audit["properties"])
        .filter_map(|it| Some((it["id"].as_str()?, it["result"].clone())));
    same(&results.collect(), expected)
}

/// The JSON of a whole audit that left nothing open.
fn audited(rulebook: &Rulebook, properties: Option<&Properties>) -> Result<Value, Failure> {
    let options = AuditOptions { properties, ..AuditOptions::default() };
    let audit = to_value(Verifier::new(rulebook, Budget::default())?.audit(options, &())?)?;
    same(&json!([audit["unknown"], audit["crosscheck"]["disagreements"]]), &json!([[], []]))?;
    Ok(audit)
}
