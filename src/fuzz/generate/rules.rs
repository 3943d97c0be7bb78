//! Valid rules for given declarations.

use serde_json::{Value, json};

use super::edges::{any_value, spelt};
use super::maybe;
use super::selectors::selector;
use crate::fuzz::Dice;
use crate::fuzz::nodes::values;
use crate::fuzz::oracle::{Book, Condition, Fact, Named};
use crate::json::Node;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// Writes rules whose constants are at or next to those already written, so that they collide.
pub struct Author<'b> {
    book: &'b Book,
    /// For each fact, the values that its conditions have named.
    constants: Vec<Vec<Node<'static>>>,
    enumerable: bool,
    history_left: usize,
}

impl<'b> Author<'b> {
    pub fn new(book: &'b Book, enumerable: bool, history_left: usize) -> Self {
        let constants = (0..book.facts.len()).map(|fact| book.constants(fact).cloned().collect());
        Self { book, constants: constants.collect(), enumerable, history_left }
    }

    pub fn rule(&mut self, dice: &mut Dice, id: &str) -> Value {
        let mut rule = json!({
            "id": id, "text": "Généré.", "setBy": dice.pick(&self.book.authorities),
            "who": self.roles(dice), "does": self.actions(dice), "where": self.areas(dice),
        });
        self.set_outcome(dice, &mut rule);
        // Most never rules are conditional, or little else would ever be reached.
        if dice.chance(if rule["never"] == true { 92 } else { 80 }) {
            rule["when"] = self.conditions(dice, &rule["does"]).into();
        }
        maybe(dice, 20, &mut rule, "history", |dice| self.history(dice).into());
        rule
    }

    /// A rule that differs from `model` in a way or two, and so is often inside it or beside it.
    pub fn variant_of(&mut self, dice: &mut Dice, model: &Value, id: &str) -> Value {
        let mut rule = model.clone();
        rule["id"] = json!(id);
        if self.enumerable && rule.get("history").is_some() {
            rule["history"] = self.history(dice).into();
        }
        for _ in 0..dice.between(1, 3) {
            match dice.below(9) {
                0 => rule["who"] = self.roles(dice),
                1 => rule["where"] = self.areas(dice),
                2 => rule["setBy"] = json!(dice.pick(&self.book.authorities)),
                3 => rule["history"] = self.history(dice).into(),
                4 | 5 => {
                    let mut when = dice.some(70, values(&rule["when"]).to_vec());
                    self.add_condition(dice, &rule["does"], &mut when);
                    rule["when"] = when.into();
                }
                _ => self.set_outcome(dice, &mut rule),
            }
        }
        rule
    }

    pub fn plan_rules(&self, dice: &mut Dice) -> Vec<Value> {
        let (words, mut rules) = (self.book.words, Vec::<Value>::new());
        for number in 0..dice.between(0, 4) {
            let actions = self.actions(dice);
            let mut check = match (dice.pick(&rules), dice.below(8)) {
                (Some(model), 0..3) => model["check"].clone(),
                (_, 3) => json!({"kind": "ends_in", words.areas: self.areas(dice)}),
                (_, 4) => json!({"kind": "ends_with", words.actions: actions}),
                (_, 5 | 6) => {
                    json!({"kind": "before", "first": self.actions(dice), "then": actions})
                }
                _ => {
                    json!({"kind": dice.one_of(["at_most", "at_least"]), words.actions: actions, "count": 1})
                }
            };
            if check["kind"] == "before" {
                maybe(dice, 50, &mut check, words.same_area, |dice| json!(dice.chance(60)));
            } else if check.get("count").is_some() {
                maybe(dice, 50, &mut check, "count", |dice| json!(dice.below(4)));
            }
            rules.push(json!({
                "id": format!("p{number}"), "text": "Généré.", "who": self.roles(dice), "check": check,
                "setBy": dice.pick(&self.book.authorities),
            }));
        }
        rules
    }

    fn roles(&self, dice: &mut Dice) -> Value {
        selector(
            dice,
            self.book.roles.iter().map(|role| &role.named).collect(),
            &self.book.listed_tags[0],
        )
    }

    pub(super) fn actions(&self, dice: &mut Dice) -> Value {
        selector(
            dice,
            self.book.actions.iter().map(|action| &action.named).collect(),
            &self.book.listed_tags[1],
        )
    }

    fn areas(&self, dice: &mut Dice) -> Value {
        selector(dice, self.book.areas.iter().collect(), &self.book.listed_tags[2])
    }

    pub(super) fn approver(&self, dice: &mut Dice) -> Value {
        match (dice.pick(&self.book.roles).map(|role| &role.named), dice.below(4)) {
            (Some(role), 0) => json!(role.id),
            (Some(Named { tags, .. }), 1) if !tags.is_empty() => json!(format!("tag:{}", tags[0])),
            _ => json!(dice.pick(&self.book.authorities)),
        }
    }

    fn set_outcome(&self, dice: &mut Dice, rule: &mut Value) {
        let limits = dice.draw(1, 3, &self.book.limits);
        let mut then = json!({"answer": "allow"});
        match dice.below(12) {
            0..3 if !limits.is_empty() => {
                let value = |dice: &mut Dice| {
                    dice.one_of([0.0, -0.0, 0.5, 1.0, 1.0, 2.0, 3.0, 500.0, 1e18])
                };
                let limits: Value = limits.iter().map(|limit| (&limit.id, value(dice))).collect();
                then = json!({"answer": "limit", "limits": limits});
            }
            3..5 => {
                then = json!({"answer": "wait", "for": "approval"});
                maybe(dice, 65, &mut then, "by", |dice| self.approver(dice));
            }
            5 => then = json!({"answer": "wait", "for": "condition"}),
            6..9 => {
                then = json!({"answer": "deny"});
                maybe(dice, 40, &mut then, "instead", |dice| json!(dice.one_of(["dock", "arrêt"])));
            }
            _ => {}
        }
        let never = then["answer"] == "deny" && dice.chance(25);
        if never || rule.get("never").is_some() {
            rule["never"] = json!(never);
        }
        rule["then"] = then;
    }

    fn conditions(&mut self, dice: &mut Dice, does: &Value) -> Vec<Value> {
        let mut when = Vec::new();
        for _ in 0..dice.one_of([1, 1, 2, 2, 3, 4]) {
            self.add_condition(dice, does, &mut when);
        }
        when
    }

    /// Adds nothing if the condition that it thought of would make the rule invalid.
    fn add_condition(
        &mut self,
        dice: &mut Dice,
        does: &Value,
        when: &mut Vec<Value>,
    ) -> Option<()> {
        let (facts, does) = (&self.book.facts, self.book.select_actions(does));
        let is_always_there = |fact: &Fact| {
            let mut actions = does.members().map(|action| &self.book.actions[action]).peekable();
            fact.required
                || fact.default.is_some()
                || (!does.is_open()
                    && actions.peek().is_some()
                    && actions.all(|it| it.requires.contains(&fact.id)))
        };
        let usable: Vec<_> =
            (0..facts.len()).filter(|&fact| is_always_there(&facts[fact])).collect();
        let mut all: Vec<_> = when.iter().filter_map(|json| Condition::read(json, facts)).collect();
        let again = all.last().map(|condition| condition.fact).filter(|_| dice.chance(40));
        let place = again.or(dice.pick(&usable).copied())?;
        let json = self.condition(dice, place)?;
        all.push(Condition::read(&json, facts)?);
        all.retain(|condition| condition.fact == place);
        let samples = facts[place].samples(all.iter().flat_map(|condition| &condition.operands));
        samples.iter().find(|value| all.iter().all(|it| it.holds(&facts[place], value)))?;
        when.push(json);
        Some(())
    }

    fn condition(&mut self, dice: &mut Dice, place: usize) -> Option<Value> {
        let fact = &self.book.facts[place];
        let value = self.constant(dice, place)?;
        let mut listed = |dice: &mut Dice| -> Option<Vec<_>> {
            dice.several(1, 4, |dice| self.constant(dice, place)).into_iter().collect()
        };
        Some(match (fact.kind.as_str(), dice.below(8)) {
            (_, 0) => json!({"fact": fact.id, "op": "in", "values": listed(dice)?}),
            ("day", 1..4) => json!({"fact": fact.id, "op": "days", "days": listed(dice)?}),
            ("time", 1..5) => {
                let to = listed(dice)?.into_iter().find(|to| *to != value)?;
                json!({"fact": fact.id, "op": "between", "from": value, "to": to})
            }
            ("number" | "time" | "day", 1..7) => {
                json!({"fact": fact.id, "op": dice.one_of(COMPARISONS), "value": value})
            }
            _ => json!({"fact": fact.id, "op": dice.one_of(["==", "!=", "!="]), "value": value}),
        })
    }

    fn constant(&mut self, dice: &mut Dice, place: usize) -> Option<Value> {
        let (fact, known) = (&self.book.facts[place], &mut self.constants[place]);
        let value = match (dice.pick(known), dice.below(10)) {
            (Some(known), 0..5) => known.clone(),
            (Some(known), 5..8) => dice.pick(&fact.samples([known].into_iter()))?.clone(),
            _ => any_value(dice, fact)?,
        };
        known.push(value.clone());
        Some(spelt(dice, &value))
    }

    fn history(&mut self, dice: &mut Dice) -> Vec<Value> {
        let count = dice.one_of([0, 1, 1, 1, 2]).min(self.history_left);
        self.history_left -= count;
        let words = self.book.words;
        dice.several(count, count, |dice| {
            let value = if self.enumerable || dice.chance(90) { dice.below(3) } else { dice.between(3, 7) };
            let mut condition = json!({words.actions: self.actions(dice), "op": dice.one_of(COMPARISONS), "value": value});
            maybe(dice, 30, &mut condition, words.areas, |dice| self.areas(dice));
            maybe(dice, 35, &mut condition, words.same_area, |dice| json!(dice.chance(80)));
            maybe(dice, 60, &mut condition, "withinMinutes", |dice| {
                json!(dice.one_of([1.0, 1.00001, 1.1, 4.35, 5.0, 5.0, 60.0, 60.0, 1440.0]))
            });
            condition
        })
    }
}
