//! Doubles and whole doubles as codes, and choosing a number that a person would type.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Code;

/// Up to here every whole number is a double; from here on every double is whole.
const DENSE_LIMIT: f64 = 9_007_199_254_740_992.0;

/// A finite double that is written as `3`, not `3.0`.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::from(*self).serialize(serializer)
    }
}

impl From<Number> for Value {
    fn from(Number(number): Number) -> Self {
        if is_whole(number) && number.abs() <= DENSE_LIMIT {
            Self::from(number as i64)
        } else {
            Self::from(number)
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::from(*self).fmt(f)
    }
}

/// Which doubles a number fact takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Scale {
    Any,
    Whole,
}

impl Scale {
    /// Neighbours on the scale get consecutive codes; `-0` and `0` both get 0.
    #[inline]
    pub fn encode(self, number: f64) -> Option<Code> {
        let size = number.abs();
        let code = match self {
            Self::Any => bits(size),
            Self::Whole if !is_whole(size) => return None,
            Self::Whole if size <= DENSE_LIMIT => size as Code,
            Self::Whole => bits(size) - bits(DENSE_LIMIT) + DENSE_LIMIT as Code,
        };
        Some(if number < 0.0 { -code } else { code })
    }

    pub fn decode(self, code: Code) -> f64 {
        let size = match (self, code.abs()) {
            (Self::Any, size) => f64::from_bits(size as u64),
            (Self::Whole, size) if size <= DENSE_LIMIT as Code => size as f64,
            (Self::Whole, size) => {
                f64::from_bits((size - DENSE_LIMIT as Code + bits(DENSE_LIMIT)) as u64)
            }
        };
        if code < 0 { -size } else { size }
    }
}

#[inline]
fn bits(size: f64) -> Code {
    size.to_bits() as Code
}

#[inline]
fn is_whole(number: f64) -> bool {
    number.abs() >= DENSE_LIMIT || (number as i64) as f64 == number
}

/// The number in `low..=high` with the fewest decimals, and of those the nearest to zero; and how many it has.
pub(super) fn plainest(low: f64, high: f64) -> (u32, f64) {
    const MOST_DECIMALS: u32 = 15;
    if high < 0.0 {
        let (decimals, mirrored) = plainest(-high, -low);
        return (decimals, -mirrored);
    }
    let low = low.max(0.0);
    (0..=MOST_DECIMALS)
        .find_map(|decimals| {
            let unit = 10_u64.pow(decimals) as f64;
            let steps = (low * unit).floor();
            let number = [steps / unit, (steps + 1.0) / unit]
                .into_iter()
                .find(|n| (low..=high).contains(n))?;
            Some((decimals, number))
        })
        .unwrap_or((u32::MAX, low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_doubles_get_consecutive_codes() {
        for number in
            [-1e300, -DENSE_LIMIT, -1.0, -5e-324, -0.0, 0.0, 0.1, DENSE_LIMIT, f64::MAX.next_down()]
        {
            let code = Scale::Any.encode(number).unwrap();
            assert_eq!(
                (Scale::Any.decode(code), Scale::Any.decode(code + 1)),
                (number, number.next_up())
            );
        }
    }

    #[test]
    fn neighbouring_whole_doubles_get_consecutive_codes() {
        let top = DENSE_LIMIT;
        for (number, next) in [
            (-top - 2.0, -top),
            (-1.0, 0.0),
            (-0.0, 1.0),
            (top - 1.0, top),
            (top, top + 2.0),
            (1e18, 1e18 + 128.0),
        ] {
            let code = Scale::Whole.encode(number).unwrap();
            assert_eq!((Scale::Whole.decode(code), Scale::Whole.decode(code + 1)), (number, next));
        }
        assert_eq!(Scale::Whole.encode(0.5), None);
        assert_eq!(Scale::Whole.encode(top / 2.0 - 0.5), None);
    }

    #[test]
    fn the_plainest_number_is_one_a_person_would_type() {
        assert_eq!(plainest(500_f64.next_up(), f64::MAX), (0, 501.0));
        assert_eq!(plainest(-3.0, 7.0), (0, 0.0));
        assert_eq!(plainest(f64::MIN, -2.5), (0, -3.0));
        assert_eq!(plainest(0.07, 0.0799), (2, 0.07));
        assert_eq!(plainest(0.3_f64.next_up(), 0.9), (1, 0.4));
        assert_eq!(plainest(1_f64.next_up(), 1_f64.next_up()).1, 1_f64.next_up());
    }

    #[test]
    fn whole_numbers_are_written_without_a_point() {
        assert_eq!(
            [3.0, -0.0, 0.25, 1e300].map(|n| Number(n).to_string()),
            ["3", "0", "0.25", "1e+300"]
        );
    }
}
