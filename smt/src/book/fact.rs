//! Facts, their values, and the conditions on them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde_json::Value;

use super::json::{list, text, texts, unreadable};
use crate::Error;

pub const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// A value that a request may give for a fact. Times are text: `HH:MM` sorts as the clock does.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub enum Datum {
    Flag(bool),
    Number(f64),
    Text(String),
    /// Of a JSON type that no fact has.
    Other,
}

/// JSON has no NaN.
impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Flag(flag) => flag.hash(state),
            // The sign is left out because -0 equals 0.
            Self::Number(number) => number.abs().to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Other => {}
        }
    }
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Flag(*flag),
            Value::String(text) => Self::Text(text.clone()),
            _ => value.as_f64().map_or(Self::Other, Self::Number),
        }
    }
}

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Self {
        match datum {
            Datum::Flag(flag) => (*flag).into(),
            Datum::Number(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => {
                (*whole as i64).into()
            }
            Datum::Number(number) => (*number).into(),
            Datum::Text(text) => text.as_str().into(),
            Datum::Other => Self::Null,
        }
    }
}

impl Datum {
    /// JSON has no NaN, so the order is total.
    fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// The minutes since midnight of `HH:MM`.
pub fn minute_of(time: &str) -> Option<u16> {
    let &[h1 @ b'0'..=b'2', h2 @ b'0'..=b'9', b':', m1 @ b'0'..=b'5', m2 @ b'0'..=b'9'] =
        time.as_bytes()
    else {
        return None;
    };
    let pair = |tens: u8, ones: u8| u16::from((tens - b'0') * 10 + ones - b'0');
    Some(pair(h1, h2) * 60 + pair(m1, m2)).filter(|&minute| minute < 24 * 60)
}

/// The valid values of a fact.
#[derive(Debug, PartialEq)]
pub enum Domain {
    Number { min: f64, max: f64, whole: bool },
    Boolean,
    Time,
    Day,
    Enum(IndexSet<String>),
    Text,
}

impl Domain {
    pub fn admits(&self, datum: &Datum) -> bool {
        match (self, datum) {
            (Self::Number { min, max, whole }, Datum::Number(number)) => {
                min <= number && number <= max && (!whole || number.fract() == 0.0)
            }
            (Self::Boolean, Datum::Flag(_)) => true,
            (Self::Time, Datum::Text(text)) => minute_of(text).is_some(),
            (Self::Day, Datum::Text(text)) => DAYS.contains(&text.as_str()),
            (Self::Enum(values), Datum::Text(text)) => values.contains(text),
            (Self::Text, Datum::Text(text)) => !text.is_empty(),
            _ => false,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Fact {
    pub domain: Domain,
    pub required: bool,
    pub default: Option<Datum>,
}

impl Fact {
    pub fn read(fact: &Value) -> Result<Self, Error> {
        let domain = match text(fact, "type")? {
            "number" => Domain::Number {
                min: fact["min"].as_f64().unwrap_or(f64::MIN),
                max: fact["max"].as_f64().unwrap_or(f64::MAX),
                whole: fact["integer"] == true,
            },
            "boolean" => Domain::Boolean,
            "time" => Domain::Time,
            "day" => Domain::Day,
            "enum" => Domain::Enum(texts(fact, "values").map(str::to_owned).collect()),
            "string" => Domain::Text,
            other => return Err(unreadable(other)),
        };
        Ok(Self {
            domain,
            required: fact["required"] == true,
            default: fact.get("default").map(Datum::from),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Op {
    pub fn read(op: &str) -> Result<Self, Error> {
        match op {
            "<" => Ok(Self::Less),
            "<=" => Ok(Self::AtMost),
            "==" => Ok(Self::Equal),
            "!=" => Ok(Self::Unequal),
            ">=" => Ok(Self::AtLeast),
            ">" => Ok(Self::Greater),
            other => Err(unreadable(other)),
        }
    }

    fn holds<T: PartialOrd>(self, left: &T, right: &T) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

/// What a condition asks of a valid value.
#[derive(Debug, PartialEq)]
pub enum Test {
    Compare(Op, Datum),
    /// Sorted.
    Among(IndexSet<Datum, FixedState>),
    /// From the first time up to the second, past midnight if need be.
    Between([Datum; 2]),
}

impl Test {
    pub fn passes(&self, datum: &Datum) -> bool {
        match self {
            Self::Compare(op, bound) => op.holds(datum, bound),
            Self::Among(values) => values.contains(datum),
            Self::Between([from, to]) if from < to => from <= datum && datum < to,
            Self::Between([from, to]) => from <= datum || datum < to,
        }
    }

    /// The values at which the result can change.
    pub fn constants(&self) -> Box<dyn Iterator<Item = &Datum> + '_> {
        match self {
            Self::Compare(_, bound) => Box::new(std::iter::once(bound)),
            Self::Among(values) => Box::new(values.iter()),
            Self::Between(ends) => Box::new(ends.iter()),
        }
    }

    fn among(values: impl Iterator<Item = Datum>) -> Self {
        let mut values: IndexSet<_, _> = values.collect();
        values.sort_by(Datum::order);
        Self::Among(values)
    }
}

#[derive(Debug, PartialEq)]
pub struct Condition {
    pub fact: String,
    pub test: Test,
}

impl Condition {
    pub fn read(condition: &Value, domain: &Domain) -> Result<Self, Error> {
        let test = match text(condition, "op")? {
            "in" => Test::among(list(condition, "values").iter().map(Datum::from)),
            "days" => Test::among(list(condition, "days").iter().map(Datum::from)),
            "between" => Test::Between([(&condition["from"]).into(), (&condition["to"]).into()]),
            // Days do not sort as their names do, so a comparison becomes the list of those that pass.
            op if *domain == Domain::Day => {
                let (op, bound) =
                    (Op::read(op)?, DAYS.iter().position(|&day| condition["value"] == day));
                let passing = (0..DAYS.len()).filter(|&day| op.holds(&Some(day), &bound));
                Test::among(passing.map(|day| Datum::Text(DAYS[day].to_owned())))
            }
            op => Test::Compare(Op::read(op)?, (&condition["value"]).into()),
        };
        Ok(Self { fact: text(condition, "fact")?.to_owned(), test })
    }
}
