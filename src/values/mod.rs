//! Fact values, timestamps, and one algebra of sets for all of them.
//!
//! A [`Domain`] maps a fact's values, in order and without gaps, onto integers. Every condition is then
//! a [`ValueSet`] of integer intervals, so intersection and subset are written once and are exact on doubles.

mod clock;
mod domain;
mod number;
mod set;
mod timestamp;

pub use clock::{DAYS, MINUTES_A_DAY, TimeOfDay};
pub use domain::{Domain, FactType, FactValue};
pub use number::Number;
pub use set::{Code, Comparison, ValueSet};
pub use timestamp::Timestamp;

/// White space as the formats count it, which is as ECMAScript does.
pub fn is_white_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}
