//! Help for those who write rulebooks: starters, tests, and trials of drafted rules.
//!
//! ```
//! use ruleproof::authoring::{Suite, starter};
//! use ruleproof::{Rulebook, document::Document, model::Dialect};
//!
//! let source = Document::parse("rulebook.yaml", starter(Dialect::Agents).as_bytes())?;
//! let rulebook = Rulebook::load(source.value())?;
//! let tests = serde_json::json!({"tests": [{"name": "no request", "request": {}, "expect": {"status": "ALLOW"}}]});
//! let suite = Suite::read(&tests, &rulebook).expect("the file is well formed");
//! assert!(!suite.tests[0].run(&rulebook).passed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "smt")]
mod generate;
mod proposal;
mod requests;
mod run;
mod suite;
mod trial;

#[cfg(feature = "smt")]
pub use generate::{GenerateError, Generated, generate};
pub use proposal::{Proposal, Provenance};
pub use requests::{event_shape, plan_shape, request_shape};
pub use run::{Run, Tested};
pub use suite::{Expectation, Suite, Test, suite_shape};
pub use trial::{Mismatch, Trial};

use crate::model::Dialect;

/// A commented source in YAML, on which an audit has nothing to say.
pub fn starter(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Agents => include_str!("starters/agents.yaml"),
        Dialect::Robots => include_str!("starters/robots.yaml"),
    }
}
