//! Random rulebooks and inputs over the whole language, leaning on its edges.

mod approvals;
mod damage;
mod declarations;
mod edges;
mod history;
mod missions;
mod mutants;
mod requests;
mod rules;
mod selectors;
mod sequences;
mod twin;

use serde_json::{Value, json};

pub use missions::mission;
pub use mutants::{mutant, source_of};
pub use requests::Requests;
pub use rules::Author;
pub use twin::{twin_request, twin_source};

use super::Dice;
use super::oracle::Book;
use crate::model::Dialect;

/// What sort of rulebook to generate.
#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    /// Its format.
    pub dialect: Dialect,
    /// How many rules its author writes. Derived rules come on top.
    pub rules: usize,
    /// Small enough to enumerate: at most 2 roles, 3 actions, 2 areas, and 3 facts that have a
    /// handful of values each.
    pub enumerable: bool,
    /// The most history conditions in all. In an enumerable rulebook they compare with at most 2.
    pub history_conditions: usize,
}

impl Recipe {
    /// Of either dialect, over the whole language; now and then with more rules than a word has bits.
    pub fn any(dice: &mut Dice) -> Self {
        let most = if dice.chance(4) { 140 } else { 40 };
        Self {
            dialect: dice.one_of([Dialect::Agents, Dialect::Robots]),
            rules: dice.between(0, most),
            enumerable: false,
            history_conditions: dice.one_of([0, 2, 4, 12]),
        }
    }

    /// Of either dialect, enumerable, with at most 6 rules and 2 history conditions.
    pub fn small(dice: &mut Dice) -> Self {
        let (rules, history_conditions) = (dice.between(1, 6), dice.below(3));
        Self { rules, history_conditions, enumerable: true, ..Self::any(dice) }
    }

    /// A valid source.
    pub fn source(&self, dice: &mut Dice) -> Value {
        let mut source = declarations::source(dice, self);
        let book = Book::read(&source);
        let mut author = Author::new(&book, self.enumerable, self.history_conditions);
        let mut rules: Vec<Value> = Vec::new();
        for number in 0..self.rules {
            let id = format!("{}{number}", dice.one_of(["r", "r", "r", "règle: ", "(r|\"\\"]));
            let rule = match dice.pick(&rules).filter(|_| dice.chance(35)) {
                Some(model) => author.variant_of(dice, model, &id),
                None => author.rule(dice, &id),
            };
            rules.push(rule);
        }
        source["rules"] = json!(rules);
        if dice.chance(50) {
            source["planRules"] = author.plan_rules(dice).into();
        }
        source
    }
}

/// Sets a member `percent` times in a hundred.
fn maybe(
    dice: &mut Dice,
    percent: usize,
    object: &mut Value,
    key: &str,
    make: impl FnOnce(&mut Dice) -> Value,
) {
    if dice.chance(percent) {
        let value = make(dice);
        if !value.is_null() {
            object[key] = value;
        }
    }
}
