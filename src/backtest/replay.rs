//! Decides a log's requests by one rulebook, keeping each participant's history.

use foldhash::HashMap;

use super::HistoryOf;
use super::excerpt::Excerpt;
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

type Ledgers<'l> = HashMap<Box<str>, Ledger<'l>>;

pub(super) struct Replay<'l> {
    layout: &'l LedgerLayout<'l>,
    history_of: HistoryOf,
    /// That of the event at hand, if a gate wrote it.
    pub excerpt: Option<Excerpt>,
    ledgers: Ledgers<'l>,
    /// By principal, and only of a gate's events.
    shared: Ledgers<'l>,
    empty: Ledger<'l>,
}

impl<'l> Replay<'l> {
    pub fn new(layout: &'l LedgerLayout<'l>, history_of: HistoryOf) -> Self {
        let (ledgers, shared) = Default::default();
        Self { layout, history_of, excerpt: None, ledgers, shared, empty: Ledger::new(layout) }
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
        let (ledgers, owner) = match self.excerpt {
            Some(Excerpt { of_principal: true }) => (&self.shared, &request.names().principal),
            _ => (&self.ledgers, &request.names().participant),
        };
        let history = (!owner.is_empty())
            .then(|| ledgers.get(owner.as_ref()).unwrap_or(&self.empty) as &dyn History);
        request.decide_given(Given { history, approvals_bound_to, ..Given::default() })
    }

    /// Adds a decided request to its participant's history.
    pub fn remember(&mut self, decision: &Decision<'_, '_>, at: Timestamp) {
        let (request, names) = (decision.request(), decision.request().names());
        let counts = (self.history_of == HistoryOf::Asked && self.excerpt.is_none())
            || decision.status().may_run();
        if !counts || names.participant.is_empty() || names.action.is_empty() {
            return;
        }
        let entry = request.as_history(Some(at));
        if !self.layout.is_changed_by(entry) {
            return;
        }
        let record = |ledgers: &mut Ledgers<'l>, owner: &str| match ledgers.get_mut(owner) {
            Some(ledger) => ledger.record(entry),
            None => ledgers.entry(owner.into()).or_insert(Ledger::new(self.layout)).record(entry),
        };
        record(&mut self.ledgers, &names.participant);
        if self.excerpt.is_some() {
            record(&mut self.shared, &names.principal);
        }
    }
}
