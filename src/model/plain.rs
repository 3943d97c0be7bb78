//! What a rule does, in plain words. Its `text` is the author's claim; this is made from what decides.

use itertools::Itertools;
use serde_json::Value;

use super::read::{entries, items};
use super::{Outcome, Rule, Vocabulary, Words};
use crate::values::Number;
use crate::words::some_of;

/// "deny when kind:robot does scan in aisle, if people > 0". `rule` is what `read` was read from.
pub(crate) fn rule_in_words(rule: &Value, read: &Rule, vocabulary: &Vocabulary) -> String {
    let words = vocabulary.dialect.words();
    let who = selector(&rule["who"], "anyone");
    let answer = if read.never { "never allow".into() } else { read.outcome.in_words(vocabulary) };
    let does = selector(&rule["does"], "anything");
    let place = place(&rule["where"]);
    let conditions = items(rule, "when")
        .map(condition)
        .chain(items(rule, "history").map(|past| history(past, words)));
    match conditions.format(" and ").to_string().as_str() {
        "" => format!("{answer} when {who} does {does} {place}"),
        conditions => format!("{answer} when {who} does {does} {place}, if {conditions}"),
    }
}

/// "a plan by anyone must end in dock".
pub(crate) fn plan_rule_in_words(rule: &Value, words: &Words) -> String {
    format!("a plan by {} {}", selector(&rule["who"], "anyone"), plan_check(&rule["check"], words))
}

fn selector(selector: &Value, everything: &str) -> String {
    let (excluded, plain): (Vec<_>, Vec<_>) =
        entries(selector).map(|(_, entry)| entry).partition(|entry| entry.starts_with('!'));
    let included = match plain.len() {
        _ if plain.is_empty() || plain.contains(&"*") => everything.into(),
        2 => plain.join(" or "),
        _ => some_of(plain),
    };
    if excluded.is_empty() {
        return included;
    }
    format!("{included} but {}", some_of(excluded.iter().map(|entry| &entry[1..])))
}

fn place(areas: &Value) -> String {
    const EVERYWHERE: &str = "anywhere";
    let areas = selector(areas, EVERYWHERE);
    if areas.starts_with(EVERYWHERE) { areas } else { format!("in {areas}") }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| super::shape::describe(value), String::from)
}

impl Outcome {
    /// "deny", "limit speed to 1", "wait for approval by owner".
    pub fn in_words(&self, vocabulary: &Vocabulary) -> String {
        match self {
            Self::Allow => "allow".into(),
            Self::Limit(ceilings) => {
                let ceiling =
                    |&(limit, most)| format!("{} to {}", vocabulary.limits[limit].id, Number(most));
                format!("limit {}", ceilings.iter().map(ceiling).format(" and "))
            }
            Self::Approval(Some(by)) => format!("wait for approval by {}", by.name(vocabulary)),
            Self::Approval(None) => "wait for approval".into(),
            Self::Wait => "wait".into(),
            Self::Deny(_) => "deny".into(),
        }
    }
}

fn condition(condition: &Value) -> String {
    let fact = plain(&condition["fact"]);
    match condition["op"].as_str().unwrap_or_default() {
        "between" => format!(
            "{fact} is from {} until {}",
            plain(&condition["from"]),
            plain(&condition["to"])
        ),
        "in" => format!("{fact} is one of {}", some_of(items(condition, "values").map(plain))),
        "days" => format!("{fact} is {}", items(condition, "days").map(plain).join(" or ")),
        "==" => format!("{fact} is {}", plain(&condition["value"])),
        "!=" => format!("{fact} is not {}", plain(&condition["value"])),
        op => format!("{fact} {op} {}", plain(&condition["value"])),
    }
}

fn history(condition: &Value, words: &Words) -> String {
    let mut counted = selector(&condition[words.actions], "anything");
    if let Some(areas) = condition.get(words.areas) {
        counted += &format!(" {}", place(areas));
    }
    if condition[words.same_area] == true {
        counted += &format!(" in the same {}", words.area);
    }
    if let Some(minutes) = condition.get("withinMinutes") {
        counted += &format!(" in the last {} min", plain(minutes));
    }
    format!(
        "the count of earlier {counted} is {} {}",
        plain(&condition["op"]),
        plain(&condition["value"])
    )
}

fn plan_check(check: &Value, words: &Words) -> String {
    let actions = |key| selector(&check[key], "anything");
    match check["kind"].as_str().unwrap_or_default() {
        "ends_in" => format!("must end {}", place(&check[words.areas])),
        "ends_with" => format!("must end with {}", actions(words.actions)),
        "before" => {
            let place = if check[words.same_area] == true {
                format!(", in the same {}", words.area)
            } else {
                String::new()
            };
            format!("must do {} before {}{place}", actions("first"), actions("then"))
        }
        bound => format!(
            "must do {} {} {} times",
            actions(words.actions),
            bound.replace('_', " "),
            plain(&check["count"])
        ),
    }
}
