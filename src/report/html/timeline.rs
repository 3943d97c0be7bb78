//! A log's outcomes over time.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::Status;
use crate::backtest::Moment;
use crate::words::counted;

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;

/// The lengths in minutes that a column may have, until whole days do.
const STEPS: [i64; 7] = [1, 5, 15, HOUR, 3 * HOUR, 6 * HOUR, DAY];
const MOST_COLUMNS: i64 = 100;

/// Counts of outcomes for each minute that had an event. Events may come in any order.
#[derive(Debug, Default)]
pub struct Timeline {
    minutes: HashMap<i64, Counts>,
}

/// One count for each status, then one for events with missing facts.
type Counts = [u64; Status::ALL.len() + 1];

impl Timeline {
    /// Counts one event.
    pub fn record(&mut self, (at, status): Moment) {
        let counts = self.minutes.entry(at.millis().div_euclid(MINUTE)).or_default();
        counts[status.map_or(Status::ALL.len(), |status| status as usize)] += 1;
    }

    /// The length of a column in minutes, and every column from the first event to the last.
    fn columns(&self) -> (i64, Vec<(i64, Counts)>) {
        let Some((&first, &last)) = self.minutes.keys().minmax().into_option() else {
            return (1, Vec::new());
        };
        let least = (last - first) / MOST_COLUMNS + 1;
        let step = STEPS.into_iter().find(|&step| step >= least).unwrap_or((least / DAY + 1) * DAY);
        let (first, last) = (first.div_euclid(step), last.div_euclid(step));
        let mut columns = (first..=last).map(|at| (at * step, Counts::default())).collect_vec();
        for (minute, counts) in &self.minutes {
            let (_, column) = &mut columns[(minute.div_euclid(step) - first) as usize];
            column.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        (step, columns)
    }
}

impl Serialize for Timeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (step, columns) = self.columns();
        let columns = columns.into_iter().map(|(start, counts)| {
            let names = Status::NAMES.iter().copied().chain(["missingFacts"]);
            (start * MINUTE, Value::from_iter(names.zip(counts)))
        });
        let step = match step {
            DAY.. => counted(step / DAY, "day"),
            HOUR.. => counted(step / HOUR, "hour"),
            _ => counted(step, "minute"),
        };
        json!({ "step": step, "columns": columns.collect_vec() }).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Timestamp;

    fn columns(times: &[&str]) -> (i64, Vec<u64>) {
        let mut timeline = Timeline::default();
        for time in times {
            timeline.record((Timestamp::parse(time).unwrap(), Some(Status::Allow)));
        }
        let (step, columns) = timeline.columns();
        (step, columns.iter().map(|(_, counts)| counts[0]).collect())
    }

    #[test]
    fn quiet_stretches_are_kept_and_order_does_not_matter() {
        let times = ["1970-01-01T00:02", "1969-12-31T23:59:30", "1970-01-01T01:02:59+01:00"];
        assert_eq!(columns(&times), (1, vec![1, 0, 0, 2]));
    }

    #[test]
    fn any_span_fits_the_chart() {
        let (_, counts) = columns(&["0000-01-01T00:00", "9999-12-30T00:00"]);
        assert!(counts.len() as i64 <= MOST_COLUMNS + 1);
        assert_eq!(counts.iter().sum::<u64>(), 2);
    }
}
