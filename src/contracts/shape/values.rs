//! The small values that documents are made of, each with its schema and a reader that asks the same.
//!
//! The format's codes name schema keywords, so the schemas are spelt out: a derived `anyOf` would say
//! the same and report it under the wrong code.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::json::Node;
use crate::values::{Number, is_white_space};

const NAME_PATTERN: &str = "^[a-z0-9][a-z0-9._-]*$";
const LONGEST_NAME: usize = 96;

/// Gives a type its schema, and a reader from a JSON value to `Option<Self>`.
macro_rules! value {
    ($type:ident, $schema:tt, |$node:ident| $read:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read = |$node: Node<'de>| $read;
                read(Node::deserialize(deserializer)?)
                    .ok_or_else(|| Error::custom(concat!("no ", stringify!($type))))
            }
        }
    };
}

/// The name of a role, capability, input, task or piece of knowledge.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(in crate::contracts) struct Name(String);
value!(
    Name,
    { "type": "string", "minLength": 1, "maxLength": LONGEST_NAME, "pattern": NAME_PATTERN },
    |node| Name::of(&node, "._-", LONGEST_NAME)
);

impl Name {
    fn of(node: &Node<'_>, punctuation: &str, longest: usize) -> Option<Self> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let text =
            node.as_str().filter(|text| text.len() <= longest && text.starts_with(is_plain))?;
        text.chars().all(|c| is_plain(c) || punctuation.contains(c)).then(|| Self(text.into()))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

/// A role's own id, which is narrower than the names that refer to it.
pub(super) struct RoleId(Name);
value!(
    RoleId,
    { "type": "string", "maxLength": LONGEST_NAME, "pattern": "^[a-z0-9][a-z0-9-]*$" },
    |node| Name::of(&node, "-", LONGEST_NAME).map(Self)
);

impl RoleId {
    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        Self::deserialize(deserializer).map(|id| id.0)
    }
}

/// A role's name of any length, or `null`.
#[derive(Debug, Serialize)]
pub(in crate::contracts) struct Manager(pub Option<Name>);
value!(Manager, { "type": ["string", "null"], "pattern": NAME_PATTERN }, |node| match node {
    Node::Null => Some(Self(None)),
    _ => Name::of(&node, "._-", usize::MAX).map(|name| Self(Some(name))),
});

/// A text that is not blank.
#[derive(Debug, PartialEq, Serialize)]
pub(in crate::contracts) struct Prose(pub String);
value!(Prose, { "type": "string", "minLength": 1, "pattern": r"\S" }, |node| {
    node.as_str().filter(|text| !text.chars().all(is_white_space)).map(|text| Self(text.into()))
});

#[derive(Debug, Serialize)]
pub(super) struct SchemaVersion(Value);
value!(SchemaVersion, { "type": "string", "const": "0.1" }, |node| {
    (node.as_str()? == "0.1").then(|| Self(node.into()))
});

#[derive(Debug, Serialize)]
pub(super) struct Revision(Value);
value!(Revision, { "type": "integer", "minimum": 1 }, |node| {
    node.as_f64().filter(|&number| number >= 1.0 && number.fract() == 0.0).map(|_| Self(node.into()))
});

#[derive(Debug, Serialize)]
pub(super) struct Fraction(Value);
value!(Fraction, { "type": "number", "minimum": 0, "maximum": 1 }, |node| {
    (0.0..=1.0).contains(&node.as_f64()?).then(|| Self(node.into()))
});

#[derive(Debug, Serialize)]
pub(super) struct AnyObject(Value);
value!(AnyObject, { "type": "object" }, |node| matches!(node, Node::Object(_)).then(|| Self(node.into())));

#[derive(Debug, Serialize)]
pub(super) struct AnyObjectOrNull(Value);
value!(AnyObjectOrNull, { "type": ["object", "null"] }, |node| {
    matches!(node, Node::Object(_) | Node::Null).then(|| Self(node.into()))
});

/// The value of an input. Two are equal only if their types are.
#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(in crate::contracts) enum Scalar {
    Text(String),
    Number(Number),
    Flag(bool),
}
value!(Scalar, { "type": ["string", "number", "boolean"] }, |node| Scalar::of(node));

impl Scalar {
    fn of(node: Node<'_>) -> Option<Self> {
        match node {
            Node::String(text) => Some(Self::Text(text.into())),
            Node::Bool(flag) => Some(Self::Flag(flag)),
            _ => node.as_f64().map(|number| Self::Number(Number(number))),
        }
    }
}

/// A [`Scalar`], or `null`.
#[derive(Debug, Serialize)]
pub(in crate::contracts) struct Input(pub Option<Scalar>);
value!(Input, { "type": ["string", "number", "boolean", "null"] }, |node| match node {
    Node::Null => Some(Self(None)),
    _ => Scalar::of(node).map(|scalar| Self(Some(scalar))),
});

/// Turns the `oneOf` that is derived for documented variants into an `enum`.
pub(super) fn plain_enum(schema: &mut Schema) {
    if let Some(Value::Array(variants)) = schema.remove("oneOf") {
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), variants.iter().map(|it| it["const"].clone()).collect());
    }
}
