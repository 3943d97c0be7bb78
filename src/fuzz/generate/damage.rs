//! Makes any input malformed.

use crate::fuzz::Dice;
use crate::fuzz::nodes::{list, number, object, set, text};
use crate::json::Node;

/// Members that mean something somewhere, in one dialect or to JavaScript.
const KEYS: [&str; 16] = [
    "constructor",
    "constructor",
    "toString",
    "__proto__",
    "args",
    "zoneId",
    "delegation",
    "delegatedBy",
    "history",
    "now",
    "at",
    "approvedBy",
    "consumedApprovals",
    "targetRobotId",
    "facts",
    "id",
];

/// Near misses of times, days and timestamps, and some odd ones that are right.
const TEXTS: [&str; 26] = [
    "",
    "ghost",
    "1",
    "true",
    "24:00",
    "12:60",
    "9:00",
    "09:00 ",
    "０9:00",
    "Mon",
    "sun",
    "2026-02-29T00:00Z",
    "2024-02-29T00:00",
    "2026-10-12T24:00Z",
    "2026-10-12T23:30:60Z",
    "2026-10-12 23:30Z",
    "2026-10-12T23:30z",
    "2026-10-12T23:30.5Z",
    "2026-10-12T23:30:00.Z",
    "2026-10-12T23:30:00.0009999999Z",
    "2026-10-12T23:30:00.000999999Z",
    "2026-10-12T23:30+24:00",
    "2026-10-12T23:30+0100",
    "2026-13-01T00:00",
    "0000-01-01T00:00-23:59",
    "9999-12-31T23:59:59.999Z",
];

/// Removes, replaces or adds one value, at any depth.
pub fn damage(dice: &mut Dice, node: &mut Node<'_>) {
    match (node, dice.below(16)) {
        (node @ Node::Object(_), 0 | 1) => set(node, dice.one_of(KEYS), junk(dice)),
        (Node::Object(members), roll @ 2..15) if !members.is_empty() => {
            let place = dice.below(members.len());
            if roll < 5 { drop(members.remove(place)) } else { damage(dice, &mut members[place].1) }
        }
        (Node::Array(items), 0..12) if !items.is_empty() => {
            let place = dice.below(items.len());
            damage(dice, &mut items[place]);
        }
        (Node::Number(old), 0..10) => {
            let old_number = old.as_f64().unwrap_or_default();
            let near = serde_json::Number::from_f64(super::edges::near(dice, old_number));
            // The first whole number that no double is equal to.
            *old = near.filter(|_| dice.chance(90)).unwrap_or(((1_u64 << 53) + 1).into());
        }
        (node, _) => *node = junk(dice),
    }
}

fn junk<'a>(dice: &mut Dice) -> Node<'a> {
    match dice.below(12) {
        0 => Node::Null,
        1 => Node::Bool(dice.chance(50)),
        2 => number(dice.one_of([0.0, -1.0, 0.5, 1e18, -f64::MAX])),
        3 => list([]),
        4 => list([junk(dice)]),
        5 => object([]),
        6 => text(""),
        _ => text(dice.one_of(TEXTS)),
    }
}
