//! A failed check, shrunk and written as a conformance case.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::Check;
use super::checks::{Counts, Fault, Subject};
use super::generate::source_of;
use super::nodes::{items, member};
use super::shrink::shrink;
use super::watch::{Task, Watch};
use crate::json::Node;

/// A check that did not hold.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The number of the case.
    pub case: u64,
    /// What was checked.
    pub check: Check,
    /// What was wrong, on the shrunk inputs.
    pub message: String,
    /// Those inputs and what is expected of them, as a conformance case that has no `id` yet.
    #[serde(skip)]
    pub saved: Value,
}

/// Why a saved case does not pass.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// It was not saved by the fuzzer.
    #[error("`expect.holds` does not name one of the fuzzer's checks")]
    NoCheck,
    /// Its rulebook is invalid, and that is not what it is about.
    #[error("{0}")]
    Invalid(String),
    /// The check fails.
    #[error("{0}: {1}")]
    Fails(Check, String),
}

/// Runs the check of a [saved](Failure::saved) case again.
pub fn replay(case: &Value) -> Result<Counts, ReplayError> {
    let check =
        case["expect"]["holds"].as_str().and_then(Check::named).ok_or(ReplayError::NoCheck)?;
    match Subject::load(Arc::new(case["rulebook"].clone())) {
        Err(fault) if check != Check::Valid => Err(ReplayError::Invalid(fault.message)),
        subject => subject
            .and_then(|it| check.run(&it, &case.into()))
            .map_err(|it| ReplayError::Fails(check, it.message)),
    }
}

impl Failure {
    /// `inputs` is an object: the `rulebook`, and whatever else the check reads.
    pub(super) fn shrunk(
        case: u64,
        check: Check,
        mut inputs: Value,
        mut fault: Fault,
        watch: &Watch,
    ) -> Self {
        let mut still_fails = |inputs: &Value| {
            let rulebook = Arc::new(inputs["rulebook"].clone());
            let run = || check.run(&Subject::load(rulebook.clone())?, &inputs.into());
            let found =
                (!watch.is_dismissed()).then(|| watch.during(case, check, &rulebook, run).err());
            found
                .flatten()
                .filter(|found| found.sort == fault.sort)
                .map(|found| fault = found)
                .is_some()
        };
        // Nothing can be taken from a compiled rulebook without spoiling its fingerprint.
        if let Ok(subject) = Subject::load(Arc::new(inputs["rulebook"].clone())) {
            let mut as_source = inputs.clone();
            as_source["rulebook"] = source_of(&subject.rulebook);
            if inputs["rulebook"].get("format").is_some() && still_fails(&as_source) {
                inputs = as_source;
            }
        }
        let mut saved = shrink(inputs, still_fails);
        let mut expect = json!({"holds": check});
        if let Some((kind, expected)) = oracles_answer(check, &mut saved) {
            expect[kind] = expected;
        }
        saved["expect"] = expect;
        Self { case, check, message: fault.message, saved }
    }

    pub(super) fn hung(Task { case, check, rulebook, .. }: Task) -> Self {
        let saved = json!({"rulebook": *rulebook, "expect": {"holds": check}});
        Self { case, check, message: "it does not return".into(), saved }
    }
}

/// Where the formats' own kinds of case can say what is right, which lets any engine run it.
fn oracles_answer(check: Check, saved: &mut Value) -> Option<(&'static str, Value)> {
    let subject = Subject::load(Arc::new(saved["rulebook"].clone())).ok()?;
    if matches!(check, Check::Decisions | Check::Explanations) {
        saved["request"] = saved["requests"][0].clone();
    }
    let (oracle, input) = (subject.oracle(), Node::from(&*saved));
    Some(match check {
        Check::Decisions | Check::Explanations => {
            ("verifiedDecision", oracle.decide(member(&input, "request")).json(oracle))
        }
        Check::Plan => ("verifiedPlan", oracle.evaluate_plan(member(&input, "plan"))),
        Check::Backtest => ("backtest", oracle.backtest(items(&input, "events"))?),
        _ => return None,
    })
}

#[test]
fn a_failure_is_shrunk_to_a_case_that_still_fails() {
    use super::{Dice, Recipe};
    let dice = &mut Dice::new(0, 0);
    let mut source = Recipe { rules: 3, ..Recipe::small(dice) }.source(dice);
    source["rules"][1]["setBy"] = json!("nobody");
    let fault = Subject::load(source.clone().into()).unwrap_err();
    let failure =
        Failure::shrunk(0, Check::Valid, json!({"rulebook": source}), fault, &Watch::default());
    assert_eq!(failure.saved["rulebook"]["rules"].as_array().map(Vec::len), Some(1));
    std::assert_matches!(replay(&failure.saved), Err(ReplayError::Fails(_, said)) if said.contains("nobody"));
}
