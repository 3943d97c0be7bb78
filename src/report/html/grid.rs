//! What can be decided for each role and action, read off the rules without a solver.
//!
//! A status is left out of a cell only if no well-formed, unapproved request in one of the action's
//! own areas gets it: no rule gives it, or wherever one does, a stricter rule holds unconditionally.
//! So a cell with one status is exact. Several conditional rules may together hide one that is shown.

use rayon::prelude::*;
use serde::Serialize;

use crate::engine::Status;
use crate::model::{Action, Area, Id, IdSet, Model, Outcome, Role, Rule};

#[derive(Serialize)]
pub(super) struct Grid<'a> {
    roles: Vec<&'a str>,
    actions: Vec<&'a str>,
    /// For each action, one hex digit a role: a bit for each status, or 0 if the role lacks it.
    cells: Vec<String>,
}

impl<'a> Grid<'a> {
    pub(super) fn of(model: &'a Model) -> Self {
        let (roles, actions) = (&model.vocabulary.roles, &model.vocabulary.actions);
        let ids: Vec<_> = actions.iter().map(|(id, _)| id).collect();
        Self {
            roles: roles.names().collect(),
            actions: actions.names().collect(),
            cells: ids.into_par_iter().map(|action| row(model, action)).collect(),
        }
    }
}

/// The strictest status that a rule can give.
pub(super) fn answer(rule: &Rule) -> Status {
    match rule.outcome {
        Outcome::Allow => Status::Allow,
        Outcome::Limit(_) => Status::Limit,
        Outcome::Approval(_) | Outcome::Wait => Status::Pause,
        Outcome::Deny(_) => Status::Block,
    }
}

fn row(model: &Model, action: Id<Action>) -> String {
    let vocabulary = &model.vocabulary;
    let offered =
        vocabulary.actions[action].areas.clone().unwrap_or_else(|| vocabulary.areas.all());
    let mut rules: Vec<_> = model.rules.items().iter().collect();
    rules.retain(|rule| rule.selection.actions.members.contains(action));
    rules.sort_by_key(|rule| std::cmp::Reverse(answer(rule)));
    let cells = vocabulary.roles.iter().map(|(id, role)| {
        if role.actions.contains(action) { cell(model, &rules, id, offered.clone()) } else { 0 }
    });
    cells.map(|statuses| format!("{statuses:x}")).collect()
}

/// `rules` are strictest first, and `open` are the areas that none of them has settled yet.
fn cell(model: &Model, rules: &[&Rule], role: Id<Role>, mut open: IdSet<Area>) -> u8 {
    let bit = |status: Status| 1 << status as u8;
    let mut statuses = 0;
    for rule in rules.iter().filter(|rule| rule.selection.roles.members.contains(role)) {
        let areas = &rule.selection.areas.members;
        if areas.intersects(&open) {
            statuses |= bit(answer(rule));
            if always_answers(model, rule) {
                open = open.and_not(areas);
            }
        }
    }
    if open.is_empty() { statuses } else { statuses | bit(Status::Allow) }
}

/// A limit gives ALLOW to a request that says that it stays below it.
fn always_answers(model: &Model, rule: &Rule) -> bool {
    let binds_any_request = match &rule.outcome {
        Outcome::Limit(limits) => {
            limits.iter().any(|&(limit, _)| model.vocabulary.limits[limit].requested_fact.is_none())
        }
        _ => true,
    };
    binds_any_request && rule.selection.is_unconditional()
}
