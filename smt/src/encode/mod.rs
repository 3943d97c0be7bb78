//! Requests as the inputs of a circuit, and their decisions as its outputs.
//!
//! A [`Space`] is built for one question. It holds only the roles, actions and areas in focus, and tells apart
//! only the names, fact values and histories that the rules at hand tell apart.

mod axis;
mod cells;
mod decision;
mod facts;
mod history;
mod outline;
mod samples;
mod slice;
mod space;
mod witness;

pub(crate) use cells::Cells;
pub(crate) use decision::{Decision, Switches, Voice};
pub(crate) use facts::Place;
pub(crate) use outline::Outline;
pub(crate) use slice::{Prefer, Slice};
pub(crate) use space::Space;
