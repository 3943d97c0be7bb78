//! How a command ends.

use std::error::Error as StdError;
use std::process::ExitCode;

use ruleproof::conflicts::TooManyFindings;
use ruleproof::document::{self, Document};
use ruleproof::model::Problem;
use ruleproof::report::{Diagnostic, Report, Shown, Verdict, problems_report, visible};
use serde_json::{Value, json};

use super::output;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    /// A verdict against the input.
    Failed = 1,
    NoVerdict = 2,
}

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::Fail => Self::Failed,
            Verdict::Unknown => Self::NoVerdict,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// What keeps a command from a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is not JSON or YAML.
    #[error(transparent)]
    Syntax(#[from] document::Error),
    /// A command whose job is to judge that document turns this into a verdict, with `Formats::refuse`.
    #[error("{} is invalid", .0.document.name())]
    Invalid(Box<Invalid>),
    /// Another input than the one to judge is invalid.
    #[error("{} is invalid", .0.document.name())]
    Unusable(Box<Invalid>),
    #[error("{subject}: {cause}")]
    About { subject: String, cause: Box<dyn StdError + Send + Sync> },
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    TooManyFindings(#[from] TooManyFindings),
    #[error(transparent)]
    Verify(#[from] ruleproof::verify::Error),
}

/// A document and all that is wrong with it.
#[derive(Debug)]
pub struct Invalid {
    pub document: Document,
    pub problems: Vec<Problem>,
}

impl Invalid {
    pub fn json(&self) -> Value {
        json!({"valid": false, "problems": self.problems})
    }

    pub fn report(&self, command: &str) -> Report {
        problems_report(command, &self.document, &self.problems)
    }
}

impl Error {
    pub fn invalid(document: Document, problems: Vec<Problem>) -> Self {
        Self::Invalid(Box::new(Invalid { document, problems }))
    }

    /// Makes an invalid input a verdict against it, for a command whose standard output is taken.
    pub fn invalid_fails(self) -> Result<Exit, Self> {
        if !matches!(self, Self::Invalid(_)) {
            return Err(self);
        }
        self.report();
        Ok(Exit::Failed)
    }

    /// Keeps an invalid document from becoming a verdict on another one.
    pub fn without_verdict(self) -> Self {
        if let Self::Invalid(invalid) = self { Self::Unusable(invalid) } else { self }
    }

    /// Says on standard error what went wrong.
    pub fn report(self) -> Exit {
        output::eprint(match &self {
            Self::Syntax(error) => Diagnostic::from(error).text(),
            Self::Invalid(invalid) | Self::Unusable(invalid) => {
                invalid.report("validate").text(Shown::All)
            }
            _ => format!("error: {}\n", visible(&self.to_string())),
        });
        Exit::NoVerdict
    }
}

/// Names the file or other thing that an error is about.
pub trait About<T> {
    fn about(self, subject: impl ToString) -> Result<T, Error>;
}

impl<T, E: Into<Box<dyn StdError + Send + Sync>>> About<T> for Result<T, E> {
    fn about(self, subject: impl ToString) -> Result<T, Error> {
        self.map_err(|cause| Error::About { subject: subject.to_string(), cause: cause.into() })
    }
}
