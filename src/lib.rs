//! Tells whether a rulebook for AI agents or robots is safe to release, and decides requests by it.
//!
//! ```
//! use ruleproof::{Rulebook, Status, json::Node};
//!
//! let rulebook = Rulebook::parse(br#"{
//!     "id": "desk", "name": "Support desk", "authorities": [{"id": "finance"}],
//!     "tools": [{"id": "refund", "kinds": ["agent"]}],
//!     "scopes": [{"id": "billing", "name": "Billing"}],
//!     "roles": [{"id": "helper", "name": "Helper", "kind": "agent", "tools": ["refund"]}],
//!     "facts": [{"id": "amount", "type": "number", "required": true}],
//!     "rules": [
//!         {"id": "refunds", "text": "Helpers may refund.", "setBy": "finance",
//!          "who": "helper", "does": "refund", "where": "*", "then": {"answer": "allow"}},
//!         {"id": "cap", "text": "Nothing over 500.", "setBy": "finance",
//!          "who": "*", "does": "*", "where": "*", "then": {"answer": "deny"},
//!          "when": [{"fact": "amount", "op": ">", "value": 500}]}
//!     ]
//! }"#)?;
//!
//! // The two rules collide, and the finding comes with a request that shows it.
//! let witness = rulebook.findings()?[0].described(&rulebook).witness().expect("it is certain");
//! assert_eq!(witness.to_string(), "`helper` does `refund` in `billing`, with amount = 501");
//!
//! let json = serde_json::to_string(&witness)?;
//! let request = rulebook.read(&Node::parse(&json)?);
//! let decision = request.decide();
//! assert_eq!(decision.status(), Status::Block);
//! assert_eq!(decision.explain().reasons().next().map(|check| check.rule_id), Some("cap"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start at [`Rulebook`], which only validation can make. No clock, file or model enters a decision: the
//! same rulebook and request always give the same answer, and what is unknown is refused.
//!
//! With default features off, the library needs no Z3, SQLite, async runtime or command line.

pub mod authoring;
pub mod backtest;
pub mod conflicts;
#[cfg(feature = "contracts")]
pub mod contracts;
pub mod document;
pub mod enforce;
pub mod engine;
#[cfg(feature = "fuzz")]
pub mod fuzz;
pub mod json;
pub mod model;
mod named;
#[cfg(feature = "report")]
pub mod report;
pub mod rulebook;
pub mod values;
#[cfg(feature = "smt")]
pub mod verify;
pub mod words;

pub use engine::Status;
pub use rulebook::Rulebook;
