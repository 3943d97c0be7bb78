//! Cases about replaying a log.

use ruleproof::backtest::Backtest;
use serde_json::{Value, to_value};

use crate::case::{Case, Failure};
use crate::compare::same;

/// The report, or the comparison if the case has a `proposed` rulebook.
pub fn replay(case: &Case, expected: &Value, compares: bool) -> Result<(), Failure> {
    let rulebook = case.rulebook("rulebook")?;
    let proposed = compares.then(|| case.rulebook("proposed")).transpose()?;
    let mut backtest = Backtest::of(&rulebook);
    (backtest.proposed, backtest.rows) = (proposed.as_ref(), true);
    if let Some(examples) = case["options"]["examples"].as_u64() {
        backtest.examples = examples.try_into()?;
    }
    let replayed = backtest.run(case["events"].to_string().as_bytes())?;
    same(&replayed.comparison.map_or_else(|| to_value(replayed.report), to_value)?, expected)
}
