//! What is wrong with a document, and where.

use std::fmt;

use serde::{Serialize, Serializer};

/// One of the three documents, in the order that they are checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// The policy, roles, knowledge and routes.
    Bundle,
    /// One piece of work.
    Task,
    /// One role passing the task to another.
    Handoff,
}

impl Label {
    /// The word that starts every path in this document.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bundle => "bundle",
            Self::Task => "task",
            Self::Handoff => "handoff",
        }
    }

    pub(super) fn at(self, pointer: impl Into<String>) -> Place {
        Place { document: self, pointer: pointer.into() }
    }
}

/// A value in a document. It is shown as the format's path, such as `bundle/roles/0`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// The document.
    pub document: Label,
    /// A JSON Pointer into it.
    pub pointer: String,
}

impl Place {
    /// The place that some more steps of a pointer lead to.
    pub(super) fn join(&self, steps: impl fmt::Display) -> Self {
        self.document.at(format!("{}/{steps}", self.pointer))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.document.name(), self.pointer)
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A rule of the format that a document breaks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// The format's code, such as `SELF_REVIEW_DECLARED`.
    pub code: &'static str,
    /// Where the format reports it, which is often a whole role or route.
    pub path: Place,
    /// What is wrong.
    pub message: String,
    /// The value to change.
    #[serde(skip)]
    pub culprit: Place,
}

impl Fault {
    pub(super) fn new(code: &'static str, path: Place, message: impl Into<String>) -> Self {
        Self { code, culprit: path.clone(), path, message: message.into() }
    }
}

/// The faults of one stage.
#[derive(Default)]
pub(super) struct Faults(Vec<Fault>);

impl Faults {
    pub(super) fn add(&mut self, code: &'static str, path: Place, message: impl Into<String>) {
        self.0.push(Fault::new(code, path, message));
    }

    /// Adds a fault that is reported at `path`, and caused by the value some `steps` below it.
    pub(super) fn add_below(
        &mut self,
        code: &'static str,
        path: &Place,
        steps: impl fmt::Display,
        message: impl Into<String>,
    ) {
        self.0.push(Fault { culprit: path.join(steps), ..Fault::new(code, path.clone(), message) });
    }

    /// Ends the stage, which fails if it has any fault.
    pub(super) fn finish(self) -> Result<(), Vec<Fault>> {
        self.0.is_empty().ok_or(self.0)
    }
}
