//! Checks a value against a shape.

use serde_json::{Map, Value};

use super::{Member, Shape, Variant};
use crate::model::{ProblemCode, Problems};
use crate::values::{Number, TimeOfDay, Timestamp, is_white_space};
use crate::words::some_of;

/// What to do about a member that a shape does not name.
pub enum UnknownMembers<'a, 'd> {
    /// It is a problem like any other.
    Refuse,
    /// It is noted here, and does not make the document invalid.
    Note(&'a mut Problems<'d>),
}

impl Shape {
    /// Reports every way in which `value` departs from this shape.
    pub fn check<'d>(
        &self,
        value: &'d Value,
        problems: &mut Problems<'d>,
        unknown: UnknownMembers<'_, 'd>,
    ) {
        Checker { problems, unknown }.value(self, value);
    }

    /// Whether `value` has this shape's JSON type, and if so whether it is allowed.
    fn admits(&self, value: &Value) -> Option<bool> {
        Some(match (self, value) {
            (Self::Any, _)
            | (Self::Boolean, Value::Bool(_))
            | (Self::Scalar, Value::Bool(_) | Value::Number(_) | Value::String(_))
            | (Self::Text, Value::String(_))
            | (Self::List(_), Value::Array(_))
            | (Self::Map(_) | Self::Object(_) | Self::Tagged(..), Value::Object(_)) => true,
            (Self::Number { min, max, whole }, _) => {
                let number = value.as_f64()?;
                (*min..=*max).contains(&number) && (!whole || number.fract() == 0.0)
            }
            (Self::Name, Value::String(text)) => !text.is_empty(),
            (Self::Id, Value::String(text)) => {
                !text.is_empty()
                    && !text.contains(|c| is_white_space(c) || matches!(c, '*' | '!' | ':'))
            }
            (Self::Time, Value::String(text)) => TimeOfDay::parse(text).is_some(),
            (Self::Timestamp, Value::String(text)) => Timestamp::parse(text).is_some(),
            (Self::Hex32, Value::String(text)) => crate::json::lower_hex::<32>(text).is_some(),
            (Self::OneOf(words), Value::String(text)) => words.contains(&text.as_str()),
            (Self::Selector, Value::String(_) | Value::Array(_)) => {
                let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                entries.iter().any(|entry| {
                    entry.as_str().is_none_or(|text| !text.chars().all(is_white_space))
                })
            }
            (Self::NonEmpty(inner), _) => {
                inner.admits(value)?
                    && !value.as_array().is_some_and(Vec::is_empty)
                    && !value.as_object().is_some_and(Map::is_empty)
            }
            _ => return None,
        })
    }

    fn expectation(&self) -> String {
        match self {
            Self::Any => "any value".into(),
            Self::Boolean => "true or false".into(),
            Self::Scalar => "a number, a string, true or false".into(),
            Self::Number { min, max, whole } => {
                crate::values::Domain::numbers(min.max(f64::MIN), max.min(f64::MAX), *whole)
                    .to_string()
            }
            Self::Text => "a string".into(),
            Self::Name => "a string that is not empty".into(),
            Self::Id => "an id: not empty, without white space, `*`, `!` or `:`".into(),
            Self::Time => "a time from 00:00 to 23:59".into(),
            Self::Timestamp => "a timestamp such as 2026-10-05T14:30:00Z".into(),
            Self::Hex32 => "64 lower-case hex digits".into(),
            Self::OneOf(words) => one_of(words.iter().copied()),
            Self::Selector => "a selector: one or more of `*`, an id, `tag:…` or `kind:…`".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::Object(_) | Self::Tagged(..) => "an object".into(),
            Self::NonEmpty(inner) => format!("{} that is not empty", inner.expectation()),
        }
    }
}

struct Checker<'a, 'u, 'd> {
    problems: &'a mut Problems<'d>,
    unknown: UnknownMembers<'u, 'd>,
}

impl<'d> Checker<'_, '_, 'd> {
    fn value(&mut self, shape: &Shape, value: &'d Value) {
        match shape.admits(value) {
            Some(true) => self.inside(shape, value, &[]),
            refusal => {
                let code = if refusal.is_some() {
                    ProblemCode::InvalidValue
                } else {
                    ProblemCode::WrongType
                };
                let words = if let Shape::OneOf(words) = shape { *words } else { &[] };
                self.mismatch(value, code, &shape.expectation(), words.iter().copied());
            }
        }
    }

    /// `tags` are the members that chose this variant.
    fn inside(&mut self, shape: &Shape, value: &'d Value, tags: &[&str]) {
        match (shape, value) {
            (Shape::NonEmpty(inner), _) => self.inside(inner, value, tags),
            (Shape::Selector, Value::Array(entries)) => {
                entries.iter().for_each(|entry| self.value(&Shape::Text, entry))
            }
            (Shape::List(inner), Value::Array(items)) => {
                items.iter().for_each(|item| self.value(inner, item))
            }
            (Shape::Map(inner), Value::Object(map)) => {
                map.values().for_each(|member| self.value(inner, member))
            }
            (Shape::Object(members), Value::Object(map)) => self.members(members, value, map, tags),
            (Shape::Tagged(tag, variants), _) => self.variant(tag, variants, value, tags),
            _ => {}
        }
    }

    fn members(
        &mut self,
        members: &[Member],
        object: &'d Value,
        map: &'d Map<String, Value>,
        tags: &[&str],
    ) {
        let mut required_seen = 0;
        for (key, value) in map {
            if let Some(member) = members.iter().find(|member| member.name == key) {
                required_seen += usize::from(member.required);
                self.value(&member.shape, value);
            } else if !tags.contains(&key.as_str()) {
                let problems = match &mut self.unknown {
                    UnknownMembers::Refuse => &mut *self.problems,
                    UnknownMembers::Note(notes) => notes,
                };
                let help = problems.suggestion(key, members.iter().map(|member| member.name));
                problems
                    .at(value, ProblemCode::UnknownMember, format!("`{key}` means nothing here"))
                    .help = help;
            }
        }
        let required = members.iter().filter(|member| member.required);
        if required_seen < required.clone().count() {
            for member in required.filter(|member| !map.contains_key(member.name)) {
                self.problems.missing(object, member.name).help(member.meaning);
            }
        }
    }

    fn variant(&mut self, tag: &str, variants: &[Variant], object: &'d Value, tags: &[&str]) {
        let words = variants.iter().flat_map(|(words, _)| words.iter().copied());
        let Some(written) = object.get(tag) else {
            self.problems.missing(object, tag).help(format!("give {}", one_of(words)));
            return;
        };
        match variants
            .iter()
            .find(|(words, _)| written.as_str().is_some_and(|word| words.contains(&word)))
        {
            Some((_, shape)) => self.inside(shape, object, &[tags, &[tag]].concat()),
            None => {
                self.mismatch(written, ProblemCode::InvalidValue, &one_of(words.clone()), words)
            }
        }
    }

    fn mismatch<'w>(
        &mut self,
        value: &'d Value,
        code: ProblemCode,
        expected: &str,
        words: impl Iterator<Item = &'w str>,
    ) {
        let meant = value.as_str().and_then(|written| crate::words::closest(written, words));
        let problem = self.problems.at(
            value,
            code,
            format!("expected {expected}, found {}", describe(value)),
        );
        problem.help = meant.map(|word| format!("did you mean `{word}`?"));
    }
}

fn one_of<'w>(words: impl Iterator<Item = &'w str>) -> String {
    format!("one of {}", words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", "))
}

/// A value as a message names it.
pub(crate) fn describe(value: &Value) -> String {
    const LONGEST: usize = 80;
    match value {
        Value::Array(items) if items.is_empty() => "an empty list".into(),
        Value::Array(_) => "a list".into(),
        Value::Object(members) if members.is_empty() => "an empty object".into(),
        Value::Object(members) => {
            format!("an object with {}", some_of(members.keys().map(|key| format!("`{key}`"))))
        }
        Value::String(text) if text.len() > LONGEST => "a long string".into(),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| Number(number).to_string()),
    }
}
