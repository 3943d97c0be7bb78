//! Writes a shape as a JSON Schema.

use serde_json::{Map, Value, json};

use super::Shape;
use crate::values::Number;

impl Shape {
    /// This shape as a JSON Schema that names no unknown member as valid. It uses nothing past draft 7,
    /// which every editor reads.
    pub fn json_schema(&self) -> Value {
        self.schema_with(&Map::new())
    }

    /// `tags` are the schemas of the members that chose this variant.
    fn schema_with(&self, tags: &Map<String, Value>) -> Value {
        let matching = |pattern: &str| json!({"type": "string", "pattern": pattern});
        match self {
            Self::Any => json!({}),
            Self::Boolean => json!({"type": "boolean"}),
            Self::Scalar => json!({"type": ["number", "string", "boolean"]}),
            Self::Number { min, max, whole } => {
                let mut schema = json!({"type": if *whole { "integer" } else { "number" }});
                for (keyword, bound) in [("minimum", min), ("maximum", max)] {
                    if bound.is_finite() {
                        schema[keyword] = Number(*bound).into();
                    }
                }
                schema
            }
            Self::Text => json!({"type": "string"}),
            Self::Name => json!({"type": "string", "minLength": 1}),
            Self::Id => matching(r"^[^\s*!:]+$"),
            Self::Time => matching(r"^([01]\d|2[0-3]):[0-5]\d$"),
            Self::Timestamp => {
                matching(r"^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?$")
            }
            Self::Hex32 => matching("^[0-9a-f]{64}$"),
            Self::OneOf(words) => json!({"enum": words}),
            Self::Selector => {
                json!({"anyOf": [matching(r"\S"), Self::Text.list().non_empty().json_schema()]})
            }
            Self::List(inner) => json!({"type": "array", "items": inner.json_schema()}),
            Self::Map(inner) => {
                json!({"type": "object", "additionalProperties": inner.json_schema()})
            }
            Self::NonEmpty(inner) => {
                let mut schema = inner.json_schema();
                schema
                    [if matches!(**inner, Self::Map(_)) { "minProperties" } else { "minItems" }] =
                    json!(1);
                schema
            }
            Self::Object(members) => {
                let mut properties = tags.clone();
                for member in members {
                    let mut schema = member.shape.json_schema();
                    schema["description"] = json!(member.meaning);
                    properties.insert(member.name.into(), schema);
                }
                let required =
                    members.iter().filter(|member| member.required).map(|member| member.name);
                let required: Vec<_> = tags.keys().map(String::as_str).chain(required).collect();
                json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
            }
            Self::Tagged(tag, variants) => {
                let variants = variants.iter().map(|(words, shape)| {
                    let mut tags = tags.clone();
                    tags.insert((*tag).into(), Self::OneOf(words).json_schema());
                    shape.schema_with(&tags)
                });
                json!({"anyOf": variants.collect::<Value>()})
            }
        }
    }
}
