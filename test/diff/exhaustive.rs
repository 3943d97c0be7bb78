//! Diffs of random edits, against trying every request on the engine under both rulebooks.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use ruleproof::engine::{Decider, Decision};
use ruleproof::fuzz::{Dice, Recipe, mutant};
use ruleproof::model::Outcome;
use ruleproof::verify::diff::{Aspect, Direction};
use ruleproof::{Rulebook, Status};
use serde_json::{Value, json};

use super::{compared, with};
use crate::enumeration;
use crate::support::load;

const CASES: u64 = 120;

/// A change without its witness: action, from, to, whether approved, aspect and direction.
type Kind = (String, Status, Status, bool, Aspect, Direction);

#[test]
fn diffs_agree_with_enumeration() {
    let cases = std::env::var("RULEPROOF_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let seen: Vec<String> = (0..cases).into_par_iter().flat_map_iter(compare).collect();
    // The comparison is worth only as much as the cases have in them.
    let wanted =
        ["limit", "approvers", "the tag", "`default`", "key `", "was added", "was removed"];
    for wanted in wanted.into_iter().chain([
        r#""type":"time""#,
        r#""type":"string""#,
        "sameArea",
        "sameScope",
    ]) {
        assert!(seen.iter().any(|seen| seen.contains(wanted)), "no case has {wanted}");
    }
}

/// Compares one case, and says what it had in it.
fn compare(case: u64) -> Vec<String> {
    let dice = &mut Dice::new(7, case);
    // Only the larger recipe has times, days, strings and wide ranges.
    let old = Recipe { enumerable: case.is_multiple_of(2), ..Recipe::small(dice) }.source(dice);
    let mut new = if dice.chance(50) { mutant(dice, &old) } else { old.clone() };
    for _ in 0..dice.between(1, 4) {
        new = redeclared(dice, &new).filter(|edited| Rulebook::load(edited).is_ok()).unwrap_or(new);
    }
    let [old, new] = if dice.chance(50) { [old, new] } else { [new, old] };
    let sides = [&load(&old), &load(&new)];
    let diff = compared(&old, &new);
    let Some(requests) = enumeration::requests(&sides) else { return Vec::new() };

    let changes = diff.changes.iter().filter_map(|it| {
        Some((
            action(sides, it.witness.as_ref()?),
            it.from?,
            it.to?,
            it.approved,
            it.aspect,
            it.direction,
        ))
    });
    let is_compared =
        |kind: &Kind| kind.4 != Aspect::Approvers || sides.iter().all(|side| has_keys(side));
    let found: BTreeSet<_> = changes.filter(is_compared).collect();
    // The enumeration leaves out odd ways to be refused by one side only, so each witness gets its turn too.
    let witnesses = diff.changes.iter().filter_map(|change| change.witness.as_ref());
    let tried = requests.iter().chain(witnesses).flat_map(|request| kinds(sides, request));
    assert_eq!(found, tried.filter(is_compared).collect(), "case {case}\n{old}\n{new}");

    let summaries = diff.edits.iter().map(|edit| edit.summary.clone()).collect_vec();
    assert!(
        !summaries.iter().any(|summary| summary.starts_with("what ")),
        "case {case}: {summaries:?}\n{old}\n{new}"
    );
    let sources = (!found.is_empty()).then(|| old.to_string().replace("limit", ""));
    found.iter().map(|kind| kind.4.to_string()).chain(summaries).chain(sources).collect()
}

/// `source` with one declaration changed, which may leave it invalid.
fn redeclared(dice: &mut Dice, source: &Value) -> Option<Value> {
    let [actions, areas] =
        if source.get("tools").is_some() { ["tools", "scopes"] } else { ["actions", "areas"] };
    let list = *dice.pick(&[
        actions,
        actions,
        areas,
        "roles",
        "facts",
        "facts",
        "limits",
        "trustedKeys",
        "authorities",
    ])?;
    let things = source[list].as_array().filter(|things| !things.is_empty())?;
    let (place, other) = (dice.below(things.len()), dice.pick(things)?);
    let at = |member: &str| format!("/{list}/{place}/{member}");
    let any_of = |dice: &mut Dice, list: &Value| dice.pick(list.as_array()?).cloned();
    let (fact, authority) = (any_of(dice, &source["facts"]), any_of(dice, &source["authorities"])?);
    let (pointer, value) = match (dice.below(8), list) {
        (0, _) => (format!("/{list}/{place}"), Value::Null),
        (1, "trustedKeys") => (at("publicKey"), json!("c".repeat(64))),
        (1, _) => (format!("/{list}/-"), with(other, "/id", json!("added"))),
        (2, _) => ("/otherwise".into(), json!(dice.pick(&["deny", "wait-for-approval"]))),
        (_, "authorities") => ("/authorities".into(), things.iter().rev().cloned().collect()),
        (_, "trustedKeys") => (at("authority"), authority["id"].clone()),
        (_, "limits") => {
            (at("requestedFact"), if dice.chance(50) { fact?["id"].clone() } else { Value::Null })
        }
        (3, "facts") => {
            (at(dice.pick(&["min", "max", "integer", "required", "default"])?), Value::Null)
        }
        (_, "facts") => {
            let conditions = source["rules"]
                .as_array()?
                .iter()
                .filter_map(|rule| rule["when"].as_array())
                .flatten();
            let values =
                conditions.filter(|it| it["fact"] == things[place]["id"]).map(|it| &it["value"]);
            (at("default"), any_of(dice, &values.cloned().collect())?)
        }
        (3 | 4, "roles") => (at(actions), other[actions].clone()),
        (3, "tools") => {
            (at("args"), json!({"field": {"fact": fact?["id"], "required": dice.chance(50)}}))
        }
        (4, "tools") => (at("scopes"), json!([any_of(dice, &source[areas])?["id"]])),
        (5, "tools" | "actions") => (at("requires"), json!([fact?["id"]])),
        _ => (at("tags"), other["tags"].clone()),
    };
    Some(with(source, &pointer, value))
}

fn has_keys(rulebook: &Rulebook) -> bool {
    !rulebook.vocabulary().trusted_keys.is_empty()
}

/// The request's action, with one name for all that neither side declares.
fn action(sides: [&Rulebook; 2], request: &Value) -> String {
    let name = request[sides[0].dialect().words().action].as_str().unwrap();
    let is_declared = sides.iter().any(|side| side.vocabulary().actions.find(name).is_some());
    if is_declared { name.to_owned() } else { String::new() }
}

/// What a diff looks at in one decision.
struct Answer<'r> {
    status: Status,
    limits: BTreeMap<&'r str, f64>,
    /// For each wait, the public keys that can clear it.
    waits: Vec<BTreeSet<&'r str>>,
}

impl<'r> Answer<'r> {
    fn of(rulebook: &'r Rulebook, decision: Decision) -> Self {
        let vocabulary = rulebook.vocabulary();
        let keys = |wait| {
            let by = match wait {
                Decider::Rule(rule) => Some(&rulebook.rules()[rule].outcome),
                Decider::Builtin(_) => None,
            };
            let able = vocabulary.trusted_keys.items().iter().filter(|key| match by {
                Some(Outcome::Approval(Some(by))) => {
                    by.accepts(key.authority, key.role, vocabulary)
                }
                _ => true,
            });
            able.map(|key| key.public_key.as_str()).collect()
        };
        Self {
            status: decision.status(),
            limits: decision
                .limits()
                .iter()
                .map(|&(id, most)| (vocabulary.limits[id].id.as_str(), most))
                .collect(),
            waits: decision.awaiting_approval().map(keys).collect(),
        }
    }

    /// The aspect, if any, in which this demands something that `other` does not.
    fn demands_more(&self, other: &Self, waits_count: bool) -> Option<Aspect> {
        let is_lower = |(limit, most): (&&str, &f64)| {
            other.limits.get(limit).is_none_or(|theirs| most < theirs)
        };
        let only_by =
            |answer: &Self, keys| answer.waits.iter().filter(|wait| wait.is_subset(keys)).count();
        let asks_more = self.waits.len() > other.waits.len()
            || self.waits.iter().any(|keys| only_by(self, keys) > only_by(other, keys));
        match (self.status, other.status) {
            (ours, theirs) if ours > theirs => Some(Aspect::Status),
            (Status::Pause, Status::Pause) if waits_count && asks_more => Some(Aspect::Approvers),
            (_, theirs) if theirs.may_run() && self.limits.iter().any(is_lower) => {
                Some(Aspect::Limit)
            }
            _ => None,
        }
    }
}

/// The changes that one request shows.
fn kinds(sides: [&Rulebook; 2], request: &Value) -> Vec<Kind> {
    let read = sides.map(|side| side.read(&request.into()));
    let unapproved = [0, 1].map(|side| Answer::of(sides[side], read[side].decide()));
    let approved = [0, 1].map(|side| Answer::of(sides[side], read[side].decide_as_if_approved()));
    let waits_count = approved[0].status.may_run() == approved[1].status.may_run();
    let mut kinds = Vec::new();
    for (is_approved, [old, new]) in [(false, &unapproved), (true, &approved)] {
        for (direction, strict, loose) in
            [(Direction::Looser, old, new), (Direction::Stricter, new, old)]
        {
            let kind = |aspect| {
                (action(sides, request), old.status, new.status, is_approved, aspect, direction)
            };
            kinds.extend(strict.demands_more(loose, waits_count).map(kind));
        }
    }
    kinds
}
