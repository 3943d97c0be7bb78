//! The questions. Each builds the smallest space that holds its answer.

mod batch;
mod bypass;
pub(crate) mod crosscheck;
mod dead;
pub(crate) mod diff;
mod doubles;
pub(crate) mod meeting;
pub(crate) mod pin;
pub(crate) mod property;
mod reach;
mod sweep;
pub(crate) mod unused;
