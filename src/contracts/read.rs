//! From a file's bytes to a typed document: syntax, then data limits, then schema.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::fault::{Fault, Label};
use super::schema;
use crate::json::{self, Node};

/// The size of the largest file, a byte order mark included.
pub const MAX_BYTES: u64 = 1 << 20;

const MAX_VALUES: usize = 50_000;

/// 2^53: from here on, doubles skip whole numbers.
const FIRST_UNSAFE_INTEGER: f64 = 9_007_199_254_740_992.0;

/// A file that is small enough to check, and is UTF-8.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a>(&'a str);

/// A file that gets no verdict.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// It is larger than [`MAX_BYTES`].
    #[error("the file is larger than {MAX_BYTES} bytes")]
    TooLarge,
    /// It is not UTF-8.
    #[error(transparent)]
    Encoding(#[from] json::Error),
}

impl<'a> Text<'a> {
    /// Takes a file's bytes, and drops one byte order mark.
    pub fn new(bytes: &'a [u8]) -> Result<Self, FileError> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(FileError::TooLarge);
        }
        Ok(Self(json::text(bytes)?))
    }

    /// The document as a type, and as the JSON that it was read from.
    pub(super) fn read<T: DeserializeOwned + Serialize>(
        self,
        label: Label,
    ) -> Result<(T, Value), Vec<Fault>> {
        let whole = |code, message| vec![Fault::new(code, label.at(""), message)];
        let node = Node::parse(self.0).map_err(|error| whole("JSON_INVALID", error.to_string()))?;
        let value = Value::from(node);
        check_limits(&value, &mut 0).map_err(|breach| vec![breach.into_fault(label)])?;
        let typed = T::deserialize(&value);
        // Compiling a schema takes longer than all the rest of a run, so it waits until it is needed.
        if !typed.as_ref().is_ok_and(|typed| is_all_of(typed, &value)) {
            schema::check(label, &value)?;
        }
        Ok((typed.map_err(|error| whole("SCHEMA_TYPE", error.to_string()))?, value))
    }
}

/// Whether a typed document writes back as the JSON that it was read from. The types hold each value to
/// its schema, and this rules out what serde forgives: an unknown member, `null` for an absent one, a
/// list for an object. So a document for which it holds is valid.
fn is_all_of(typed: &impl Serialize, json: &Value) -> bool {
    serde_json::to_value(typed).is_ok_and(|written| written == *json)
}

/// An object's members in the order that the format visits them, which is JavaScript's: keys that
/// could index an array come first, by value, and the rest follow as written.
pub(super) fn in_visiting_order(members: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut members: Vec<_> = members.iter().collect();
    members.sort_by_key(|(key, _)| {
        let is_canonical = *key == "0" || !key.starts_with(['0', '+']);
        key.parse().ok().filter(|_| is_canonical).unwrap_or(u32::MAX)
    });
    members
}

/// The first value that breaks a data limit.
struct Breach {
    code: &'static str,
    message: String,
    pointer: String,
}

impl Breach {
    fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), pointer: String::new() }
    }

    fn under(self, key: &str) -> Self {
        Self { pointer: json::pointer_step(key) + &self.pointer, ..self }
    }

    fn into_fault(self, label: Label) -> Fault {
        let Self { code, message, pointer } = self;
        Fault { code, path: label.at(""), message, culprit: label.at(pointer) }
    }
}

fn check_limits(value: &Value, seen: &mut usize) -> Result<(), Breach> {
    *seen += 1;
    if *seen > MAX_VALUES {
        let message = format!("the document holds more than {MAX_VALUES} values");
        return Err(Breach::new("INPUT_NODE_LIMIT", message));
    }
    match value {
        Value::Number(n) if n.as_f64().is_none_or(|n| n.abs() >= FIRST_UNSAFE_INTEGER) => {
            Err(Breach::new("UNSAFE_INTEGER", format!("{n} is too large to be held exactly")))
        }
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
            check_limits(item, seen).map_err(|breach| breach.under(&index.to_string()))
        }),
        Value::Object(members) => {
            in_visiting_order(members).into_iter().try_for_each(|(key, member)| {
                match key.as_str() {
                    "__proto__" => {
                        Err(Breach::new("RESERVED_JSON_KEY", "`__proto__` may not be a key"))
                    }
                    _ => check_limits(member, seen),
                }
                .map_err(|breach| breach.under(key))
            })
        }
        _ => Ok(()),
    }
}
