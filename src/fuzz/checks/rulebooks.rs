//! Compiling and the conflict check, against the oracle and against enumeration.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{json, to_value};

use super::difference::{same, same_json};
use super::{Checked, Counts, Fault, Subject};
use crate::Rulebook;
use crate::conflicts::Overlaps;
use crate::fuzz::nodes::values;
use crate::fuzz::oracle::{Book, Finding, Rule, Situation};
use crate::json::Node;

/// Past this many findings, the oracle tries an even spread of their witnesses. Z3 tries them all.
const MOST_WITNESSES: usize = 10_000;

pub fn findings(subject: &Subject) -> Checked {
    let (engine, oracle) = (&subject.rulebook, subject.oracle());
    let (found, expected, walls) = (engine.findings()?, oracle.findings(|_| true), oracle.walls());
    for place in 0..found.len().max(expected.len()) {
        let described = found.get(place).map(|finding| finding.described(engine));
        let witness = described.as_ref().and_then(|described| described.witness());
        let summary = described.map(|described| Finding {
            kind: described.finding.kind.name(),
            severity: described.finding.severity.name(),
            rule_ids: described.rule_ids(),
            certainty: described.finding.certainty.name(),
            has_witness: witness.is_some(),
        });
        same("a finding", summary.as_ref(), expected.get(place))?;
        if let Some(witness) = witness.filter(|_| place % found.len().div_ceil(MOST_WITNESSES) == 0)
        {
            let (text, ids) = (serde_json::to_string(&witness)?, &expected[place].rule_ids);
            if !is_witness(oracle, &Node::parse(&text)?, ids, &walls) {
                return Err(Fault::new(format!("{text} is no witness of {ids:?}")));
            }
        }
    }
    Ok(Counts::default())
}

fn is_witness(oracle: &Book, request: &Node<'_>, ids: &[&str], walls: &[&Rule]) -> bool {
    let pair = oracle.rules.iter().filter(|rule| ids.contains(&rule.id.as_str())).collect_array();
    pair.zip(oracle.situation(request).ok()).is_some_and(|(pair, asked)| {
        pair.iter().all(|rule| asked.matches(rule))
            && asked.lacks_for_history().is_empty()
            && is_reachable(&asked, pair, walls)
    })
}

fn is_reachable(asked: &Situation<'_>, pair: [&Rule; 2], walls: &[&Rule]) -> bool {
    asked.action.is_some_and(|action| {
        asked.book.is_reachable([asked.role, action, asked.area], pair, walls)
    })
}

pub fn recompiling(subject: &Subject) -> Checked {
    let (oracle, compiled) = (subject.oracle(), to_value(subject.rulebook.compiled()?)?);
    same("the fingerprint", &compiled["fingerprint"], &json!(oracle.fingerprint))?;
    Rulebook::load(&compiled).map_err(Fault::refused)?;
    same_json(&Rulebook::recompile(&compiled)?.compiled()?, &compiled)?;

    let derived =
        oracle.rules.iter().filter(|rule| rule.id.starts_with(oracle.words.derived_prefix));
    for (area, declared) in values(&compiled[oracle.words.areas]).iter().enumerate() {
        for (role, id) in oracle.roles.iter().map(|role| json!(role.named.id)).enumerate() {
            let is_barred = values(&declared["denyRoles"]).contains(&id)
                || declared.get("allowRoles").is_some_and(|allowed| !values(allowed).contains(&id));
            let bars = |rule: &Rule| rule.never && rule.who.has[role] && rule.place.has[area];
            same("whether a derived rule bars a role", derived.clone().any(bars), is_barred)?;
        }
    }
    Ok(Counts::default())
}

/// Among the rules without history conditions, which the conflict check leaves aside.
pub fn enumeration(subject: &Subject) -> Checked {
    let (engine, oracle) = (&subject.rulebook, subject.oracle());
    let (walls, is_plain) = (oracle.walls(), |&rule: &usize| oracle.rules[rule].history.is_empty());
    let mut met = BTreeSet::new();
    for json in subject.requests.all() {
        let Ok(asked) = oracle.situation(&json) else {
            return Err(Fault::new(format!("{} is refused", json!(json))));
        };
        let matches =
            (0..oracle.rules.len()).filter(is_plain).filter(|&it| asked.matches(&oracle.rules[it]));
        let pairs = matches.collect_vec().into_iter().array_combinations();
        met.extend(pairs.filter(|pair: &[usize; 2]| {
            is_reachable(&asked, pair.map(|it| &oracle.rules[it]), &walls)
        }));
    }
    let overlaps = Overlaps::of(engine);
    let claimed = engine.rules().iter().flat_map(|(first, _)| {
        overlaps.after(first).map(move |(second, _)| [first.index(), second.index()])
    });
    same("the overlapping pairs", claimed.filter(|pair| pair.iter().all(is_plain)).collect(), met)?;
    Ok(Counts::default())
}
