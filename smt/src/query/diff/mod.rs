//! Every way in which two rulebooks decide differently.

mod approvers;
mod edits;
mod plans;
mod search;

use std::sync::Arc;

pub use plans::PlanChange;
use rayon::prelude::*;
use serde_json::Value;

use self::edits::Edits;
use crate::book::json::Words;
use crate::book::{Book, Names};
use crate::{Budget, Error, Ground, Status, Witness};

/// Whether the new rulebook lets more happen, or less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// More.
    Looser,
    /// Less.
    Stricter,
}

/// The part of a decision that differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aspect {
    /// The status.
    Status,
    /// The effective value of a limit, where both let the request run.
    Limit,
    /// How many approvals are needed, or who can give them, where both make the request wait.
    Approvers,
}

/// What makes the stricter of two decisions so.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// The rule with this id.
    Rule(String),
    /// The built-in check of the action that has this id.
    Builtin(&'static str),
    /// The request's role is not declared, or has another kind.
    Role,
    /// The request's area is not declared.
    Area,
    /// This fact is missing or invalid.
    Fact(String),
    /// This argument is missing, is not declared, or gives a fact that the request states too.
    Argument(String),
}

impl Book {
    /// A name for `ground` that means the same in both rulebooks.
    fn cause(&self, ground: Ground) -> Cause {
        match ground {
            Ground::Rule(rule) => Cause::Rule(self.rules[rule].id.clone()),
            Ground::Builtin(check) => Cause::Builtin(check),
        }
    }
}

/// A request that two rulebooks decide differently.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// The request's action.
    pub action: String,
    /// The old status.
    pub from: Status,
    /// The new status.
    pub to: Status,
    /// What differs.
    pub aspect: Aspect,
    /// Which way.
    pub direction: Direction,
    /// Why: of the old rulebook if looser, of the new one if stricter.
    pub causes: Vec<Cause>,
    /// The request, and whether it is taken as approved.
    pub witness: Witness,
}

/// How two rulebooks differ.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comparison {
    /// For each action, pair of statuses, aspect and direction that occurs, approved or not: requests that show
    /// it, each with other causes than the ones before, up to 16.
    pub differences: Vec<Difference>,
    /// The plan rules that let other plans pass.
    pub plan_changes: Vec<PlanChange>,
    /// The actions that Z3 could not compare completely.
    pub undecided: Vec<String>,
}

/// Compares two compiled, valid rulebooks on every request that is well formed under either.
///
/// Roles, actions, areas, facts and enum values are matched by name. Effects are not looked at.
pub fn compare(old: &Value, new: &Value, budget: Budget) -> Result<Comparison, Error> {
    let words = Words::of(old)?;
    if words != Words::of(new)? {
        return Err(Error::DifferentFormats);
    }
    let names = Arc::new(Names::of(&[old, new], words)?);
    let read =
        |rulebook| Ok::<_, Error>(Book::among(rulebook, Arc::clone(&names))?.with_budget(budget));
    let books = [&read(old)?, &read(new)?];
    let edits = Edits::between(books);
    let searches = (0..names.actions.len()).into_par_iter().map(|action| {
        let mut differences = Vec::new();
        let is_complete = search::run(books, &edits, action, &mut differences).is_ok();
        (differences, is_complete)
    });
    let mut comparison =
        Comparison { plan_changes: plans::compare(books), ..Comparison::default() };
    for (action, (differences, is_complete)) in
        names.actions.iter().zip(searches.collect::<Vec<_>>())
    {
        comparison.differences.extend(differences);
        comparison.undecided.extend((!is_complete).then(|| action.clone()));
    }
    Ok(comparison)
}
