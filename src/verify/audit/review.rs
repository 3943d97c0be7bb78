//! Holds an acceptance file against an audit, and writes one from it.

use foldhash::HashSet;

use super::concern::{LOOSENING, REFUTED, VACUOUS};
use super::{Acceptance, Audit, Entry, Expiry, Stage, Topic};
use crate::values::Timestamp;
use crate::verify::Standing;
use crate::words::some_of;

/// What became of an acceptance file's entries. Each comes with its place in the file, from 0.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Review {
    /// How many let something pass.
    pub applied: usize,
    /// Those that name nothing that the audit found, though it looked.
    pub stale: Vec<(usize, Entry)>,
    /// Those that name something, but no longer count.
    pub expired: Vec<(usize, Entry)>,
    /// Those that let something pass without saying why.
    pub unexplained: Vec<(usize, Entry)>,
}

impl Entry {
    fn counts_at(&self, now: Timestamp) -> bool {
        self.expires.as_ref().is_none_or(|expiry| now <= expiry.last())
    }

    fn is_unexplained(&self) -> bool {
        self.reason.trim().is_empty()
    }
}

impl Audit<'_> {
    /// Lets pass what `acceptance` lists and has not expired by `now`. It all stays visible.
    pub fn accept(&mut self, acceptance: &Acceptance, now: Timestamp) {
        let mut review = Review::default();
        for concern in &mut self.concerns {
            let Some((place, _, entry)) = acceptance.entries.get_full(&concern.id) else {
                continue;
            };
            if !entry.counts_at(now) {
                review.expired.push((place, entry.clone()));
                continue;
            }
            review.applied += 1;
            let mut reason = entry.reason.clone();
            if entry.is_unexplained() {
                review.unexplained.push((place, entry.clone()));
                reason = "no reason given".into();
            }
            concern.standing = Standing::Accepted(reason);
        }
        let is_stale = self.staleness();
        let stale = acceptance.entries.values().enumerate().filter(|(_, entry)| is_stale(entry));
        review.stale = stale.map(|(place, entry)| (place, entry.clone())).collect();
        drop(is_stale);
        self.review = Some(review);
    }

    /// What an entry says that it is about.
    fn about(&self, topic: &Topic) -> String {
        let headline = topic.headline(self.rulebook);
        let (Topic::Loosening(_), Some(diff)) = (topic, &self.diff) else { return headline };
        let edits = diff.edits.iter().filter(|edit| edit.direction.fails());
        format!("{headline}: {}", some_of(edits.map(|edit| &edit.summary)))
    }

    /// Tells whether an entry is stale. A check that was skipped or left open shows none to be.
    fn staleness(&self) -> impl Fn(&Entry) -> bool {
        let found: HashSet<_> = self.concerns.iter().map(|concern| concern.id.as_str()).collect();
        let skipped = |stage| self.verdict_of(stage).is_none();
        let (no_properties, no_diff) = (skipped(Stage::Properties), skipped(Stage::Diff));
        move |entry| {
            let was_sought = match entry.id.split(':').next() {
                Some(REFUTED | VACUOUS) => !no_properties,
                Some(LOOSENING) => !no_diff,
                _ => true,
            };
            was_sought && self.undecided.is_empty() && !found.contains(entry.id.as_str())
        }
    }
}

impl Acceptance {
    /// Adds an entry for each thing that fails `audit` and has none, and says how many that was.
    ///
    /// An entry that is already there keeps its reason, and takes `reason` only if it has none. It takes
    /// `expires` only if it has expired by `now`, so that nothing is renewed unasked.
    pub fn extend(
        &mut self,
        audit: &Audit<'_>,
        reason: &str,
        expires: Option<&Expiry>,
        now: Timestamp,
    ) -> usize {
        let before = self.entries.len();
        for concern in audit.concerns.iter().filter(|concern| concern.standing == Standing::Fails) {
            let entry = self.entries.entry(concern.id.clone()).or_insert_with(|| Entry {
                id: concern.id.clone(),
                about: Some(audit.about(&concern.topic)),
                reason: String::new(),
                expires: expires.cloned(),
            });
            if entry.is_unexplained() {
                entry.reason = reason.into();
            }
            if expires.is_some() && !entry.counts_at(now) {
                entry.expires = expires.cloned();
            }
        }
        self.entries.len() - before
    }

    /// Drops the entries that `audit` shows to be stale, and says how many that was.
    pub fn prune(&mut self, audit: &Audit<'_>) -> usize {
        let (before, is_stale) = (self.entries.len(), audit.staleness());
        self.entries.retain(|_, entry| !is_stale(entry));
        before - self.entries.len()
    }
}
