//! The documents' schemas, and a validator's complaints as the format's faults.

use std::sync::OnceLock;

use foldhash::HashMap;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{PatternOptions, ValidationError, Validator};
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::fault::{Fault, Label, Place};
use super::read::in_visiting_order;
use super::shape::{Declarations, Handoff, Task};
use crate::json::pointer_step;

const MAX_FAULTS: usize = 100;

/// The keywords that our schemas use, in the order that they are reported at one value.
const CODES: [(&str, &str); 13] = [
    ("type", "SCHEMA_TYPE"),
    ("const", "SCHEMA_CONST"),
    ("enum", "SCHEMA_ENUM"),
    ("minLength", "SCHEMA_MINLENGTH"),
    ("maxLength", "SCHEMA_MAXLENGTH"),
    ("pattern", "SCHEMA_PATTERN"),
    ("minimum", "SCHEMA_MINIMUM"),
    ("maximum", "SCHEMA_MAXIMUM"),
    ("required", "SCHEMA_REQUIRED"),
    ("additionalProperties", "SCHEMA_ADDITIONALPROPERTIES"),
    ("minItems", "SCHEMA_MINITEMS"),
    ("maxItems", "SCHEMA_MAXITEMS"),
    ("uniqueItems", "SCHEMA_UNIQUEITEMS"),
];

/// The JSON Schema (draft 7) of a document.
pub fn schema(label: Label) -> Value {
    let generator = SchemaSettings::draft07().into_generator();
    match label {
        Label::Bundle => generator.into_root_schema_for::<Declarations>(),
        Label::Task => generator.into_root_schema_for::<Task>(),
        Label::Handoff => generator.into_root_schema_for::<Handoff>(),
    }
    .into()
}

fn validator(label: Label) -> &'static Validator {
    static VALIDATORS: [OnceLock<Validator>; 3] = [const { OnceLock::new() }; 3];
    VALIDATORS[label as usize].get_or_init(|| {
        #[expect(
            clippy::expect_used,
            reason = "no input reaches the schemas, and tests build each"
        )]
        jsonschema::options()
            .should_validate_formats(false)
            .with_pattern_options(PatternOptions::regex())
            .build(&schema(label))
            .expect("a generated schema is valid")
    })
}

/// Checks a document against its schema, and keeps the first faults in the format's order.
pub(super) fn check(label: Label, document: &Value) -> Result<(), Vec<Fault>> {
    let validator = validator(label);
    if validator.is_valid(document) {
        return Ok(());
    }
    let mut complaints = Complaints::default();
    validator.iter_errors(document).for_each(|error| complaints.file(error));
    let mut faults = Vec::new();
    complaints.report(document, &label.at(""), &mut faults);
    faults.truncate(MAX_FAULTS);
    Err(faults)
}

/// What the validator says of one value, and of the values in it.
#[derive(Default)]
struct Complaints<'a> {
    is_unknown_member: bool,
    here: Vec<ValidationError<'a>>,
    below: HashMap<String, Self>,
}

impl<'a> Complaints<'a> {
    fn file(&mut self, error: ValidationError<'a>) {
        let steps = error.instance_path().as_str().split('/').skip(1);
        let value =
            steps.fold(self, |value, step| value.below.entry(format!("/{step}")).or_default());
        if let Kind::AdditionalProperties { unexpected } = error.kind() {
            for key in unexpected {
                value.below.entry(pointer_step(key)).or_default().is_unknown_member = true;
            }
        } else {
            value.here.push(error);
        }
    }

    fn report(mut self, value: &Value, place: &Place, faults: &mut Vec<Fault>) {
        if self.is_unknown_member {
            let message = "the format has no such member";
            faults.push(Fault::new("SCHEMA_ADDITIONALPROPERTIES", place.clone(), message));
        }
        self.here.sort_by_key(rank);
        for error in &self.here {
            faults.push(fault(error, place));
            if matches!(error.kind(), Kind::Type { .. }) {
                return;
            }
        }
        let inner: Vec<_> = match value {
            Value::Object(members) => in_visiting_order(members)
                .into_iter()
                .map(|(key, it)| (pointer_step(key), it))
                .collect(),
            Value::Array(items) => (0..).map(|index| format!("/{index}")).zip(items).collect(),
            _ => Vec::new(),
        };
        for (step, value) in inner {
            if let Some(complaints) = self.below.remove(&step).filter(|_| faults.len() < MAX_FAULTS)
            {
                complaints.report(value, &place.join(&step[1..]), faults);
            }
        }
    }
}

fn rank(error: &ValidationError<'_>) -> usize {
    CODES.iter().position(|(keyword, _)| *keyword == error.kind().keyword()).unwrap_or_default()
}

fn fault(error: &ValidationError<'_>, place: &Place) -> Fault {
    let (_, code) = CODES[rank(error)];
    match error.kind() {
        Kind::Required { property: Value::String(member) } => {
            Fault::new(code, place.join(member), format!("`{member}` is missing"))
        }
        Kind::Pattern { pattern } if pattern == r"\S" => {
            Fault::new(code, place.clone(), "the text is blank")
        }
        // The value itself may be a megabyte long.
        _ => Fault::new(code, place.clone(), error.masked_with("the value").to_string()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::values::is_white_space;

    #[test]
    fn the_validator_and_the_rules_agree_with_the_format_on_white_space() {
        let listed = |c: u32| {
            matches!(c, 9..=13 | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029)
                || matches!(c, 0x202f | 0x205f | 0x3000 | 0xfeff)
        };
        let mut task = json!({
            "schema_version": "0.1", "id": "t", "type": "t", "inputs": {}, "acceptance_criteria": ["a"]
        });
        for c in '\0'..='\u{ffff}' {
            task["objective"] = c.to_string().into();
            assert_eq!(is_white_space(c), listed(c.into()), "{c:?}");
            assert_eq!(validator(Label::Task).is_valid(&task), !listed(c.into()), "{c:?}");
        }
    }
}
