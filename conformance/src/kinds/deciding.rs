//! Cases about requests and plans.

use ruleproof::Rulebook;
use ruleproof::json::Node;
use ruleproof::rulebook::ForeignFormat;
use serde_json::{Value, json, to_value};

use crate::case::{Case, Failure};
use crate::compare::{items, lacks_keys, same};

pub fn decision(case: &Case, expected: &Value, verified: bool) -> Result<(), Failure> {
    let actual = decide(case, verified)?;
    lacks_keys(&actual, &case["forbidKeys"])?;
    same(&actual, expected)
}

/// A short form of `verifiedDecision`: `status`, the ids of the `reasons`, and any other members given.
pub fn answer(case: &Case, expected: &Value) -> Result<(), Failure> {
    let mut actual = decide(case, true)?;
    actual["reasons"] = items(&actual["reasons"]).map(|check| check["ruleId"].clone()).collect();
    let keys =
        expected.as_object().into_iter().flat_map(|members| members.keys().map(String::as_str));
    same(
        &keys.chain(["status", "reasons"]).map(|key| (key, actual[key].clone())).collect(),
        expected,
    )
}

fn decide(case: &Case, verified: bool) -> Result<Value, Failure> {
    let document = case.input("rulebook")?;
    if let Some(foreign) = ForeignFormat::of(&document) {
        return Ok(to_value(foreign.decision())?);
    }
    let rulebook = Rulebook::load(&document)?;
    let request = rulebook.read(&Node::from(&case["request"]));
    Ok(to_value(if verified { request.verified() } else { request }.decide().explain())?)
}

pub fn plan(case: &Case, expected: &Value, verified: bool) -> Result<(), Failure> {
    let (document, plan) = (case.input("rulebook")?, Node::from(&case["plan"]));
    let actual = match ForeignFormat::of(&document) {
        Some(foreign) => to_value(foreign.plan_result(&plan))?,
        None if verified => to_value(Rulebook::load(&document)?.evaluate_plan(&plan))?,
        None => to_value(Rulebook::load(&document)?.evaluate_plan_unverified(&plan))?,
    };
    let [actual, expected] = [actual, expected.clone()].map(|mut result| {
        result["steps"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|step| step["facts"] = json!(null));
        result
    });
    lacks_keys(&actual, &case["forbidKeys"])?;
    same(&actual, &expected)
}
