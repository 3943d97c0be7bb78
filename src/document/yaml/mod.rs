//! Reads YAML as the JSON value that its author meant.

mod outline;
mod quoting;

use std::mem;
use std::sync::Arc;

pub(super) use outline::outline;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError};
use serde_saphyr::{
    DuplicateKeyPolicy, MessageFormatter, NonFiniteFloatPolicy, Options, UserMessageFormatter,
};

use super::{Error, Source};
use crate::json::{MAX_DEPTH, Node};

/// How many values and bytes aliases may add to those that are written out.
const ALIASED_VALUES: usize = 1_000_000;
const ALIASED_BYTES: usize = 64 << 20;

pub(super) fn parse(source: &Arc<Source>) -> Result<Node<'_>, Error> {
    let read = || {
        serde_saphyr::from_str_with_options(source.text(), options(source.text().len()))
            .map_err(|error| explain(source, &error))
    };
    // Each parses the whole text. Where both refuse it, the screen has the better message.
    let (screened, node) = rayon::join(|| screen(source), read);
    screened.and(node)
}

fn options(length: usize) -> Options {
    // No text has more events than three a byte, so only aliases can reach these limits.
    let events = 3 * length + ALIASED_VALUES;
    serde_saphyr::options! {
        strict_booleans: true,
        // `010` is 8 to some readers and 10 to others.
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::RejectAlways,
        duplicate_keys: DuplicateKeyPolicy::Error,
        emit_comments: false,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: ALIASED_VALUES },
        budget: serde_saphyr::budget! {
            // Above the limit of `Node`, which then refuses YAML exactly as it does JSON.
            max_depth: MAX_DEPTH + 2,
            max_events: events,
            max_nodes: events,
            max_aliases: events,
            max_merge_keys: events,
            max_total_scalar_bytes: 2 * length + ALIASED_BYTES,
            enforce_alias_anchor_ratio: false,
        },
    }
}

/// Refuses what the deserializer would take silently in another sense than the author's.
fn screen(source: &Arc<Source>) -> Result<(), Error> {
    let mut has_document = false;
    // For each open list or mapping, whether it has a merge key yet.
    let mut merges = Vec::new();
    for event in Parser::new_from_str(source.text()) {
        let (event, span) = event.map_err(|error| explain_scan(source, &error))?;
        quoting::check(source, &event, &span)?;
        let refuse =
            |message| Err(Error::syntax(source.at(offset(span.start)..offset(span.end)), message));
        match event {
            Event::DocumentStart { .. } if mem::replace(&mut has_document, true) => {
                return refuse("a second YAML document starts here, and a file may hold only one");
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => merges.push(false),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => drop(merges.pop()),
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                if value == "<<"
                    && merges.last_mut().is_some_and(|seen| mem::replace(seen, true)) =>
            {
                return refuse(
                    "the key \"<<\" is repeated; to merge several, write `<<: [*a, *b]`",
                );
            }
            _ => {}
        }
    }
    has_document.ok_or_else(|| Error::empty(source))
}

fn explain_scan(source: &Arc<Source>, error: &ScanError) -> Error {
    let at = offset(*error.marker());
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(),
        ErrorKind::MappingValueNotAllowed => {
            "a key cannot start here: check the indentation, or quote a text that has `: ` in it"
                .into()
        }
        ErrorKind::TabInBlockIndentation => "YAML is indented with spaces, not tabs".into(),
        _ => error.info(),
    };
    quoting::explain(source, at, error.kind())
        .unwrap_or_else(|| Error::syntax(source.at_character(at), message))
}

fn explain(source: &Arc<Source>, error: &serde_saphyr::Error) -> Error {
    use serde_saphyr::Error::{AliasReplayLimitExceeded, DuplicateMappingKey, NonFiniteFloat};

    let span = error.location().map(|location| location.span());
    let start = span.and_then(|span| span.byte_offset()).unwrap_or(0) as usize;
    let length = span.and_then(|span| span.byte_len()).unwrap_or(1) as usize;
    let message = match (error.original_error(), error.budget_breach()) {
        (_, Some(BudgetBreach::Depth { .. })) => too_deep(),
        (AliasReplayLimitExceeded { .. }, _) | (_, Some(_)) => {
            "anchors and aliases expand to more than a document may hold".into()
        }
        (DuplicateMappingKey { key: Some(key), .. }, _) => format!("the key {key:?} is repeated"),
        (NonFiniteFloat { .. }, _) => "a number must be finite".into(),
        (cause, _) => UserMessageFormatter.format_message(cause).into_owned(),
    };
    Error::syntax(source.at(start..start + length), message)
}

fn too_deep() -> String {
    format!("a value is nested more than {MAX_DEPTH} levels deep")
}

/// A parser that reads from a string always knows its byte offset.
fn offset(marker: Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}
