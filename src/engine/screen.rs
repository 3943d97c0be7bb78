//! A quick way to pass over most of the rules that select a request but do not match it.

use super::request::Facts;
use crate::model::{Constraint, Fact, Id, Selection};
use crate::values::Code;

/// The least and the greatest value that a rule accepts, of each of its first two facts.
///
/// Screens lie side by side in memory, while a rule's conditions are scattered over it.
#[derive(Debug, Clone, Default)]
pub(super) struct Screen([Option<(Id<Fact>, Code, Code)>; 2]);

impl Screen {
    pub fn of(selection: &Selection) -> Self {
        // A rule that counts history needs one, whatever the facts are.
        if !selection.history.is_empty() {
            return Self::default();
        }
        let mut ends = selection.when.iter().filter_map(|Constraint { fact, values, .. }| {
            Some((*fact, values.intervals().first()?.0, values.intervals().last()?.1))
        });
        Self([ends.next(), ends.next()])
    }

    /// If not, the rule has no bearing on a request with these facts.
    #[inline]
    pub fn admits(&self, facts: &Facts) -> bool {
        let is_within =
            |(fact, low, high)| facts.get(fact).is_some_and(|code| (low..=high).contains(&code));
        self.0.into_iter().flatten().all(is_within)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::Rulebook;

    /// Whether the screen of a rule for `a` in 2 or 4, and `b` over 0, admits these facts.
    fn admits(history: Option<Value>, facts: Value) -> bool {
        let mut source = json!({
            "id": "desk", "name": "Desk", "authorities": [{"id": "owner"}],
            "tools": [{"id": "pay", "kinds": ["agent"]}], "scopes": [{"id": "bank", "name": "Bank"}],
            "roles": [{"id": "clerk", "name": "Clerk", "kind": "agent", "tools": ["pay"]}],
            "facts": [{"id": "a", "type": "number", "default": 0}, {"id": "b", "type": "number", "default": 0}],
            "rules": [{
                "id": "r", "text": "R.", "setBy": "owner", "who": "*", "does": "*", "where": "*",
                "when": [{"fact": "a", "op": "in", "values": [2, 4]}, {"fact": "b", "op": ">", "value": 0}],
                "then": {"answer": "deny"},
            }],
        });
        if let Some(history) = history {
            source["rules"][0]["history"] = history;
        }
        let rulebook = Rulebook::load(&source).unwrap();
        let request = json!({
            "principal": {"id": "p"}, "participant": {"id": "c", "kind": "agent", "roleId": "clerk"},
            "tool": "pay", "scope": "bank", "facts": facts,
        });
        let request = rulebook.read(&(&request).into());
        rulebook.index().screens[0].admits(&request.situation.unwrap().facts)
    }

    #[test]
    fn a_screen_admits_all_between_the_ends_of_both_facts() {
        let by_a = [1, 2, 3, 4, 5].map(|a| admits(None, json!({"a": a, "b": 1})));
        assert_eq!(by_a, [false, true, true, true, false]);
        assert!(!admits(None, json!({"a": 2, "b": 0})) && !admits(None, json!({"a": 2})));
    }

    #[test]
    fn a_rule_that_counts_history_is_never_passed_over() {
        let history = json!([{"tools": "pay", "op": ">=", "value": 1}]);
        assert!(admits(Some(history), json!({"a": 1, "b": 0})));
    }
}
