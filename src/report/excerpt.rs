//! The little of a file that is shown with a diagnostic.

use std::ops::Range;

use super::escape::{shortened, visible};
use crate::document::Location;

/// How many characters are kept before the marked part, of it, and after it.
const BEFORE: usize = 40;
const MARKED: usize = 100;
const AFTER: usize = 40;

/// How many more lines are shown of a value that has several, so that `{` is not all one sees.
const MORE_LINES: usize = 2;

/// A few short, escaped lines of a file. Making one takes no longer when the file's lines are long.
pub(super) struct Excerpt {
    pub(super) text: String,
    /// The bytes of `text` to underline, all on its first line.
    pub(super) marked: Range<usize>,
}

impl Excerpt {
    pub(super) fn of(location: &Location) -> Self {
        let [before, stretch, after] = location.split();
        let mut text = shown(&line_ending(before, BEFORE));
        let start = text.len();
        let (marked, mut rest) = first_line(stretch, MARKED);
        text.push_str(&marked);
        let marked = start..text.len();
        if stretch.chars().nth(MARKED).is_none() && rest.is_none() {
            text.push_str(&first_line(after, AFTER).0);
        }
        for _ in 0..MORE_LINES {
            let Some(more) = rest.filter(|more| !more.is_empty()) else { break };
            let line;
            (line, rest) = first_line(more, MARKED);
            text.push('\n');
            text.push_str(&line);
        }
        Self { text, marked }
    }

    /// The first line in three parts: before, in and after the mark.
    pub(super) fn first_line(&self) -> [&str; 3] {
        let after = self.text[self.marked.end..].lines().next().unwrap_or_default();
        [&self.text[..self.marked.start], &self.text[self.marked.clone()], after]
    }
}

/// The first line, cut to `limit` characters; and the lines after it, if it ended within the limit.
fn first_line(text: &str, limit: usize) -> (String, Option<&str>) {
    match text.char_indices().take(limit + 1).find(|&(_, c)| c == '\n') {
        Some((end, _)) => (shown(text[..end].trim_end_matches('\r')), Some(&text[end + 1..])),
        None => (shown(&shortened(text, limit)), None),
    }
}

/// The last `limit` characters of the last line.
fn line_ending(text: &str, limit: usize) -> String {
    let mut backwards = text.char_indices().rev().enumerate();
    match backwards.find(|&(count, (_, c))| c == '\n' || count == limit) {
        Some((_, (at, '\n'))) => text[at + 1..].into(),
        Some((_, (at, _))) => format!("…{}", &text[at..]),
        None => text.into(),
    }
}

fn shown(line: &str) -> String {
    visible(&line.replace('\t', "    ")).into_owned()
}
