//! Agent role contracts: who may write what, where tasks go and who reviews.
//!
//! Checks the bundles, tasks and handoffs of Agent Role Contracts 0.1.0, warns of what those checks
//! let through, and turns a bundle into a rulebook. Nothing here runs, fetches or writes anything:
//! a valid [`Outcome`] says that declarations agree, and authorises nothing.
//!
//! ```
//! use ruleproof::contracts::{Documents, Text};
//!
//! let bundle = std::fs::read("examples/contracts/bundle.json")?;
//! let task = std::fs::read("examples/contracts/task-outside-scope.json")?;
//! let documents = Documents::Task { bundle: Text::new(&bundle)?, task: Text::new(&task)? };
//! assert_eq!(documents.check().faults[0].code, "TASK_WRITE_SCOPE_OUTSIDE_AUTHORITY");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bundle;
mod fault;
mod outcome;
mod read;
mod rules;
mod schema;
mod scope;
mod shape;
mod stages;
mod translate;
mod warnings;

pub use bundle::Bundle;
pub use fault::{Fault, Label, Place};
pub use outcome::{Details, Explanation, Knowledge, Outcome, Participant, refusal_line};
pub use read::{FileError, MAX_BYTES, Text};
pub use schema::schema;
pub use shape::{AuthorityMode, HandoffStatus};
pub use stages::{Audit, Documents};
pub use translate::{Omission, Translation};
pub use warnings::Warning;
