//! Differential fuzzing: the engine against a naive oracle, against Z3, and against laws.
//!
//! ```
//! use ruleproof::fuzz::Campaign;
//!
//! let campaign = Campaign { cases: 0..2, requests_a_case: 50, ..Campaign::with_seed(7) };
//! let summary = campaign.run(|_so_far| true)?;
//! assert_eq!((summary.cases, summary.failures.len()), (2, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A *case* is one generated rulebook, which a seed and the case's number fix. Each [`Check`] is a
//! function of JSON inputs alone, so one shrinker serves them all, and a saved [`Failure`] can be
//! [replayed](replay) by any later release. The generators are public for other tests to use.

mod campaign;
mod case;
mod checks;
mod coverage;
mod crew;
mod dice;
mod failure;
mod generate;
mod nodes;
mod oracle;
mod shrink;
mod watch;

pub use campaign::{Campaign, Error, Summary};
pub use checks::{Check, Counts, Fault, Subject};
pub use coverage::{ConditionCoverage, Coverage, RuleCoverage};
pub use dice::Dice;
pub use failure::{Failure, ReplayError, replay};
pub use generate::{Recipe, Requests, mutant};
