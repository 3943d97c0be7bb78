//! The three documents as types, from which their schemas are generated.
//!
//! Members stand in the format's order, because absent ones are reported in it.

mod bundle;
mod lists;
mod role;
mod task;
mod values;

pub(super) use bundle::{Declarations, Route};
pub use role::AuthorityMode;
pub(super) use role::{Role, RoleStatus};
pub use task::HandoffStatus;
pub(super) use task::{Handoff, Task};
pub(super) use values::{Name, Scalar};
