//! Lists whose bounds are in their types.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// A list of `MIN` to `MAX` items.
#[derive(Debug, PartialEq, Serialize)]
pub(in crate::contracts) struct List<T, const MIN: usize, const MAX: usize>(Vec<T>);

/// A list of `MIN` to `MAX` items, none of them twice.
#[derive(Debug, PartialEq, Serialize)]
pub(in crate::contracts) struct Set<T, const MIN: usize = 0, const MAX: usize = 256>(
    List<T, MIN, MAX>,
);

impl<T, const MIN: usize, const MAX: usize> Deref for List<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MIN: usize, const MAX: usize> Deref for Set<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: JsonSchema, const MIN: usize, const MAX: usize> JsonSchema for List<T, MIN, MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}List{MIN}To{MAX}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let items = generator.subschema_for::<T>();
        json_schema!({ "type": "array", "items": items, "minItems": MIN, "maxItems": MAX })
    }
}

impl<T: JsonSchema, const MIN: usize, const MAX: usize> JsonSchema for Set<T, MIN, MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}Set{MIN}To{MAX}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = List::<T, MIN, MAX>::json_schema(generator);
        schema.insert("uniqueItems".into(), true.into());
        schema
    }
}

impl<'de, T: Deserialize<'de>, const MIN: usize, const MAX: usize> Deserialize<'de>
    for List<T, MIN, MAX>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?;
        let is_bounded = (MIN..=MAX).contains(&items.len());
        is_bounded.then_some(Self(items)).ok_or_else(|| Error::custom("too few or too many items"))
    }
}

impl<'de, T, const MIN: usize, const MAX: usize> Deserialize<'de> for Set<T, MIN, MAX>
where
    T: Deserialize<'de> + PartialEq,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = List::<T, MIN, MAX>::deserialize(deserializer)?;
        // Comparing all pairs is quick, now that there are at most `MAX` items.
        let is_distinct =
            items.iter().enumerate().all(|(index, item)| !items[..index].contains(item));
        is_distinct.then_some(Self(items)).ok_or_else(|| Error::custom("an item is repeated"))
    }
}
