//! The record of every call, as events that a backtest reads.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::backtest::Recorded;
use crate::enforce::store::private_file;
use crate::enforce::{Governed, HistoryOf, RunOutcome, Session, Uncertain};
use crate::values::Timestamp;

/// The scope of a call that the gate refused by itself. No id has a space, so a backtest blocks it too.
const UNJUDGED: &str = "not judged";

/// The client chooses the name of an unlisted tool, and no more than this of it is kept.
const LONGEST_NAME: usize = 128;

/// A gate's log. Any number of processes may append to one.
#[derive(Debug)]
pub struct Log(File);

impl Log {
    /// Opens the log, or creates one that only its owner can read.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = private_file().open(path)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let metadata = file.metadata()?;
            if metadata.is_file() && metadata.permissions().mode() & 0o077 != 0 {
                return Err(io::Error::other(
                    "others can read or change this log; run `chmod 600` on it",
                ));
            }
        }
        Ok(Self(file))
    }

    /// Reasons are given by id alone, for their words may quote an argument.
    pub(super) fn record<T>(
        &self,
        governed: &Governed<'_, T>,
        session: &Session,
        history_mark: &str,
        tool: &str,
        now: Timestamp,
    ) -> io::Result<()> {
        let outcome = match governed.outcome {
            RunOutcome::NotRun => Recorded::DidNotHappen,
            RunOutcome::Ran => Recorded::Happened,
            RunOutcome::Uncertain => Recorded::Unknown,
        };
        let rule_ids = governed.decision.reasons().map(|check| check.rule_id).collect_vec();
        let (at, status, request) = match &governed.judged {
            Some(judged) => (judged.request["now"].clone(), judged.status, judged.request.clone()),
            None => {
                let tool: String = tool.chars().take(LONGEST_NAME).collect();
                (
                    now.to_string().into(),
                    governed.status(),
                    session.request(&tool, UNJUDGED, Map::new()),
                )
            }
        };
        self.append(&json!({
            "at": at, "status": status, "outcome": outcome, "ruleIds": rule_ids, "request": request,
            "excerpt": {"of": session.history, "for": history_mark},
        }))
    }

    /// Adds a reconciled call, if its gate died before it could.
    pub fn record_reconciled(&self, call: &Uncertain, happened: bool) -> io::Result<()> {
        if call.cause.is_some() {
            return Ok(());
        }
        let outcome = if happened { Recorded::Happened } else { Recorded::DidNotHappen };
        let (at, status, request) =
            (call.intent.at.to_string(), call.intent.status, &call.intent.request);
        // No rulebook is at hand, so a backtest takes its history as it is.
        let excerpt = json!({"of": HistoryOf::Principal});
        self.append(&json!({
            "at": at, "status": status, "outcome": outcome, "request": request, "excerpt": excerpt,
        }))
    }

    /// One write, so that the lines of several gates do not mix.
    fn append(&self, event: &Value) -> io::Result<()> {
        let mut line = serde_json::to_vec(event)?;
        line.push(b'\n');
        (&self.0).write_all(&line)
    }
}
