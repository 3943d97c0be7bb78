//! What an author claims of a rulebook, and whether that is so.

mod claim;
mod proof;
mod prove;
mod read;

use serde_json::Value;

pub use proof::{Conclusion, Proof, Proofs};
pub use read::properties_shape;

use crate::engine::Engine;
use crate::model::{Fact, Id, Selection};
use claim::Claim;

/// A properties file that is valid for one rulebook.
#[derive(Debug, Clone)]
pub struct Properties {
    /// The rulebook's engine, taught to tell apart the strings that only the properties mention.
    engine: Engine,
    list: Vec<Property>,
}

#[derive(Debug, Clone)]
struct Property {
    id: String,
    selection: Selection,
    absent: Vec<Id<Fact>>,
    claim: Claim,
    /// As written, for the solver to read by itself.
    json: Value,
}
