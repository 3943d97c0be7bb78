//! The formats, implemented a second time and as plainly as possible.
//!
//! Nothing here is indexed, encoded or cached, and nothing is shared with the engine but JSON and
//! Ed25519: names are compared as strings, numbers as doubles, and sets by trying their members.

mod approvals;
mod backtest;
mod book;
mod decide;
mod facts;
mod findings;
mod plan;
mod request;
mod ruling;
mod selector;
mod time;
mod words;

pub use book::{Action, Book, HistoryCondition, Key, Rule};
pub use facts::{Condition, Fact};
pub use findings::Finding;
pub use request::Situation;
pub use ruling::Ruling;
pub use selector::{Named, Selector};
pub use time::{millis, timestamp};
pub use words::{AGENTS, ROBOTS, Words};
