//! Whether some rules can match one request.

use serde_json::Value;

use crate::book::json::SCOPE_PERMITS;
use crate::book::{Book, Outcome, Region, Selection};
use crate::encode::{Outline, Slice};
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
        let book = &self.vocabulary;
        let selections: Vec<_> = rules.iter().map(|&rule| &self.rules[rule].selection).collect();
        let (mut focus, mut outline) = (book.everything(), Outline::new(self));
        for selection in &selections {
            focus.narrow_to(&selection.region);
            outline.selection(selection);
        }
        let mut space = outline.within(&focus);
        let mut given: Vec<_> =
            selections.iter().map(|selection| space.selected(book, selection)).collect();
        given.push(space.well_formed(book));

        let others: Vec<_> =
            self.rules_meeting(&focus).into_iter().filter(|rule| !rules.contains(rule)).collect();
        let declared = space.action_in(&book.actions.declared);
        let mut ways_through = Vec::new();
        for never in self.unconditional_nevers(&others, false)?.0 {
            ways_through
                .push((Ground::Rule(never), !space.in_region(&self.rules[never].selection.region)));
        }
        let listed = space.listed(book);
        ways_through.extend([
            (Ground::Builtin(SCOPE_PERMITS), space.in_own_scope(book)),
            (Ground::Builtin(book.words.role_permits), space.any([listed, !declared])),
            (Ground::Builtin(book.words.unknown_action), declared),
        ]);
        let through = |ways: &[(Ground, _)]| {
            given.iter().copied().chain(ways.iter().map(|way| way.1)).collect::<Vec<_>>()
        };
        if let Some(request) = space.find(&through(&ways_through))? {
            return Ok(Meeting::Occurs(request));
        }
        let Some(request) = space.find(&given)? else {
            return self.obstacle(&focus, &selections).map(Meeting::Impossible);
        };
        for place in (0..ways_through.len()).rev() {
            let way = ways_through.remove(place);
            if space.solver.possible(&through(&ways_through))? {
                ways_through.insert(place, way);
            }
        }
        Ok(Meeting::Unreachable {
            request,
            by: ways_through.into_iter().map(|(ground, _)| ground).collect(),
        })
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
        let mut outline = Outline::new(self);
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

    /// Finds a way round a deny or never rule by delegation.
    ///
    /// That is a request which runs without approval, and which the rule would match if only it were made by the role
    /// that delegates it. Rules look at the delegate's role alone. Only /1 has delegation.
    ///
    /// # Panics
    ///
    /// If the index is not that of a rule.
    pub fn bypass(&self, rule: usize) -> Answer<Option<Value>> {
        let (book, rule) = (&self.vocabulary, &self.rules[rule]);
        let denied = &rule.selection.region;
        if !book.words.calls_tools || !matches!(rule.outcome, Outcome::Deny { .. }) {
            return Ok(None);
        }
        let delegator = |action: usize| book.about[action].roles.intersection(&denied.roles).next();
        let mut focus = denied.clone();
        focus.roles.toggle_range(..);
        focus.actions =
            denied.actions.ones().filter(|&action| delegator(action).is_some()).collect();
        if focus.is_empty() {
            return Ok(None);
        }
        let mut outline = Outline::new(self);
        outline.selection(&rule.selection);
        let mut slice = Slice::outlined(self, &focus, outline);
        let decision = slice.decide(&slice.all_on());
        let circumstances = slice.space.circumstances(book, &rule.selection);
        let runs = decision.runs(&mut slice.space, false);
        let request = slice.space.find(&[slice.well_formed, circumstances, runs])?;
        Ok(request.and_then(|mut request| {
            let action = book.names.actions.get_index_of(request[book.words.action].as_str()?)?;
            let (role, _) = &book.names.roles[delegator(action)?];
            let id = format!("{role}-1");
            request["delegation"] = serde_json::json!([{"id": id, "roleId": role}]);
            request["participant"]["delegatedBy"] = id.into();
            Some(request)
        }))
    }
}
