//! Tests through the binary and the public API.

// Tells clippy that helpers here are test code too.
#![cfg(test)]

mod authoring;
mod codes;
mod commands;
mod contracts;
mod documents;
mod formats;
mod renderers;
mod support;
