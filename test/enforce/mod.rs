//! The adapter, its stores and the gate.

mod adapter;
mod arguments;
mod client;
mod config;
mod faults;
mod operator;
mod paths;
mod protocol;
mod stores;
