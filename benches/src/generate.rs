//! Makes a source and a log of a given shape.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ruleproof::model::Dialect;
use ruleproof::values::{DAYS, FactType, TimeOfDay, Timestamp};
use serde_json::{Map, Value, json};

use crate::shapes::Shape;

const AUTHORITIES: &[&str] = &["regulator", "board", "platform", "squad"];
const TIERS: &[&str] = &["free", "basic", "plus", "top"];

/// So many declarations in a row share a tag.
const GROUP: usize = 5;

pub struct Generator<'s> {
    shape: &'s Shape,
    random: Pcg64,
}

/// Facts take their types in turn, numbers most often.
fn type_of(fact: usize) -> FactType {
    FactType::ALL.get(fact % 10).copied().unwrap_or(FactType::Number)
}

/// Every role lists three actions in four.
fn lists(role: usize, action: usize) -> bool {
    !(role + action).is_multiple_of(4)
}

impl<'s> Generator<'s> {
    pub fn new(shape: &'s Shape, seed: u64) -> Self {
        Self { shape, random: Pcg64::seed_from_u64(seed) }
    }

    pub fn source(&mut self) -> Value {
        let (shape, words) = (self.shape, self.shape.dialect.words());
        let declared = |prefix: &str, n: usize| json!({"id": format!("{prefix}{n}"), "name": format!("No. {n}"), "tags": [format!("{prefix}s{}", n / GROUP)]});
        let actions =
            (0..shape.actions).map(|n| with(declared("act", n), json!({"kinds": ["worker"]})));
        let roles = (0..shape.roles).map(|n| {
            let listed: Value = (0..shape.actions)
                .filter(|&action| lists(n, action))
                .map(|action| format!("act{action}"))
                .collect();
            with(declared("role", n), json!({"kind": "worker", words.actions: listed}))
        });
        let facts = (0..shape.facts).map(|n| {
            let fact = json!({"id": format!("fact{n}"), "type": type_of(n), "required": true});
            if type_of(n) == FactType::Enum { with(fact, json!({"values": TIERS})) } else { fact }
        });
        let identity = json!({"id": "bench", "name": shape.name});
        let declarations = json!({
            "authorities": AUTHORITIES.iter().map(|id| json!({"id": id})).collect::<Value>(),
            words.actions: actions.collect::<Value>(),
            words.areas: (0..shape.areas).map(|n| declared("zone", n)).collect::<Value>(),
            "roles": roles.collect::<Value>(),
            "facts": facts.collect::<Value>(),
            "limits": [{"id": "spend", "requestedFact": "fact0"}, {"id": "pace"}],
            "rules": (0..shape.rules).map(|n| self.rule(n)).collect::<Value>(),
        });
        with(
            if shape.dialect == Dialect::Agents { identity } else { json!({"site": identity}) },
            declarations,
        )
    }

    fn rule(&mut self, n: usize) -> Value {
        let shape = self.shape;
        let mut rule = json!({
            "id": format!("rule{n}"), "text": format!("What rule {n} says."), "setBy": AUTHORITIES.choose(&mut self.random),
            "who": self.selector("role", shape.roles),
            "does": self.selector("act", shape.actions),
            "where": self.selector("zone", shape.areas),
        });
        if n < shape.walls {
            let action = format!("act{}", self.random.random_range(0..shape.actions));
            return with(rule, json!({"does": action, "never": true, "then": {"answer": "deny"}}));
        }
        let tested = self.random.random_range(1..=3);
        let facts = rand::seq::index::sample(&mut self.random, shape.facts, tested);
        rule["when"] = match shape.all_overlap {
            true => json!([{"fact": "fact0", "op": ">", "value": self.value(0)}]),
            false => facts.into_iter().map(|fact| self.condition(fact)).collect(),
        };
        rule["then"] = match self.random.random_range(0..10) {
            0 => json!({"answer": "allow"}),
            1 => json!({"answer": "wait", "for": "condition"}),
            2..5 => {
                json!({"answer": "wait", "for": "approval", "by": AUTHORITIES.choose(&mut self.random)})
            }
            5..7 => json!({"answer": "deny"}),
            limit => {
                json!({"answer": "limit", "limits": {(["spend", "pace"][limit % 2]): self.random.random_range(1..1000)}})
            }
        };
        if self.random.random_bool(shape.with_history) {
            let counted = format!("tag:acts{}", self.random.random_range(0..shape.actions) / GROUP);
            let (count, window) =
                (self.random.random_range(1..8), [5, 30, 720].choose(&mut self.random));
            rule["history"] = json!([{shape.dialect.words().actions: counted, "op": ">", "value": count, "withinMinutes": window}]);
        }
        rule
    }

    /// The more there are to choose from, the rarer a `*`.
    fn selector(&mut self, prefix: &str, declared: usize) -> Value {
        let chosen = self.random.random_range(0..declared);
        if self.shape.all_overlap
            || self.random.random_bool(if declared <= 25 { 0.4 } else { 0.01 })
        {
            json!("*")
        } else if self.random.random_bool(0.5) {
            json!(format!("tag:{prefix}s{}", chosen / GROUP))
        } else {
            json!([
                format!("{prefix}{chosen}"),
                format!("{prefix}{}", self.random.random_range(0..declared))
            ])
        }
    }

    fn condition(&mut self, fact: usize) -> Value {
        let test = match type_of(fact) {
            FactType::Number => {
                json!({"op": (["<", "<=", ">", ">="].choose(&mut self.random)), "value": self.value(fact)})
            }
            FactType::Time => {
                let from = self.random.random_range(0..1440);
                let [from, to] = [from, from + self.random.random_range(30..600)]
                    .map(|at| TimeOfDay::from_minutes(at).to_string());
                json!({"op": "between", "from": from, "to": to})
            }
            FactType::String => {
                json!({"op": "in", "values": (0..self.shape.list_length).map(|_| self.value(fact)).collect::<Value>()})
            }
            _ => {
                json!({"op": (["==", "==", "!="].choose(&mut self.random)), "value": self.value(fact)})
            }
        };
        with(json!({"fact": format!("fact{fact}")}), test)
    }

    fn value(&mut self, fact: usize) -> Value {
        let random = &mut self.random;
        match type_of(fact) {
            FactType::Number => json!(f64::from(random.random_range(0..100_000)) / 100.0),
            FactType::Boolean => json!(random.random_bool(0.5)),
            FactType::Time => {
                json!(TimeOfDay::from_minutes(random.random_range(0..1440)).to_string())
            }
            FactType::Day => json!(DAYS.choose(random)),
            FactType::Enum => json!(TIERS.choose(random)),
            FactType::String => {
                json!(format!("s{}", random.random_range(0..self.shape.list_length * 10)))
            }
        }
    }

    /// The `n`th event of the log.
    pub fn event(&mut self, n: usize) -> Value {
        let (shape, words) = (self.shape, self.shape.dialect.words());
        let participant = self.random.random_range(0..shape.participants);
        let (role, action) =
            (participant % shape.roles, self.random.random_range(0..shape.actions));
        let mut request = json!({
            "participant": {"id": format!("worker{participant}"), "kind": "worker", "roleId": format!("role{role}")},
            words.action: format!("act{}", if lists(role, action) { action } else { (action + 1) % shape.actions }),
            words.area_id: format!("zone{}", self.random.random_range(0..shape.areas)),
            "facts": (0..shape.facts).map(|fact| (format!("fact{fact}"), self.value(fact))).collect::<Map<_, _>>(),
        });
        if shape.dialect == Dialect::Agents {
            request["principal"] = json!({"id": "tenant"});
        }
        let at = Timestamp::from_millis(1_790_000_000_000 + n as i64 * 2000);
        json!({"at": at.map(|at| at.to_string()), "request": request})
    }
}

/// `object` with the members of `more` too.
pub fn with(mut object: Value, more: Value) -> Value {
    if let (Some(members), Value::Object(more)) = (object.as_object_mut(), more) {
        members.extend(more);
    }
    object
}
