//! What an agent asks for.

use serde_json::{Map, Number, Value};

use crate::json::{self, Fingerprint, MAX_DEPTH};

/// A tool's name and its arguments, which have one meaning to every reader of JSON.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    name: String,
    arguments: Map<String, Value>,
}

/// Why something is no tool call.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MalformedCall {
    /// It has no name.
    #[error("The call names no tool.")]
    Nameless,
    /// Its arguments are text that is not acceptable JSON.
    #[error("The arguments are not JSON: {0}.")]
    Syntax(#[from] json::Error),
    /// Its arguments are JSON, but no object.
    #[error("The arguments must be an object.")]
    NoObject,
    /// The rules would judge another number than the tool would get.
    #[error("The arguments hold a number too large for a double to hold exactly.")]
    Inexact,
    /// Its arguments are nested too deeply.
    #[error("The arguments are nested more than {MAX_DEPTH} levels deep.")]
    TooDeep,
}

impl MalformedCall {
    /// The id of the check that refuses it.
    pub fn check(&self) -> &'static str {
        if *self == Self::Nameless { "tool_call_malformed" } else { "args_wellformed" }
    }
}

impl ToolCall {
    /// A call of the tool `name`.
    pub fn new(name: &str, arguments: Map<String, Value>) -> Result<Self, MalformedCall> {
        if name.is_empty() {
            return Err(MalformedCall::Nameless);
        }
        arguments.values().try_for_each(|value| check(value, 1))?;
        Ok(Self { name: name.into(), arguments })
    }

    /// Reads `{function: {name, arguments}}` or `{name, args}`. Arguments may be given as JSON text.
    pub fn parse(call: &Value) -> Result<Self, MalformedCall> {
        let (name, given) = match call.get("function").filter(|function| function.is_object()) {
            Some(function) => (&function["name"], &function["arguments"]),
            None => (&call["name"], &call["args"]),
        };
        let name = name.as_str().filter(|name| !name.is_empty()).ok_or(MalformedCall::Nameless)?;
        let arguments = match given {
            Value::Null => Map::new().into(),
            Value::String(text) if text.trim().is_empty() => Map::new().into(),
            Value::String(text) => json::parse(text.as_bytes())?,
            other => other.clone(),
        };
        let Value::Object(arguments) = arguments else { return Err(MalformedCall::NoObject) };
        Self::new(name, arguments)
    }

    /// The tool.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its arguments.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.arguments
    }

    /// The fingerprint of all its arguments.
    pub fn digest(&self) -> Fingerprint {
        Fingerprint::of(&self.arguments)
    }

    /// Enough of its arguments for a person to recognise the call.
    pub fn summary(&self) -> Map<String, Value> {
        const MOST: usize = 32;
        const LONGEST: usize = 200;
        let cut = |text: &str| match text.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.into(),
        };
        let summaries = self.arguments.iter().take(MOST).map(|(name, value)| match value {
            Value::String(text) => (cut(name), cut(text).into()),
            Value::Array(_) | Value::Object(_) => (cut(name), cut(&value.to_string()).into()),
            scalar => (cut(name), scalar.clone()),
        });
        summaries.collect()
    }
}

fn check(value: &Value, depth: usize) -> Result<(), MalformedCall> {
    match value {
        _ if depth > MAX_DEPTH => Err(MalformedCall::TooDeep),
        Value::Number(number) if !is_exact(number) => Err(MalformedCall::Inexact),
        Value::Array(items) => items.iter().try_for_each(|item| check(item, depth + 1)),
        Value::Object(members) => members.values().try_for_each(|member| check(member, depth + 1)),
        _ => Ok(()),
    }
}

/// An integer of more than 64 bits arrives already rounded, so no large double can be trusted.
fn is_exact(number: &Number) -> bool {
    const FIRST_GAP: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match number.as_i128() {
        Some(integer) => integer as f64 as i128 == integer,
        None => number.as_f64().is_some_and(|double| double.abs() < FIRST_GAP),
    }
}
