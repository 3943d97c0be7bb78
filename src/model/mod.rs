//! The rulebook as data: read from either dialect, checked, and with its names turned into indices.
//!
//! The dialect ends here. Everything above speaks of *actions* and *areas*, and asks [`Words`] what the
//! document calls them.

mod derived;
mod dialect;
mod layout;
mod plain;
mod problem;
pub(crate) mod read;
mod rule;
pub mod shape;
mod table;
mod vocabulary;

pub(crate) use derived::derived_rules;
pub use dialect::{Builtin, Dialect, Form, Words};
pub use layout::{SOURCE_KINDS, condition_shape, history_shape, rule_shape, rulebook_shape};
pub(crate) use plain::{plan_rule_in_words, rule_in_words};
pub use problem::{Problem, ProblemCode, Problems};
pub use rule::{
    Approver, Constraint, HistoryCondition, Origin, Outcome, PlanCheck, PlanRule, Rule, Selection,
    Selector, Unmatched,
};
pub use table::{Declared, Id, IdSet, Table};
pub use vocabulary::{
    Action, Area, Argument, Authority, Effect, Fact, Limit, Otherwise, Role, TrustedKey, Vocabulary,
};

/// Everything that a valid rulebook means.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Model {
    /// The rulebook's id, or its site's.
    pub id: String,
    /// The rulebook's name, or its site's.
    pub name: String,
    /// What it declares.
    pub vocabulary: Vocabulary,
    /// Its rules in order, the derived ones included.
    pub rules: Table<Rule>,
    /// Its rules about whole plans.
    pub plan_rules: Table<PlanRule>,
}
