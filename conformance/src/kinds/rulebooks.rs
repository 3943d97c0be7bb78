//! Cases about validating, compiling and the conflict check.

use ruleproof::json::Node;
use ruleproof::rulebook::{Error, Rulebook, Stored};
use serde_json::{Value, json, to_value};

use crate::case::{Case, Failure};
use crate::compare::{items, same, same_but_for, same_multiset};

/// `true`, or the code that one of the problems must have.
pub fn error(case: &Case, expected: &Value) -> Result<(), Failure> {
    match Rulebook::load(&case.input("rulebook")?) {
        Err(Error::Invalid(problems))
            if problems.iter().any(|it| *expected == true || *expected == it.code.name()) =>
        {
            Ok(())
        }
        Err(error) => Err(error.into()),
        Ok(_) => Err("the rulebook is valid".into()),
    }
}

pub fn findings(case: &Case, expected: &Value) -> Result<(), Failure> {
    let rulebook = Rulebook::recompile(&case.input("rulebook")?)?;
    let actual = to_value(Stored(rulebook.findings()?, &rulebook))?;
    let summary = |it: &Value| {
        json!([
            it["kind"],
            it["severity"],
            it["ruleIds"],
            it["certainty"],
            it.get("witness").is_some()
        ])
    };
    same_multiset(items(&actual).map(summary), items(expected).map(summary))?;

    let matches = |finding: &Value| -> Vec<Value> {
        let request = rulebook.read(&Node::from(&finding["witness"]));
        request.decide().matches().iter().map(|&rule| json!(rulebook.rules()[rule].id)).collect()
    };
    for finding in items(&actual).filter(|finding| finding.get("witness").is_some()) {
        if !items(&finding["ruleIds"]).all(|id| matches(finding).contains(id)) {
            return Err(
                format!("the witness of {} does not match both rules", finding["ruleIds"]).into()
            );
        }
    }
    let mut with_matches =
        items(expected).filter_map(|finding| Some((finding, finding.get("witnessMatches")?)));
    with_matches.try_for_each(|(finding, expected)| same(&matches(finding).into(), expected))
}

pub fn compiled(case: &Case, expected: &Value) -> Result<(), Failure> {
    let rulebook = match case.has("mission") {
        true => case.rulebook("rulebook")?.with_mission(&case["mission"])?,
        false => case.rulebook("source")?,
    };
    let actual = to_value(rulebook.compiled()?)?;
    Rulebook::load(&actual)?;
    same_but_for(
        &["findings", "fingerprint"],
        &without_own_wording(actual),
        &without_own_wording(case.file(expected)?),
    )
}

/// Blanks the texts that each engine words for itself.
fn without_own_wording(mut rulebook: Value) -> Value {
    let has_mission = rulebook.get("mission").is_some();
    for (list, owner, member) in [
        ("builtin", None, "text"),
        ("authorities", Some("id"), "name"),
        ("rules", Some("setBy"), "text"),
        ("planRules", Some("setBy"), "text"),
    ] {
        for item in rulebook.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            if owner.is_none_or(|owner| {
                has_mission && item[owner] == "plan" && item["source"]["kind"] != "declaration"
            }) {
                item[member] = json!("");
            }
        }
    }
    rulebook
}
