//! Decides a log's requests by one rulebook, keeping each participant's history.

use foldhash::HashMap;

use super::HistoryOf;
use crate::engine::{Decision, Engine, Given, History, Ledger, LedgerLayout, Request};
use crate::json::{Fingerprint, Node};
use crate::values::Timestamp;

/// A batch's requests.
pub(super) struct Requests<'a>(Vec<Request<'a>>);

/// A request, and its decision once that is made.
pub(super) struct Early<'r, 'a>(&'r Request<'a>, Option<Decision<'r, 'a>>);

impl<'a> Requests<'a> {
    pub fn with_capacity(size: usize) -> Self {
        Self(Vec::with_capacity(size))
    }

    pub fn read(&mut self, engine: &'a Engine, json: &Node<'a>, at: Timestamp) {
        self.0.push(Request::read(engine, json, Some(at)).verified());
    }

    /// Decides those that do not have to wait for earlier events.
    pub fn decide_early(&self) -> Vec<Early<'_, 'a>> {
        self.0
            .iter()
            .map(|request| Early(request, (!request.needs_history()).then(|| request.decide())))
            .collect()
    }
}

pub(super) struct Replay<'l> {
    layout: &'l LedgerLayout<'l>,
    history_of: HistoryOf,
    ledgers: HashMap<Box<str>, Ledger<'l>>,
    empty: Ledger<'l>,
}

impl<'l> Replay<'l> {
    pub fn new(layout: &'l LedgerLayout<'l>, history_of: HistoryOf) -> Self {
        Self { layout, history_of, ledgers: HashMap::default(), empty: Ledger::new(layout) }
    }

    pub fn decide<'e, 'r, 'a>(
        &self,
        Early(request, decision): &'e mut Early<'r, 'a>,
    ) -> &'e Decision<'r, 'a> {
        decision.get_or_insert_with(|| self.decide_bound_to(request, None))
    }

    pub fn decide_bound_to<'r, 'a>(
        &self,
        request: &'r Request<'a>,
        approvals_bound_to: Option<&Fingerprint>,
    ) -> Decision<'r, 'a> {
        let participant = Some(request.names().participant.as_ref()).filter(|id| !id.is_empty());
        let history =
            participant.map(|id| self.ledgers.get(id).unwrap_or(&self.empty) as &dyn History);
        request.decide_given(Given { history, approvals_bound_to, ..Given::default() })
    }

    /// Adds a decided request to its participant's history.
    pub fn remember(&mut self, decision: &Decision<'_, '_>, at: Timestamp) {
        let (request, names) = (decision.request(), decision.request().names());
        let counts = self.history_of == HistoryOf::Asked || decision.status().may_run();
        if !counts || names.participant.is_empty() || names.action.is_empty() {
            return;
        }
        let entry = request.as_history(Some(at));
        if !self.layout.is_changed_by(entry) {
            return;
        }
        match self.ledgers.get_mut(names.participant.as_ref()) {
            Some(ledger) => ledger.record(entry),
            None => self
                .ledgers
                .entry(names.participant.as_ref().into())
                .or_insert(Ledger::new(self.layout))
                .record(entry),
        }
    }
}
