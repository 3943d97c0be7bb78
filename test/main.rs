//! Tests through the binary and the public API.

// Tells clippy that helpers here are test code too.
#![cfg(test)]

mod approvals;
mod audit;
mod authoring;
mod backtest;
mod codes;
mod commands;
mod conflicts;
mod contracts;
mod diff;
mod documents;
mod encoding;
mod enforce;
mod enumeration;
mod formats;
mod fuzzing;
mod output;
mod plans;
mod renderers;
mod requests;
mod support;
mod validation;
mod wording;
