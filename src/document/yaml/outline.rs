//! Finds where each value of a YAML document is written.

use itertools::Itertools;
use serde_saphyr::granit_parser::{Event, Parser, Span};

use super::offset;
use crate::document::outline::{Children, Outline};

/// The outline of a text that has been read as YAML, so that its depth is known to be limited.
pub(in crate::document) fn outline(text: &str) -> Outline {
    let mut events = Parser::new_from_str(text).map_while(Result::ok).filter(|(event, _)| {
        event.is_node() || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
    });
    events.next().map_or_default(|first| read(&first, &mut events))
}

/// Reads the value that begins with the given event.
fn read<'a>(
    (event, span): &(Event<'a>, Span),
    events: &mut impl Iterator<Item = (Event<'a>, Span)>,
) -> Outline {
    let mut value = offset(span.start)..offset(span.end);
    let is_mapping = matches!(event, Event::MappingStart { .. });
    if !is_mapping && !matches!(event, Event::SequenceStart { .. }) {
        return Outline { key: None, value, children: Children::None.into() };
    }
    let mut entries = Vec::new();
    while let Some(next @ (event, span)) = &events.next() {
        if !event.is_node() {
            // A block has no closing bracket: it ends with its last entry.
            if !span.is_empty() {
                value.end = offset(span.end);
            }
            break;
        }
        let entry = read(next, events);
        value.end = entry.value.end;
        entries.push((event.scalar().map_or("", |(text, _)| text).to_owned(), entry));
    }
    let children = if is_mapping {
        let members = entries
            .into_iter()
            .tuples()
            .map(|((name, key), (_, member))| (name, Outline { key: Some(key.value), ..member }));
        Children::Members(members.collect())
    } else {
        Children::Items(entries.into_iter().map(|(_, item)| item).collect())
    };
    Outline { key: None, value, children: children.into() }
}
