//! Rules and plan rules, with their selectors resolved.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet as Set;
use serde_json::Value;

use super::json::{each, members, number, optional_text, text, unreadable};
use super::{Condition, Datum, Op, Region, Test, Vocabulary};
use crate::Error;

/// The requests that a rule or a property is about.
#[derive(Debug, PartialEq)]
pub struct Selection {
    pub region: Region,
    pub when: Vec<Condition>,
    pub history: Vec<Count>,
}

/// A history condition.
#[derive(Debug, PartialEq)]
pub struct Count {
    pub actions: Set,
    pub areas: Option<Set>,
    pub same_area: bool,
    /// The greatest age that counts, in milliseconds.
    pub window: Option<i64>,
    pub op: Op,
    pub value: f64,
}

/// One limit of a limit rule.
#[derive(Debug, PartialEq)]
pub struct Ceiling {
    pub value: f64,
    /// That the limit's requested fact is no higher, if it has one.
    pub respected: Option<Condition>,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Allow,
    Limit(BTreeMap<String, Ceiling>),
    Approval { by: Option<String> },
    Condition,
    Deny { never: bool, instead: Option<String> },
}

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub selection: Selection,
    pub outcome: Outcome,
    /// The place of `setBy` among the authorities: 0 is the highest.
    pub rank: usize,
    /// Whether a selector has an entry that nothing carries.
    pub has_idle_entry: bool,
}

impl Rule {
    pub fn is_never(&self) -> bool {
        matches!(self.outcome, Outcome::Deny { never: true, .. })
    }

    /// All that deciding by it asks of facts.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.selection.when.iter().chain(self.requests_respected())
    }

    /// For each of its limits that has a requested fact, that the fact is no higher.
    pub fn requests_respected(&self) -> impl Iterator<Item = &Condition> {
        self.ceilings().filter_map(|(_, ceiling)| ceiling.respected.as_ref())
    }

    pub fn ceilings(&self) -> impl Iterator<Item = (&String, &Ceiling)> {
        match &self.outcome {
            Outcome::Limit(ceilings) => ceilings.iter(),
            _ => Default::default(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum PlanCheck {
    EndsIn(Set),
    EndsWith(Set),
    Before { first: Set, then: Set, same_area: bool },
    AtMost(Set, f64),
    AtLeast(Set, f64),
}

#[derive(Debug)]
pub struct PlanRule {
    pub id: String,
    pub roles: Set,
    pub check: PlanCheck,
}

/// The most whole milliseconds that are no more than `minutes`.
fn greatest_age(minutes: f64) -> i64 {
    let nearest = (minutes * 60_000.0).round();
    nearest as i64 - i64::from(nearest / 60_000.0 > minutes)
}

impl Vocabulary {
    pub fn read_selection(&self, rule: &Value) -> Result<Selection, Error> {
        Ok(Selection {
            region: Region {
                roles: self.roles.resolve(&rule["who"]),
                actions: self.actions.resolve_does(&rule["does"], &self.names.actions),
                areas: self.areas.resolve(&rule["where"]),
            },
            when: each(rule, "when", |condition| {
                let fact = text(condition, "fact")?;
                Condition::read(
                    condition,
                    &self.facts.get(fact).ok_or_else(|| unreadable(fact))?.domain,
                )
            })?,
            history: each(rule, "history", |count| self.read_count(count))?,
        })
    }

    fn read_count(&self, count: &Value) -> Result<Count, Error> {
        Ok(Count {
            actions: self.actions.resolve(&count[self.words.actions]),
            areas: count.get(self.words.areas).map(|areas| self.areas.resolve(areas)),
            same_area: count[self.words.same_area] == true,
            window: count["withinMinutes"].as_f64().map(greatest_age),
            op: Op::read(text(count, "op")?)?,
            value: number(count, "value")?,
        })
    }

    pub fn read_rule(&self, rule: &Value) -> Result<Rule, Error> {
        let then = &rule["then"];
        let outcome = match text(then, "answer")? {
            "allow" => Outcome::Allow,
            "limit" => Outcome::Limit(
                members(then, "limits")
                    .map(|(limit, value)| Ok((limit.clone(), self.read_ceiling(limit, value)?)))
                    .collect::<Result<_, Error>>()?,
            ),
            "wait" if then["for"] == "approval" => {
                Outcome::Approval { by: optional_text(then, "by") }
            }
            "wait" => Outcome::Condition,
            "deny" => Outcome::Deny {
                never: rule["never"] == true,
                instead: optional_text(then, "instead"),
            },
            other => return Err(unreadable(other)),
        };
        Ok(Rule {
            id: text(rule, "id")?.to_owned(),
            selection: self.read_selection(rule)?,
            outcome,
            rank: self.rank(text(rule, "setBy")?)?,
            has_idle_entry: self.roles.has_idle_entry(&rule["who"])
                || self.actions.has_idle_entry(&rule["does"])
                || self.areas.has_idle_entry(&rule["where"]),
        })
    }

    fn read_ceiling(&self, limit: &str, value: &Value) -> Result<Ceiling, Error> {
        let (value, requested) =
            value.as_f64().zip(self.limits.get(limit)).ok_or_else(|| unreadable(limit))?;
        let respected =
            |fact| Condition { fact, test: Test::Compare(Op::AtMost, Datum::Number(value)) };
        Ok(Ceiling { value, respected: requested.clone().map(respected) })
    }

    pub fn read_plan_rule(&self, rule: &Value) -> Result<PlanRule, Error> {
        let (check, words) = (&rule["check"], self.words);
        let actions = |member: &str| self.actions.resolve(&check[member]);
        let check = match text(check, "kind")? {
            "ends_in" => PlanCheck::EndsIn(self.areas.resolve(&check[words.areas])),
            "ends_with" => PlanCheck::EndsWith(actions(words.actions)),
            "before" => PlanCheck::Before {
                first: actions("first"),
                then: actions("then"),
                same_area: check[words.same_area] == true,
            },
            "at_most" => PlanCheck::AtMost(actions(words.actions), number(check, "count")?),
            "at_least" => PlanCheck::AtLeast(actions(words.actions), number(check, "count")?),
            other => return Err(unreadable(other)),
        };
        Ok(PlanRule {
            id: text(rule, "id")?.to_owned(),
            roles: self.roles.resolve(&rule["who"]),
            check,
        })
    }
}
