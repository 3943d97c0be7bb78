//! Cuts a stream of JSON values into batches that can be parsed on other threads.

use std::io::{self, Read};
use std::mem;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::{BYTE_ORDER_MARK, Batch, Error, Position};

/// The most that one record of a stream may take.
pub const MAX_RECORD_BYTES: usize = 64 << 20;

/// Large enough that threads seldom wait on each other, and small enough to stay in the cache.
const BATCH_BYTES: usize = 256 << 10;

/// Why a stream could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    /// The bytes could not be had.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes are not acceptable JSON.
    #[error(transparent)]
    Json(#[from] Error),
}

/// The records of a stream, a [`Batch`] at a time: JSON Lines, or values that each span several lines.
pub struct Records<R> {
    input: R,
    at_end: bool,
    /// Bytes read but not yet handed out, and where they start.
    pending: Vec<u8>,
    position: Position,
    unwraps_list: bool,
    layout: Option<Layout>,
    /// Held back until the good records before it have been handed out.
    fault: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Lines,
    Values,
    List(Expected),
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Opening,
    FirstItem,
    Item,
    Comma,
    Nothing,
}

impl<R: Read> Records<R> {
    /// Each top-level value of `input` is a record.
    pub fn new(input: R) -> Self {
        let (pending, position) = (Vec::new(), Position::START);
        Self {
            input,
            at_end: false,
            pending,
            position,
            unwraps_list: false,
            layout: None,
            fault: None,
        }
    }

    /// Likewise, but if `input` is one list, its items are the records.
    pub fn or_list_items(input: R) -> Self {
        Self { unwraps_list: true, ..Self::new(input) }
    }

    fn next_batch(&mut self) -> Result<Option<Batch>, StreamError> {
        while self.fault.is_none() && !self.at_end {
            self.read_more()?;
            let mut records = Vec::new();
            let used = match self.layout.or_else(|| self.detect_layout()) {
                Some(Layout::Lines) => self.cut_lines(&mut records),
                Some(layout) => self.cut_values(layout, &mut records),
                None => 0,
            };
            let rest = self.pending.split_off(used);
            let batch = Batch {
                bytes: mem::replace(&mut self.pending, rest),
                start: self.position,
                records,
            };
            self.position = self.position.after(&batch.bytes);
            if self.pending.len() > MAX_RECORD_BYTES && self.fault.is_none() {
                self.refuse(0, format!("one record is larger than {} MiB", MAX_RECORD_BYTES >> 20));
            }
            if !batch.records.is_empty() {
                return Ok(Some(batch));
            }
        }
        self.fault.take().map_or(Ok(None), |fault| Err(fault.into()))
    }

    /// Takes what has arrived, so that a caller who waits for each answer gets it. A long record is
    /// doubled instead, which keeps rescanning it linear.
    fn read_more(&mut self) -> io::Result<()> {
        let held = self.pending.len();
        let read = if held > BATCH_BYTES {
            (&mut self.input)
                .take(held.min(MAX_RECORD_BYTES + 1 - held) as u64)
                .read_to_end(&mut self.pending)?
        } else {
            self.pending.resize(held + BATCH_BYTES, 0);
            let read = self.input.read(&mut self.pending[held..])?;
            self.pending.truncate(held + read);
            read
        };
        self.at_end = read == 0;
        Ok(())
    }

    fn detect_layout(&mut self) -> Option<Layout> {
        if self.position == Position::START && self.pending.starts_with(BYTE_ORDER_MARK) {
            self.pending.drain(..BYTE_ORDER_MARK.len());
        }
        let content = past_white_space(&self.pending);
        self.layout = match memchr::memchr(b'\n', content) {
            _ if self.unwraps_list && content.starts_with(b"[") => {
                Some(Layout::List(Expected::Opening))
            }
            Some(end) if serde_json::from_slice::<IgnoredAny>(&content[..end]).is_err() => {
                Some(Layout::Values)
            }
            Some(_) => Some(Layout::Lines),
            None => self.at_end.then_some(Layout::Lines),
        };
        self.layout
    }

    fn cut_lines(&self, records: &mut Vec<Range<usize>>) -> usize {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &self.pending)
            .chain(self.at_end.then_some(self.pending.len()))
        {
            if !past_white_space(&self.pending[start..end]).is_empty() {
                records.push(start..end);
            }
            start = end + 1;
        }
        start.min(self.pending.len())
    }

    fn cut_values(&mut self, mut layout: Layout, records: &mut Vec<Range<usize>>) -> usize {
        use Expected::{Comma, FirstItem, Item, Nothing, Opening};
        let mut at = 0;
        while self.fault.is_none() {
            at = self.pending.len() - past_white_space(&self.pending[at..]).len();
            let punctuation = match (layout, self.pending.get(at)) {
                (Layout::List(expected), None) if self.at_end && expected != Nothing => {
                    Err("the list is not closed")
                }
                (_, None) => break,
                (Layout::List(Opening), _) => Ok(FirstItem),
                (Layout::List(Comma), Some(b',')) => Ok(Item),
                (Layout::List(Comma | FirstItem), Some(b']')) => Ok(Nothing),
                (Layout::List(Comma), _) => Err("expected `,` or `]`"),
                (Layout::List(Nothing), _) => Err("there is text after the list"),
                _ => {
                    let Some(end) = self.end_of_value(at) else { break };
                    records.push(at..end);
                    (at, layout) =
                        (end, if layout == Layout::Values { layout } else { Layout::List(Comma) });
                    continue;
                }
            };
            match punctuation {
                Ok(expected) => (at, layout) = (at + 1, Layout::List(expected)),
                Err(message) => self.refuse(at, message.into()),
            }
        }
        self.layout = Some(layout);
        at
    }

    /// A value that does not parse gets the rest of the bytes: parsing it again reports the fault.
    fn end_of_value(&self, start: usize) -> Option<usize> {
        let mut values =
            serde_json::Deserializer::from_slice(&self.pending[start..]).into_iter::<IgnoredAny>();
        let (end, may_go_on) = match values.next()? {
            Ok(_) => (start + values.byte_offset(), true),
            // A number that is cut short can read as a syntax error, not as an early end.
            Err(error) => {
                let stop = Error::from(error).position;
                let end = Position::START.after(&self.pending[start..]);
                (self.pending.len(), stop.line == end.line && stop.column + 1 >= end.column)
            }
        };
        (self.at_end || !may_go_on || end < self.pending.len()).then_some(end)
    }

    fn refuse(&mut self, offset: usize, message: String) {
        self.fault =
            Some(Error { message, position: self.position.after(&self.pending[..offset]) });
    }
}

/// Unlike `trim_ascii_start`, this leaves a form feed, which is no white space in JSON.
fn past_white_space(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| b" \t\n\r".contains(byte)).count()..]
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Batch, StreamError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_batch().transpose();
        self.at_end |= matches!(batch, Some(Err(_)));
        batch
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Hands over a few bytes at a time, as a pipe may.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(self.1 as u64).read(buffer)
        }
    }

    fn read(text: &str) -> Result<Value, String> {
        let in_pieces = |size| {
            let mut values = Vec::new();
            for batch in Records::or_list_items(Trickle(text.as_bytes(), size)) {
                for record in batch.map_err(|error| error.to_string())?.records() {
                    values.push(record.parse().map_err(|error| error.to_string())?.into());
                }
            }
            Ok(Value::Array(values))
        };
        for size in 1..8 {
            assert_eq!(in_pieces(size), in_pieces(usize::MAX), "in pieces of {size}");
        }
        in_pieces(usize::MAX)
    }

    #[test]
    fn every_layout_gives_the_same_records() {
        for text in [
            "{\"a\":-1.5e1}\n\"é\"\n123",
            "\u{feff}\r\n{\"a\":-1.5e1}\r\n\r\n  \r\n\"é\"\r\n123\r\n",
            "{\n \"a\": -1.5e1\n}\n\"é\" 123",
            "\u{feff} [{\"a\":-1.5e1},\n\"é\" , 123]\n",
        ] {
            assert_eq!(read(text), Ok(json!([{"a": -15.0}, "é", 123])), "{text:?}");
        }
        assert_eq!(read(""), Ok(json!([])));
        assert_eq!(read("[ ]"), Ok(json!([])));
    }

    #[test]
    fn a_fault_is_placed_in_the_whole_stream() {
        for (text, fault) in [
            ("{}\n\n{\"a\":}\n", "line 3, column 6: expected value"),
            ("{}\n{\"a\":1\n{}\n", "line 2, column 6: EOF while parsing an object"),
            ("[{},\n {} {}]", "line 2, column 5: expected `,` or `]`"),
            ("[{}, {\"a\":1,\"a\":1}]", "line 1, column 15: the key \"a\" is repeated"),
            ("{}\n{\"a\":NaN}", "line 2, column 6: expected value (a number must be finite)"),
            (
                "{}\r{}\r",
                "line 1, column 4: trailing characters (lines must end in LF or CRLF, not in CR alone)",
            ),
            ("\x0c[{}]", "line 1, column 1: expected value"),
            ("[{},\x0c{}]", "line 1, column 5: expected value"),
            ("{}\n\x0c\n{}", "line 2, column 1: expected value"),
            ("[{},]", "line 1, column 5: expected value"),
            ("[{},\n{}", "line 2, column 3: the list is not closed"),
            ("[{}]\n[{}]", "line 2, column 1: there is text after the list"),
        ] {
            assert_eq!(read(text), Err(fault.into()), "{text:?}");
        }
    }

    #[test]
    fn an_endless_record_is_refused() {
        let fault = Records::new(io::repeat(b'x')).find_map(Result::err).unwrap();
        assert_eq!(fault.to_string(), "line 1, column 1: one record is larger than 64 MiB");
    }
}
