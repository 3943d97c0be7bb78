//! The facts and periods that come from the gate's clock.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde_json::Value;

use crate::named::named_enum;
use crate::values::{DAYS, TimeOfDay, Timestamp};

named_enum! {
    /// When a total starts again from 0.
    pub enum Period {
        /// At midnight.
        Day = "day",
        /// On Monday.
        Week = "week",
        /// On the first of the month.
        Month = "month",
        /// Never.
        Lifetime = "lifetime",
    }
}

/// Local time, and the facts that tell it.
#[derive(Debug)]
pub(super) struct Clock {
    pub time: Option<String>,
    pub day: Option<String>,
    pub offset_minutes: i64,
}

impl Clock {
    pub fn facts(&self, now: Timestamp) -> impl Iterator<Item = (String, Value)> {
        let local = self.local(now);
        let time =
            TimeOfDay::from_minutes(i64::from(local.hour()) * 60 + i64::from(local.minute()));
        let day = DAYS[local.weekday().to_monday_zero_offset() as usize];
        let time = self.time.clone().map(|fact| (fact, time.to_string().into()));
        time.into_iter().chain(self.day.clone().map(|fact| (fact, day.into())))
    }

    /// The name of the total of `fact` for the period that `now` is in. Stores hold these names.
    pub fn ledger(&self, fact: &str, period: Period, now: Timestamp) -> String {
        let format = match period {
            Period::Day => "%Y-%m-%d",
            Period::Week => "%G-W%V",
            Period::Month => "%Y-%m",
            Period::Lifetime => return fact.into(),
        };
        format!("{fact} {}", self.local(now).strftime(format))
    }

    fn local(&self, now: Timestamp) -> DateTime {
        let shifted =
            jiff::Timestamp::from_millisecond(now.millis() + self.offset_minutes * 60_000);
        Offset::UTC.to_datetime(shifted.unwrap_or(jiff::Timestamp::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_and_periods_follow_local_time() {
        let clock = Clock { time: Some("t".into()), day: Some("d".into()), offset_minutes: 90 };
        let now = Timestamp::parse("2024-12-29T23:00Z").unwrap();
        assert_eq!(
            clock.facts(now).collect::<Value>(),
            serde_json::json!({"t": "00:30", "d": "mon"})
        );
        let ledgers: Vec<_> =
            Period::ALL.iter().map(|&period| clock.ledger("sum", period, now)).collect();
        assert_eq!(ledgers, ["sum 2024-12-30", "sum 2025-W01", "sum 2024-12", "sum"]);
    }
}
