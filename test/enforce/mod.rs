//! The adapter, its stores and the gate.
