//! Tells whether a rulebook for AI agents or robots is safe to release.

pub mod json;
