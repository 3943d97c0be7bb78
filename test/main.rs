//! Tests through the binary and the public API.
