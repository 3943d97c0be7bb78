//! A request that is aimed at one rule, and small changes to it.

use std::iter::successors;

use serde_json::{Value, json};

use crate::authoring::{Expectation, Test};
use crate::engine::{Decider, Decision, Engine};
use crate::json::Node;
use crate::model::{Action, Fact, Id, Rule, Selection};
use crate::values::{Code, ValueSet};

#[derive(Clone)]
pub(super) struct Probe<'e> {
    pub engine: &'e Engine,
    rule: Id<Rule>,
    pub request: Value,
}

impl<'e> Probe<'e> {
    pub fn new(engine: &'e Engine, rule: Id<Rule>, request: Value) -> Self {
        Self { engine, rule, request }
    }

    pub fn selection(&self) -> &'e Selection {
        &self.engine.rules()[self.rule].selection
    }

    pub fn matches(&self) -> bool {
        self.decided(|decision| decision.matches().contains(&self.rule))
    }

    /// The same request with another value for a fact, as an argument if the tool binds one to it.
    pub fn with_fact(&self, id: Id<Fact>, code: Code) -> Self {
        let fact = &self.engine.vocabulary().facts[id];
        let argument =
            self.action().and_then(|(_, it)| it.arguments.iter().find(|it| it.fact == id));
        let (object, member) = argument.map_or(("facts", &fact.id), |it| ("args", &it.field));
        self.edited(|request| request[object][member] = json!(fact.domain.decode(code)))
    }

    pub fn edited(&self, edit: impl FnOnce(&mut Value)) -> Self {
        let mut probe = self.clone();
        edit(&mut probe.request);
        probe
    }

    /// Steps away from the rules that hide this one, for as long as that helps. There is no result if
    /// the rule still has no say.
    pub fn isolated(self) -> Option<Self> {
        let better = |probe: &Self| {
            let steps = probe.rivals().into_iter().flat_map(|rival| probe.steps_out_of(rival));
            let scored = steps.filter(Self::matches).map(|step| (step.obscurity(), step));
            let (obscurity, best) = scored.min_by_key(|(obscurity, _)| *obscurity)?;
            (obscurity < probe.obscurity()).then_some(best)
        };
        successors(Some(self), better).last().filter(|probe| !probe.obscurity().0)
    }

    pub fn into_test(self, what: &str) -> Test {
        let expect = self.decided(|decision| Expectation::of(decision, self.engine));
        let name = format!("{} {what}", self.engine.rules()[self.rule].id);
        Test { name, request: self.request, approved: false, expect }
    }

    fn decided<T>(&self, look: impl FnOnce(&Decision<'_, '_>) -> T) -> T {
        look(&self.engine.read(&Node::from(&self.request)).decide())
    }

    fn action(&self) -> Option<(Id<Action>, &'e Action)> {
        let actions = &self.engine.vocabulary().actions;
        let id = actions.find(self.request[self.engine.dialect().words().action].as_str()?)?;
        Some((id, &actions[id]))
    }

    /// Whether the rule has no say, and how many other checks decide.
    pub fn obscurity(&self) -> (bool, usize) {
        let own = Decider::Rule(self.rule);
        self.decided(|decision| {
            let is_silent = decision.trace().iter().all(|check| check.by != own);
            (is_silent, decision.reasons().filter(|&by| by != own).count())
        })
    }

    /// A few of the other rules that decide.
    fn rivals(&self) -> Vec<&'e Selection> {
        const FEW: usize = 4;
        self.decided(|decision| {
            let rivals = decision.reasons().filter_map(|by| match by {
                Decider::Rule(rule) if rule != self.rule => {
                    Some(&self.engine.rules()[rule].selection)
                }
                _ => None,
            });
            rivals.take(FEW).collect()
        })
    }

    /// Changes of one fact, the role or the area that leave `rival` and stay within this rule.
    fn steps_out_of(&self, rival: &Selection) -> Vec<Self> {
        let (own, vocabulary, action) = (self.selection(), self.engine.vocabulary(), self.action());
        let mut steps: Vec<_> = (rival.when.iter())
            .filter_map(|constraint| {
                let domain = &vocabulary.facts[constraint.fact].domain;
                let allowed = own.values_of(constraint.fact).unwrap_or(domain.all());
                Some(self.with_fact(
                    constraint.fact,
                    domain.pick(&without(allowed, &constraint.values))?,
                ))
            })
            .collect();
        let roles = own.roles.members.clone().and_not(&rival.roles.members);
        let mut roles = roles.iter().map(|role| &vocabulary.roles[role]);
        steps.extend(
            roles.find(|role| action.is_none_or(|(id, _)| role.actions.contains(id))).map(|role| {
                let participant =
                    json!({ "id": format!("{}-1", role.id), "kind": role.kind, "roleId": role.id });
                self.edited(|request| request["participant"] = participant)
            }),
        );
        let areas = own.areas.members.clone().and_not(&rival.areas.members);
        steps.extend(
            areas.iter().find(|&area| action.is_none_or(|(_, it)| it.is_offered_in(area))).map(
                |area| {
                    let member = vocabulary.dialect.words().area_id;
                    self.edited(|request| request[member] = json!(vocabulary.areas[area].id))
                },
            ),
        );
        steps
    }
}

/// The members of `set` that are not in `removed`.
pub(super) fn without(set: &ValueSet, removed: &ValueSet) -> ValueSet {
    let starts =
        [Code::MIN].into_iter().chain(removed.intervals().iter().map(|(_, high)| high + 1));
    let ends = removed.intervals().iter().map(|(low, _)| low - 1).chain([Code::MAX]);
    set.intersection(&ValueSet::of(starts.zip(ends)))
}
