//! Counts decisions as they come.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::event::Event;
use super::occurred::Occurred;
use super::report::RuleIds;
use super::{
    Backtest, Counts, Difference, Gap, MissingFact, Occurrences, Recorded, Report, Row, RuleCounts,
    Stall,
};
use crate::conflicts::TooManyFindings;
use crate::engine::{Decider, Decision, Engine, Names, Status};
use crate::json::utf16_order;
use crate::model::Builtin;

/// The counts that a comparison needs of both rulebooks.
pub(super) struct Basics<'r> {
    pub engine: &'r Engine,
    pub totals: Counts,
    /// How often each rule or check was among the reasons.
    pub decided: HashMap<Decider, u64>,
    rule_ids: HashMap<SmallVec<Decider, 4>, RuleIds<'r>>,
}

impl<'r> Basics<'r> {
    pub fn new(engine: &'r Engine) -> Self {
        Self {
            engine,
            totals: Counts::default(),
            decided: HashMap::default(),
            rule_ids: HashMap::default(),
        }
    }

    /// Gives the status that the event counts under.
    pub fn add(&mut self, decision: &Decision<'_, '_>) -> Option<Status> {
        decision.reasons().for_each(|reason| *self.decided.entry(reason).or_default() += 1);
        let status = decision.missing().is_none().then_some(decision.status());
        self.totals.add(status);
        status
    }

    pub fn rule_ids(&mut self, decision: &Decision<'_, '_>) -> RuleIds<'r> {
        let ids =
            || RuleIds(Arc::new(decision.reasons().map(|reason| reason.id(self.engine)).collect()));
        self.rule_ids.entry(decision.reasons().collect()).or_insert_with(ids).clone()
    }
}

/// Values under names that come from the log, in the order first seen.
type ByName<T> = IndexMap<String, T, RandomState>;

pub(super) struct Tally<'r> {
    pub basics: Basics<'r>,
    examples: usize,
    by_area: ByName<Counts>,
    by_role: ByName<Counts>,
    matched: Vec<u64>,
    stalls: IndexMap<(Decider, Status), Occurrences, RandomState>,
    occurred: Occurred<'r>,
    gaps: ByName<Occurrences>,
    missing: ByName<Occurrences>,
    differences: Vec<Difference<'r>>,
    rows: Option<Vec<Row<'r>>>,
}

impl<'r> Tally<'r> {
    pub fn new(backtest: Backtest<'r>) -> Result<Self, TooManyFindings> {
        let findings = backtest.rulebook.findings()?;
        Ok(Self {
            basics: Basics::new(backtest.rulebook),
            examples: backtest.examples,
            by_area: ByName::default(),
            by_role: ByName::default(),
            matched: vec![0; backtest.rulebook.rules().len()],
            stalls: IndexMap::default(),
            occurred: Occurred::new(backtest.rulebook, findings, backtest.examples),
            gaps: ByName::default(),
            missing: ByName::default(),
            differences: Vec::new(),
            rows: backtest.rows.then(Vec::new),
        })
    }

    /// Gives the status that the event counts under.
    pub fn add(&mut self, event: &Event<'_>, decision: &Decision<'_, '_>) -> Option<Status> {
        let (index, names) = (self.basics.totals.events, decision.request().names());
        let status = self.basics.add(decision);
        for (counts, name) in [(&mut self.by_area, &names.area), (&mut self.by_role, &names.role)] {
            under(counts, if name.is_empty() { "(none)" } else { name }).add(status);
        }
        self.count_occurrences(&event.at, decision, status);
        self.list(index, event, decision, status.is_none());
        status
    }

    fn count_occurrences(&mut self, at: &str, decision: &Decision<'_, '_>, status: Option<Status>) {
        let note = |occurrences: &mut Occurrences| {
            occurrences.count += 1;
            if occurrences.examples.len() < self.examples {
                occurrences.examples.push(at.into());
            }
        };
        decision.matches().iter().for_each(|rule| self.matched[rule.index()] += 1);
        self.occurred.add(at, decision.matches());
        for reason in decision.reasons() {
            if let Some(status) = status.filter(|status| !status.may_run()) {
                note(self.stalls.entry((reason, status)).or_default());
            }
            if reason == Decider::Builtin(Builtin::UnknownAction) {
                note(under(&mut self.gaps, &decision.request().names().action));
            }
        }
        // A fact may share its name with a member of the request.
        for fact in decision.missing().into_iter().flat_map(|facts| facts.into_iter().unique()) {
            note(under(&mut self.missing, fact));
        }
    }

    fn list(
        &mut self,
        index: u64,
        event: &Event<'_>,
        decision: &Decision<'_, '_>,
        missing_facts: bool,
    ) {
        let status = decision.status();
        let contrary = if status.may_run() { Recorded::DidNotHappen } else { Recorded::Happened };
        if event.outcome == Some(contrary) {
            let rule_ids = self.basics.rule_ids(decision);
            self.differences.push(Difference {
                index,
                at: event.at.as_ref().into(),
                status,
                outcome: contrary,
                rule_ids,
            });
        }
        if let Some(rows) = &mut self.rows {
            let Names { participant, kind, role, action, area, .. } = decision.request().names();
            let texts = [event.at.as_ref(), participant, kind, role, action, area].map(Box::from);
            let (dialect, rule_ids) =
                (self.basics.engine.dialect(), self.basics.rule_ids(decision));
            rows.push(Row {
                dialect,
                index,
                texts,
                status,
                missing_facts,
                rule_ids,
                outcome: event.outcome,
            });
        }
    }

    pub fn finish(self) -> Report<'r> {
        let Basics { engine, totals, decided, .. } = self.basics;
        let dialect = engine.dialect();
        let by_rule = engine.rules().iter().map(|(id, rule)| {
            let decided = decided.get(&Decider::Rule(id)).copied().unwrap_or(0);
            (rule.id.as_str(), RuleCounts { matched: self.matched[id.index()], decided })
        });
        let stalls =
            self.stalls.into_iter().sorted_by_key(|(_, occurrences)| Reverse(occurrences.count));
        let stalls = stalls.map(|((by, status), occurrences)| Stall {
            rule_id: by.id(engine),
            set_by: by.set_by(engine),
            status,
            occurrences,
        });
        let by_name = |counts: ByName<Counts>| {
            counts.into_iter().sorted_by(|a, b| utf16_order(&a.0, &b.0)).collect()
        };
        Report {
            dialect,
            fingerprint: engine.fingerprint(),
            totals,
            by_area: by_name(self.by_area),
            by_role: by_name(self.by_role),
            by_rule: by_rule.collect(),
            would_stall: stalls.collect(),
            conflicts_occurred: self.occurred.finish(engine),
            gaps: most_frequent_first(self.gaps)
                .map(|(action, occurrences)| Gap { dialect, action, occurrences })
                .collect(),
            missing_facts: most_frequent_first(self.missing)
                .map(|(fact, occurrences)| MissingFact { fact, occurrences })
                .collect(),
            differences: self.differences,
            rows: self.rows,
        }
    }
}

/// Like `entry(name).or_default()`, but the name is copied only when it is new.
fn under<'m, T: Default>(map: &'m mut ByName<T>, name: &str) -> &'m mut T {
    let place =
        map.get_index_of(name).unwrap_or_else(|| map.insert_full(name.into(), T::default()).0);
    &mut map[place]
}

fn most_frequent_first(named: ByName<Occurrences>) -> impl Iterator<Item = (String, Occurrences)> {
    named
        .into_iter()
        .sorted_by(|a, b| b.1.count.cmp(&a.1.count).then_with(|| utf16_order(&a.0, &b.0)))
}
