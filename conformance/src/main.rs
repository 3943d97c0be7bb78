//! Runs folders of conformance cases.

fn main() {}
