//! Which rules a request matches.

use super::refusal::Lack;
use super::request::Situation;
use super::{Completeness, History, Request};
use crate::model::{Id, IdSet, Rule, Selection};
use crate::values::{Code, Timestamp};

impl<'a> Request<'a> {
    /// Whether the decision depends on a history that the request does not carry.
    pub fn needs_history(&self) -> bool {
        let (mut needed, with_history) = (false, &self.engine.index().with_history);
        if let Some(situation) =
            self.situation.as_ref().ok().filter(|situation| situation.history(None).is_none())
        {
            self.each_selecting_rule(situation, |rule, _| needed |= with_history.contains(rule));
        }
        needed
    }

    /// Whether it would match a rule with this selection.
    pub fn satisfies(&self, selection: &Selection) -> bool {
        self.situation.as_ref().is_ok_and(|situation| {
            let does = &selection.actions;
            situation.lacks.is_empty()
                && selection.roles.members.contains(situation.role)
                && selection.areas.members.contains(situation.area)
                && situation.action.map_or_else(
                    || does.selects_undeclared(&self.names().action),
                    |it| does.members.contains(it),
                )
                && situation.meets(selection, situation.history(None))
        })
    }

    #[inline]
    pub(super) fn each_selecting_rule(
        &self,
        situation: &Situation<'_>,
        mut visit: impl FnMut(Id<Rule>, &'a Rule),
    ) {
        let (index, rules) = (self.engine.index(), self.engine.rules());
        let by_action =
            situation.action.map_or(&index.open, |action| index.actions.selecting(action));
        IdSet::common(
            [
                index.roles.selecting(situation.role),
                by_action,
                index.areas.selecting(situation.area),
            ],
            |id| {
                let rule = &rules[id];
                if situation.action.is_some()
                    || rule.selection.actions.selects_undeclared(&self.names().action)
                {
                    visit(id, rule);
                }
            },
        );
    }
}

impl Situation<'_> {
    pub(super) fn history<'h>(&'h self, given: Option<&'h dyn History>) -> Option<&'h dyn History> {
        self.extras
            .as_ref()
            .and_then(|extras| extras.history.as_ref())
            .map_or(given, |carried| Some(carried))
    }

    /// What keeps the history conditions of `selection` from being judged.
    pub(super) fn history_lacks(
        &self,
        selection: &Selection,
        history: Option<&dyn History>,
    ) -> impl Iterator<Item = Lack> + use<> {
        let has_window = selection.history.iter().any(|condition| condition.window.is_some());
        let needed = if has_window { Completeness::Dated } else { Completeness::Undated };
        let unusable = history.is_none_or(|history| history.completeness() < needed);
        (has_window && self.now.is_none())
            .then_some(Lack::Now)
            .into_iter()
            .chain(unusable.then_some(Lack::History))
    }

    #[inline]
    pub(super) fn meets(&self, selection: &Selection, history: Option<&dyn History>) -> bool {
        let history_holds = |history: &dyn History| {
            let now = self.now.unwrap_or(Timestamp::EPOCH);
            self.history_lacks(selection, Some(history)).next().is_none()
                && selection
                    .history
                    .iter()
                    .all(|it| it.counts.contains(history.count(it, self.area, now) as Code))
        };
        self.facts.satisfy(&selection.when)
            && (selection.history.is_empty() || history.is_some_and(history_holds))
    }
}
