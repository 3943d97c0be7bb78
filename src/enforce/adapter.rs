//! The life of one call: read, observe, judge, record, run, settle.

use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use serde_json::Value;

use super::judge::{Case, Ruling};
use super::{
    Cell, Executor, Failure, Fault, Governed, Harness, Intent, MalformedCall, Pending, RunOutcome,
    Session, Stage, Store, ToolCall, Transaction, Uncertain,
};
use crate::Rulebook;
use crate::engine::Explanation;
use crate::model::{Builtin, Dialect};
use crate::values::Timestamp;

/// If a rulebook declares this tool, it enters the history whenever a pause rejects an approval.
const APPROVAL_REFUSED: &str = "approval_refused";

/// Governs the calls of one session. Any number of threads and adapters may share a store.
#[derive(Clone, Copy)]
pub struct Adapter<'r> {
    /// The rules.
    pub rulebook: &'r Rulebook,
    /// Who is calling.
    pub session: &'r Session,
    /// What has happened so far.
    pub store: &'r dyn Store,
}

impl<'r> Adapter<'r> {
    /// Reads a call as [`ToolCall::parse`] does, decides it, and runs it once if it may run.
    pub fn govern<E: Executor>(
        &self,
        call: &Value,
        harness: &impl Harness,
        executor: E,
    ) -> Governed<'r, E::Output> {
        match ToolCall::parse(call) {
            Ok(call) => self.govern_call(&call, harness, executor),
            Err(error) => self.malformed(&error),
        }
    }

    /// Like [`govern`](Self::govern), for a call that has been read.
    pub fn govern_call<E: Executor>(
        &self,
        call: &ToolCall,
        harness: &impl Harness,
        executor: E,
    ) -> Governed<'r, E::Output> {
        if self.rulebook.dialect() != Dialect::Agents {
            let reason = "Tool calls need a rulebook for agents, and this one is a site's.";
            return self.blocked("rulebook_version", Stage::Evaluate, reason.into());
        }
        self.try_govern(call, harness, executor).unwrap_or_else(|failure| {
            self.blocked("harness_failed", Stage::Harness, format!("The harness failed: {failure}"))
        })
    }

    fn malformed<T>(&self, error: &MalformedCall) -> Governed<'r, T> {
        self.blocked(error.check(), Stage::Parse, error.to_string())
    }

    pub(super) fn blocked<T>(
        &self,
        check: &'static str,
        stage: Stage,
        message: String,
    ) -> Governed<'r, T> {
        let set_by = if stage == Stage::Evaluate { Builtin::SET_BY } else { "adapter" };
        let fingerprint = self.rulebook.fingerprint();
        let decision = Explanation::blocked(check, set_by, message.clone(), fingerprint);
        Governed { error: Some(Fault { stage, message }), ..Governed::not_run(decision) }
    }

    /// An error means that nothing ran and nothing was recorded.
    fn try_govern<E: Executor>(
        &self,
        call: &ToolCall,
        harness: &impl Harness,
        mut executor: E,
    ) -> Result<Governed<'r, E::Output>, Failure> {
        let case = shielded(|| Case::observe(*self, call, harness))?;
        let transaction = self.store.begin()?;
        let now = shielded(|| harness.now())?;
        let Ruling { decision, judged, ceilings, charges } = case.judge(&*transaction, now)?;
        let mut governed = Governed::not_run(decision);
        if !governed.status().may_run() {
            governed.ticket = self.hold(&case, &governed.decision, transaction, now)?;
        } else if let Err(refusal) = shielded(|| executor.accept(call, &ceilings)) {
            governed = self.blocked("executor_refused", Stage::Executor, refusal.to_string());
        } else {
            let nonces = governed.decision.approvals_used.iter().map(|used| used.nonce.clone());
            let intent = Intent {
                at: now,
                request: judged.request.clone(),
                status: judged.status,
                arguments: call.summary(),
                entries: self.cells(call.name(), &case),
                charges,
                nonces: nonces.unique().collect(),
                answers: case.key.clone(),
            };
            let id = transaction.start(&intent)?;
            let result = shielded(|| executor.execute(call, &ceilings));
            self.settle(id, intent, result, harness, &mut governed);
        }
        Ok(Governed { judged: Some(judged), ..governed })
    }

    /// Records what a call that may not run leaves behind, and gives its number if it awaits approval.
    fn hold(
        &self,
        case: &Case<'_, '_>,
        decision: &Explanation<'_>,
        transaction: Box<dyn Transaction + '_>,
        now: Timestamp,
    ) -> Result<Option<i64>, Failure> {
        if decision.approval_requests.is_empty() {
            return Ok(None);
        }
        let counts_refusal = !decision.approvals_rejected().is_empty()
            && self.rulebook.vocabulary().actions.find(APPROVAL_REFUSED).is_some();
        let entries = if counts_refusal { self.cells(APPROVAL_REFUSED, case) } else { Vec::new() };
        let pending = Pending {
            at: now,
            principal: self.session.principal.id.clone(),
            participant: self.session.participant.id.clone(),
            call: case.call.clone(),
            requests: decision.approval_requests.iter().map(serde_json::to_value).try_collect()?,
        };
        Ok(Some(transaction.pause(&case.key, &pending, &entries)?))
    }

    fn cells(&self, tool: &str, case: &Case<'_, '_>) -> Vec<Cell> {
        let places = case.scopes().cartesian_product(self.session.history_owners());
        places
            .map(|(scope, owner)| Cell { owner, tool: tool.into(), scope: scope.into() })
            .collect()
    }

    /// Nothing is given back from here on, whatever fails.
    fn settle<T>(
        &self,
        id: i64,
        intent: Intent,
        result: Result<T, Failure>,
        harness: &impl Harness,
        governed: &mut Governed<'r, T>,
    ) {
        let cause = result.as_ref().err().map(ToString::to_string);
        let recorded = self.store.settle(id, cause.as_deref());
        governed.result = result.ok();
        if let Some(cause) = cause {
            governed.outcome = RunOutcome::Uncertain;
            governed.ticket = Some(id);
            governed.error = Some(Fault { stage: Stage::Executor, message: cause.clone() });
            let uncertain = Uncertain { id, intent, cause: Some(cause) };
            // The store has it in any case.
            let _ = catch_unwind(AssertUnwindSafe(|| harness.reconcile(&uncertain)));
        } else {
            governed.outcome = RunOutcome::Ran;
            governed.error = recorded
                .err()
                .map(|error| Fault { stage: Stage::Harness, message: error.to_string() });
        }
    }
}

/// Turns a panic in the caller's code into a failure.
fn shielded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("no message");
        Err(format!("it panicked: {text}").into())
    })
}
