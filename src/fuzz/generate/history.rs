//! Histories whose counts and ages are at the edges of a rulebook's history conditions.

use itertools::Itertools;

use crate::fuzz::Dice;
use crate::fuzz::nodes::{object, text};
use crate::fuzz::oracle::{Book, HistoryCondition, Selector, millis, timestamp};
use crate::json::Node;

/// Midnight, a leap day, the epoch from below, and each way to write a zone.
const NOWS: [&str; 5] = [
    "2026-10-12T23:30:00Z",
    "2026-01-01T00:00",
    "2024-03-01T05:30:00.5+05:30",
    "1970-01-01T00:00:30.123456789Z",
    "2026-10-12T08:15:59-08:00",
];

/// A history is no longer than this for each condition that it is aimed at.
const MOST_ENTRIES: f64 = 200.0;

/// An instant, and the timestamps around the far end of each window that ends at it.
#[derive(Debug)]
pub struct Moment {
    pub now: &'static str,
    /// With their ages in milliseconds, youngest first.
    earlier: Vec<(i64, String)>,
}

/// The ages on either side of both ends of each window, in milliseconds.
pub fn edge_ages(book: &Book) -> Vec<i64> {
    let conditions = book.rules.iter().flat_map(|rule| &rule.history);
    let ends =
        conditions.filter_map(|it| it.within_minutes).chain([0.0]).map(|it| (it * 60_000.0) as i64);
    ends.flat_map(|end| [end - 1, end, end + 1]).sorted().dedup().collect()
}

impl Moment {
    pub fn all(book: &Book) -> [Self; 5] {
        let ages = edge_ages(book);
        NOWS.map(|now| {
            let earlier =
                ages.iter().filter_map(|&age| Some((age, timestamp(millis(now)? - age)?)));
            Self { now, earlier: earlier.collect() }
        })
    }

    /// About as many entries as each condition turns on, mostly ones that it counts, and a few others.
    pub fn history<'a>(
        &'a self,
        dice: &mut Dice,
        book: &'a Book,
        aims: &[HistoryCondition],
        area: usize,
    ) -> Vec<Node<'a>> {
        let mut entries = dice.several(0, 2, |dice| self.entry(dice, book, None, area));
        for aim in aims {
            let count = aim.value.min(MOST_ENTRIES) as usize;
            entries.extend(dice.several(count.saturating_sub(1), count + 1, |dice| {
                self.entry(dice, book, Some(aim), area)
            }));
        }
        entries
    }

    fn entry<'a>(
        &'a self,
        dice: &mut Dice,
        book: &'a Book,
        aim: Option<&HistoryCondition>,
        here: usize,
    ) -> Node<'a> {
        let aim = aim.filter(|aim| aim.value > 3.0 || dice.chance(90));
        let action = member_or_any(dice, aim.map(|aim| &aim.actions), book.actions.len() + 1);
        let area = match aim {
            Some(aim) if aim.same_area => here,
            _ => member_or_any(dice, aim.and_then(|aim| aim.areas.as_ref()), book.areas.len() + 1),
        };
        let window = aim
            .and_then(|aim| aim.within_minutes)
            .map_or(i64::MAX, |it| (it * 60_000.0) as i64 + 1);
        let young = &self.earlier[..self.earlier.partition_point(|(age, _)| *age <= window)];
        object([
            (book.words.action, text(book.actions.get(action).map_or("ghost", |it| &it.named.id))),
            (book.words.area, text(book.areas.get(area).map_or("nowhere", |it| &it.id))),
            ("at", text(dice.pick(young).map_or(self.now, |(_, at)| at))),
        ])
    }
}

/// One of a selector's members or, if there is none, any number below `count`.
pub fn member_or_any(dice: &mut Dice, selector: Option<&Selector>, count: usize) -> usize {
    let member = selector.and_then(|it| it.members().nth(dice.below(it.members().count())));
    member.unwrap_or_else(|| dice.below(count))
}
