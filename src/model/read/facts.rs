//! Reads the declaration of a fact, and values for one.

use serde_json::Value;

use super::{owned, strings};
use crate::json::Node;
use crate::model::shape::describe;
use crate::model::{Fact, ProblemCode, Problems};
use crate::values::{Code, Domain, FactType};
use crate::words::closest;

pub(super) fn fact<'d>(json: &'d Value, problems: &mut Problems<'d>) -> Option<Fact> {
    let mut invalid = |value, message: &str| {
        problems.at(value, ProblemCode::InvalidFact, message);
    };
    if json["id"] == Fact::APPROVED_BY {
        invalid(&json["id"], "`approvedBy` carries approvals, and cannot be declared as a fact");
    }
    let required = json["required"] == true;
    if let Some(default) = json.get("default").filter(|_| required) {
        invalid(default, "a required fact cannot have a default");
    }

    let fact_type = FactType::named(json["type"].as_str()?)?;
    let domain = if fact_type == FactType::Number {
        let bound = |key, widest| json[key].as_f64().unwrap_or(widest);
        Domain::numbers(bound("min", f64::MIN), bound("max", f64::MAX), json["integer"] == true)
    } else {
        for (key, value) in
            ["min", "max", "integer"].iter().filter_map(|key| Some((key, json.get(key)?)))
        {
            invalid(value, &format!("`{key}` is for numbers, and this fact's type is {fact_type}"));
        }
        Domain::of(fact_type, strings(json, "values"))
    };
    if domain.all().is_empty() {
        let enum_cause = "an enum needs at least one value in `values`";
        invalid(
            json,
            if fact_type == FactType::Enum {
                enum_cause
            } else {
                "no valid value lies from `min` to `max`"
            },
        );
    }

    let mut fact = Fact { id: owned(json, "id"), domain, required, default: None };
    fact.default = json.get("default").and_then(|default| fact.read_value(default, problems));
    Some(fact)
}

impl Fact {
    /// The code of a value that the rulebook gives for this fact. An invalid one is reported.
    pub(super) fn read_value<'d>(
        &mut self,
        value: &'d Value,
        problems: &mut Problems<'d>,
    ) -> Option<Code> {
        let code = self.domain.mention(&Node::from(value));
        let is_scalar = value.is_number() || value.is_string() || value.is_boolean();
        if code.is_none() && is_scalar && !self.domain.all().is_empty() {
            let meant = value.as_str().and_then(|written| closest(written, self.domain.words()));
            let message = format!("`{}` is {}, not {}", self.id, self.domain, describe(value));
            problems.at(value, ProblemCode::InvalidValue, message).help =
                meant.map(|word| format!("did you mean `{word}`?"));
        }
        code
    }
}
