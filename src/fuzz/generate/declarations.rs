//! Everything in a source but its rules.

use serde_json::{Value, json};

use super::edges::{STRINGS, any_number, any_value, near, spelt};
use super::{Recipe, approvals, maybe, twin_source};
use crate::fuzz::Dice;
use crate::fuzz::nodes::values;
use crate::fuzz::oracle::Fact;
use crate::model::Dialect;

// Some names are in two lists, differ only in case, or mean something to JavaScript or to Z3.
const KINDS: [&str; 3] = ["bot", "person", "机器"];
const AUTHORITIES: [&str; 5] = ["law", "site-manager", "ops", "team", "équipe"];
const ROLES: [&str; 7] = ["clerk", "guest", "ops", "Clerk", "toString", "vigía", "𝒳"];
const ACTIONS: [&str; 8] = ["pay", "read", "move", "lift", "constructor", "送信", "assert", "a|b"];
const AREAS: [&str; 6] = ["bank", "yard", "dock", "read", "__proto__", "café"];
const FACTS: [&str; 11] = [
    "n",
    "amount",
    "load",
    "clock",
    "mode",
    "valueOf",
    "größe",
    "a/b~c",
    "targetRobotId",
    "now",
    "true",
];
const LIMITS: [&str; 3] = ["speed", "rate", "größe"];
pub const TAGS: [&str; 4] = ["safe", "risky", "Safe", "größe"];
pub const FIELDS: [&str; 4] = ["sum", "to", "n", "hasOwnProperty"];

pub fn source(dice: &mut Dice, recipe: &Recipe) -> Value {
    let most = |small, large| if recipe.enumerable { small } else { large };
    let kinds = dice.draw(1, 2, KINDS);
    let authorities = dice.draw(1, 4, AUTHORITIES);
    let facts = dice.draw(most(1, 0), most(3, 7), FACTS);
    let facts: Vec<_> = facts.into_iter().map(|id| fact(dice, id, recipe.enumerable)).collect();
    let read: Vec<_> = facts.iter().map(Fact::read).collect();
    let actions = dice.draw(1, most(3, 6), ACTIONS);
    let actions: Vec<_> = actions.into_iter().map(|id| action(dice, id, &kinds, &read)).collect();
    let role_ids = dice.draw(1, most(2, 5), ROLES);
    let area_ids = dice.draw(1, most(2, 4), AREAS);
    let limits = dice.draw(0, 3, LIMITS).into_iter().map(|id| {
        let mut limit = json!({"id": id});
        let requested = dice.draw(1, 1, read.iter().filter(|fact| fact.kind == "number")).pop();
        maybe(dice, 70, &mut limit, "requestedFact", |_| json!(requested.map(|fact| &fact.id)));
        limit
    });
    let limits: Vec<_> = limits.collect();
    let mut source = json!({
        "site": {"id": "fuzz", "name": "Généré"},
        "kinds": kinds,
        "authorities": authorities.iter().map(|id| json!({"id": id})).collect::<Value>(),
        "areas": area_ids.iter().map(|id| area(dice, id, &role_ids)).collect::<Value>(),
        "roles": roles(dice, &role_ids, &kinds, &actions),
        "actions": actions,
        "facts": facts,
        "limits": limits,
        "tags": {"actions": TAGS, "areas": TAGS, "roles": TAGS},
    });
    maybe(dice, 50, &mut source, "otherwise", |dice| {
        json!(dice.one_of(["deny", "wait-for-approval", "wait-for-approval"]))
    });
    maybe(dice, 20, &mut source, "trustedKeys", |dice| {
        approvals::trusted_keys(dice, &authorities, &role_ids)
    });
    if recipe.dialect == Dialect::Robots {
        return source;
    }
    let mut source = twin_source(&source);
    for tool in source["tools"].as_array_mut().into_iter().flatten() {
        maybe(dice, 25, tool, "scopes", |dice| json!(dice.draw(1, 3, &area_ids)));
        maybe(dice, 50, tool, "args", |dice| arguments(dice, &read));
    }
    source
}

fn fact(dice: &mut Dice, id: &str, enumerable: bool) -> Value {
    let mut fact = match dice.below(if enumerable { 6 } else { 10 }) {
        0 => json!({"type": "boolean"}),
        1 => json!({"type": "enum", "values": dice.draw(1, 3, STRINGS)}),
        2..=5 if enumerable => narrow_number(dice),
        2..=6 => wide_number(dice),
        7 => json!({"type": "time"}),
        8 => json!({"type": "day"}),
        _ => json!({"type": "string"}),
    };
    fact["id"] = json!(id);
    // A whole number between two fractions may have no value, and the rulebook would be invalid.
    let Some(value) = any_value(dice, &Fact::read(&fact)) else {
        return self::fact(dice, id, enumerable);
    };
    match dice.below(5) {
        0 | 1 => fact["required"] = json!(true),
        2 | 3 => fact["default"] = spelt(dice, &value),
        _ => maybe(dice, 20, &mut fact, "required", |_| json!(false)),
    }
    fact
}

/// At most four whole numbers, or four neighbouring doubles.
fn narrow_number(dice: &mut Dice) -> Value {
    let (whole, min) = (dice.chance(75), any_number(dice));
    let next = |number: f64| if whole { number.next_up().ceil() } else { number.next_up() };
    let max = (0..dice.between(1, 3)).fold(min, |max, _| next(max).min(f64::MAX));
    json!({"type": "number", "integer": whole, "min": min, "max": max})
}

fn wide_number(dice: &mut Dice) -> Value {
    let one = any_number(dice);
    let other = if dice.chance(20) { near(dice, one) } else { any_number(dice) };
    let mut fact = json!({"type": "number"});
    maybe(dice, 60, &mut fact, "integer", |dice| json!(dice.chance(80)));
    maybe(dice, 45, &mut fact, "min", |_| json!(if one < other { one } else { other }));
    maybe(dice, 35, &mut fact, "max", |_| json!(if one < other { other } else { one }));
    fact
}

fn tagged(dice: &mut Dice, id: &str) -> Value {
    let mut thing = json!({"id": id, "name": format!("The {id}")});
    maybe(dice, 70, &mut thing, "tags", |dice| json!(dice.draw(0, 2, TAGS)));
    thing
}

fn action(dice: &mut Dice, id: &str, kinds: &[&str], facts: &[Fact]) -> Value {
    let mut action = tagged(dice, id);
    action["kinds"] =
        json!(if dice.chance(70) { kinds.to_vec() } else { dice.draw(1, 1, kinds.to_vec()) });
    maybe(dice, 40, &mut action, "requires", |dice| {
        json!(dice.some(50, facts.iter().map(|fact| &fact.id)))
    });
    maybe(dice, 50, &mut action, "effects", |dice| {
        json!(dice.several(1, 2, |dice| effect(dice, facts)))
    });
    action
}

fn effect(dice: &mut Dice, facts: &[Fact]) -> Value {
    match dice.pick(facts).filter(|_| dice.chance(60)) {
        Some(fact) if fact.kind == "number" && dice.chance(70) => {
            let change = any_number(dice);
            let change = if fact.whole { change.ceil() } else { change };
            json!({"op": dice.one_of(["add", "subtract"]), "fact": fact.id, "value": change})
        }
        Some(fact) => json!({"op": "set", "fact": fact.id, "value": any_value(dice, fact)}),
        None => json!({"op": "move"}),
    }
}

fn roles(dice: &mut Dice, ids: &[&str], kinds: &[&str], actions: &[Value]) -> Vec<Value> {
    let mut roles: Vec<Value> = Vec::new();
    for id in ids {
        let (mut role, kind) = (tagged(dice, id), json!(dice.pick(kinds)));
        let open = actions.iter().filter(|action| values(&action["kinds"]).contains(&kind));
        role["actions"] = json!(dice.some(85, open.map(|action| &action["id"])));
        let parent = roles.iter().rfind(|parent| parent["kind"] == kind);
        maybe(dice, 15, &mut role, "inherits", |_| json!(parent.map(|parent| &parent["id"])));
        role["kind"] = kind;
        roles.push(role);
    }
    roles
}

fn area(dice: &mut Dice, id: &str, roles: &[&str]) -> Value {
    let mut area = tagged(dice, id);
    let (denied, others): (Vec<&str>, Vec<&str>) = roles.iter().partition(|_| dice.chance(35));
    maybe(dice, 15, &mut area, "denyRoles", |_| json!(denied));
    maybe(dice, 12, &mut area, "allowRoles", |dice| json!(dice.some(85, others)));
    area
}

fn arguments(dice: &mut Dice, facts: &[Fact]) -> Value {
    let bound = dice.draw(0, 3, FIELDS).into_iter().zip(dice.draw(3, 3, facts));
    let binding = |(field, fact): (&'static str, &Fact)| {
        let mut binding = json!({"fact": fact.id});
        maybe(dice, 50, &mut binding, "required", |dice| json!(dice.chance(25)));
        (field, binding)
    };
    bound.map(binding).collect()
}
