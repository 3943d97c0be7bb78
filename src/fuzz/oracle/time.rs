//! Timestamps and times of day.

use jiff::SignedDuration;
use jiff::civil::DateTime;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Takes exactly `count` digits off the front of `rest`.
fn digits(rest: &mut &str, count: usize) -> Option<i64> {
    let (digits, after) = rest.split_at_checked(count)?;
    *rest = after;
    digits.chars().try_fold(0, |number, digit| Some(number * 10 + i64::from(digit.to_digit(10)?)))
}

fn skip(rest: &mut &str, mark: char) -> Option<()> {
    *rest = rest.strip_prefix(mark)?;
    Some(())
}

/// The minutes since midnight of `HH:MM`.
pub fn minutes(mut text: &str) -> Option<i64> {
    let hour = digits(&mut text, 2)?;
    skip(&mut text, ':')?;
    let minute = digits(&mut text, 2)?;
    (text.is_empty() && hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

/// `HH:MM`, modulo a day.
pub fn time_of_day(minutes: i64) -> String {
    let minutes = minutes.rem_euclid(24 * 60);
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

/// The milliseconds since 1970 of a timestamp.
pub fn millis(mut text: &str) -> Option<i64> {
    let rest = &mut text;
    let year = digits(rest, 4)?;
    skip(rest, '-')?;
    let month = digits(rest, 2)?;
    skip(rest, '-')?;
    let day = digits(rest, 2)?;
    skip(rest, 'T')?;
    let (clock, after) = rest.split_at_checked(5)?;
    *rest = after;
    let mut since_midnight = minutes(clock)? * 60_000;
    if skip(rest, ':').is_some() {
        since_midnight += digits(rest, 2).filter(|&second| second < 60)? * 1000;
        if skip(rest, '.').is_some() {
            let count = rest.bytes().take_while(u8::is_ascii_digit).count();
            let places = u32::try_from(count).ok().filter(|places| (1..=9).contains(places))?;
            since_midnight += digits(rest, count)? * 1000 / 10_i64.pow(places);
        }
    }
    let offset = match rest.split_at_checked(1) {
        Some(("+", offset)) => minutes(offset)?,
        Some(("-", offset)) => -minutes(offset)?,
        _ if matches!(*rest, "" | "Z") => 0,
        _ => return None,
    };
    let midnight = DateTime::new(year as i16, month as i8, day as i8, 0, 0, 0, 0).ok()?;
    Some(midnight.duration_since(EPOCH).as_secs() * 1000 + since_midnight - offset * 60_000)
}

/// An instant in UTC, without a zone. There is none past the year 9999.
pub fn timestamp(millis: i64) -> Option<String> {
    Some(EPOCH.checked_add(SignedDuration::from_millis(millis)).ok()?.to_string())
}
