//! What is wrong with a document, and where.

use std::fmt;

use foldhash::HashMap;
use serde::Serialize;
use serde_json::Value;

use crate::json::pointer_step;
use crate::named::named_enum;
use crate::words::{closest, some_of};

named_enum! {
    /// The stable name of a sort of problem.
    pub enum ProblemCode {
        /// The document is in no format that ruleproof reads.
        UnsupportedFormat = "unsupported-format",
        /// A value has the wrong JSON type.
        WrongType = "wrong-type",
        /// A required member is absent.
        MissingMember = "missing-member",
        /// A member means nothing where it stands.
        UnknownMember = "unknown-member",
        /// A value is of the right type but not allowed.
        InvalidValue = "invalid-value",
        /// An id is declared twice.
        DuplicateId = "duplicate-id",
        /// A name is not declared.
        UnknownName = "unknown-name",
        /// A fact's declaration contradicts itself.
        InvalidFact = "invalid-fact",
        /// A role lists an action that its kind cannot take, or inherits wrongly.
        InvalidRole = "invalid-role",
        /// An operator does not apply to the fact's type.
        InvalidOperator = "invalid-operator",
        /// A rule's conditions on one fact can never all hold.
        ImpossibleCondition = "impossible-condition",
        /// A rule depends on a fact that a request may leave out.
        OptionalFact = "optional-fact",
        /// `never` or `by` does not go with the answer.
        InvalidOutcome = "invalid-outcome",
        /// The rules derived from `allowRoles` and `denyRoles` are missing, changed or imitated.
        DerivedRule = "derived-rule",
        /// `builtin` does not list the dialect's checks.
        WrongBuiltins = "wrong-builtins",
        /// The stored findings are not those of the conflict check.
        StaleFindings = "stale-findings",
        /// The stored fingerprint is not that of the contents.
        WrongFingerprint = "wrong-fingerprint",
        /// A mission cannot be laid over this rulebook.
        InvalidMission = "invalid-mission",
        /// The signature of a rulebook or an approval does not verify.
        BadSignature = "bad-signature",
    }
}

/// One thing that is wrong with a document.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// What sort of problem it is.
    pub code: ProblemCode,
    /// A JSON Pointer into the document as written. For a missing member, the place where it belongs.
    pub path: String,
    /// What is wrong.
    pub message: String,
    /// What would put it right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Problem {
    /// A problem at a known path.
    pub fn new(code: ProblemCode, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code, path: path.into(), message: message.into(), help: None }
    }

    /// Says what would put it right.
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Collects the problems of one document.
///
/// A problem is reported against a value, by reference, and its path is found afterwards. So readers
/// carry no path along, and a valid document costs none.
pub struct Problems<'d> {
    root: &'d Value,
    found: Vec<(&'d Value, Problem)>,
}

impl<'d> Problems<'d> {
    /// None yet, for the document `root`.
    pub fn of(root: &'d Value) -> Self {
        Self { root, found: Vec::new() }
    }

    /// Whether there is none so far.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Reports a problem with `value`, which is a part of the document.
    pub fn at(
        &mut self,
        value: &'d Value,
        code: ProblemCode,
        message: impl Into<String>,
    ) -> &mut Problem {
        &mut self.found.push_mut((value, Problem::new(code, "", message))).1
    }

    /// Reports that `object` lacks the member `key`.
    pub fn missing(&mut self, object: &'d Value, key: &str) -> &mut Problem {
        let problem = self.at(object, ProblemCode::MissingMember, format!("`{key}` is missing"));
        problem.path = pointer_step(key);
        problem
    }

    /// Reports that `value` names `written`, which is no declared `noun`.
    pub fn unknown_name<'k>(
        &mut self,
        value: &'d Value,
        noun: &str,
        written: &str,
        known: impl Iterator<Item = &'k str> + Clone,
    ) {
        let help = self.suggestion(written, known);
        self.at(value, ProblemCode::UnknownName, format!("there is no {noun} `{written}`")).help =
            help;
    }

    /// "Did you mean", or else what there is to choose from.
    pub fn suggestion<'k>(
        &self,
        written: &str,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Option<String> {
        // Each one reads every known name, and nobody reads this many.
        const MOST: usize = 200;
        known.clone().next().filter(|_| self.found.len() < MOST)?;
        Some(match closest(written, known.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("choose from {}", some_of(known.map(|name| format!("`{name}`")))),
        })
    }

    /// The problems with their paths, in the document's order.
    pub fn finish(self) -> Vec<Problem> {
        let mut unplaced: HashMap<*const Value, Vec<Problem>> = HashMap::default();
        for (value, problem) in self.found {
            unplaced.entry(value).or_default().push(problem);
        }
        let mut placed = Vec::new();
        place(self.root, &mut String::new(), &mut unplaced, &mut placed);
        // A problem reported against a value from elsewhere has no path, but must still count.
        placed.extend(unplaced.into_values().flatten());
        placed
    }

    /// `value` if there is no problem, and otherwise all of them.
    pub fn or<T>(self, value: T) -> Result<T, Vec<Problem>> {
        if self.is_empty() { Ok(value) } else { Err(self.finish()) }
    }
}

fn place(
    value: &Value,
    path: &mut String,
    unplaced: &mut HashMap<*const Value, Vec<Problem>>,
    placed: &mut Vec<Problem>,
) {
    if unplaced.is_empty() {
        return;
    }
    let here = unplaced.remove(&std::ptr::from_ref(value)).into_iter().flatten();
    placed
        .extend(here.map(|problem| Problem { path: format!("{path}{}", problem.path), ..problem }));
    let members =
        value.as_object().into_iter().flatten().map(|(key, member)| (pointer_step(key), member));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, item)| (format!("/{index}"), item));
    for (step, child) in members.chain(items) {
        path.push_str(&step);
        place(child, path, unplaced, placed);
        path.truncate(path.len() - step.len());
    }
}
