//! Counts the findings whose rules match one event.

use foldhash::HashMap;
use itertools::Itertools;

use super::{Conflict, Occurrences};
use crate::conflicts::Finding;
use crate::engine::Engine;
use crate::model::{Id, Rule};

pub(super) struct Occurred<'r> {
    findings: &'r [Finding],
    examples: usize,
    /// For each rule, the findings whose earlier rule it is, in the order of their later one.
    by_earlier: Vec<Vec<Counter>>,
    /// By a finding's place: the first times that it occurred.
    times: HashMap<usize, Vec<String>>,
}

#[derive(Clone)]
struct Counter {
    /// In a finding of one rule, that rule.
    later: Id<Rule>,
    place: usize,
    count: u64,
}

impl<'r> Occurred<'r> {
    pub fn new(engine: &Engine, findings: &'r [Finding], examples: usize) -> Self {
        let mut by_earlier = vec![Vec::new(); engine.rules().len()];
        for (place, finding) in findings.iter().enumerate() {
            if let Some((earlier, &later)) = finding.rules().iter().minmax().into_option() {
                by_earlier[earlier.index()].push(Counter { later, place, count: 0 });
            }
        }
        by_earlier.iter_mut().for_each(|counters| counters.sort_by_key(|counter| counter.later));
        Self { findings, examples, by_earlier, times: HashMap::default() }
    }

    /// `matches` are in order.
    pub fn add(&mut self, at: &str, matches: &[Id<Rule>]) {
        let times_kept = self.examples.max(1) as u64;
        for (skipped, earlier) in matches.iter().enumerate() {
            let counters = &mut self.by_earlier[earlier.index()];
            for later in &matches[skipped..] {
                let Ok(found) = counters.binary_search_by_key(later, |it| it.later) else {
                    continue;
                };
                let Counter { place, count, .. } = &mut counters[found];
                *count += 1;
                if *count <= times_kept {
                    self.times.entry(*place).or_default().push(at.into());
                }
            }
        }
    }

    /// Those that occurred, in the order of the findings.
    pub fn finish(mut self, engine: &'r Engine) -> Vec<Conflict<'r>> {
        let counters = self.by_earlier.into_iter().flatten().filter(|counter| counter.count > 0);
        let conflict = |Counter { place, count, .. }| {
            let mut examples = self.times.remove(&place)?;
            let first_at = examples.first()?.clone();
            examples.truncate(self.examples);
            let finding @ Finding { kind, severity, .. } = self.findings[place];
            let rule_ids = finding.described(engine).rule_ids();
            Some(Conflict {
                kind,
                severity,
                rule_ids,
                first_at,
                occurrences: Occurrences { count, examples },
            })
        };
        counters.sorted_by_key(|counter| counter.place).filter_map(conflict).collect()
    }
}
