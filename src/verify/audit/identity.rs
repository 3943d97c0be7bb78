//! The ids by which an acceptance file names what an audit found.
//!
//! An id is a digest of what its rules *mean*: the names that their selectors resolve to, the values
//! that pass their conditions, their answer and their authority. Texts, rule ids, order and spelling
//! play no part. Users store these ids, so what goes into one must never change.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Topic;
use crate::conflicts::Subject;
use crate::json::{Fingerprint, canonical};
use crate::model::{
    Approver, Constraint, Declared, Fact, HistoryCondition, IdSet, Outcome, PlanCheck, PlanRule,
    Rule, Table, Vocabulary,
};
use crate::rulebook::Rulebook;
use crate::values::{Code, FactType};
use crate::verify::{Conclusion, Warning};

/// 128 bits: nobody can make a second rule with an id that is already accepted.
const DIGITS: usize = 32;

/// The meaning of each rule and plan rule of one rulebook.
pub(super) struct Identities<'r> {
    rulebook: &'r Rulebook,
    rules: Vec<String>,
    plan_rules: Vec<String>,
}

impl<'r> Identities<'r> {
    pub fn of(rulebook: &'r Rulebook) -> Self {
        let (model, vocabulary) = (rulebook.model(), rulebook.vocabulary());
        let rules = model.rules.items().par_iter().map(|it| rule(it, vocabulary));
        let plan_rules = model.plan_rules.items().iter().map(|it| plan_rule(it, vocabulary));
        Self {
            rulebook,
            rules: told_apart(rules.map(|meaning| Fingerprint::of(&meaning)).collect()),
            plan_rules: told_apart(plan_rules.map(|meaning| Fingerprint::of(&meaning)).collect()),
        }
    }

    pub fn id(&self, topic: &Topic) -> String {
        let mut parts =
            topic.rules().iter().map(|it| self.rules[it.index()].as_str()).collect_vec();
        match topic {
            Topic::Finding(finding, _) => {
                if let Subject::PlanRules(rules) = finding.subject {
                    parts.extend(rules.map(|rule| self.plan_rules[rule.index()].as_str()));
                }
                // Between equals, which comes first is only their order in the file.
                parts.sort_unstable();
            }
            Topic::Warning(Warning::UnusableAction(listing, _)) => {
                parts.extend([listing.role.as_str(), &listing.action]);
            }
            Topic::Warning(Warning::UnknownMember(problem)) => parts.push(&problem.path),
            Topic::Loosening(old) => {
                return format!("{}:{old}..{}", topic.code(), self.rulebook.fingerprint());
            }
            Topic::Property(proof) => {
                parts.push(&proof.digest);
                // Any edit may break a refuted property in a new way.
                parts.extend(
                    (proof.result == Conclusion::Refuted).then(|| &**self.rulebook.fingerprint()),
                );
            }
            Topic::DeadRule(_) | Topic::Warning(_) => {}
        }
        let digest = Fingerprint::of_text(&format!("{}\n{}", topic.severity(), parts.join("\n")));
        format!("{}:{}", topic.code(), &digest[..DIGITS])
    }
}

/// Numbers the rules that mean the same, so that a copy of an accepted rule is not accepted with it.
fn told_apart(meanings: Vec<Fingerprint>) -> Vec<String> {
    let mut seen: HashMap<&Fingerprint, usize> = HashMap::default();
    let numbered = |meaning| {
        format!("{meaning}/{}", seen.entry(meaning).and_modify(|it| *it += 1).or_default())
    };
    meanings.iter().map(numbered).collect()
}

fn rule(Rule { selection, outcome, never, origin, .. }: &Rule, vocabulary: &Vocabulary) -> Value {
    let Vocabulary { roles, actions, areas, .. } = vocabulary;
    let when = selection.when.iter().filter(|constraint| constraint.restricts);
    let history = selection.history.iter().map(|it| history_condition(it, vocabulary));
    json!({
        "who": selected(&selection.roles.members, selection.roles.open, roles),
        "does": selected(&selection.actions.members, selection.actions.open, actions),
        "where": selected(&selection.areas.members, selection.areas.open, areas),
        "when": when.map(|it| constraint(it, &vocabulary.facts[it.fact])).collect::<Value>(),
        "history": history.map(|it| canonical(&it)).sorted().dedup().collect_vec(),
        "then": answer(outcome, vocabulary),
        "never": never,
        "setBy": vocabulary.authorities[origin.set_by].id,
    })
}

/// An `open` selector means "all but these", and goes on meaning that when something new is declared.
fn selected<T: Declared>(members: &IdSet<T>, open: bool, table: &Table<T>) -> Value {
    let named = if open { &table.all().and_not(members) } else { members };
    let names = named.iter().map(|member| table[member].id()).sorted().collect_vec();
    json!({if open { "allBut" } else { "only" }: names})
}

/// For the selectors of which only the members are kept.
fn members<T: Declared>(members: &IdSet<T>, table: &Table<T>) -> Value {
    selected(members, members.is_full(), table)
}

fn constraint(Constraint { values, .. }: &Constraint, fact: &Fact) -> (String, Value) {
    let domain = &fact.domain;
    let words_that = |pass: bool| {
        let words = domain.words().zip(0..).filter(|&(_, code)| values.contains(code) == pass);
        words.map(|(word, _)| word).sorted().collect_vec()
    };
    let mut meaning = match domain.fact_type() {
        // The code after those of the mentioned strings stands for all others.
        FactType::String if values.contains(domain.words().count() as Code) => {
            json!({"allBut": words_that(false)})
        }
        FactType::String | FactType::Enum | FactType::Day => json!({"only": words_that(true)}),
        FactType::Number | FactType::Time | FactType::Boolean => {
            // An end that is only the fact's own bound says nothing.
            let end = |code, beyond| domain.all().contains(beyond).then(|| domain.decode(code));
            let ends = |&(low, high): &(Code, Code)| [end(low, low - 1), end(high, high + 1)];
            json!({"within": values.intervals().iter().map(ends).collect_vec()})
        }
    };
    meaning["orAbsent"] = fact.default.is_some_and(|default| values.contains(default)).into();
    (fact.id.clone(), meaning)
}

fn history_condition(condition: &HistoryCondition, vocabulary: &Vocabulary) -> Value {
    json!({
        "of": members(&condition.actions, &vocabulary.actions),
        "in": condition.areas.as_ref().map(|areas| members(areas, &vocabulary.areas)),
        "here": condition.same_area,
        "within": condition.window,
        "counts": condition.counts.intervals(),
    })
}

fn answer(outcome: &Outcome, vocabulary: &Vocabulary) -> Value {
    let Vocabulary { limits, roles, .. } = vocabulary;
    match outcome {
        Outcome::Allow => json!("allow"),
        Outcome::Limit(ceilings) => {
            let ceilings = ceilings.iter().map(|&(limit, most)| (&limits[limit].id, most));
            json!({"limit": ceilings.collect::<Value>()})
        }
        Outcome::Approval(None) => json!("approval"),
        Outcome::Approval(Some(Approver::Authority(by))) => {
            json!({"authority": vocabulary.authorities[*by].id})
        }
        Outcome::Approval(Some(by)) => {
            let approvers =
                roles.iter().filter(|&(role, _)| by.accepts(None, Some(role), vocabulary));
            json!({"roles": approvers.map(|(_, role)| &role.id).sorted().collect_vec()})
        }
        Outcome::Wait => json!("wait"),
        Outcome::Deny(instead) => json!({"deny": instead}),
    }
}

fn plan_rule(PlanRule { roles, check, origin, .. }: &PlanRule, vocabulary: &Vocabulary) -> Value {
    let steps = |actions| members(actions, &vocabulary.actions);
    let check = match check {
        PlanCheck::EndsIn(areas) => json!(["ends_in", members(areas, &vocabulary.areas)]),
        PlanCheck::EndsWith(actions) => json!(["ends_with", steps(actions)]),
        PlanCheck::Before { first, then, same_area } => {
            json!(["before", steps(first), steps(then), same_area])
        }
        PlanCheck::AtMost(actions, count) => json!(["at_most", steps(actions), count]),
        PlanCheck::AtLeast(actions, count) => json!(["at_least", steps(actions), count]),
    };
    let set_by = &vocabulary.authorities[origin.set_by].id;
    json!({"who": members(roles, &vocabulary.roles), "check": check, "setBy": set_by})
}
