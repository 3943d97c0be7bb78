//! Options whose values are the names that the formats give to an enum's variants.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// A parser for the enum that has these `NAMES` and this `named`.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
    named: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(move |name| named(&name).ok_or("no such value"))
}
