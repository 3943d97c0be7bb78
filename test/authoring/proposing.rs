//! `propose`.
