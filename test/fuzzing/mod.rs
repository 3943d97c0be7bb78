//! The fuzzer: its checks on seeded cases, and its command.

mod checks;
mod command;
