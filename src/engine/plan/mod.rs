//! Evaluates a plan: its steps one after another, and the plan rules over all of them.

mod checks;
mod read;
mod result;

use std::borrow::Cow;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde_json::Value;

pub use result::{PlanCheckResult, PlanResult, StepResult, Violation, ViolationSource};

use self::read::{Plan, Step};
use super::refusal::Refusal;
use super::request::{Members, nonces};
use super::{
    Decision, Engine, Explanation, Given, HistoryEntry, Ledger, LedgerLayout, Request, Status,
};
use crate::json::Node;
use crate::model::{Builtin, Effect};
use crate::values::{Number, TimeOfDay};

impl Engine {
    /// Evaluates a plan, verifying its signed approvals. Any JSON will do: what is no valid plan is BLOCK.
    pub fn evaluate_plan<'a>(&'a self, plan: &Node<'a>) -> PlanResult<'a> {
        self.plan(plan, Request::verified)
    }

    /// Evaluates a plan without verifying anything. Under trusted keys, no wait is then cleared.
    pub fn evaluate_plan_unverified<'a>(&'a self, plan: &Node<'a>) -> PlanResult<'a> {
        self.plan(plan, |request| request)
    }

    fn plan<'a>(
        &'a self,
        json: &Node<'a>,
        prepare: fn(Request<'a>) -> Request<'a>,
    ) -> PlanResult<'a> {
        let plan = match Plan::read(json, self.vocabulary()) {
            Ok(plan) => plan,
            Err(need) => {
                let reason = format!("The plan needs {need}.");
                return PlanResult::refused(
                    json,
                    self.dialect(),
                    Builtin::RequiredFacts,
                    reason,
                    self.fingerprint(),
                );
            }
        };
        let layout = LedgerLayout::of(self);
        let mut run = Run::start(self, &plan, &layout);
        let mut steps = Vec::new();
        for (index, step) in plan.steps.iter().enumerate() {
            let (facts, decision) = run.decide(step, prepare);
            let blocked = decision.status == Status::Block;
            let (action, area, note) = (step.action.clone(), step.area.clone(), step.note.cloned());
            steps.push(StepResult {
                dialect: self.dialect(),
                index,
                action,
                area,
                facts,
                decision,
                note,
            });
            if blocked {
                break;
            }
            run.carry_out(step);
        }
        // Only a broken step is not where the participant is, and it stops the plan.
        let final_area = plan.steps[steps.len() - 1].position_after.clone();
        PlanResult::new(self, json, steps, checks::check(self, &plan), run.facts(), final_area)
    }
}

/// The state of the world between two steps.
struct Run<'r, 'a> {
    engine: &'a Engine,
    plan: &'r Plan<'r, 'a>,
    facts: IndexMap<Cow<'a, str>, Node<'a>, foldhash::fast::RandomState>,
    history: Ledger<'r>,
    /// `None` if the plan's own list is malformed.
    consumed: Option<HashSet<Cow<'a, str>>>,
}

impl<'r, 'a> Run<'r, 'a> {
    fn start(engine: &'a Engine, plan: &'r Plan<'r, 'a>, layout: &'r LedgerLayout<'r>) -> Self {
        let mut history = Ledger::new(layout);
        plan.history
            .iter()
            .for_each(|entry| history.record(HistoryEntry::read(entry, engine.vocabulary())));
        let consumed =
            plan.members.consumed.map_or(Some(Vec::new()), nonces).map(HashSet::from_iter);
        Self {
            engine,
            plan,
            facts: plan.initial_facts.iter().cloned().collect(),
            history,
            consumed,
        }
    }

    fn facts(&self) -> Node<'a> {
        Node::Object(self.facts.iter().map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    /// Gives the facts that the step was decided on, and its decision.
    fn decide(
        &mut self,
        step: &Step<'_, 'a>,
        prepare: fn(Request<'a>) -> Request<'a>,
    ) -> (Node<'a>, Explanation<'a>) {
        if let Some((fact, start)) = self.plan.clock {
            let minutes =
                (step.elapsed_seconds / 60.0).floor() % crate::values::MINUTES_A_DAY as f64;
            let time = TimeOfDay::from_minutes(start.minutes() + minutes as i64);
            self.facts.insert(
                self.engine.vocabulary().facts[fact].id.as_str().into(),
                Node::String(time.to_string().into()),
            );
        }
        self.facts.extend(step.facts.iter().cloned());

        let (facts, action, area) =
            (self.facts(), Node::String(step.action.clone()), Node::String(step.area.clone()));
        let shared = self.plan.members;
        let members = Members {
            action: Some(&action),
            area: Some(&area),
            args: step.args,
            facts: Some(&facts),
            // A malformed list goes on to the request, which refuses it.
            consumed: shared.consumed.filter(|_| self.consumed.is_none()),
            participant: shared.participant,
            principal: shared.principal,
            delegation: shared.delegation,
            ..Members::default()
        };
        let request = prepare(Request::from_members(self.engine, &members, step.now));
        let explanation = if step.is_broken() {
            let mut decision = Decision::new(&request);
            decision.refuse(Refusal::BrokenContinuity);
            decision.explain()
        } else {
            let is_consumed = |nonce: &str| {
                self.consumed.as_ref().is_some_and(|consumed| consumed.contains(nonce))
            };
            request
                .decide_given(Given {
                    history: Some(&self.history),
                    is_consumed: Some(&is_consumed),
                    ..Given::default()
                })
                .explain()
        };
        if let Some(consumed) = &mut self.consumed {
            consumed
                .extend(explanation.approvals_used.iter().map(|used| used.nonce.clone().into()));
        }
        (facts, explanation)
    }

    fn carry_out(&mut self, step: &Step<'_, 'a>) {
        let vocabulary = self.engine.vocabulary();
        for effect in step.declared.iter().flat_map(|&action| &vocabulary.actions[action].effects) {
            let (fact, value) = match effect {
                Effect::Move => continue,
                Effect::Set(fact, value) => (&vocabulary.facts[*fact], value.into()),
                Effect::Add(fact, amount) => {
                    let fact = &vocabulary.facts[*fact];
                    let current = self.facts.get(fact.id.as_str()).and_then(Node::as_f64);
                    let Some(start) = current.or(fact.default.map(|code| fact.domain.number(code)))
                    else {
                        continue;
                    };
                    // A sum that overflows becomes `null`, which the next step refuses.
                    (
                        fact,
                        Value::from(Number(start + amount))
                            .as_number()
                            .cloned()
                            .map_or(Node::Null, Node::Number),
                    )
                }
            };
            self.facts.insert(fact.id.as_str().into(), value);
        }
        self.history.record(HistoryEntry::named(vocabulary, &step.action, &step.area, step.now));
    }
}
