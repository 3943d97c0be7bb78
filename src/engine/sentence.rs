//! Requests as a person would say them.

use itertools::Itertools;
use serde_json::Value;

use super::Engine;
use crate::model::read::items;
use crate::model::{Fact, Id, Rule, Words};
use crate::values::{Number, Timestamp};

/// "`clerk` does `pay` in `bank`, with amount = 501, after `read` in `files` 5 min earlier".
pub fn request_in_words(engine: &Engine, request: &Value) -> String {
    in_words(engine, request, |_| true)
}

/// Like [`request_in_words`], less the facts that none of `rules` looks at.
pub fn witness_in_words(engine: &Engine, request: &Value, rules: &[Id<Rule>]) -> String {
    in_words(engine, request, |fact| {
        rules.iter().any(|&rule| engine.rules()[rule].selection.values_of(fact).is_some())
    })
}

/// The declared facts that a request gives, as arguments or otherwise.
pub(crate) fn supplied<'v>(engine: &Engine, request: &'v Value) -> Vec<(Id<Fact>, &'v Value)> {
    let vocabulary = engine.vocabulary();
    let action = vocabulary.actions.find(text(&request[vocabulary.dialect.words().action]));
    let arguments = action.iter().flat_map(|&action| &vocabulary.actions[action].arguments);
    let bound = arguments.filter_map(|it| Some((it.fact, request["args"].get(&it.field)?)));
    let facts = request["facts"].as_object().into_iter().flatten();
    let facts = facts.filter_map(|(name, value)| Some((vocabulary.facts.find(name)?, value)));
    bound.chain(facts).collect()
}

fn in_words(engine: &Engine, request: &Value, is_shown: impl Fn(Id<Fact>) -> bool) -> String {
    let (vocabulary, words) = (engine.vocabulary(), engine.dialect().words());
    let delegators = items(request, "delegation").map(|link| text(&link["roleId"]));
    let mut sentence = format!(
        "`{}`{} does {}",
        text(&request["participant"]["roleId"]),
        delegators.map(|role| format!(", for `{role}`,")).join(""),
        deed(request, words),
    );
    let facts = supplied(engine, request).into_iter().filter(|&(fact, _)| is_shown(fact));
    let facts = facts.map(|(fact, value)| {
        let name = &vocabulary.facts[fact].id;
        match value {
            Value::String(text) => format!("{name} = {text}"),
            _ => format!("{name} = {}", crate::json::canonical(value)),
        }
    });
    for (opening, list) in [("with", facts.collect_vec()), ("after", history(request, words))] {
        if !list.is_empty() {
            sentence += &format!(", {opening} {}", list.join(", "));
        }
    }
    sentence
}

fn history(request: &Value, words: &Words) -> Vec<String> {
    let millis = |at: &Value| Timestamp::parse(at.as_str()?).map(Timestamp::millis);
    let entry = |(count, entry): (usize, &Value)| {
        let times = if count == 1 { String::new() } else { format!(" {count} times") };
        let age = millis(&request["now"]).zip(millis(&entry["at"])).map(|(now, at)| now - at);
        let when = match age.unwrap_or(0) {
            0 => String::new(),
            ..0 => " at a later time".into(),
            age if age % 60_000 == 0 => format!(" {} min earlier", age / 60_000),
            age => format!(" {} s earlier", Number(age as f64 / 1000.0)),
        };
        format!("{}{times}{when}", deed(entry, words))
    };
    items(request, "history").dedup_with_count().map(entry).collect()
}

fn deed(json: &Value, words: &Words) -> String {
    format!("`{}` in `{}`", text(&json[words.action]), text(&json[words.area_id]))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
