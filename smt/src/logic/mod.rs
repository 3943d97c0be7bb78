//! Boolean circuits over free bits and whole-number counters, and Z3's answers about them.
//!
//! A circuit is plain data and costs little to build. Z3 is told only of the gates that a question reaches.

mod backend;
mod choice;
mod circuit;
mod goals;
mod script;
mod solver;

pub use backend::solver_version;
pub(crate) use backend::{decided, new_solver};
pub(crate) use choice::Choice;
pub(crate) use circuit::{Circuit, Counter, Lit, Sum};
pub use script::Script;
pub(crate) use solver::Solver;
