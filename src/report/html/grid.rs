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

#[cfg(all(test, feature = "fuzz"))]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::Rulebook;
    use crate::fuzz::{Dice, Recipe, Requests};

    #[test]
    fn no_request_gets_a_status_that_its_cell_leaves_out() {
        let (mut tried, mut exact) = (0, 0);
        for case in 0..150 {
            let dice = &mut Dice::new(1, case);
            let rulebook = Rulebook::load(&Recipe::small(dice).source(dice)).unwrap();
            let (vocabulary, words) = (rulebook.vocabulary(), rulebook.dialect().words());
            let (grid, requests) = (Grid::of(rulebook.model()), Requests::of(&rulebook));
            for _ in 0..40 {
                let request = requests.well_formed(dice);
                let json = Value::from(request.clone());
                let name = |pointer: &str| json.pointer(pointer).unwrap().as_str().unwrap();
                let role = vocabulary.roles.find(name("/participant/roleId")).unwrap();
                let area = vocabulary.areas.find(name(&format!("/{}", words.area_id))).unwrap();
                let action = vocabulary.actions.find(name(&format!("/{}", words.action)));
                let Some(action) = action.filter(|&it| vocabulary.actions[it].is_offered_in(area))
                else {
                    continue;
                };
                let digit = &grid.cells[action.index()][role.index()..][..1];
                let cell = u8::from_str_radix(digit, 16).unwrap();
                let status = rulebook.read(&request).decide().status();
                let is_shown = cell & (1 << status as u8) != 0;
                assert!(is_shown || (cell, status) == (0, Status::Block), "case {case}: {json}");
                tried += 1;
                exact += usize::from(cell.count_ones() == 1);
            }
        }
        // A grid that showed everything everywhere would pass the above.
        assert!(exact * 5 > tried && tried > 1000, "{exact} of {tried}");
    }
}
