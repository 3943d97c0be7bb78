//! The format's rules, on documents that have the right shape.

mod authority;
mod bundle;
mod cycles;
mod handoff;
mod role;
mod runtime;
mod task;

pub(super) use bundle::check as bundle;
pub(super) use handoff::check as handoff;
pub(super) use task::check as task;

/// Every fault of one stage, if it has any.
pub(super) type Verdict = Result<(), Vec<super::Fault>>;
