//! Selectors, odd and empty ones too.

use serde_json::{Value, json};

use crate::fuzz::Dice;
use crate::fuzz::oracle::Named;

pub fn selector(dice: &mut Dice, things: Vec<&Named>, listed_tags: &[String]) -> Value {
    let entry = |dice: &mut Dice| {
        let (thing, other) = (dice.pick(&things), dice.pick(&things));
        let carried = other.filter(|_| dice.chance(85)).map(|other| other.tags.as_slice());
        let tag = dice.pick(carried.unwrap_or(listed_tags));
        let kind = other.and_then(|other| dice.pick(&other.kinds));
        let entry = match (dice.below(12), thing, tag, kind) {
            (0..3, _, Some(tag), _) => format!("tag:{tag}"),
            (3, _, _, Some(kind)) => format!("kind:{kind}"),
            (..11, Some(thing), ..) => thing.id.clone(),
            _ => "*".into(),
        };
        let entry = if dice.chance(18) { format!("!{entry}") } else { entry };
        if dice.chance(4) { format!(" {entry}\u{a0}") } else { entry }
    };
    match dice.below(20) {
        0..7 => json!("*"),
        7..13 => json!(entry(dice)),
        13 => json!([" ", entry(dice)]),
        _ => json!(dice.several(1, 3, entry)),
    }
}
