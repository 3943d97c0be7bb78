//! Questions about all requests at once, which Z3 answers and the engine checks.
//!
//! ```
//! use ruleproof::Rulebook;
//! use ruleproof::verify::{AuditOptions, Budget, Topic, Verdict, Verifier};
//!
//! let rulebook = Rulebook::parse(br#"{
//!     "id": "desk", "name": "Support desk", "authorities": [{"id": "finance"}],
//!     "tools": [{"id": "refund", "kinds": ["agent"]}],
//!     "scopes": [{"id": "billing", "name": "Billing"}],
//!     "roles": [{"id": "helper", "name": "Helper", "kind": "agent", "tools": ["refund"]}],
//!     "facts": [{"id": "amount", "type": "number", "required": true}],
//!     "rules": [
//!         {"id": "over-100", "text": "Nothing over 100.", "setBy": "finance",
//!          "who": "*", "does": "*", "where": "*", "then": {"answer": "deny"},
//!          "when": [{"fact": "amount", "op": ">", "value": 100}]},
//!         {"id": "over-500", "text": "Nothing over 500.", "setBy": "finance",
//!          "who": "*", "does": "*", "where": "*", "then": {"answer": "deny"},
//!          "when": [{"fact": "amount", "op": ">", "value": 500}]}
//!     ]
//! }"#)?;
//!
//! let audit = Verifier::new(&rulebook, Budget::default())?.audit(AuditOptions::default(), &())?;
//! assert_eq!(audit.verdict(), Verdict::Pass);
//! let dead = audit.concerns.iter().find(|concern| matches!(concern.topic, Topic::DeadRule(_)));
//! assert_eq!(dead.map(|dead| dead.topic.rule_ids(&rulebook)), Some(vec!["over-500"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! No answer is taken on trust. Where Z3 says that a request exists, the engine decides that request
//! before anyone sees it. That leaves "there is none", on which every proof rests: so each run also has
//! the encoding and the engine decide the same [sample](Verifier::pin_sample). Any difference is an
//! [`Error::Disagreement`]. A question that Z3 leaves open is [`Undecided`], and never a pass.

mod audit;
mod crosscheck;
mod dead;
pub mod diff;
mod meeting;
mod pin;
mod properties;
mod sampler;
mod verdict;
mod verifier;
mod warnings;

pub use audit::{
    Acceptance, Audit, AuditOptions, Concern, Entry, Expiry, Occurrence, Review, Stage, Topic,
    acceptance_shape,
};
pub use crosscheck::crosscheck_verdict;
pub use dead::DeadRule;
pub use meeting::Meeting;
pub use pin::Sample;
pub use properties::{Conclusion, Proof, Proofs, Properties, properties_shape};
pub use ruleproof_smt::{
    Answer, Budget, Claims, Crosscheck, Obstacle, Options as CrosscheckOptions, Script, Shard,
    Undecided, Witness,
};
pub use sampler::Sampler;
pub use verdict::{Standing, Verdict};
pub(crate) use verifier::listed;
pub use verifier::{Error, Progress, Sweep, Verifier};
pub use warnings::Warning;
