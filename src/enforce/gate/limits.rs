//! Makes a call keep its limits.

use serde_json::{Map, Value};

use super::config::Tool;
use crate::enforce::{Ceiling, ToolCall};
use crate::json::Node;
use crate::model::Vocabulary;
use crate::values::{Domain, Number};

/// A limit that the call might pass, whatever the gate does to it.
#[derive(Debug, thiserror::Error)]
#[error("The limit `{limit}` is {value}, and the gate cannot hold this call to it.")]
pub(super) struct Unenforceable {
    limit: String,
    value: Number,
}

/// The arguments that have to change, with their new values.
pub(super) fn clamp(
    call: &ToolCall,
    ceilings: &[Ceiling],
    tool: &Tool,
    vocabulary: &Vocabulary,
) -> Result<Map<String, Value>, Unenforceable> {
    let mut changes = Map::new();
    for ceiling in ceilings {
        let refusal =
            || Unenforceable { limit: ceiling.limit.clone(), value: Number(ceiling.value) };
        let Some(field) = tool.limits.get(&ceiling.limit) else {
            if ceiling.bites() {
                return Err(refusal());
            }
            continue;
        };
        let most = match changes.get(field).or(call.arguments().get(field)).map(Value::as_f64) {
            // Left out, it could mean anything to the server. So it is given what was judged.
            None => ceiling.requested.map_or(ceiling.value, |default| default.min(ceiling.value)),
            Some(Some(asked)) if asked > ceiling.value => ceiling.value,
            Some(Some(asked)) if asked >= 0.0 => continue,
            // To many servers, -1 is no limit at all.
            Some(_) => return Err(refusal()),
        };
        let domain = domain_of(call.name(), field, vocabulary);
        let value = Value::from(Number(if domain.is_none_or(Domain::is_whole) {
            most.floor()
        } else {
            most
        }));
        if domain.is_some_and(|domain| domain.encode(&Node::from(&value)).is_none()) {
            return Err(refusal());
        }
        changes.insert(field.clone(), value);
    }
    Ok(changes)
}

/// The valid values of an argument that is bound to a fact.
fn domain_of<'v>(tool: &str, field: &str, vocabulary: &'v Vocabulary) -> Option<&'v Domain> {
    let tool = &vocabulary.actions[vocabulary.actions.find(tool)?];
    Some(
        &vocabulary.facts[tool.arguments.iter().find(|argument| argument.field == field)?.fact]
            .domain,
    )
}
