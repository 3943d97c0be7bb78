//! One function for each thing that a case can expect.

mod backtests;
mod contracts;
mod deciding;
mod diffs;
mod enforcement;
mod proofs;
mod rulebooks;
mod signing;

use crate::case::{Case, Failure};

/// Checks every expectation of a case.
pub fn run(case: &Case) -> Result<(), Failure> {
    let expectations =
        case["expect"].as_object().into_iter().flatten().filter(|(kind, _)| *kind != "note");
    let mut expectations = expectations.peekable();
    expectations.peek().ok_or("it expects nothing that this runner knows")?;
    expectations.try_for_each(|(kind, expected)| match kind.as_str() {
        "answer" => deciding::answer(case, expected),
        "backtest" => backtests::replay(case, expected, false),
        "comparison" => backtests::replay(case, expected, true),
        "canonical" => signing::canonical(case, expected),
        "compiledRef" => rulebooks::compiled(case, expected),
        "deadRules" => proofs::dead_rules(case, expected),
        "decision" => deciding::decision(case, expected, false),
        "enforcement" => enforcement::govern(case, expected),
        "error" => rulebooks::error(case, expected),
        "exit" => contracts::exit(case, expected),
        "findings" => rulebooks::findings(case, expected),
        "fingerprint" => signing::fingerprint(case, expected),
        "holds" => Ok(ruleproof::fuzz::replay(case.json()).map(drop)?),
        "plan" => deciding::plan(case, expected, false),
        "possible" => proofs::possible(case, expected),
        "result" => contracts::result(case, expected),
        "results" => proofs::results(case, expected),
        "rulebookSignature" => signing::rulebook_signature(case, expected),
        "sha256" => signing::sha256(case, expected),
        "statusChanges" => diffs::status_changes(case, expected),
        "verifiedDecision" => deciding::decision(case, expected, true),
        "verifiedPlan" => deciding::plan(case, expected, true),
        "verify" => signing::approval(case, expected),
        _ => Err(format!("this runner cannot run `{kind}` cases").into()),
    })
}
