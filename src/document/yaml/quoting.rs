//! Selectors and operators that YAML takes for its own syntax: `*`, `!x`, `!=`, `>` and `>=`.
//!
//! Some fail to parse, and need only a better message. Others parse: `[!refund]` is a list with one
//! empty, tagged item, and `! refund` is `refund`, the opposite of what was meant.

use std::ops::Range;
use std::sync::Arc;

use serde_saphyr::granit_parser::{ErrorKind, Event, ScalarStyle, Span};

use super::{Error, Source, offset};

/// Refuses a tag, and a lone `>`, which parses as an empty block of text.
pub(super) fn check(source: &Arc<Source>, event: &Event<'_>, span: &Span) -> Result<(), Error> {
    let start = match (span.tag_start(), event.scalar()) {
        (Some(tag), _) => Some(offset(tag)),
        (_, Some((text, ScalarStyle::Folded { .. }))) if text.trim().is_empty() => {
            source.text()[..offset(span.end)].rfind('>')
        }
        _ => None,
    };
    start.and_then(|start| needs_quotes(source, start)).map_or(Ok(()), Err)
}

/// The better message for a parse error at `at`, if missing quotes are its cause.
pub(super) fn explain(source: &Arc<Source>, at: usize, kind: &ErrorKind) -> Option<Error> {
    let mut error = needs_quotes(source, at)?;
    if *kind == ErrorKind::UnknownAnchor {
        error.message.push_str(", and no anchor has this name");
    }
    Some(error)
}

fn needs_quotes(source: &Arc<Source>, at: usize) -> Option<Error> {
    let span = word_around(source.text(), at)?;
    let word = &source.text()[span.clone()];
    let meaning = match word.chars().next()? {
        '*' => "an alias",
        '!' => "a tag",
        '>' => "the start of a block of text",
        _ => return None,
    };
    Some(Error {
        code: "needs-quotes",
        message: format!("YAML reads an unquoted `{word}` as {meaning}"),
        help: Some(format!("quote it: \"{word}\"")),
        location: source.at(span),
    })
}

fn word_around(text: &str, at: usize) -> Option<Range<usize>> {
    let in_word = |c: char| !c.is_whitespace() && !"[]{},".contains(c);
    let (before, after) = text.split_at_checked(at)?;
    let start = before.trim_end_matches(in_word).len();
    Some(start..text.len() - after.trim_start_matches(in_word).len())
}
