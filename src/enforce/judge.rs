//! Decides every reading of a call against one state of the store.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::recall::Recall;
use super::{
    Adapter, Ceiling, Charge, Failure, Harness, Judged, Reading, Spend, ToolCall, Transaction,
};
use crate::engine::{CALL_DIGEST, Decision, Explanation, Given};
use crate::json::{Fingerprint, Node};
use crate::model::Fact;
use crate::values::{Number, Timestamp};

/// A call, and all that the harness says about it.
pub(super) struct Case<'c, 'r> {
    adapter: Adapter<'r>,
    pub call: &'c ToolCall,
    /// What the store files its approvals under: the same for every retry of the call.
    pub key: String,
    digest: Fingerprint,
    readings: Vec<Reading>,
    spends: Vec<Spend>,
    approvals: Vec<Value>,
}

/// The answer to a [`Case`], and what running it would take.
pub(super) struct Ruling<'r> {
    pub decision: Explanation<'r>,
    pub judged: Judged,
    pub ceilings: Vec<Ceiling>,
    pub charges: Vec<Charge>,
}

/// The approvals at hand, and which of them have been used.
struct Approvals {
    stored: Vec<Value>,
    consumed: HashSet<String>,
}

impl<'c, 'r> Case<'c, 'r> {
    pub fn observe(
        adapter: Adapter<'r>,
        call: &'c ToolCall,
        harness: &impl Harness,
    ) -> Result<Self, Failure> {
        let readings = harness.readings(call)?;
        if readings.iter().any(|reading| reading.scope.is_empty()) {
            return Err("it gave an empty scope".into());
        }
        let spends = harness.spends(call)?;
        if !spends.iter().all(|spend| (0.0..f64::INFINITY).contains(&spend.amount)) {
            return Err("a spend must be a finite amount from 0".into());
        }
        let (session, digest) = (adapter.session, call.digest());
        let key = json!([session.principal.id, session.participant.id, call.name(), digest]);
        let (key, approvals) = (Fingerprint::of(&key).to_string(), harness.approvals(call)?);
        Ok(Self { adapter, call, key, digest, readings, spends, approvals })
    }

    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        self.readings.iter().map(|reading| reading.scope.as_str()).unique()
    }

    pub fn judge(&self, store: &dyn Transaction, now: Timestamp) -> Result<Ruling<'r>, Failure> {
        let Adapter { rulebook, session, .. } = self.adapter;
        let (totals, charges) = self.project(store)?;
        let approvals = self.approvals(store, now)?;
        let history = Recall::new(store, rulebook.vocabulary(), session.history_owner(), now);
        let (mut answers, mut ceilings) = (Vec::new(), IndexMap::new());
        for reading in &self.readings {
            let json = self.request(reading, &totals, &approvals, now);
            let request = rulebook.read(&Node::deserialize(json.clone())?).verified();
            let decision =
                request.decide_given(Given { history: Some(&history), ..Given::default() });
            self.lower(&mut ceilings, &decision);
            answers.push((decision.explain(), json, request.needs_history()));
        }
        history.check()?;

        // Of equally strict ones, show one that had an approval to consider.
        let weight = |it: &Explanation<'_>| {
            (it.status, it.approvals_rejected().len() + it.approvals_used.len())
        };
        let strictest = answers.iter().position_max_by_key(|(answer, ..)| weight(answer));
        let (mut decision, mut request, needs_history) =
            answers.remove(strictest.ok_or("it gave no reading of the call")?);
        if needs_history && let Some(entries) = history.evidence()? {
            request["history"] = entries;
        }
        merge(&mut decision, answers.into_iter().map(|(answer, ..)| answer));
        if decision.status.may_run() {
            decision.limits = ceilings.iter().map(|(&id, it)| (id, Number(it.value))).collect();
        }
        let judged = Judged { request, status: decision.status };
        Ok(Ruling { decision, judged, ceilings: ceilings.into_values().collect(), charges })
    }

    /// The totals as they would be after the call, by fact.
    fn project(
        &self,
        store: &dyn Transaction,
    ) -> Result<(Map<String, Value>, Vec<Charge>), Failure> {
        let mut added = HashMap::<&str, f64>::default();
        for spend in &self.spends {
            *added.entry(&spend.ledger).or_default() += spend.amount;
        }
        let (mut totals, mut charges) = (Map::new(), Vec::new());
        for (ledger, amount) in added {
            let account = self.adapter.session.account(ledger);
            let total = json!(Number(store.spent(&account)? + amount));
            let facts = self.spends.iter().filter(|spend| spend.ledger == ledger);
            totals.extend(facts.map(|spend| (spend.fact.clone(), total.clone())));
            charges.push(Charge { account, amount });
        }
        Ok((totals, charges))
    }

    fn approvals(&self, store: &dyn Transaction, now: Timestamp) -> Result<Approvals, Failure> {
        let (mut stored, mut consumed) = (store.approvals(&self.key)?, HashSet::default());
        for nonce in stored.iter().chain(&self.approvals).filter_map(nonce) {
            if store.is_consumed(nonce)? {
                consumed.insert(nonce.to_owned());
            }
        }
        // A retry soon after is a replay, and is told so. Later it is simply a new call.
        stored.retain(|approval| {
            let expiry = approval["expiresAt"].as_str().and_then(Timestamp::parse);
            expiry.is_some_and(|expiry| now < expiry)
                || nonce(approval).is_none_or(|nonce| !consumed.contains(nonce))
        });
        Ok(Approvals { stored, consumed })
    }

    fn request(
        &self,
        reading: &Reading,
        totals: &Map<String, Value>,
        approvals: &Approvals,
        now: Timestamp,
    ) -> Value {
        let args = reading.args.as_ref().unwrap_or(self.call.arguments());
        let is_used =
            |approval: &&Value| nonce(approval).is_some_and(|it| approvals.consumed.contains(it));
        let binds_call =
            |approval: &&Value| reading.args.is_none() || approval[CALL_DIGEST] == *self.digest;
        // Without keys the engine does not look at nonces, yet none may be used twice.
        let checks_nonces = !self.adapter.rulebook.vocabulary().trusted_keys.is_empty();
        let args_digest = std::cell::LazyCell::new(|| Fingerprint::of(args));
        let stored = approvals.stored.iter();
        let offered = stored
            .filter(|it| it["scope"] == reading.scope && it["argsDigest"] == **args_digest)
            .chain(&self.approvals)
            .filter(binds_call)
            .filter(|approval| checks_nonces || !is_used(approval))
            .collect_vec();

        let mut facts = reading.facts.clone();
        facts.extend(totals.clone());
        facts.shift_remove(Fact::APPROVED_BY);
        if !offered.is_empty() {
            facts.insert(Fact::APPROVED_BY.into(), offered.iter().copied().cloned().collect());
        }
        let mut request = self.adapter.session.request(self.call.name(), &reading.scope, facts);
        request["args"] = args.clone().into();
        request["now"] = now.to_string().into();
        let used = offered.into_iter().filter(is_used).filter_map(nonce).collect_vec();
        if !used.is_empty() {
            request["consumedApprovals"] = used.into();
        }
        request
    }

    /// Keeps, for each limit, the lowest ceiling and the most that is asked for.
    fn lower(&self, ceilings: &mut IndexMap<&'r str, Ceiling>, decision: &Decision<'_, '_>) {
        let vocabulary = self.adapter.rulebook.vocabulary();
        for &(limit, value) in decision.limits() {
            let limit = &vocabulary.limits[limit];
            let requested = limit.requested_fact.and_then(|fact| {
                Some(vocabulary.facts[fact].domain.number(decision.request().fact(fact)?))
            });
            let first = || Ceiling { limit: limit.id.clone(), value, requested };
            let ceiling = ceilings.entry(&limit.id).or_insert_with(first);
            ceiling.value = ceiling.value.min(value);
            ceiling.requested = ceiling.requested.zip(requested).map(|(a, b)| a.max(b));
        }
    }
}

fn nonce(approval: &Value) -> Option<&str> {
    approval["nonce"].as_str()
}

/// Adds to the strictest answer what the others need: their approvals, and their reasons if as strict.
fn merge<'r>(strictest: &mut Explanation<'r>, others: impl Iterator<Item = Explanation<'r>>) {
    for other in others {
        for check in other.reasons().filter(|check| check.status == strictest.status) {
            if !strictest
                .trace
                .iter()
                .any(|it| (it.rule_id, it.status) == (check.rule_id, check.status))
            {
                strictest.trace.push(check.clone());
            }
        }
        if other.status == strictest.status {
            strictest.approval_requests.extend(other.approval_requests);
        }
        if strictest.status.may_run() {
            strictest.approvals_used.extend(other.approvals_used);
        }
    }
    strictest.approval_requests = strictest.approval_requests.drain(..).unique().collect();
    strictest.approvals_used =
        strictest.approvals_used.drain(..).unique_by(|used| used.nonce.clone()).collect();
}
