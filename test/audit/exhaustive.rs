//! Every analysis, against trying every request on the engine.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use ruleproof::engine::{Decider, Decision, Request};
use ruleproof::fuzz::{Dice, Recipe, mutant};
use ruleproof::model::{Approver, Dialect, Id, Outcome, Role, Rule};
use ruleproof::verify::{AuditOptions, Budget, Occurrence, Properties, Topic, Verifier, Warning};
use ruleproof::{Rulebook, Status};
use serde_json::{Value, json};

use crate::enumeration;
use crate::support::{load, merged};

/// `RULEPROOF_CASES` asks for more.
const CASES: u64 = 100;

/// A small rulebook, and every request that it or `probes` can tell apart.
struct World {
    source: Value,
    rulebook: Rulebook,
    /// The same declarations with other rules, whose selections serve as those of properties.
    probes: Rulebook,
    requests: Vec<Value>,
}

/// What an analysis answers, for the rulebook of one case.
type Answers = Vec<String>;

#[test]
fn audits_agree_with_enumeration() {
    let cases = std::env::var("RULEPROOF_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let seen: Vec<String> = (0..cases).into_par_iter().flat_map_iter(compare).collect();
    let seen = seen.iter().map(|answer| answer.split(" | ").next().unwrap()).counts();
    // The comparison is worth only as much as the cases have in them.
    for wanted in [
        "dead",
        "occurs true",
        "occurs false",
        "futile-allow",
        "delegation-bypass",
        "unusable-action",
        "always proved",
        "always refuted",
        "always vacuous",
        "sometimes proved",
        "sometimes refuted",
        "limitAtMost proved",
        "limitAtMost refuted",
        "limitAtMost vacuous",
        "approvalBy proved",
        "approvalBy refuted",
        r#""type":"time""#,
        r#""type":"string""#,
        "sameArea",
        "sameScope",
        "trustedKeys",
    ] {
        assert!(seen.contains_key(wanted), "no {wanted} in {:?}", BTreeMap::from_iter(seen));
    }
}

fn compare(case: u64) -> Answers {
    let dice = &mut Dice::new(4, case);
    // Only the larger recipe has times, days, strings and wide ranges.
    let source = Recipe { enumerable: case.is_multiple_of(2), ..Recipe::small(dice) }.source(dice);
    let (rulebook, probes) = (load(&source), load(&mutant(dice, &source)));
    let Some(requests) = enumeration::requests(&[&rulebook, &probes]) else { return Vec::new() };
    let world = World { source, rulebook, probes, requests };
    let properties =
        world.probes.rules().iter().map(|(rule, _)| world.property(rule, dice)).collect_vec();

    let requests =
        world.requests.iter().map(|json| world.rulebook.read(&json.into())).collect_vec();
    let decisions = requests.iter().map(Request::decide).collect_vec();
    assert!(decisions.iter().all(|it| it.missing().is_none()));
    let expected = [
        world.occurrences(&decisions),
        world.dead_rules(&decisions),
        world.warnings(&decisions),
        properties.iter().map(|property| world.result(property, &decisions)).collect(),
    ];
    let expected = expected.concat().into_iter().sorted().collect_vec();
    let actual = world.audited(&properties).into_iter().sorted().collect_vec();
    assert_eq!(actual, expected, "case {case}: {} with {}", world.source, json!(properties));

    let text = world.source.to_string();
    let features =
        [r#""type":"time""#, r#""type":"string""#, "sameArea", "sameScope", "trustedKeys"];
    actual
        .into_iter()
        .chain(features.into_iter().filter(|it| text.contains(it)).map(String::from))
        .collect()
}

fn claim_of(property: &Value) -> &'static str {
    ["always", "sometimes", "limitAtMost", "approvalBy"]
        .into_iter()
        .find(|it| property.get(it).is_some())
        .unwrap()
}

impl World {
    fn audited(&self, list: &[Value]) -> Answers {
        let properties = (!list.is_empty())
            .then(|| Properties::read(&json!({"properties": list}), &self.rulebook).unwrap());
        let options = AuditOptions { properties: properties.as_ref(), ..AuditOptions::default() };
        let audit =
            Verifier::new(&self.rulebook, Budget::default()).unwrap().audit(options, &()).unwrap();
        assert!(
            audit.undecided.is_empty() && audit.crosscheck.disagreements.is_empty(),
            "{}",
            self.source
        );
        let concerns = audit.concerns.iter().filter_map(|concern| {
            let (code, rules) =
                (concern.topic.code(), concern.topic.rule_ids(&self.rulebook).join(" "));
            Some(match &concern.topic {
                Topic::Finding(_, Some(it)) => {
                    format!("occurs {} | {rules}", !matches!(it, Occurrence::Harmless(_)))
                }
                Topic::DeadRule(_) => format!("dead | {rules}"),
                Topic::Warning(Warning::FutileAllow(..) | Warning::DelegationBypass(..)) => {
                    format!("{code} | {rules}")
                }
                Topic::Warning(Warning::UnusableAction(it, _)) => {
                    format!("{code} | {} {}", it.role, it.action)
                }
                _ => return None,
            })
        });
        let proofs = list
            .iter()
            .zip(&audit.proofs)
            .map(|(it, proof)| format!("{} {} | {}", claim_of(it), proof.result, proof.id));
        concerns.chain(proofs).collect()
    }

    fn occurrences(&self, decisions: &[Decision<'_, '_>]) -> Answers {
        let (rules, vocabulary) = (self.rulebook.rules(), self.rulebook.vocabulary());
        let is_real = |decision: &Decision<'_, '_>, pair: &[Id<Rule>]| {
            let (role, area) = decision.request().role_and_area().unwrap();
            let Some(action) = vocabulary.actions.find(&decision.request().names().action) else {
                return false;
            };
            let is_wall = |it: &Id<Rule>| {
                !pair.contains(it) && rules[*it].never && rules[*it].selection.is_unconditional()
            };
            pair.iter().all(|rule| decision.matches().contains(rule))
                && vocabulary.roles[role].actions.contains(action)
                && vocabulary.actions[action].is_offered_in(area)
                && !decision.matches().iter().any(is_wall)
        };
        let pairs = self
            .rulebook
            .findings()
            .unwrap()
            .iter()
            .map(|it| it.rules())
            .filter(|it| it.len() == 2);
        let answer = |pair: &[Id<Rule>]| {
            let occurs = decisions.iter().any(|decision| is_real(decision, pair));
            format!("occurs {occurs} | {} {}", rules[pair[0]].id, rules[pair[1]].id)
        };
        pairs.map(answer).collect()
    }

    fn dead_rules(&self, decisions: &[Decision<'_, '_>]) -> Answers {
        fn effects(rulebook: &Rulebook, json: &Value) -> [String; 2] {
            let request = rulebook.read(&json.into());
            [request.decide(), request.decide_as_if_approved()].map(|it| {
                let askers = it.awaiting_approval().map(|by| by.id(rulebook)).collect_vec();
                format!("{:?}", (it.status(), it.limits(), it.instead(), askers))
            })
        }
        let is_dead = |(id, rule): &(Id<Rule>, &Rule)| {
            let mut source = self.source.clone();
            source["rules"].as_array_mut().unwrap().retain(|other| other["id"] != rule.id);
            let without = load(&source);
            let mut matched =
                self.requests.iter().zip(decisions).filter(|(_, it)| it.matches().contains(id));
            matched.all(|(json, _)| effects(&self.rulebook, json) == effects(&without, json))
        };
        let candidates = self
            .rulebook
            .rules()
            .iter()
            .filter(|(_, it)| !it.origin.derived && it.outcome != Outcome::Allow);
        candidates.filter(is_dead).map(|(_, rule)| format!("dead | {}", rule.id)).collect()
    }

    fn warnings(&self, decisions: &[Decision<'_, '_>]) -> Answers {
        let vocabulary = self.rulebook.vocabulary();
        let running =
            || self.requests.iter().zip(decisions).filter(|(_, it)| it.status().may_run());
        let mut answers = Vec::new();
        for (id, rule) in self.rulebook.rules().iter() {
            let is_denied_to = |json: &Value, Role { id, kind, actions, .. }: &Role| {
                let direct = merged(
                    json.clone(),
                    json!({"participant": {"id": "d", "kind": kind, "roleId": id}}),
                );
                vocabulary
                    .actions
                    .find(json["tool"].as_str().unwrap())
                    .is_some_and(|it| actions.contains(it))
                    && self.rulebook.read(&(&direct).into()).satisfies(&rule.selection)
            };
            let denied = || rule.selection.roles.members.iter().map(|role| &vocabulary.roles[role]);
            let code = match rule.outcome {
                Outcome::Allow if !running().any(|(_, it)| it.matches().contains(&id)) => {
                    "futile-allow"
                }
                Outcome::Deny(_)
                    if vocabulary.dialect == Dialect::Agents
                        && running()
                            .any(|(json, _)| denied().any(|role| is_denied_to(json, role))) =>
                {
                    "delegation-bypass"
                }
                _ => continue,
            };
            answers.push(format!("{code} | {}", rule.id));
        }
        for role in vocabulary.roles.items() {
            for action in role.actions.iter().map(|action| &vocabulary.actions[action].id) {
                let names = decisions
                    .iter()
                    .filter(|it| it.status() != Status::Block)
                    .map(|it| it.request().names());
                if !names.into_iter().any(|names| names.role == role.id && names.action == *action)
                {
                    answers.push(format!("unusable-action | {} {action}", role.id));
                }
            }
        }
        answers
    }

    /// A random claim about what one of the probes selects.
    fn property(&self, probe: Id<Rule>, dice: &mut Dice) -> Value {
        let (vocabulary, rule) = (self.rulebook.vocabulary(), self.probes.rule_json(probe));
        let members = ["id", "who", "does", "where", "when", "history"];
        let mut property: Value =
            members.into_iter().filter_map(|it| Some((it, rule.get(it)?.clone()))).collect();
        if let Some(fact) = dice.pick(vocabulary.facts.items()).filter(|_| dice.chance(20)) {
            property["absent"] = json!([fact.id]);
        }
        let statuses = (0..dice.between(1, 3)).map(|_| dice.pick(Status::NAMES)).collect_vec();
        let claim = match (&rule["then"]["limits"], dice.below(4)) {
            (Value::Object(limits), 0..3) => json!({"limitAtMost": limits}),
            (_, 0) => json!({"approvalBy": dice.pick(vocabulary.authorities.items()).unwrap().id}),
            (_, 1) => json!({"sometimes": statuses, "approved": dice.chance(40)}),
            _ => json!({"always": statuses, "approved": dice.chance(40)}),
        };
        merged(property, claim)
    }

    fn result(&self, property: &Value, decisions: &[Decision<'_, '_>]) -> String {
        let (id, claim) = (property["id"].as_str().unwrap(), claim_of(property));
        let selection = &self.probes.rules()[self.probes.rules().find(id).unwrap()].selection;
        let selected = self.requests.iter().zip(decisions).filter(|(json, _)| {
            property["absent"][0].as_str().is_none_or(|fact| !self.supplies(json, fact))
                && self.probes.read(&(*json).into()).satisfies(selection)
        });
        let selected =
            selected.map(|(_, it)| (it, it.request().decide_as_if_approved())).collect_vec();
        let mut running =
            selected.iter().filter(|(_, approved)| approved.status().may_run()).peekable();
        let mut listed = selected.iter().map(|(unapproved, approved)| {
            let status =
                if property["approved"] == true { approved.status() } else { unapproved.status() };
            property[claim].as_array().unwrap().contains(&json!(status))
        });
        let holds = match claim {
            _ if selected.is_empty() => None,
            "always" => Some(listed.all(|it| it)),
            "sometimes" => Some(listed.any(|it| it)),
            "limitAtMost" if running.peek().is_none() => None,
            "limitAtMost" => Some(running.all(|(_, approved)| {
                let limits = BTreeMap::from_iter(approved.explain().limits);
                let mut bounds = property[claim].as_object().unwrap().iter();
                bounds.all(|(limit, most)| {
                    limits.get(limit.as_str()).is_some_and(|it| Some(it.0) <= most.as_f64())
                })
            })),
            _ => Some(running.all(|(unapproved, _)| {
                unapproved
                    .awaiting_approval()
                    .any(|wait| !self.yields_to_less(wait, property[claim].as_str().unwrap()))
            })),
        };
        let result = holds.map_or("vacuous", |holds| if holds { "proved" } else { "refuted" });
        format!("{claim} {result} | {id}")
    }

    fn supplies(&self, json: &Value, fact: &str) -> bool {
        let tools = self.source["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|tool| tool["id"] == json["tool"]);
        let mut bindings = tools.filter_map(|tool| tool["args"].as_object()).flatten();
        json["facts"].get(fact).is_some()
            || bindings.any(|(field, it)| it["fact"] == fact && json["args"].get(field).is_some())
    }

    /// Whether someone below `authority` can clear a wait.
    fn yields_to_less(&self, wait: Decider, authority: &str) -> bool {
        let vocabulary = self.rulebook.vocabulary();
        let authority = vocabulary.authorities.find(authority).unwrap();
        let by = match wait {
            Decider::Rule(rule) => match &self.rulebook.rules()[rule].outcome {
                Outcome::Approval(by) => by.as_ref(),
                _ => None,
            },
            Decider::Builtin(_) => None,
        };
        let mut lesser = vocabulary
            .trusted_keys
            .items()
            .iter()
            .filter(|key| key.authority.is_none_or(|it| it > authority));
        match by {
            Some(Approver::Authority(asked)) if vocabulary.trusted_keys.is_empty() => {
                *asked > authority
            }
            _ if vocabulary.trusted_keys.is_empty() => true,
            _ => lesser
                .any(|key| by.is_none_or(|by| by.accepts(key.authority, key.role, vocabulary))),
        }
    }
}
