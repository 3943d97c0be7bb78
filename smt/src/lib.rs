//! A second opinion on rulebooks, from Z3.
//!
//! This crate shares no logic with ruleproof's engine. It reads the JSON of a compiled, valid rulebook,
//! resolves its selectors and encodes its decision by itself, so that one bug cannot hide in both.
//!
//! ```
//! use ruleproof_smt::{Book, Ground};
//! use serde_json::json;
//!
//! let deny_above = |amount: u32| json!({
//!     "id": format!("above-{amount}"), "setBy": "owner", "who": "*", "does": "pay", "where": "*",
//!     "when": [{"fact": "amount", "op": ">", "value": amount}], "then": {"answer": "deny"},
//! });
//! let book = Book::new(&json!({
//!     "format": "neuroverse-governance/1", "otherwise": "deny",
//!     "authorities": [{"id": "owner"}], "tools": [{"id": "pay"}], "scopes": [{"id": "shop"}],
//!     "roles": [{"id": "clerk", "kind": "agent", "tools": ["pay"]}],
//!     "facts": [{"id": "amount", "type": "number", "required": true}],
//!     "rules": [deny_above(100), deny_above(500)],
//! }))?;
//!
//! // The second rule is dead, because of the first.
//! assert_eq!(book.dead_rules(&|_| {}), [(1, Ok(vec![Ground::Rule(0)]))]);
//! # Ok::<(), ruleproof_smt::Error>(())
//! ```
//!
//! The modules are stages:
//!
//! | module | makes |
//! |---|---|
//! | `book` | plain data out of the JSON, in either dialect |
//! | `logic` | Boolean circuits, and Z3's answers about them |
//! | `encode` | a circuit whose inputs are a request and whose outputs are its decision |
//! | `query` | the questions, each asked of the few rules that bear on it |
//!
//! Rules are addressed by their index in the rulebook's `rules`. Every result is plain data. A witness is the
//! *simplest* request that answers the question, so it depends neither on Z3's version nor on threads.

mod answer;
mod book;
mod encode;
mod logic;
mod query;

pub use answer::{Answer, Budget, Error, Ground, Progress, Status, Undecided, Witness};
pub use book::Book;
pub use logic::{Script, solver_version};
pub use query::crosscheck::{Claims, Crosscheck, Disagreement, Finding, Options, Overlap, Shard};
pub use query::diff::{Aspect, Cause, Comparison, Difference, Direction, PlanChange, compare};
pub use query::meeting::{Meeting, Obstacle};
pub use query::pin::{Pinned, Ruling};
pub use query::property::Proof;
pub use query::unused::Listing;
