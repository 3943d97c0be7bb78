//! Times of day and days of the week.

use std::fmt;

/// The days of the week, in the formats' order.
pub const DAYS: &[&str] = &["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// How many times of day there are.
pub const MINUTES_A_DAY: i64 = 24 * 60;

/// `HH:MM`, from 00:00 to 23:59.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeOfDay(i64);

impl TimeOfDay {
    /// Reads exactly `HH:MM`.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        let &[h1, h2, b':', m1, m2] = text.as_bytes() else { return None };
        let (hour, minute) = (digits(&[h1, h2])?, digits(&[m1, m2])?);
        (hour < 24 && minute < 60).then_some(Self(hour * 60 + minute))
    }

    /// The time so many minutes after a midnight.
    pub fn from_minutes(minutes: i64) -> Self {
        Self(minutes.rem_euclid(MINUTES_A_DAY))
    }

    /// Minutes since midnight.
    pub fn minutes(self) -> i64 {
        self.0
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 60, self.0 % 60)
    }
}

/// The value of a few ASCII digits. `str::parse` would also take a sign.
#[inline]
pub(super) fn digits(bytes: &[u8]) -> Option<i64> {
    bytes.iter().try_fold(0, |value, byte| {
        byte.is_ascii_digit().then(|| value * 10 + i64::from(byte - b'0'))
    })
}
