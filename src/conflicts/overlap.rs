//! Whether two rules can match one request, and whether one lies inside the other.

use foldhash::HashMap;
use itertools::Itertools;

use crate::engine::{Engine, Index};
use crate::model::{Action, Area, Id, IdSet, Model, Role, Rule, Selection};

/// A role doing an action in an area.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    /// Who.
    pub role: Id<Role>,
    /// Does what.
    pub action: Id<Action>,
    /// Where.
    pub area: Id<Area>,
}

/// Whether everything that `inner` selects, `outer` selects too. History and reachability play no part.
pub fn is_inside(inner: &Selection, outer: &Selection) -> bool {
    // The conditions come first because they are few, and the sets may be long.
    outer.when.iter().filter(|constraint| constraint.restricts).all(|constraint| {
        inner.values_of(constraint.fact).is_some_and(|values| values.is_subset(&constraint.values))
    }) && inner.roles.members.is_subset(&outer.roles.members)
        && inner.actions.members.is_subset(&outer.actions.members)
        && inner.areas.members.is_subset(&outer.areas.members)
}

/// Finds the pairs of a rulebook's rules that overlap.
pub struct Overlaps<'e> {
    model: &'e Model,
    index: &'e Index,
    /// The unconditional never rules, behind which nothing is reachable.
    walls: Vec<Id<Rule>>,
}

impl<'e> Overlaps<'e> {
    /// For the rules of `engine`.
    pub fn of(engine: &'e Engine) -> Self {
        Self::indexed(engine.model(), engine.index())
    }

    pub(super) fn indexed(model: &'e Model, index: &'e Index) -> Self {
        let walls = model.rules.those(|rule| rule.never && rule.selection.is_unconditional());
        Self { model, index, walls: walls.iter().collect() }
    }

    /// The later rules that overlap `first`, each with a site where they do.
    pub fn after(&self, first: Id<Rule>) -> impl Iterator<Item = (Id<Rule>, Site)> {
        self.candidates_after(first)
            .into_iter()
            .filter_map(move |second| Some((second, self.reachable_site([first, second])?)))
    }

    /// The later rules that share a site and some facts with `first`, reachable or not.
    pub(super) fn candidates_after(&self, first: Id<Rule>) -> Vec<Id<Rule>> {
        let (index, rules) = (self.index, &self.model.rules);
        let selection = &rules[first].selection;
        let mut candidates = Vec::new();
        if !selection.is_empty() {
            let by_role = index.roles.selecting_any(&selection.roles.members);
            let by_action = index.actions.selecting_any(&selection.actions.members);
            let by_area = index.areas.selecting_any(&selection.areas.members);
            IdSet::common([&by_role, &by_action, &by_area], |second| {
                if second > first && facts_can_agree(selection, &rules[second].selection) {
                    candidates.push(second);
                }
            });
        }
        candidates
    }

    /// A reachable site that both rules select. It is in the tool's own scopes if any such site is.
    pub(super) fn reachable_site(&self, pair: [Id<Rule>; 2]) -> Option<Site> {
        let (index, Model { rules, vocabulary, .. }) = (self.index, self.model);
        let [a, b] = pair.map(|rule| &rules[rule].selection);
        let actions = a.actions.members.clone().and(&b.actions.members);
        let areas = a.areas.members.clone().and(&b.areas.members);

        let mut outside_scopes = None;
        // Roles that face the same walls need each action tried only once.
        let mut tried: HashMap<Vec<Id<Rule>>, IdSet<Action>> = HashMap::default();
        for role in a.roles.members.iter().filter(|&role| b.roles.members.contains(role)) {
            let mut untried = actions.clone().and(&vocabulary.roles[role].actions);
            if untried.is_empty() {
                continue;
            }
            let facing = index.roles.selecting(role);
            let walls = self
                .walls
                .iter()
                .copied()
                .filter(|wall| facing.contains(*wall) && !pair.contains(wall))
                .collect_vec();
            if let Some(tried) = tried.get(&walls) {
                untried = untried.and_not(tried);
            }
            for action in untried.iter() {
                let standing = walls
                    .iter()
                    .map(|&wall| &rules[wall].selection)
                    .filter(|wall| wall.actions.members.contains(action));
                let open =
                    standing.fold(areas.clone(), |open, wall| open.and_not(&wall.areas.members));
                let site = |area| Site { role, action, area };
                if let Some(area) =
                    open.iter().find(|&area| vocabulary.actions[action].is_offered_in(area))
                {
                    return Some(site(area));
                }
                outside_scopes = outside_scopes.or(open.iter().next().map(site));
            }
            tried.entry(walls).or_insert_with(|| vocabulary.actions.none()).add(&untried);
        }
        outside_scopes
    }
}

fn facts_can_agree(a: &Selection, b: &Selection) -> bool {
    a.when.iter().all(|constraint| {
        b.values_of(constraint.fact).is_none_or(|values| values.intersects(&constraint.values))
    })
}
