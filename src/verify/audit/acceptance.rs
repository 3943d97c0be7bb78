//! The file in which a team lists what it has looked at and lets pass.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::json::serialize_members;
use crate::model::read::items;
use crate::model::shape::Shape::{Any, Name, OneOf, Text};
use crate::model::shape::{Shape, UnknownMembers, optional, required};
use crate::model::{Problem, ProblemCode, Problems};
use crate::values::Timestamp;

const FORMAT: &str = "ruleproof-acceptance/1";

/// An acceptance file. It serializes as it is read, with nothing lost.
#[derive(Debug, Clone, Default)]
pub struct Acceptance {
    schema: Option<String>,
    /// By id, in the file's order.
    pub(super) entries: IndexMap<String, Entry>,
}

/// One thing that is let pass.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The id of its [`Concern`](super::Concern).
    pub id: String,
    /// What that was when it was accepted, for whoever reads the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// Why it may pass. Empty until someone says.
    pub reason: String,
    /// Until when.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Expiry>,
}

/// The last moment at which an entry counts: a timestamp, or the end of a date in UTC.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Expiry {
    written: String,
    #[serde(skip)]
    last: Timestamp,
}

impl Expiry {
    /// That moment.
    pub fn last(&self) -> Timestamp {
        self.last
    }
}

impl FromStr for Expiry {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let last =
            Timestamp::parse(text).or_else(|| Timestamp::parse(&format!("{text}T23:59:59.999")));
        let last = last.ok_or("expected a date such as 2027-03-31, or a timestamp")?;
        Ok(Self { written: text.into(), last })
    }
}

impl fmt::Display for Expiry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// The structure of an acceptance file.
pub fn acceptance_shape() -> Shape {
    let entry = Shape::object([
        required("id", Name, "The id that the audit gives it."),
        optional("about", Text, "What it is. It decides nothing."),
        // In YAML, a reason that is yet to be filled in is null.
        optional("reason", Any, "Why it may pass."),
        optional("expires", Text, "The last date (UTC) or moment at which it counts."),
    ]);
    Shape::object([
        optional("$schema", Text, "For editors."),
        optional("format", OneOf(&[FORMAT]), "The version of this layout."),
        required("accepted", entry.list(), "What has been looked at and may pass."),
    ])
}

impl Acceptance {
    /// Reads an acceptance file. The error has every problem.
    pub fn read(document: &Value) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(document);
        acceptance_shape().check(document, &mut problems, UnknownMembers::Refuse);
        let mut entries = IndexMap::new();
        for json in items(document, "accepted") {
            let Some(entry) = entry(json, &mut problems) else { continue };
            if let Some(earlier) = entries.insert(entry.id.clone(), entry) {
                let message = format!("`{}` is already accepted above", earlier.id);
                problems.at(&json["id"], ProblemCode::DuplicateId, message);
            }
        }
        problems.or(Self { schema: document["$schema"].as_str().map(String::from), entries })
    }
}

fn entry<'d>(json: &'d Value, problems: &mut Problems<'d>) -> Option<Entry> {
    let text = |key| json[key].as_str().map(String::from);
    if !matches!(json["reason"], Value::String(_) | Value::Null) {
        problems.at(&json["reason"], ProblemCode::WrongType, "expected a string");
    }
    let expires = json["expires"].as_str().map(Expiry::from_str).transpose();
    let expires = expires.unwrap_or_else(|expected| {
        problems.at(&json["expires"], ProblemCode::InvalidValue, expected);
        None
    });
    Some(Entry {
        id: text("id")?,
        about: text("about"),
        reason: text("reason").unwrap_or_default(),
        expires,
    })
}

impl Serialize for Acceptance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            "$schema" => self.schema, if self.schema.is_some();
            "format" => FORMAT;
            "accepted" => self.entries.values().collect::<Vec<_>>();
        })
    }
}
