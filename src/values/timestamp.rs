//! Instants, in the formats' narrow subset of ISO 8601.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, datetime};

use super::TimeOfDay;
use super::clock::digits;

const EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);

/// An instant, to the millisecond.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

impl Timestamp {
    /// The start of 1970.
    pub const EPOCH: Self = Self(0);

    /// Reads `YYYY-MM-DDTHH:MM[:SS[.fraction]][Z|±HH:MM]`. No offset means UTC.
    ///
    /// The grammar is checked here because date libraries accept more: leap seconds, commas, lower case.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.split_at_checked(11)?;
        let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2, b'T'] = date.as_bytes() else {
            return None;
        };
        let (year, month, day) =
            (digits(&[y1, y2, y3, y4])?, digits(&[m1, m2])?, digits(&[d1, d2])?);
        let midnight =
            Date::new(year as i16, month as i8, day as i8).ok()?.duration_since(EPOCH.date());
        let (time, rest) = rest.split_at_checked(5)?;
        let (millis, offset) = seconds(rest)?;
        let minutes = TimeOfDay::parse(time)?.minutes() - offset_minutes(offset)?;
        Some(Self(midnight.as_secs() * 1000 + minutes * 60_000 + millis))
    }

    /// The instant so many milliseconds after 1970 began, if that is in the years 0000 to 9999.
    pub fn from_millis(millis: i64) -> Option<Self> {
        Self(millis).in_utc().filter(|utc| utc.year() >= 0).map(|_| Self(millis))
    }

    /// Milliseconds since 1970 began.
    pub fn millis(self) -> i64 {
        self.0
    }

    fn in_utc(self) -> Option<DateTime> {
        EPOCH.checked_add(SignedDuration::from_millis(self.0)).ok()
    }
}

/// The milliseconds of a leading `:SS[.fraction]`, if any, and what follows.
fn seconds(text: &str) -> Option<(i64, &str)> {
    let Some(text) = text.strip_prefix(':') else { return Some((0, text)) };
    let (whole, rest) = text.split_at_checked(2)?;
    let millis = digits(whole.as_bytes()).filter(|&seconds| seconds < 60)? * 1000;
    let Some(rest) = rest.strip_prefix('.') else { return Some((millis, rest)) };
    let (fraction, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let missing_digits = 9_usize.checked_sub(fraction.len()).filter(|_| !fraction.is_empty())?;
    let nanos = digits(fraction.as_bytes())? * 10_i64.pow(missing_digits as u32);
    Some((millis + nanos / 1_000_000, rest))
}

fn offset_minutes(text: &str) -> Option<i64> {
    match text.split_at_checked(1) {
        Some(("+", size)) => Some(TimeOfDay::parse(size)?.minutes()),
        Some(("-", size)) => Some(-TimeOfDay::parse(size)?.minutes()),
        _ => matches!(text, "" | "Z").then_some(0),
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.in_utc() {
            Some(utc) => write!(f, "{utc}Z"),
            // An offset can carry the last day of 9999 past the end of the calendar.
            None => write!(
                f,
                "{}-23:59",
                EPOCH.saturating_add(SignedDuration::from_millis(self.0 - 1439 * 60_000))
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_reads_and_round_trips() {
        for (text, millis) in [
            ("1970-01-01T00:00", 0),
            ("1970-01-01T01:00:05Z", 3_605_000),
            ("1970-01-01T00:00:00.5", 500),
            ("1970-01-01T00:00:00.123999999Z", 123),
            ("1970-01-01T00:00+01:30", -5_400_000),
            ("1970-01-01T00:00:00.01-00:01", 60_010),
            ("2024-02-29T00:00Z", 1_709_164_800_000),
            ("0000-01-01T00:00", -62_167_219_200_000),
            ("9999-12-31T23:59-00:01", 253_402_300_800_000),
        ] {
            let instant = Timestamp::parse(text).unwrap();
            assert_eq!(instant.millis(), millis, "{text}");
            assert_eq!(Timestamp::parse(&instant.to_string()), Some(instant), "{text}");
        }
    }

    #[test]
    fn near_misses_are_refused() {
        let day = "2026-01-01";
        for time in [
            "",
            " 10:00",
            "t10:00",
            "T24:00",
            "T10:60",
            "T10:00:60",
            "T10:00.5",
            "T10:00:00.",
            "T1:000",
            "T10:00z",
        ] {
            assert_eq!(Timestamp::parse(&format!("{day}{time}")), None, "{time}");
        }
        for tail in [".1234567890", "+24:00", "+0100", "Z ", "é", ",5"] {
            assert_eq!(Timestamp::parse(&format!("{day}T10:00:00{tail}")), None, "{tail}");
        }
        assert_eq!(Timestamp::parse("2026-02-29T10:00"), None);
    }

    #[test]
    fn the_calendar_has_two_ends() {
        assert!(Timestamp::from_millis(253_402_300_799_999).is_some());
        assert!(Timestamp::from_millis(253_402_300_800_000).is_none());
        assert!(Timestamp::from_millis(-62_167_219_200_000).is_some());
        assert!(Timestamp::from_millis(-62_167_219_200_001).is_none());
    }
}
