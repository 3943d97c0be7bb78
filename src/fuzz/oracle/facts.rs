//! Facts, their values, and conditions on them.

use std::cmp::Ordering;

use serde_json::Value;

use super::book::{string, strings};
use super::time::{minutes, time_of_day};
use crate::fuzz::nodes::{number, scalar, text, values};
use crate::json::Node;

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

#[derive(Debug)]
pub struct Fact {
    pub id: String,
    pub kind: String,
    pub required: bool,
    pub default: Option<Node<'static>>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub whole: bool,
    pub values: Vec<String>,
}

#[derive(Debug)]
pub struct Condition {
    /// Its fact's place among the declared ones.
    pub fact: usize,
    pub op: String,
    /// The `value`, the `values`, the `days`, or `from` and `to`.
    pub operands: Vec<Node<'static>>,
}

impl Fact {
    pub fn read(json: &Value) -> Self {
        Self {
            id: string(&json["id"]),
            kind: string(&json["type"]),
            required: json["required"] == true,
            default: json.get("default").map(scalar),
            min: json["min"].as_f64(),
            max: json["max"].as_f64(),
            whole: json["integer"] == true,
            values: strings(&json["values"]),
        }
    }

    pub fn admits(&self, value: &Node<'_>) -> bool {
        match (self.kind.as_str(), value) {
            ("number", _) => value.as_f64().is_some_and(|number| {
                self.min.is_none_or(|min| number >= min)
                    && self.max.is_none_or(|max| number <= max)
                    && (!self.whole || number.trunc() == number)
            }),
            ("boolean", Node::Bool(_)) => true,
            ("time", Node::String(time)) => minutes(time).is_some(),
            ("day", Node::String(day)) => DAYS.contains(&day.as_ref()),
            ("enum", Node::String(choice)) => self.values.iter().any(|value| value == choice),
            ("string", Node::String(string)) => !string.is_empty(),
            _ => false,
        }
    }

    /// Valid values that stand for all others, as far as comparing with `constants` can tell: each
    /// constant and end of the range, and its nearest neighbour on either side.
    pub fn samples<'c>(
        &self,
        constants: impl Iterator<Item = &'c Node<'static>>,
    ) -> Vec<Node<'static>> {
        let mut samples: Vec<_> = match self.kind.as_str() {
            "number" => {
                let marks = constants.filter_map(Node::as_f64).chain(self.min).chain(self.max);
                let mut numbers: Vec<_> =
                    marks.chain([0.0]).flat_map(|it| self.around(it)).collect();
                numbers.sort_by(f64::total_cmp);
                numbers.dedup();
                numbers.into_iter().map(number).collect()
            }
            "time" => {
                let marks = constants.filter_map(|time| minutes(time.as_str()?)).chain([0]);
                marks.flat_map(|it| [it - 1, it, it + 1]).map(|it| text(time_of_day(it))).collect()
            }
            "boolean" => vec![Node::Bool(false), Node::Bool(true)],
            "day" => DAYS.map(text).into(),
            "enum" => self.values.iter().cloned().map(text).collect(),
            _ => {
                let mut named: Vec<_> = constants.cloned().collect();
                let longest = named.iter().filter_map(Node::as_str).max_by_key(|it| it.len());
                named.push(text(format!("{}x", longest.unwrap_or_default())));
                named
            }
        };
        samples.retain(|sample| self.admits(sample));
        samples
    }

    fn around(&self, mark: f64) -> [f64; 3] {
        match self.whole {
            true => [mark.next_down().floor(), mark, mark.next_up().ceil()],
            false => [mark.next_down(), mark, mark.next_up()],
        }
    }

    fn order(&self, left: &Node<'_>, right: &Node<'_>) -> Option<Ordering> {
        match (left, right) {
            (Node::Bool(left), Node::Bool(right)) => Some(left.cmp(right)),
            (Node::String(left), Node::String(right)) if self.kind == "day" => {
                let place = |day: &str| DAYS.iter().position(|&it| it == day);
                Some(place(left).cmp(&place(right)))
            }
            // `HH:MM` sorts as text.
            (Node::String(left), Node::String(right)) => Some(left.cmp(right)),
            _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
        }
    }
}

impl Condition {
    pub fn read(json: &Value, facts: &[Fact]) -> Option<Self> {
        let op = string(&json["op"]);
        let operands = match op.as_str() {
            "in" => values(&json["values"]).iter().map(scalar).collect(),
            "days" => values(&json["days"]).iter().map(scalar).collect(),
            "between" => vec![scalar(&json["from"]), scalar(&json["to"])],
            _ => vec![scalar(&json["value"])],
        };
        Some(Self { fact: facts.iter().position(|fact| json["fact"] == fact.id)?, op, operands })
    }

    pub fn holds(&self, fact: &Fact, value: &Node<'_>) -> bool {
        let is = |left, op, right| fact.order(left, right).is_some_and(|it| compares(it, op));
        match (self.op.as_str(), self.operands.as_slice()) {
            ("in" | "days", listed) => listed.iter().any(|one| is(value, "==", one)),
            ("between", [from, to]) if is(from, "<", to) => {
                is(value, ">=", from) && is(value, "<", to)
            }
            ("between", [from, to]) => is(value, ">=", from) || is(value, "<", to),
            (op, operands) => operands.iter().all(|operand| is(value, op, operand)),
        }
    }
}

pub fn compares(order: Ordering, op: &str) -> bool {
    match op {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    }
}
