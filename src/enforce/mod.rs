//! Enforces a rulebook on tool calls.
//!
//! An [`Adapter`] stands between an agent and a tool. The agent supplies the call and nothing else: who
//! it is comes from the [`Session`], what the call means from a [`Harness`], and what happened before
//! from a [`Store`]. Deciding and recording the intent to run are one transaction, so concurrent calls
//! are judged as if they came one after another.
//!
//! ```
//! use ruleproof::enforce::{Adapter, Ceiling, Failure, Harness, MemoryStore, Reading, Session, ToolCall};
//! use ruleproof::{Rulebook, Status};
//! use serde_json::json;
//!
//! let rulebook = Rulebook::load(&json!({
//!     "id": "desk", "name": "Desk", "authorities": [{"id": "team"}],
//!     "tools": [{"id": "ping", "kinds": ["agent"]}],
//!     "scopes": [{"id": "net", "name": "Network"}],
//!     "roles": [{"id": "helper", "name": "Helper", "kind": "agent", "tools": ["ping"]}],
//!     "rules": [{"id": "once", "text": "Once is enough.", "setBy": "team",
//!                "who": "*", "does": "ping", "where": "*", "then": {"answer": "deny"},
//!                "history": [{"tools": "ping", "op": ">=", "value": 1}]}]
//! }))?;
//!
//! struct Network;
//! impl Harness for Network {
//!     fn readings(&self, _: &ToolCall) -> Result<Vec<Reading>, Failure> {
//!         Ok(vec![Reading::in_scope("net")])
//!     }
//! }
//!
//! let (session, store) = (Session::new("owner", "helper-1", "agent", "helper"), MemoryStore::default());
//! let adapter = Adapter { rulebook: &rulebook, session: &session, store: &store };
//! let ping = |_: &ToolCall, _: &[Ceiling]| Ok::<_, Failure>("pong");
//!
//! let first = adapter.govern(&json!({"name": "ping"}), &Network, ping);
//! assert_eq!((first.status(), first.result), (Status::Allow, Some("pong")));
//! let second = adapter.govern(&json!({"name": "ping"}), &Network, ping);
//! assert_eq!((second.status(), second.result), (Status::Block, None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapter;
mod call;
#[cfg(feature = "gate")]
pub mod gate;
mod governed;
mod harness;
mod judge;
mod recall;
mod session;
mod store;

pub use adapter::Adapter;
pub use call::{MalformedCall, ToolCall};
pub use governed::{Fault, Governed, Judged, RunOutcome, Stage};
pub use harness::{Ceiling, Executor, Failure, Harness, Reading, Spend};
pub use session::{Delegator, HistoryOf, Participant, Principal, Session};
#[cfg(feature = "sqlite")]
pub use store::SqliteStore;
pub use store::{
    Cell, Charge, Intent, MemoryStore, Pending, Store, StoreError, Transaction, Uncertain,
};
