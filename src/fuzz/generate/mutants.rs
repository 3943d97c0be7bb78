//! Rulebooks that are a few edits away from a user's own.

use serde_json::{Value, json};

use super::{Author, approvals};
use crate::Rulebook;
use crate::fuzz::Dice;
use crate::fuzz::nodes::values;
use crate::fuzz::oracle::{Book, Words};

/// A mutant keeps no more rules than this, so that a case is quick whatever the rulebook's size.
const MOST_RULES: usize = 40;

/// A source that compiles to the same decisions.
pub fn source_of(rulebook: &Rulebook) -> Value {
    let mut source = rulebook.document().clone();
    let prefix = Words::of(&source).derived_prefix;
    let unknown = rulebook.unknown_members().iter().map(|problem| problem.path.as_str());
    for path in unknown.chain(["/format", "/builtin", "/mission"]) {
        if let Some((parent, key)) = path.rsplit_once('/')
            && let Some(Value::Object(parent)) = source.pointer_mut(parent)
        {
            parent.shift_remove(&key.replace("~1", "/").replace("~0", "~"));
        }
    }
    // Each role already lists what it inherits.
    for role in
        source["roles"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
    {
        role.shift_remove("inherits");
    }
    if let Value::Array(rules) = &mut source["rules"] {
        rules.retain(|rule| !rule["id"].as_str().is_some_and(|id| id.starts_with(prefix)));
    }
    source
}

/// Some of a source's rules in another order, a few of them edited, and a few new ones. If it trusts
/// keys, it trusts the fuzzer's instead, so that its waits can be cleared.
pub fn mutant(dice: &mut Dice, source: &Value) -> Value {
    let members = source.as_object().into_iter().flatten().filter(|(key, _)| *key != "rules");
    let mut mutant: Value = members.map(|(key, value)| (key, value.clone())).collect();
    let all = values(&source["rules"]);
    let kept = dice.draw(all.len().min(MOST_RULES) / 2, MOST_RULES, all);
    let mut rules: Vec<Value> = kept.into_iter().cloned().collect();
    mutant["rules"] = json!(rules);
    let book = Book::read(&mutant);
    let mut author = Author::new(&book, false, 2);
    for number in 0..dice.between(1, 6) {
        let (id, place) = (book.new_rule_id(number), dice.below(rules.len()));
        match (rules.get(place), dice.below(3)) {
            (Some(model), 0) => rules[place] = author.variant_of(dice, model, &id),
            (Some(model), 1) => rules.push(author.variant_of(dice, model, &id)),
            _ => rules.push(author.rule(dice, &id)),
        }
    }
    mutant["rules"] = rules.into();
    let keys = mutant.get_mut("trustedKeys").and_then(Value::as_array_mut).into_iter().flatten();
    keys.enumerate()
        .for_each(|(place, key)| key["publicKey"] = json!(approvals::public_key(place)));
    mutant
}

impl Book {
    /// An id that no rule has, and that differs for each `number`.
    pub fn new_rule_id(&self, number: usize) -> String {
        let mut id = format!("added-{number}");
        while self.rules.iter().any(|it| it.id == id)
            || self.plan_rules.iter().any(|it| it["id"] == id)
        {
            id.push('+');
        }
        id
    }
}
