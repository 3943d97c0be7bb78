//! Records of a stream that have been cut out but not yet parsed.

use std::ops::Range;

use super::{Error, Node, Position, likely_slip, utf8};

/// Some consecutive records, not yet parsed.
pub struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) start: Position,
    pub(super) records: Vec<Range<usize>>,
}

impl Batch {
    /// The records, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.records.iter().map(|range| Record { batch: self, start: range.start, end: range.end })
    }
}

/// One value of a stream.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    batch: &'a Batch,
    start: usize,
    end: usize,
}

impl<'a> Record<'a> {
    /// Parses it. An error's position is in the whole stream.
    pub fn parse(self) -> Result<Node<'a>, Error> {
        let bytes = &self.batch.bytes[self.start..self.end];
        utf8(bytes).and_then(Node::parse).map_err(|Error { mut message, position }| {
            let line =
                bytes.split(|&byte| byte == b'\n').nth(position.line - 1).unwrap_or_default();
            let (before, here) = line.split_at(line.len().min(position.column - 1));
            let after_return =
                before.ends_with(b"\r").then_some("lines must end in LF or CRLF, not in CR alone");
            message.extend(likely_slip(here).or(after_return).map(|slip| format!(" ({slip})")));
            Error { message, position: position.within(self.position()) }
        })
    }

    /// Where in the stream it starts.
    pub fn position(self) -> Position {
        self.batch.start.after(&self.batch.bytes[..self.start])
    }
}
