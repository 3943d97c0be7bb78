//! Valid missions.

use serde_json::{Value, json};

use super::{Author, maybe};
use crate::fuzz::Dice;
use crate::fuzz::oracle::Book;

pub fn mission(dice: &mut Dice, book: &Book) -> Value {
    let author = Author::new(book, false, 0);
    let tools = || book.actions.iter().map(|tool| &tool.named.id);
    let entry = |dice: &mut Dice, tool: &String| {
        let mut entry = json!({"tool": tool});
        let scopes = dice.draw(1, 3, book.areas.iter().map(|scope| &scope.id));
        maybe(dice, 40, &mut entry, "scopes", |_| json!(scopes));
        entry
    };
    let permits: Value = dice.some(80, tools()).into_iter().map(|tool| entry(dice, tool)).collect();
    let approvals = dice.draw(0, 2, tools()).into_iter().map(|tool| {
        let mut approval = entry(dice, tool);
        approval["by"] = author.approver(dice);
        approval
    });
    let approvals: Value = approvals.collect();
    json!({
        "format": "neuroverse-governance-plan/1", "id": "fuzz", "objective": "Généré.",
        "permits": permits,
        "approvals": approvals,
        "order": dice.several(0, 1, |dice| json!({"first": author.actions(dice), "then": author.actions(dice)})),
        "atMost": dice.several(0, 2, |dice| json!({"tools": author.actions(dice), "count": dice.below(3)})),
        "requires": dice.several(0, 1, |dice| json!({"tools": author.actions(dice)})),
    })
}
