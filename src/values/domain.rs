//! The valid values of one fact, and their codes.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use super::number::{Scale, plainest};
use super::{Code, DAYS, MINUTES_A_DAY, Number, TimeOfDay, ValueSet};
use crate::json::Node;
use crate::named::named_enum;

named_enum! {
    /// The type of a fact.
    pub enum FactType {
        /// A finite double, perhaps bounded or whole.
        Number = "number",
        /// True or false.
        Boolean = "boolean",
        /// `HH:MM`.
        Time = "time",
        /// `mon` to `sun`.
        Day = "day",
        /// One of the listed strings.
        Enum = "enum",
        /// Any string that is not empty.
        String = "string",
    }
}

/// The value of a fact.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum FactValue<'a> {
    /// A number.
    Number(Number),
    /// True or false.
    Boolean(bool),
    /// A time, day, enum value or string.
    Text(Cow<'a, str>),
}

impl fmt::Display for FactValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Boolean(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// No condition can tell apart the strings that none mentions, so they share one code. It is the last,
/// and the codes between the mentioned strings and it stay with it in every set, free for later mentions.
const UNMENTIONED: Code = u32::MAX as Code;

/// The valid values of one fact, mapped in order onto consecutive [`Code`]s.
#[derive(Debug, Clone)]
pub struct Domain {
    fact_type: FactType,
    scale: Scale,
    /// The days, the enum's values, or the strings that conditions mention.
    words: IndexSet<String, foldhash::fast::RandomState>,
    all: ValueSet,
}

impl Domain {
    /// Every value of a type. An enum has those in `values`; other types ignore them.
    pub(crate) fn of<'a>(fact_type: FactType, values: impl Iterator<Item = &'a str>) -> Self {
        let words: IndexSet<_, _> = match fact_type {
            FactType::Day => DAYS.iter().copied().map(String::from).collect(),
            FactType::Enum => values.map(String::from).collect(),
            _ => IndexSet::default(),
        };
        let last = match fact_type {
            FactType::Number => return Self::numbers(f64::MIN, f64::MAX, false),
            FactType::Boolean => 1,
            FactType::Time => MINUTES_A_DAY - 1,
            FactType::Day | FactType::Enum => words.len() as Code - 1,
            FactType::String => UNMENTIONED,
        };
        Self { fact_type, scale: Scale::Any, words, all: ValueSet::of([(0, last)]) }
    }

    /// The doubles from `min` to `max`, or only the whole ones.
    pub(crate) fn numbers(min: f64, max: f64, whole: bool) -> Self {
        let (scale, min, max) =
            if whole { (Scale::Whole, min.ceil(), max.floor()) } else { (Scale::Any, min, max) };
        let all = ValueSet::of(scale.encode(min).zip(scale.encode(max)));
        Self { fact_type: FactType::Number, scale, words: IndexSet::default(), all }
    }

    /// The fact's type.
    pub fn fact_type(&self) -> FactType {
        self.fact_type
    }

    /// Whether it holds whole numbers only.
    pub fn is_whole(&self) -> bool {
        self.scale == Scale::Whole
    }

    /// The codes of all valid values.
    pub fn all(&self) -> &ValueSet {
        &self.all
    }

    /// The days, the enum's values, or the strings that the rulebook mentions.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// The code of a value, if it is valid.
    #[inline]
    pub fn encode(&self, value: &Node<'_>) -> Option<Code> {
        let word = |text: &str| self.words.get_index_of(text).map(|index| index as Code);
        match (self.fact_type, value) {
            (FactType::Number, _) => {
                self.scale.encode(value.as_f64()?).filter(|&code| self.all.contains(code))
            }
            (FactType::Boolean, Node::Bool(flag)) => Some(Code::from(*flag)),
            (FactType::Time, Node::String(text)) => TimeOfDay::parse(text).map(TimeOfDay::minutes),
            (FactType::Day | FactType::Enum, Node::String(text)) => word(text),
            (FactType::String, _) => Some(word(value.as_name()?).unwrap_or(UNMENTIONED)),
            _ => None,
        }
    }

    /// Like [`encode`](Self::encode), for a value that the rulebook mentions: a string gets a code of its own.
    pub(crate) fn mention(&mut self, value: &Node<'_>) -> Option<Code> {
        if self.fact_type == FactType::String {
            self.words.insert(value.as_name()?.to_string());
        }
        self.encode(value)
    }

    /// A value that has this code, which is one of [`all`](Self::all).
    pub fn decode(&self, code: Code) -> FactValue<'_> {
        match self.fact_type {
            FactType::Number => FactValue::Number(Number(self.number(code))),
            FactType::Boolean => FactValue::Boolean(code != 0),
            FactType::Time => FactValue::Text(TimeOfDay::from_minutes(code).to_string().into()),
            FactType::Day | FactType::Enum | FactType::String => FactValue::Text(
                self.words
                    .get_index(code as usize)
                    .map_or_else(|| self.unmentioned().into(), Cow::from),
            ),
        }
    }

    /// The number that has this code, in a domain of numbers.
    #[inline]
    pub fn number(&self, code: Code) -> f64 {
        self.scale.decode(code)
    }

    /// The member of `set` that a person would most likely type: 501 before 500.00000000000006.
    pub fn pick(&self, set: &ValueSet) -> Option<Code> {
        let intervals = set.intervals().iter().copied();
        match self.fact_type {
            FactType::Number => intervals
                .map(|(low, high)| plainest(self.number(low), self.number(high)))
                .min_by_key(|&(decimals, number)| (decimals, number.abs().to_bits(), number < 0.0))
                .and_then(|(_, number)| self.scale.encode(number)),
            FactType::Time => [60, 15, 1].into_iter().find_map(|step| {
                intervals.clone().find_map(|(low, high)| {
                    Some((low + step - 1) / step * step).filter(|&at| at <= high)
                })
            }),
            FactType::String if set.contains(UNMENTIONED) => Some(UNMENTIONED),
            _ => set.intervals().first().map(|&(first, _)| first),
        }
    }

    fn unmentioned(&self) -> String {
        let candidates =
            std::iter::once("other".to_owned()).chain((2_u64..).map(|n| format!("other-{n}")));
        candidates.into_iter().find(|word| !self.words.contains(word)).unwrap_or_default()
    }
}

/// Says what a valid value is: "a whole number from 0 to 4".
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fact_type {
            FactType::Number => {
                f.write_str(if self.is_whole() { "a whole number" } else { "a number" })?;
                let Some(&(low, high)) = self.all.intervals().first() else { return Ok(()) };
                match (Number(self.number(low)), Number(self.number(high))) {
                    (Number(f64::MIN), Number(f64::MAX)) => Ok(()),
                    (low, Number(f64::MAX)) => write!(f, " of at least {low}"),
                    (Number(f64::MIN), high) => write!(f, " of at most {high}"),
                    (low, high) => write!(f, " from {low} to {high}"),
                }
            }
            FactType::Boolean => f.write_str("true or false"),
            FactType::Time => f.write_str("a time from 00:00 to 23:59"),
            FactType::Day | FactType::Enum => {
                write!(f, "one of {}", crate::words::some_of(self.words()))
            }
            FactType::String => f.write_str("a string that is not empty"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::empty;

    use super::*;
    use crate::values::Comparison::{Above, Below, NotEqual};

    fn picked(domain: &Domain, set: &ValueSet) -> String {
        domain.decode(domain.pick(set).unwrap()).to_string()
    }

    fn code(domain: &mut Domain, json: &str) -> Code {
        domain.mention(&Node::parse(json).unwrap()).unwrap()
    }

    #[test]
    fn picks_are_plain() {
        let mut amounts = Domain::of(FactType::Number, empty());
        let (zero, limit) = (code(&mut amounts, "0"), code(&mut amounts, "500"));
        assert_eq!(picked(&amounts, &amounts.all().comparing(Above, limit)), "501");
        assert_eq!(picked(&amounts, &amounts.all().comparing(NotEqual, zero)), "1");

        let times = Domain::of(FactType::Time, empty());
        let after_two = times.all().comparing(Above, 14 * 60);
        assert_eq!(picked(&times, &after_two), "15:00");
        assert_eq!(picked(&times, &after_two.comparing(Below, 15 * 60)), "14:15");
        assert_eq!(picked(&times, &after_two.comparing(Below, 14 * 60 + 5)), "14:01");
    }

    #[test]
    fn an_unmentioned_string_differs_from_every_mentioned_one() {
        let mut names = Domain::of(FactType::String, empty());
        let other = code(&mut names, r#""other""#);
        assert_eq!(picked(&names, &names.all().comparing(NotEqual, other)), "other-2");
        assert_eq!(picked(&names, names.all()), "other-2");
        assert_eq!(names.encode(&Node::String("".into())), None);
    }

    #[test]
    fn a_whole_fact_rounds_its_bounds_inwards() {
        assert_eq!(Domain::numbers(-1.5, 2.5, true).to_string(), "a whole number from -1 to 2");
        assert_eq!(Domain::numbers(0.5, f64::MAX, false).to_string(), "a number of at least 0.5");
        assert_eq!(Domain::numbers(f64::MIN, -3.0, false).to_string(), "a number of at most -3");
        assert!(Domain::numbers(0.2, 0.8, true).all().is_empty());
    }
}
