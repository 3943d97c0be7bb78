//! A command's whole result.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Diagnostic, Severity, Verdict};

/// A command's result, in no format yet.
#[derive(Debug, Clone)]
pub struct Report {
    /// The command that made it, such as `audit`.
    pub command: String,
    /// The name of the file that it is about.
    pub subject: String,
    /// The answer.
    pub verdict: Verdict,
    /// What was and was not checked, in the order to show.
    pub checks: Vec<Check>,
    /// What was found, in any order.
    pub diagnostics: Vec<Diagnostic>,
    /// How many more were found, by severity. Where only the worst are shown, the rest need no words.
    pub omitted: Vec<(Severity, usize)>,
    /// How many accepted ones were left out likewise.
    pub omitted_accepted: usize,
}

/// One question that a run asked, or did not.
#[derive(Debug, Clone)]
pub struct Check {
    /// A word or two, such as `dead rules`.
    pub name: String,
    /// How it went.
    pub outcome: Outcome,
    /// What was established, or why nothing was.
    pub detail: String,
}

/// How a [`Check`] went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It ran, and nothing that it found fails the run.
    Passed,
    /// It ran, and fails the run.
    Failed,
    /// It ran, and could not decide.
    Unknown,
    /// It did not run.
    Skipped,
}

impl Report {
    /// A report with no checks and no diagnostics yet.
    pub fn new(command: impl Into<String>, subject: impl Into<String>, verdict: Verdict) -> Self {
        let (command, subject) = (command.into(), subject.into());
        Self {
            command,
            subject,
            verdict,
            checks: Vec::new(),
            diagnostics: Vec::new(),
            omitted: Vec::new(),
            omitted_accepted: 0,
        }
    }

    /// What fails the run, then what does not, then what was accepted; each by severity.
    pub(super) fn worst_first(&self) -> Vec<&Diagnostic> {
        let mut sorted = self.diagnostics.iter().collect_vec();
        sorted.sort_by_key(|found| (!found.fails(), found.is_accepted(), Reverse(found.severity)));
        sorted
    }

    /// How many things were found, the omitted ones included.
    pub(super) fn total(&self) -> usize {
        let omitted: usize = self.omitted.iter().map(|(_, count)| count).sum();
        self.diagnostics.len() + omitted + self.omitted_accepted
    }

    /// How many diagnostics there are of each severity, such as `1 conflict, 2 warnings`.
    pub(super) fn tally(&self) -> String {
        let open = self.diagnostics.iter().filter(|found| !found.is_accepted());
        let mut counts = open.counts_by(|found| found.severity);
        let accepted =
            self.diagnostics.len() + self.omitted_accepted - counts.values().sum::<usize>();
        for &(severity, count) in &self.omitted {
            *counts.entry(severity).or_default() += count;
        }
        let by_severity = counts.into_iter().sorted().rev().map(|(severity, count)| {
            let plural = if count == 1 || severity == Severity::Info { "" } else { "s" };
            format!("{count} {}{plural}", severity.name())
        });
        by_severity.chain((accepted > 0).then(|| format!("{accepted} accepted"))).join(", ")
    }
}

impl Check {
    /// A check with its outcome.
    pub fn new(name: impl Into<String>, outcome: Outcome, detail: impl Into<String>) -> Self {
        Self { name: name.into(), outcome, detail: detail.into() }
    }
}

impl Outcome {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Skipped => "skipped",
        }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::Fail => Self::Failed,
            Verdict::Unknown => Self::Unknown,
        }
    }
}
