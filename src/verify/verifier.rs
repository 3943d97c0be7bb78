//! A rulebook beside its encoding.

use ruleproof_smt::{Book, Budget, Ground};
use serde_json::Value;

use crate::conflicts::TooManyFindings;
use crate::engine::{Decider, Engine};
use crate::model::Id;
use crate::rulebook::Rulebook;
use crate::words::some_of;

/// Puts questions about one rulebook to Z3, and holds the answers against the engine.
pub struct Verifier<'r> {
    pub(super) rulebook: &'r Rulebook,
    pub(super) book: Book,
    pub(super) budget: Budget,
}

/// Why there is no verdict.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The input has no encoding.
    #[error(transparent)]
    Encoding(#[from] ruleproof_smt::Error),
    /// One of the two is wrong, and nothing tells which.
    #[error("Z3 and the engine disagree, which is a bug in ruleproof: {0}")]
    Disagreement(String),
    /// The conflict check is past its limit.
    #[error(transparent)]
    TooManyFindings(#[from] TooManyFindings),
}

/// Is told how far long work has come, by any thread. `()` does not listen.
pub trait Progress: Sync {
    /// A stage of `total` steps begins.
    fn stage(&self, name: &str, total: u64);

    /// So many more of them are done.
    fn advance(&self, steps: u64);
}

impl Progress for () {
    fn stage(&self, _: &str, _: u64) {}

    fn advance(&self, _: u64) {}
}

/// The result of asking one question of many things.
#[derive(Debug, Clone)]
pub struct Sweep<T> {
    /// What was found for certain.
    pub found: Vec<T>,
    /// Each question that was left open, in words.
    pub undecided: Vec<String>,
}

impl<'r> Verifier<'r> {
    /// Reads `rulebook` a second time, for the solver. Each question to Z3 gets `budget`.
    pub fn new(rulebook: &'r Rulebook, budget: Budget) -> Result<Self, Error> {
        Ok(Self { rulebook, book: Book::new(rulebook.document())?.with_budget(budget), budget })
    }

    pub(super) fn deciders(&self, grounds: &[Ground]) -> Result<Vec<Decider>, Error> {
        let dialect = self.rulebook.dialect();
        let decider = |&ground: &Ground| match ground {
            Ground::Rule(index) => Ok(Decider::Rule(Id::at(index))),
            Ground::Builtin(id) => {
                let builtin = dialect.builtins().iter().find(|builtin| builtin.id(dialect) == id);
                let unknown = || Error::Disagreement(format!("the engine has no check `{id}`"));
                builtin.copied().map(Decider::Builtin).ok_or_else(unknown)
            }
        };
        grounds.iter().map(decider).collect()
    }
}

/// "`cap`, the built-in `role_permits_tool`".
pub(crate) fn listed(deciders: impl Iterator<Item = Decider>, engine: &Engine) -> String {
    some_of(deciders.map(|decider| match decider {
        Decider::Rule(_) => format!("`{}`", decider.id(engine)),
        Decider::Builtin(_) => format!("the built-in `{}`", decider.id(engine)),
    }))
}

/// An error unless the engine `agrees` with what the encoding says of `request`.
pub(super) fn confirm(
    agrees: bool,
    request: &Value,
    said: impl FnOnce() -> String,
) -> Result<(), Error> {
    agrees.ok_or_else(|| {
        Error::Disagreement(format!("by the encoding but not the engine, {}: {request}", said()))
    })
}

/// An encoding that is wrong in one place, as a bug would make it, must not get past the engine.
#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::verify::{AuditOptions, Properties};

    fn rulebook(op: &str, who: &str) -> Rulebook {
        let role = |id| json!({"id": id, "name": id, "kind": "agent", "tools": ["pay"]});
        let source = json!({
            "id": "desk", "name": "Desk", "authorities": [{"id": "owner"}],
            "tools": [{"id": "pay", "kinds": ["agent"]}], "scopes": [{"id": "shop", "name": "Shop"}],
            "roles": [role("clerk"), role("guest")],
            "facts": [{"id": "amount", "type": "number", "integer": true, "required": true}],
            "rules": [{
                "id": "cap", "text": "A cap.", "setBy": "owner", "who": who, "does": "pay", "where": "*",
                "when": [{"fact": "amount", "op": op, "value": 500}], "then": {"answer": "deny"},
            }],
        });
        Rulebook::load(&source).unwrap()
    }

    fn misreading<'r>(rulebook: &'r Rulebook, as_if: &'r Rulebook) -> Verifier<'r> {
        Verifier { rulebook, ..Verifier::new(as_if, Budget::default()).unwrap() }
    }

    #[track_caller]
    fn assert_caught<T>(result: Result<T, Error>) {
        std::assert_matches!(result.err(), Some(Error::Disagreement(_)));
    }

    #[test]
    fn the_sample_finds_an_edge_that_is_off_by_one() {
        let (real, misread) = (rulebook(">", "*"), rulebook(">=", "*"));
        assert_caught(misreading(&real, &misread).pin_sample());
        assert_caught(misreading(&misread, &real).audit(AuditOptions::default(), &()));
    }

    #[test]
    fn a_false_witness_is_not_shown() {
        let (real, misread) = (rulebook(">", "*"), rulebook(">=", "clerk"));
        assert_caught(misreading(&real, &misread).meet(&[Id::at(0)]));
        assert_caught(misreading(&real, &misread).warnings(&()));
    }

    #[test]
    fn a_false_proof_or_refutation_is_not_believed() {
        let (above, from) = (rulebook(">", "*"), rulebook(">=", "*"));
        let when = json!([{"fact": "amount", "op": ">=", "value": 500}]);
        let file = json!({"properties": [{"id": "p", "when": when, "always": ["BLOCK"]}]});
        for (real, misread) in [(&above, &from), (&from, &above)] {
            let properties = Properties::read(&file, real).unwrap();
            assert_caught(misreading(real, misread).proofs(&properties, &()));
        }
    }
}
