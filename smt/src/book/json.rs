//! Looking into validated JSON, and what each dialect calls things.

use serde_json::Value;

use crate::Error;

/// The names by which the dialects differ.
#[derive(Debug, PartialEq, Eq)]
pub struct Words {
    pub format: &'static str,
    /// Whether requests have a principal and arguments, and actions have areas of their own.
    pub calls_tools: bool,
    pub actions: &'static str,
    pub areas: &'static str,
    pub action: &'static str,
    pub area: &'static str,
    pub same_area: &'static str,
    pub derived_prefix: &'static str,
    pub role_permits: &'static str,
    pub unknown_action: &'static str,
}

/// The built-in check of a tool's own scopes.
pub const SCOPE_PERMITS: &str = "scope_permits_tool";

static DIALECTS: [Words; 2] = [
    Words {
        format: "neuroverse-governance/1",
        calls_tools: true,
        actions: "tools",
        areas: "scopes",
        action: "tool",
        area: "scope",
        same_area: "sameScope",
        derived_prefix: "scope_role_limits:",
        role_permits: "role_permits_tool",
        unknown_action: "unknown_tool",
    },
    Words {
        format: "neuroverse-domain-rules/3",
        calls_tools: false,
        actions: "actions",
        areas: "areas",
        action: "action",
        area: "areaId",
        same_area: "sameArea",
        derived_prefix: "area_role_limits:",
        role_permits: "role_permits_action",
        unknown_action: "unknown_action",
    },
];

impl Words {
    pub fn of(rulebook: &Value) -> Result<&'static Self, Error> {
        let format = text(rulebook, "format")?;
        DIALECTS.iter().find(|words| words.format == format).ok_or_else(|| unreadable(format))
    }
}

pub fn unreadable(what: &str) -> Error {
    Error::Unreadable(what.to_owned())
}

pub fn text<'a>(object: &'a Value, member: &str) -> Result<&'a str, Error> {
    object[member].as_str().ok_or_else(|| unreadable(member))
}

pub fn optional_text(object: &Value, member: &str) -> Option<String> {
    object[member].as_str().map(str::to_owned)
}

pub fn number(object: &Value, member: &str) -> Result<f64, Error> {
    object[member].as_f64().ok_or_else(|| unreadable(member))
}

/// The entries of a list. An absent one has none.
pub fn list<'a>(object: &'a Value, member: &str) -> &'a [Value] {
    object[member].as_array().map_or_default(Vec::as_slice)
}

pub fn texts<'a>(object: &'a Value, member: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    list(object, member).iter().filter_map(Value::as_str)
}

/// The members of an object. An absent one has none.
pub fn members<'a>(
    object: &'a Value,
    member: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    object[member].as_object().into_iter().flatten()
}

/// Reads each entry of a list.
pub fn each<'a, T, All: FromIterator<T>>(
    object: &'a Value,
    member: &str,
    read: impl FnMut(&'a Value) -> Result<T, Error>,
) -> Result<All, Error> {
    list(object, member).iter().map(read).collect()
}
