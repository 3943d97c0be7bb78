//! Requests, plans and logs: the engine against the oracle.

use itertools::Itertools;

use super::difference::{same, same_items, same_json};
use super::{Checked, Counts, Subject};
use crate::backtest::Backtest;
use crate::fuzz::nodes::values;
use crate::json::Node;

fn compared(requests: usize) -> Checked {
    Ok(Counts { requests: requests as u64, ..Counts::default() })
}

pub fn decisions(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let engine = &subject.rulebook;
    for json in requests {
        let request = engine.read(json).verified();
        let (decision, ruling) = (request.decide(), subject.oracle().decide(json));
        same("status", decision.status().name(), ruling.status().name())?;
        same_items(
            "trace",
            decision
                .trace()
                .iter()
                .map(|it| (it.by.id(engine), it.status.name(), it.by.set_by(engine))),
            ruling.trace.iter().map(|line| (line.id, line.status.name(), line.set_by)),
        )?;
        same_items(
            "matches",
            decision.matches().iter().map(|it| it.index()),
            ruling.matches.iter().copied(),
        )?;
        let limits = decision
            .limits()
            .iter()
            .map(|&(id, most)| (engine.vocabulary().limits[id].id.as_str(), most));
        let by_name = |a: &(&str, f64), b: &(&str, f64)| a.0.cmp(b.0);
        same_items(
            "limits",
            limits.sorted_by(by_name),
            ruling.limits().iter().copied().sorted_by(by_name),
        )?;
        same("then", decision.instead(), ruling.instead())?;
        same(
            "missing",
            decision.missing().map(|it| it.into_iter().sorted().dedup().collect()),
            ruling.missing,
        )?;
    }
    compared(requests.len())
}

pub fn explanations(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let oracle = subject.oracle();
    for json in requests {
        // Through text, so that the reader is compared too.
        let text = serde_json::to_string(json)?;
        same_json(
            &subject.rulebook.evaluate(&Node::parse(&text)?),
            &oracle.decide(json).json(oracle),
        )?;
    }
    compared(requests.len())
}

pub fn plan(subject: &Subject, plan: &Node<'_>) -> Checked {
    let expected = subject.oracle().evaluate_plan(plan);
    same_json(&subject.rulebook.evaluate_plan(plan), &expected)?;
    compared(values(&expected["steps"]).len())
}

pub fn backtest(subject: &Subject, events: &[Node<'_>]) -> Checked {
    let mut backtest = Backtest::of(&subject.rulebook);
    backtest.rows = true;
    let log = serde_json::to_vec(events)?;
    match (backtest.run(log.as_slice()), subject.oracle().backtest(events)) {
        (Ok(replayed), Some(expected)) => {
            same_json(&replayed.report, &expected)?;
            compared(events.len())
        }
        (replayed, expected) => {
            same("whether the log is readable", replayed.is_ok(), expected.is_some())?;
            compared(0)
        }
    }
}
