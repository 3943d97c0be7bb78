//! A gate's configuration, checked against its rulebook.

mod reach;
mod read;
mod shape;
mod tools;

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::{Map, Value};

pub use shape::config_shape;

use super::clock::{Clock, Period};
use super::derive::Derivation;
use super::paths::Tree;
use crate::enforce::Session;
use crate::model::shape::UnknownMembers;
use crate::model::{Problem, Problems};

/// The requests that a configuration may let through unjudged. None of them changes anything.
const RELAYABLE: &[&str] = &[
    "resources/list",
    "resources/templates/list",
    "resources/read",
    "prompts/list",
    "prompts/get",
    "completion/complete",
];

/// Where a gate keeps its records.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Files {
    /// The SQLite store.
    pub store: PathBuf,
    /// The log.
    pub log: PathBuf,
}

impl Files {
    /// Reads them from a configuration that lies in `folder`. That needs no rulebook.
    pub fn read(config: &Value, folder: &Path) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(config);
        config_shape().check(config, &mut problems, UnknownMembers::Refuse);
        problems.or(Self::named_in(config, folder))
    }

    fn named_in(config: &Value, folder: &Path) -> Self {
        let [store, log] = ["store", "log"].map(|key| folder.join(text(&config[key])));
        Self { store, log }
    }
}

/// A configuration that fits its rulebook.
#[derive(Debug)]
pub struct Config {
    pub(super) session: Session,
    pub(super) files: Files,
    pub(super) timeout: Duration,
    pub(super) facts: Map<String, Value>,
    pub(super) clock: Clock,
    pub(super) tree: Tree,
    pub(super) relayed: Vec<String>,
    pub(super) tools: IndexMap<String, Tool>,
}

impl Config {
    /// Keeps every path that a tool is given away from this file, as from the store and the log.
    pub fn protect(&mut self, file: &Path) {
        self.tree.protect(file);
    }
}

/// How the calls of one tool are read.
#[derive(Debug)]
pub(super) struct Tool {
    pub scope: Scope,
    pub arguments: IndexMap<String, Argument>,
    /// For each limit, the argument that it clamps.
    pub limits: IndexMap<String, String>,
    pub spends: Vec<Spending>,
}

impl Tool {
    pub fn takes_paths(&self) -> bool {
        self.arguments.values().any(|argument| argument.path.is_some())
    }
}

/// How the scope of a call is found.
#[derive(Debug)]
pub(super) enum Scope {
    Fixed(String),
    OfPaths,
    /// An argument, and the scope of each of its values.
    OfArgument(String, IndexMap<String, String>),
}

/// What the rulebook gets to see of an argument. Of an opaque one, that is nothing.
#[derive(Debug)]
pub(super) struct Argument {
    /// Whether the rulebook binds it to a fact.
    pub bound: bool,
    pub path: Option<Depth>,
    /// With the facts that they give.
    pub derived: Vec<(String, Derivation)>,
}

/// How far a tool reaches from a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Shallow,
    Deep,
}

/// An argument that adds to a total.
#[derive(Debug)]
pub(super) struct Spending {
    pub argument: String,
    pub fact: String,
    pub period: Period,
}

// The shape check reports values of the wrong type, so readers pass over them.

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn members<'d>(
    object: &'d Value,
    key: &str,
) -> impl Iterator<Item = (&'d String, &'d Value)> + use<'d> {
    object[key].as_object().into_iter().flatten()
}
