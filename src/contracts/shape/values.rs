//! The small values that documents are made of.
//!
//! The format's codes name schema keywords, so these spell their schemas out: a derived `anyOf`
//! would say the same and report it under the wrong code.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

const NAME_PATTERN: &str = "^[a-z0-9][a-z0-9._-]*$";

/// Gives a type a schema that is written out.
macro_rules! schema {
    ($type:ident, $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

/// The name of a role, capability, input, task or piece of knowledge.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub(in crate::contracts) struct Name(String);
schema!(Name, { "type": "string", "minLength": 1, "maxLength": 96, "pattern": NAME_PATTERN });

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

/// The schema of a role's own id, which is narrower than that of a [`Name`].
pub(super) struct RoleId;
schema!(RoleId, { "type": "string", "maxLength": 96, "pattern": "^[a-z0-9][a-z0-9-]*$" });

/// A role's name, or `null`.
#[derive(Debug, Deserialize)]
pub(in crate::contracts) struct Manager(pub Option<Name>);
schema!(Manager, { "type": ["string", "null"], "pattern": NAME_PATTERN });

/// A text that is not blank.
#[derive(Debug, Deserialize)]
pub(in crate::contracts) struct Prose(pub String);
schema!(Prose, { "type": "string", "minLength": 1, "pattern": r"\S" });

#[derive(Debug, Deserialize)]
pub(super) struct SchemaVersion(IgnoredAny);
schema!(SchemaVersion, { "type": "string", "const": "0.1" });

#[derive(Debug, Deserialize)]
pub(super) struct Revision(IgnoredAny);
schema!(Revision, { "type": "integer", "minimum": 1 });

#[derive(Debug, Deserialize)]
pub(super) struct Fraction(IgnoredAny);
schema!(Fraction, { "type": "number", "minimum": 0, "maximum": 1 });

#[derive(Debug, Deserialize)]
pub(super) struct AnyObject(IgnoredAny);
schema!(AnyObject, { "type": "object" });

#[derive(Debug, Deserialize)]
pub(super) struct AnyObjectOrNull(IgnoredAny);
schema!(AnyObjectOrNull, { "type": ["object", "null"] });

/// The value of an input. Two are equal only if their types are.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(in crate::contracts) enum Scalar {
    Text(String),
    Number(f64),
    Flag(bool),
}
schema!(Scalar, { "type": ["string", "number", "boolean"] });

/// A [`Scalar`], or `null`.
#[derive(Debug, Deserialize)]
pub(in crate::contracts) struct Input(pub Option<Scalar>);
schema!(Input, { "type": ["string", "number", "boolean", "null"] });

/// A list of `MIN` to `MAX` items, none of them twice.
#[derive(Debug, Deserialize)]
pub(in crate::contracts) struct Set<T, const MIN: usize = 0, const MAX: usize = 256>(Vec<T>);

impl<T, const MIN: usize, const MAX: usize> Deref for Set<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MIN: usize, const MAX: usize> Default for Set<T, MIN, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: JsonSchema, const MIN: usize, const MAX: usize> JsonSchema for Set<T, MIN, MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}Set{MIN}To{MAX}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let items = generator.subschema_for::<T>();
        json_schema!({
            "type": "array", "items": items, "minItems": MIN, "maxItems": MAX, "uniqueItems": true
        })
    }
}

/// Turns the `oneOf` that is derived for documented variants into an `enum`.
pub(super) fn plain_enum(schema: &mut Schema) {
    if let Some(Value::Array(variants)) = schema.remove("oneOf") {
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), variants.iter().map(|it| it["const"].clone()).collect());
    }
}
