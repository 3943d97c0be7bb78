//! What the adapter asks of the program around it.

use std::time::SystemTime;

use serde_json::{Map, Value};

use super::{ToolCall, Uncertain};
use crate::values::Timestamp;

/// Whatever went wrong in a harness or an executor.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Says what a call means. An error or a panic in it blocks the call.
pub trait Harness {
    /// How the rulebook should see the call. One that touches several things has a reading for each,
    /// and the strictest answer wins.
    fn readings(&self, call: &ToolCall) -> Result<Vec<Reading>, Failure>;

    /// What the call would spend.
    fn spends(&self, _call: &ToolCall) -> Result<Vec<Spend>, Failure> {
        Ok(Vec::new())
    }

    /// Approvals for the call, besides those in the store.
    fn approvals(&self, _call: &ToolCall) -> Result<Vec<Value>, Failure> {
        Ok(Vec::new())
    }

    /// The time. It is asked while the store is locked, so that calls are dated in the order judged.
    fn now(&self) -> Result<Timestamp, Failure> {
        system_time()
    }

    /// Is told of a call that may or may not have taken effect.
    fn reconcile(&self, _uncertain: &Uncertain) {}
}

pub(super) fn system_time() -> Result<Timestamp, Failure> {
    let millis = SystemTime::UNIX_EPOCH.elapsed()?.as_millis().try_into()?;
    Ok(Timestamp::from_millis(millis).ok_or("the clock is past the year 9999")?)
}

/// One way in which the rulebook sees a call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    /// Where it acts.
    pub scope: String,
    /// What the harness knows, and what it derives from the arguments.
    pub facts: Map<String, Value>,
    /// The arguments that the rulebook binds to facts, if those are not all of the call's. An approval
    /// then counts only if it also signs the [digest](crate::engine::CALL_DIGEST) of them all.
    pub args: Option<Map<String, Value>>,
}

impl Reading {
    /// A reading with no facts but the call's arguments.
    pub fn in_scope(scope: impl Into<String>) -> Self {
        Self { scope: scope.into(), ..Self::default() }
    }
}

/// An amount that a call adds to one of its principal's totals.
#[derive(Debug, Clone, PartialEq)]
pub struct Spend {
    /// The name of the total. For a weekly one, put the week in the name.
    pub ledger: String,
    /// The fact that gets the total as it would be after the call.
    pub fact: String,
    /// How much; never negative.
    pub amount: f64,
}

/// A limit that a call must run under.
#[derive(Debug, Clone, PartialEq)]
pub struct Ceiling {
    /// The limit's id.
    pub limit: String,
    /// Its effective value.
    pub value: f64,
    /// How much the call asks for, if the rulebook can tell.
    pub requested: Option<f64>,
}

impl Ceiling {
    /// Whether the call, left as it is, might pass it.
    pub fn bites(&self) -> bool {
        self.requested.is_none_or(|requested| requested > self.value)
    }
}

/// Runs a tool. A function of the call and its limits is one.
pub trait Executor {
    /// What the tool returns.
    type Output;

    /// The last moment to refuse, for instance a limit that cannot be kept. Nothing has been spent or
    /// consumed yet. The store is locked meanwhile.
    fn accept(&mut self, _call: &ToolCall, _limits: &[Ceiling]) -> Result<(), Failure> {
        Ok(())
    }

    /// Runs it. An error or a panic makes the outcome uncertain.
    fn execute(self, call: &ToolCall, limits: &[Ceiling]) -> Result<Self::Output, Failure>;
}

impl<T, F: FnOnce(&ToolCall, &[Ceiling]) -> Result<T, Failure>> Executor for F {
    type Output = T;

    fn execute(self, call: &ToolCall, limits: &[Ceiling]) -> Result<T, Failure> {
        self(call, limits)
    }
}
