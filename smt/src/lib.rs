//! The Z3 encoding of the rule language.
