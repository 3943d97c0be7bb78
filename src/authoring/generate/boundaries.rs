//! Requests just inside and just outside each of a rule's conditions.

use std::iter::successors;

use itertools::Itertools;
use serde_json::{Value, json};

use super::probe::{Probe, without};
use crate::json::Node;
use crate::model::HistoryCondition;
use crate::values::{Code, Domain, FactType, ValueSet};

/// A long `in` list has many boundaries, and the first few say enough.
const MOST_BOUNDARIES: usize = 4;
/// Nobody reviews a longer history.
const LONGEST_HISTORY: usize = 100;

type Named<'e> = (String, Probe<'e>);

pub(super) fn of_facts<'e>(probe: &Probe<'e>) -> impl Iterator<Item = Named<'e>> {
    probe.selection().when.iter().flat_map(move |constraint| {
        let fact = &probe.engine.vocabulary().facts[constraint.fact];
        let codes = boundaries(&fact.domain, &constraint.values).into_iter().flatten();
        codes.map(move |code| {
            named(
                format!("with {} = {}", fact.id, fact.domain.decode(code)),
                probe.with_fact(constraint.fact, code),
            )
        })
    })
}

/// Each pair of neighbouring values of which one passes and the other does not.
fn boundaries(domain: &Domain, passing: &ValueSet) -> Vec<[Code; 2]> {
    let failing = without(domain.all(), passing);
    let stretches = passing.intervals().iter().merge(failing.intervals()).copied();
    let pairs = stretches.tuple_windows().take(MOST_BOUNDARIES);
    pairs.map(|(below, above)| legible(domain, below, above)).collect()
}

/// The ends at which two stretches meet. Between doubles, one end is the number that was written and
/// the other is like 100.00000000000001, which gives way to 100.01.
fn legible(
    domain: &Domain,
    (first, below): (Code, Code),
    (above, last): (Code, Code),
) -> [Code; 2] {
    /// Just wide enough to hold the next hundredth, whatever the rounding.
    const REACH: f64 = 0.015;
    if domain.fact_type() != FactType::Number || domain.is_whole() {
        return [below, above];
    }
    let digits = |code| format!("{:e}", domain.number(code)).len();
    let moved = |code, by: f64| domain.encode(&Node::from(&json!(domain.number(code) + by)));
    let plainest = |low, high| domain.pick(&ValueSet::of([(low, high)]));
    if digits(below) <= digits(above) {
        let high = moved(above, REACH).map_or(last, |high| high.min(last));
        [below, plainest(above, high).unwrap_or(above)]
    } else {
        let low = moved(below, -REACH).map_or(first, |low| low.max(first));
        [plainest(low, below).unwrap_or(below), above]
    }
}

/// Shortens and lengthens the history until the rule stops matching, and keeps the last two steps.
pub(super) fn of_history<'e>(probe: &Probe<'e>) -> impl Iterator<Item = Named<'e>> {
    let edits = probe.selection().history.iter().cartesian_product([remove_entry, add_entry]);
    let pairs = edits.filter_map(move |(condition, edit)| {
        let steps = successors(Some(probe.clone()), |probe| edit(probe, condition));
        steps
            .take(LONGEST_HISTORY)
            .tuple_windows()
            .find(|(_, next): &(_, Probe<'_>)| !next.matches())
    });
    pairs.flat_map(<[_; 2]>::from).map(|probe| {
        let action = probe.engine.dialect().words().action;
        let counts = entries(&probe)
            .iter()
            .filter_map(|entry| entry[action].as_str())
            .sorted()
            .dedup_with_count();
        let history = counts.map(|(count, action)| format!("{count} × {action}")).join(", ");
        named(
            if history.is_empty() { "with no history".into() } else { format!("after {history}") },
            probe,
        )
    })
}

fn entries<'p>(probe: &'p Probe<'_>) -> &'p [Value] {
    probe.request["history"].as_array().map_or_default(Vec::as_slice)
}

fn remove_entry<'e>(probe: &Probe<'e>, condition: &HistoryCondition) -> Option<Probe<'e>> {
    let (actions, words) = (&probe.engine.vocabulary().actions, probe.engine.dialect().words());
    let mut history = entries(probe).to_vec();
    history.remove(history.iter().rposition(|entry| {
        let action = entry[words.action].as_str().and_then(|name| actions.find(name));
        action.is_some_and(|action| condition.actions.contains(action))
    })?);
    Some(probe.edited(|request| request["history"] = history.into()))
}

fn add_entry<'e>(probe: &Probe<'e>, condition: &HistoryCondition) -> Option<Probe<'e>> {
    let (vocabulary, words) = (probe.engine.vocabulary(), probe.engine.dialect().words());
    let action = &vocabulary.actions[condition.actions.iter().next()?].id;
    let area = match condition.areas.as_ref().filter(|_| !condition.same_area) {
        Some(areas) => json!(vocabulary.areas[areas.iter().next()?].id),
        None => probe.request[words.area_id].clone(),
    };
    let entry = json!({ words.action: action, words.area_id: area, "at": probe.request["now"] });
    let history = entries(probe).iter().cloned().chain([entry]).collect();
    Some(probe.edited(|request| request["history"] = history))
}

fn named(what: String, probe: Probe<'_>) -> Named<'_> {
    (format!("{} {what}", if probe.matches() { "applies" } else { "does not apply" }), probe)
}
