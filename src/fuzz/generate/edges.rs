//! The values at which programs go wrong.

use serde_json::{Value, json};

use crate::fuzz::Dice;
use crate::fuzz::nodes::{number, text, to_value};
use crate::fuzz::oracle::Fact;
use crate::json::Node;

const TWO_TO_53: f64 = 9_007_199_254_740_992.0;

const NUMBERS: [f64; 22] = [
    0.0,
    0.0,
    0.0,
    1.0,
    1.0,
    2.0,
    3.0,
    0.5,
    0.3,
    2.5,
    500.0,
    1e-20,
    5e-324,
    f64::MIN_POSITIVE,
    TWO_TO_53 / 2.0,
    TWO_TO_53,
    TWO_TO_53,
    TWO_TO_53 * 1024.0,
    1e18,
    1e18,
    1e21,
    f64::MAX,
];

const TIMES: [&str; 8] = ["00:00", "00:01", "06:00", "09:59", "12:00", "22:30", "23:58", "23:59"];

/// Among them: an escape of Z3's beside the letter it would spell, and one accent written in two ways.
pub const STRINGS: [&str; 12] = [
    "acme", "Acme", "x", "A", "\\u{41}", " ", "é", "e\u{301}", "𝒳", "\u{ff5e}", "a\"b|\0", "other",
];

/// An edge of either sign, so `-0` too.
pub fn any_number(dice: &mut Dice) -> f64 {
    let size = if dice.chance(4) { dice.double() } else { dice.one_of(NUMBERS) };
    if dice.chance(25) { -size } else { size }
}

/// A finite number at or next to `mark`.
pub fn near(dice: &mut Dice, mark: f64) -> f64 {
    let near = dice.one_of([mark, mark, mark.next_up(), mark.next_down(), mark + 1.0, mark - 1.0]);
    if near.is_finite() { near } else { mark }
}

/// A valid value that owes nothing to the rules. `None` if the fact has none.
pub fn any_value(dice: &mut Dice, fact: &Fact) -> Option<Node<'static>> {
    let wanted = match fact.kind.as_str() {
        "number" => number(any_number(dice)),
        "time" => text(dice.one_of(TIMES)),
        _ => text(dice.one_of(STRINGS)),
    };
    if fact.admits(&wanted) && dice.chance(70) {
        return Some(wanted);
    }
    dice.pick(&fact.samples([&wanted].into_iter())).cloned()
}

/// A value as JSON, in which a whole number may be written with or without a fraction.
pub fn spelt(dice: &mut Dice, value: &Node<'_>) -> Value {
    match value.as_f64() {
        Some(number) if number == (number as i64) as f64 && dice.chance(70) => json!(number as i64),
        _ => to_value(value),
    }
}
