//! The commands that help to write a rulebook.

mod generating;
mod pages;
mod proposing;
mod starting;
mod testing;
