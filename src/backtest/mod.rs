//! Replays a recorded log against a rulebook, or against two to compare them.
//!
//! The log streams. Parsing, and every decision that needs no history, runs on all cores; the rest runs
//! in the log's order, so the result is the same on any number of threads.
//!
//! ```
//! # use ruleproof::{Rulebook, backtest::Backtest};
//! let rulebook = Rulebook::parse(br#"{
//!     "site": {"id": "depot", "name": "Depot"}, "authorities": [{"id": "safety"}],
//!     "actions": [{"id": "lift", "kinds": ["robot"]}], "areas": [{"id": "bay", "name": "Bay"}],
//!     "roles": [{"id": "crane", "name": "Crane", "kind": "robot", "actions": ["lift"]}]
//! }"#)?;
//! let log = r#"{"at": "2026-10-05T07:00Z", "request": {"action": "dig", "areaId": "bay", "facts": {},
//!     "participant": {"id": "c1", "kind": "robot", "roleId": "crane"}}}"#;
//! let report = Backtest::of(&rulebook).run(log.as_bytes())?.report;
//! assert_eq!((report.totals.events, report.gaps[0].action.as_str()), (1, "dig"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod event;
mod excerpt;
mod occurred;
mod replay;
mod report;
mod tally;

use std::io::Read;
use std::sync::OnceLock;

pub use comparison::{Change, Comparison, RuleChange};
pub use event::Recorded;
#[cfg(feature = "gate")]
pub(crate) use excerpt::history_mark;
pub use report::{
    Conflict, Counts, Difference, Gap, MissingFact, Occurrences, Report, Row, RuleCounts, RuleIds,
    Stall,
};

use self::comparison::Changes;
use self::event::Event;
use self::excerpt::Excerpt;
use self::replay::{Replay, Requests};
use crate::conflicts::TooManyFindings;
use crate::engine::{LedgerLayout, Status};
use crate::json::{self, Batch, Records, StreamError};
use crate::named::named_enum;
use crate::rulebook::Rulebook;
use crate::values::Timestamp;

named_enum! {
    /// Which earlier events make up a participant's history.
    pub enum HistoryOf {
        /// All that it asked for, whatever was decided. This is the formats' reading.
        Asked = "asked",
        /// Only those that the rulebook lets run.
        Executed = "executed",
    }
}

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log cannot be read, or has a record that is no event.
    #[error(transparent)]
    Log(#[from] StreamError),
    /// No request is valid in both dialects, so there is nothing to compare.
    #[error("the proposed rulebook is in another dialect")]
    DialectsDiffer,
    /// The rulebook is past a limit of size.
    #[error(transparent)]
    TooManyFindings(#[from] TooManyFindings),
}

/// What to replay a log against, and how.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Backtest<'r> {
    /// The rulebook.
    pub rulebook: &'r Rulebook,
    /// A rulebook to compare it with.
    pub proposed: Option<&'r Rulebook>,
    /// How many times to keep as examples of each thing that is counted.
    pub examples: usize,
    /// Whether to keep a row for every event, which takes memory for each.
    pub rows: bool,
    /// What counts as history.
    pub history: HistoryOf,
}

/// The result of a backtest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replayed<'r> {
    /// What the rulebook made of the log.
    pub report: Report<'r>,
    /// What a proposed rulebook changes.
    pub comparison: Option<Comparison<'r>>,
}

/// One event's time and its status under the rulebook, which is `None` if it lacked facts.
pub type Moment = (Timestamp, Option<Status>);

impl<'r> Backtest<'r> {
    /// A backtest with the formats' defaults, and no rows.
    pub fn of(rulebook: &'r Rulebook) -> Self {
        Self { rulebook, proposed: None, examples: 3, rows: false, history: HistoryOf::Asked }
    }

    /// Replays `log`, which is JSON Lines or one JSON list.
    pub fn run(self, log: impl Read + Send) -> Result<Replayed<'r>, Error> {
        self.watch(log, |_| ())
    }

    /// Like [`run`](Self::run), showing `watcher` each event in order.
    pub fn watch(
        self,
        log: impl Read + Send,
        watcher: impl FnMut(Moment) + Send,
    ) -> Result<Replayed<'r>, Error> {
        if self.proposed.is_some_and(|proposed| proposed.dialect() != self.rulebook.dialect()) {
            return Err(Error::DialectsDiffer);
        }
        let layout = LedgerLayout::of(self.rulebook);
        let proposal = self.proposed.map(|proposed| (proposed, LedgerLayout::of(proposed)));
        let state = State {
            baseline: Replay::new(&layout, self.history),
            tally: tally::Tally::new(self)?,
            proposed: proposal.as_ref().map(|(proposed, layout)| {
                (Replay::new(layout, self.history), Changes::new(proposed))
            }),
            watcher,
        };
        let marks = Default::default();
        let State { tally, proposed, .. } =
            json::in_order(Records::or_list_items(log), state, |batch, turn| {
                match self.read(batch, &marks) {
                    Ok((events, baseline, proposed)) => {
                        let decisions = (baseline.decide_early(), proposed.decide_early());
                        turn.take(|state| {
                            state.replay(&events, decisions.0, decisions.1);
                            Ok(())
                        })
                    }
                    Err(error) => turn.take(|_| Err(StreamError::from(error))),
                }
            })?;
        let comparison = proposed.map(|(_, changes)| changes.finish(&tally.basics));
        Ok(Replayed { report: tally.finish(), comparison })
    }

    /// A batch's events, and their requests as each rulebook reads them.
    fn read<'b>(
        &'b self,
        batch: &'b Batch,
        marks: &[OnceLock<String>; 2],
    ) -> Result<(Vec<Event<'b>>, Requests<'b>, Requests<'b>), json::Error> {
        let size = batch.records().len();
        let mut events = Vec::with_capacity(size);
        let mut baseline = Requests::with_capacity(size);
        let mut proposed = Requests::with_capacity(self.proposed.map_or(0, |_| size));
        for record in batch.records() {
            let json = record.parse()?;
            let (event, request) = Event::read(&json)
                .map_err(|message| json::Error { message, position: record.position() })?;
            let read = |requests: &mut Requests<'b>, rulebook: &'b Rulebook, mark| {
                let bare = event.excerpt.and_then(|_| Excerpt::set_aside(&json, rulebook, mark));
                requests.read(rulebook, bare.as_ref().unwrap_or(request), event.time);
            };
            read(&mut baseline, self.rulebook, &marks[0]);
            if let Some(rulebook) = self.proposed {
                read(&mut proposed, rulebook, &marks[1]);
            }
            events.push(event);
        }
        Ok((events, baseline, proposed))
    }
}

/// All that depends on the order of events.
struct State<'l, 'r, W> {
    baseline: Replay<'l>,
    tally: tally::Tally<'r>,
    proposed: Option<(Replay<'l>, Changes<'r>)>,
    watcher: W,
}

impl<W: FnMut(Moment)> State<'_, '_, W> {
    fn replay(
        &mut self,
        events: &[Event<'_>],
        mut baseline: Vec<replay::Early<'_, '_>>,
        mut proposed: Vec<replay::Early<'_, '_>>,
    ) {
        let mut proposed = proposed.iter_mut();
        for (event, early) in events.iter().zip(&mut baseline) {
            self.baseline.excerpt = event.excerpt;
            let decision = self.baseline.decide(early);
            self.baseline.remember(decision, event.time);
            if let Some(((replay, changes), early)) = self.proposed.as_mut().zip(proposed.next()) {
                replay.excerpt = event.excerpt;
                let after = replay.decide(early);
                changes.add(event, [decision, after], &mut self.tally.basics, replay);
                replay.remember(after, event.time);
            }
            (self.watcher)((event.time, self.tally.add(event, decision)));
        }
    }
}
