//! Plan rules, which look at all of a plan's steps whatever was decided about them.

use foldhash::HashSet;

use super::PlanCheckResult;
use super::read::{Plan, Step};
use crate::engine::{Engine, Status};
use crate::json::Node;
use crate::model::{Action, Id, IdSet, PlanCheck, Vocabulary};

pub(super) fn check<'a>(engine: &'a Engine, plan: &Plan<'_, '_>) -> Vec<PlanCheckResult<'a>> {
    let (vocabulary, names) = (engine.vocabulary(), plan.members.names());
    let Some(role) = vocabulary.role_of_kind(&names.role, &names.kind) else { return Vec::new() };
    let rules = engine.model().plan_rules.items().iter().filter(|rule| rule.roles.contains(role));
    let results = rules.map(|rule| {
        let step_index = broken_at(&rule.check, plan, vocabulary);
        PlanCheckResult {
            rule_id: &rule.id,
            status: if step_index.is_some() { Status::Block } else { Status::Allow },
            reason: rule.origin.reason(),
            set_by: &vocabulary.authorities[rule.origin.set_by].id,
            step_index,
        }
    });
    results.collect()
}

fn broken_at(check: &PlanCheck, plan: &Plan<'_, '_>, vocabulary: &Vocabulary) -> Option<usize> {
    let (last_index, last) = plan.steps.iter().enumerate().next_back()?;
    let at_the_end_unless = |holds: bool| (!holds).then_some(last_index);
    let steps_with = |actions| {
        plan.steps.iter().enumerate().filter(move |(_, step)| is_among(step.declared, actions))
    };
    match check {
        PlanCheck::EndsIn(areas) => {
            at_the_end_unless(is_among(vocabulary.areas.find(&last.position_after), areas))
        }
        PlanCheck::EndsWith(actions) => at_the_end_unless(is_among(last.declared, actions)),
        PlanCheck::AtMost(actions, count) => {
            steps_with(actions).nth(*count as usize).map(|(index, _)| index)
        }
        PlanCheck::AtLeast(actions, count) => {
            at_the_end_unless(steps_with(actions).count() as f64 >= *count)
        }
        PlanCheck::Before { first, then, same_area } => {
            first_too_early(plan, first, then, *same_area, vocabulary)
        }
    }
}

fn first_too_early(
    plan: &Plan<'_, '_>,
    first: &IdSet<Action>,
    then: &IdSet<Action>,
    same_area: bool,
    vocabulary: &Vocabulary,
) -> Option<usize> {
    let words = vocabulary.dialect.words();
    let earlier = plan.history.iter().filter(|entry| {
        is_among(
            entry.get(words.action).and_then(|action| vocabulary.actions.find(action.as_str()?)),
            first,
        )
    });
    let mut done_in: HashSet<Option<&str>> =
        earlier.map(|entry| entry.get(words.area_id).and_then(Node::as_str)).collect();
    plan.steps.iter().position(|Step { declared, area, .. }| {
        let prepared =
            if same_area { done_in.contains(&Some(area.as_ref())) } else { !done_in.is_empty() };
        if is_among(*declared, first) {
            done_in.insert(Some(area));
        }
        is_among(*declared, then) && !prepared
    })
}

/// An undeclared name is in no selector.
fn is_among<T>(id: Option<Id<T>>, set: &IdSet<T>) -> bool {
    id.is_some_and(|id| set.contains(id))
}
