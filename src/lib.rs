//! Tells whether a rulebook for AI agents or robots is safe to release.

#[cfg(feature = "contracts")]
pub mod contracts;
pub mod document;
pub mod json;
#[cfg(feature = "report")]
pub mod report;
