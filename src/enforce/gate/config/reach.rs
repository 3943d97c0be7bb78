//! What a configuration lets its session reach, before any call is made.

use itertools::Itertools;

use super::{Config, Scope, Tool};
use crate::Rulebook;
use crate::model::{Action, Fact, Id, Outcome, Rule};

impl Config {
    /// Whether some call of the tool could run. It says no only where that is certain.
    pub(in crate::enforce::gate) fn offers(&self, name: &str, rulebook: &Rulebook) -> bool {
        let vocabulary = rulebook.vocabulary();
        let Some(tool) = self.tools.get(name) else { return false };
        let Some(action) = vocabulary.actions.find(name) else { return true };
        let delegators = self.session.delegation.iter().map(|link| &link.role_id);
        let is_listed = delegators.chain([&self.session.participant.role_id]).all(|role| {
            vocabulary
                .roles
                .find(role)
                .is_some_and(|role| vocabulary.roles[role].actions.contains(action))
        });
        let bans = self
            .rules_on(action, rulebook)
            .filter(|rule| {
                matches!(rule.outcome, Outcome::Deny(_)) && rule.selection.is_unconditional()
            })
            .collect_vec();
        is_listed
            && self
                .scopes_of(tool)
                .into_iter()
                .filter_map(|scope| vocabulary.areas.find(scope))
                .any(|area| {
                    vocabulary.actions[action].is_offered_in(area)
                        && !bans.iter().any(|rule| rule.selection.areas.members.contains(area))
                })
    }

    /// Sentences about facts that calls will lack: a rule on one never sees anything but its default, and
    /// a tool that requires one is always refused.
    pub fn warnings(&self, rulebook: &Rulebook) -> Vec<String> {
        let vocabulary = rulebook.vocabulary();
        let offered = self.tools.iter().filter(|(name, _)| self.offers(name, rulebook));
        let offered = offered
            .filter_map(|(name, tool)| Some((vocabulary.actions.find(name)?, tool)))
            .collect_vec();
        let mut warnings = Vec::new();
        let mut tested = indexmap::IndexMap::<(&str, Id<Fact>), bool>::new();
        for &(id, tool) in &offered {
            let action = &vocabulary.actions[id];
            let gives = |fact| self.gives(tool, action, fact, &vocabulary.facts[fact].id);
            for (fact, Fact { id: name, required, .. }) in vocabulary.facts.iter() {
                if (*required || action.requires.contains(&fact)) && !gives(fact) {
                    warnings.push(format!(
                        "`{}` will always be refused: nothing gives it `{name}`",
                        action.id
                    ));
                }
            }
            for rule in self.rules_on(id, rulebook) {
                for fact in rule.selection.when.iter().map(|constraint| constraint.fact) {
                    *tested.entry((&rule.id, fact)).or_default() |= gives(fact);
                }
            }
        }
        for ((rule, fact), given) in tested {
            let fact = &vocabulary.facts[fact];
            if !given && fact.default.is_some() {
                warnings.push(format!(
                    "the rule `{rule}` will only see the default of `{}`: nothing gives it",
                    fact.id
                ));
            }
        }
        warnings
    }

    fn gives(&self, tool: &Tool, action: &Action, fact: Id<Fact>, name: &str) -> bool {
        let derived =
            tool.arguments.values().flat_map(|argument| &argument.derived).map(|(fact, _)| fact);
        let general = self.facts.keys().chain(&self.clock.time).chain(&self.clock.day);
        general
            .chain(derived)
            .chain(tool.spends.iter().map(|spend| &spend.fact))
            .any(|it| it == name)
            || action
                .arguments
                .iter()
                .any(|it| it.fact == fact && tool.arguments.contains_key(&it.field))
    }

    /// The rules that select the session's role and this action.
    fn rules_on<'r>(
        &self,
        action: Id<Action>,
        rulebook: &'r Rulebook,
    ) -> impl Iterator<Item = &'r Rule> {
        let role = rulebook.vocabulary().roles.find(&self.session.participant.role_id);
        rulebook.rules().items().iter().filter(move |Rule { selection, .. }| {
            role.is_some_and(|role| selection.roles.members.contains(role))
                && selection.actions.members.contains(action)
        })
    }

    fn scopes_of<'c>(&'c self, tool: &'c Tool) -> Vec<&'c str> {
        match &tool.scope {
            Scope::Fixed(scope) => vec![scope],
            Scope::OfPaths => self.tree.scopes().collect(),
            Scope::OfArgument(_, scopes) => scopes.values().map(String::as_str).collect(),
        }
    }
}
