//! A store for one process, which forgets everything when that ends.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde_json::Value;

use super::records::wait_of;
use super::{Cell, Intent, MOST_PENDING, Pending, Store, StoreError, Transaction, Uncertain};
use crate::values::Timestamp;

/// A [`Store`] in memory, safe across threads.
#[derive(Debug, Default)]
pub struct MemoryStore(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    last_id: i64,
    nonces: HashSet<String>,
    totals: HashMap<String, f64>,
    /// By owner: each cell's times, in order.
    histories: HashMap<String, BTreeMap<Cell, Vec<i64>>>,
    /// Started calls. Those without a cause are still running.
    calls: BTreeMap<i64, Uncertain>,
    /// With their keys.
    pending: BTreeMap<i64, (String, Pending)>,
    /// By call key, then by wait.
    approvals: HashMap<String, BTreeMap<String, Value>>,
}

impl MemoryStore {
    fn lock(&self) -> MutexGuard<'_, State> {
        // No change is ever half made: the caller's code runs only between changes.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn next_id(&mut self) -> i64 {
        self.last_id += 1;
        self.last_id
    }

    fn times_mut(&mut self, cell: &Cell) -> &mut Vec<i64> {
        self.histories.entry(cell.owner.clone()).or_default().entry(cell.clone()).or_default()
    }

    fn append(&mut self, entries: &[Cell], at: Timestamp) {
        for cell in entries {
            let times = self.times_mut(cell);
            times.insert(times.partition_point(|&time| time <= at.millis()), at.millis());
        }
    }

    fn within(&self, cell: &Cell, span: &RangeInclusive<i64>) -> &[i64] {
        let times = self.histories.get(&cell.owner).and_then(|cells| cells.get(cell));
        let times = times.map_or_default(Vec::as_slice);
        let times = &times[times.partition_point(|time| time < span.start())..];
        &times[..times.partition_point(|time| time <= span.end())]
    }

    fn give_back(&mut self, intent: &Intent) {
        for nonce in &intent.nonces {
            self.nonces.remove(nonce);
        }
        for charge in &intent.charges {
            let total = self.totals.entry(charge.account.clone()).or_default();
            *total = (*total - charge.amount).max(0.0);
        }
        for cell in &intent.entries {
            let times = self.times_mut(cell);
            if let Ok(place) = times.binary_search(&intent.at.millis()) {
                times.remove(place);
            }
        }
    }
}

impl Store for MemoryStore {
    fn begin(&self) -> Result<Box<dyn Transaction + '_>, StoreError> {
        Ok(Box::new(self.lock()))
    }

    fn settle(&self, id: i64, failure: Option<&str>) -> Result<(), StoreError> {
        let calls = &mut self.lock().calls;
        if let (Some(call), Some(failure)) = (calls.remove(&id), failure) {
            calls.insert(id, Uncertain { cause: Some(failure.into()), ..call });
        }
        Ok(())
    }

    fn uncertain(&self) -> Result<Vec<Uncertain>, StoreError> {
        Ok(self.lock().calls.values().filter(|call| call.cause.is_some()).cloned().collect())
    }

    fn reconcile(&self, id: i64, happened: bool) -> Result<Option<Uncertain>, StoreError> {
        let mut state = self.lock();
        let call = state.calls.extract_if(id..=id, |_, call| call.cause.is_some()).next();
        if let Some((_, call)) = call.as_ref().filter(|_| !happened) {
            state.give_back(&call.intent);
        }
        Ok(call.map(|(_, call)| call))
    }

    fn pending(&self) -> Result<BTreeMap<i64, Pending>, StoreError> {
        Ok(self.lock().pending.iter().map(|(&id, (_, pending))| (id, pending.clone())).collect())
    }

    fn grant(&self, id: i64, approvals: &[Value]) -> Result<bool, StoreError> {
        let mut state = self.lock();
        let Some((key, mut pending)) = state.pending.remove(&id) else { return Ok(false) };
        let by_wait = approvals.iter().map(|approval| (wait_of(approval), approval.clone()));
        state.approvals.entry(key.clone()).or_default().extend(by_wait);
        pending.strike(approvals);
        if !pending.requests.is_empty() {
            state.pending.insert(id, (key, pending));
        }
        Ok(true)
    }
}

impl Transaction for MutexGuard<'_, State> {
    fn spent(&self, account: &str) -> Result<f64, StoreError> {
        Ok(self.totals.get(account).copied().unwrap_or_default())
    }

    fn is_consumed(&self, nonce: &str) -> Result<bool, StoreError> {
        Ok(self.nonces.contains(nonce))
    }

    fn approvals(&self, key: &str) -> Result<Vec<Value>, StoreError> {
        Ok(self.approvals.get(key).into_iter().flat_map(BTreeMap::values).cloned().collect())
    }

    fn cells(&self, owner: &str) -> Result<Vec<Cell>, StoreError> {
        Ok(self.histories.get(owner).into_iter().flat_map(BTreeMap::keys).cloned().collect())
    }

    fn count(&self, cell: &Cell, span: &RangeInclusive<i64>) -> Result<u64, StoreError> {
        Ok(self.within(cell, span).len() as u64)
    }

    fn latest(
        &self,
        cell: &Cell,
        span: &RangeInclusive<i64>,
        most: u64,
    ) -> Result<Vec<i64>, StoreError> {
        Ok(self.within(cell, span).iter().rev().take(most as usize).copied().collect())
    }

    fn start(mut self: Box<Self>, intent: &Intent) -> Result<i64, StoreError> {
        self.nonces.extend(intent.nonces.iter().cloned());
        for charge in &intent.charges {
            *self.totals.entry(charge.account.clone()).or_default() += charge.amount;
        }
        self.append(&intent.entries, intent.at);
        self.pending.retain(|_, (key, _)| *key != intent.answers);
        let id = self.next_id();
        self.calls.insert(id, Uncertain { id, intent: intent.clone(), cause: None });
        Ok(id)
    }

    fn pause(
        mut self: Box<Self>,
        key: &str,
        pending: &Pending,
        entries: &[Cell],
    ) -> Result<i64, StoreError> {
        self.append(entries, pending.at);
        let known = self.pending.iter().find(|(_, (known, _))| known == key).map(|(&id, _)| id);
        let id = known.unwrap_or_else(|| self.next_id());
        self.pending.insert(id, (key.into(), pending.clone()));
        let peers =
            self.pending.iter().filter(|(_, (_, peer))| peer.principal == pending.principal);
        for oldest in peers.map(|(&id, _)| id).rev().skip(MOST_PENDING).collect_vec() {
            self.pending.remove(&oldest);
        }
        Ok(id)
    }
}
