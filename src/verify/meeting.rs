//! Whether some rules apply to one real request.

use itertools::Itertools;
use ruleproof_smt::{Answer, Obstacle, Undecided};
use serde_json::Value;

use super::verifier::confirm;
use super::{Error, Verifier, listed};
use crate::engine::{Decider, Engine};
use crate::model::{Builtin, Id, Rule};

/// Whether some rules match a well-formed request together.
#[derive(Debug, Clone, PartialEq)]
pub enum Meeting {
    /// They match this one, which is on a reachable triple and in one of the tool's own scopes.
    Occurs(Value),
    /// They match only requests that these checks and never rules stop first.
    Unreachable(Vec<Decider>),
    /// They match none together.
    Impossible(Obstacle),
}

impl Meeting {
    /// Why no real request brings the rules together, if none does.
    pub fn why_not(&self, engine: &Engine) -> Option<String> {
        let words = engine.dialect().words();
        let none_in_common = |noun| format!("no {noun} is selected by every one of the rules");
        let stop = |&by: &Decider| match by {
            Decider::Rule(_) => format!("the never rule `{}` forbids it", by.id(engine)),
            Decider::Builtin(Builtin::AreaPermitsAction) => {
                "it is outside the tool's own scopes".into()
            }
            Decider::Builtin(Builtin::RolePermitsAction) => {
                format!("the role does not list the {}", words.action)
            }
            Decider::Builtin(_) => format!("the {} is undeclared", words.action),
        };
        Some(match self {
            Self::Occurs(_) => return None,
            Self::Unreachable(by) => format!(
                "no real request gets there: wherever one would match, {}",
                by.iter().map(stop).join(", or ")
            ),
            Self::Impossible(Obstacle::Roles) => none_in_common("role"),
            Self::Impossible(Obstacle::Actions) => none_in_common(words.action),
            Self::Impossible(Obstacle::Areas) => none_in_common(words.area),
            Self::Impossible(Obstacle::Fact(fact)) => {
                format!("no value of `{fact}` passes all the conditions on it")
            }
            Self::Impossible(Obstacle::History) => {
                "no history passes all the history conditions".into()
            }
        })
    }
}

impl Verifier<'_> {
    /// Finds the simplest real request that matches all of `rules`, or why there is none.
    pub fn meet(&self, rules: &[Id<Rule>]) -> Result<Answer<Meeting>, Error> {
        use ruleproof_smt::Meeting::{Impossible, Occurs, Unreachable};
        let names = || listed(rules.iter().map(|&rule| Decider::Rule(rule)), self.rulebook);
        Ok(Ok(match self.book.meet(&rules.iter().map(|rule| rule.index()).collect_vec()) {
            Ok(Occurs(request)) => {
                let agrees = self.reaches(&request, rules) == Some(true);
                confirm(agrees, &request, || format!("this reaches {}", names()))?;
                Meeting::Occurs(request)
            }
            Ok(Unreachable { request, by }) => {
                let agrees = self.reaches(&request, rules) == Some(false);
                confirm(agrees, &request, || format!("this is stopped short of {}", names()))?;
                Meeting::Unreachable(self.deciders(&by)?)
            }
            Ok(Impossible(obstacle)) => Meeting::Impossible(obstacle),
            Err(Undecided) => return Ok(Err(Undecided)),
        }))
    }

    /// If `json` is well formed and matches all of `rules`, whether it is a real request: one on a
    /// reachable triple, in one of the tool's own scopes.
    pub(super) fn reaches(&self, json: &Value, rules: &[Id<Rule>]) -> Option<bool> {
        let request = self.rulebook.read(&json.into());
        let (decision, (role, area)) = (request.decide(), request.role_and_area()?);
        let matches = decision.matches();
        if decision.missing().is_some() || !rules.iter().all(|rule| matches.contains(rule)) {
            return None;
        }
        let vocabulary = self.rulebook.vocabulary();
        let is_open = |action| {
            vocabulary.roles[role].actions.contains(action)
                && vocabulary.actions[action].is_offered_in(area)
        };
        let is_wall = |id: &Id<Rule>| {
            let rule = &self.rulebook.rules()[*id];
            rule.never && rule.selection.is_unconditional() && !rules.contains(id)
        };
        let action = vocabulary.actions.find(&request.names().action);
        Some(action.is_some_and(is_open) && !matches.iter().any(is_wall))
    }
}
