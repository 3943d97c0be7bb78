//! Whether some rules can match one request.

use serde_json::Value;

use crate::book::json::SCOPE_PERMITS;
use crate::book::{Book, Region, Selection};
use crate::encode::{Outline, Space};
use crate::logic::Lit;
use crate::{Answer, Ground};

/// Whether some rules match a well-formed request together.
#[derive(Debug, Clone, PartialEq)]
pub enum Meeting {
    /// They do, on a reachable triple and in one of the tool's own scopes.
    Occurs(Value),
    /// They do, but every such request is stopped before they get a say.
    Unreachable {
        /// One that they all match.
        request: Value,
        /// The built-in checks and unconditional never rules that stop them all. None of these is needless.
        by: Vec<Ground>,
    },
    /// They do not.
    Impossible(Obstacle),
}

/// What keeps some rules from matching together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// They have no role in common.
    Roles,
    /// They have no action in common.
    Actions,
    /// They have no area in common.
    Areas,
    /// No value of this fact passes all their conditions.
    Fact(String),
    /// No history passes all their history conditions.
    History,
}

impl Book {
    /// Finds the simplest well-formed request that matches all of `rules`, or why there is none.
    ///
    /// # Panics
    ///
    /// If an index is not that of a rule.
    pub fn meet(&self, rules: &[usize]) -> Answer<Meeting> {
        let selections: Vec<_> = rules.iter().map(|&rule| &self.rules[rule].selection).collect();
        let mut focus = self.vocabulary.everything();
        selections.iter().for_each(|selection| focus.narrow_to(&selection.region));
        // No earlier triple gets through, so a request at this one is the simplest. There mostly is one.
        if let Some(corner) = self.vocabulary.first_permitted(&focus)
            && let Some(request) = Encounter::new(self, rules, &corner)?.find()?
        {
            return Ok(Meeting::Occurs(request));
        }
        let mut encounter = Encounter::new(self, rules, &focus)?;
        if let Some(request) = encounter.find()? {
            return Ok(Meeting::Occurs(request));
        }
        match encounter.space.find(&encounter.matching)? {
            Some(request) => Ok(Meeting::Unreachable { request, by: encounter.stoppers()? }),
            None => self.obstacle(&focus, &selections).map(Meeting::Impossible),
        }
    }

    fn obstacle(&self, focus: &Region, selections: &[&Selection]) -> Answer<Obstacle> {
        let axes = [
            (&focus.roles, Obstacle::Roles),
            (&focus.actions, Obstacle::Actions),
            (&focus.areas, Obstacle::Areas),
        ];
        if let Some((_, obstacle)) = axes.into_iter().find(|(names, _)| names.is_clear()) {
            return Ok(obstacle);
        }
        let conditions = || selections.iter().flat_map(|selection| &selection.when);
        let mut outline = Outline::without_declarations(self);
        outline.conditions(conditions());
        let mut space = outline.within(focus);
        let mut given = Vec::new();
        // Facts are independent, so the first condition that is one too many names the fact at fault.
        for condition in conditions() {
            given.push(space.holds(&self.vocabulary, condition));
            if !space.solver.possible(&given)? {
                return Ok(Obstacle::Fact(condition.fact.clone()));
            }
        }
        Ok(Obstacle::History)
    }
}

/// The requests of one region that match some rules together.
struct Encounter<'a> {
    space: Space<'a>,
    /// That a request is well formed and matches them all.
    matching: Vec<Lit>,
    /// What can stop a request before the rules get a say, and that it does not.
    ways_through: Vec<(Ground, Lit)>,
}

impl<'a> Encounter<'a> {
    fn new(book: &'a Book, rules: &[usize], focus: &Region) -> Answer<Self> {
        let (vocabulary, selection) = (&book.vocabulary, |rule: usize| &book.rules[rule].selection);
        let mut walls = book.walls_meeting(focus)?;
        walls.retain(|wall| !rules.contains(wall));
        let mut outline = Outline::new(book);
        rules.iter().for_each(|&rule| outline.selection(selection(rule)));
        walls.iter().for_each(|&wall| outline.region(&selection(wall).region));
        let mut space = outline.within(focus);

        let mut matching: Vec<_> =
            rules.iter().map(|&rule| space.selected(vocabulary, selection(rule))).collect();
        matching.push(space.well_formed(vocabulary));
        let avoids = |wall| (Ground::Rule(wall), !space.in_region(&selection(wall).region));
        let mut ways_through: Vec<_> = walls.into_iter().map(avoids).collect();
        let (declared, listed) =
            (space.action_in(&vocabulary.actions.declared), space.listed(vocabulary));
        ways_through.extend([
            (Ground::Builtin(SCOPE_PERMITS), space.in_own_scope(vocabulary)),
            (Ground::Builtin(vocabulary.words.role_permits), space.any([listed, !declared])),
            (Ground::Builtin(vocabulary.words.unknown_action), declared),
        ]);
        Ok(Self { space, matching, ways_through })
    }

    fn getting_through(&self) -> Vec<Lit> {
        let ways = self.ways_through.iter().map(|&(_, way)| way);
        self.matching.iter().copied().chain(ways).collect()
    }

    /// The simplest request that gets through.
    fn find(&mut self) -> Answer<Option<Value>> {
        self.space.find(&self.getting_through())
    }

    /// Given that no request gets through: some of what stops them that is enough, and none of which can go.
    fn stoppers(mut self) -> Answer<Vec<Ground>> {
        for place in (0..self.ways_through.len()).rev() {
            let way = self.ways_through.remove(place);
            if self.space.solver.possible(&self.getting_through())? {
                self.ways_through.insert(place, way);
            }
        }
        Ok(self.ways_through.into_iter().map(|(ground, _)| ground).collect())
    }
}
