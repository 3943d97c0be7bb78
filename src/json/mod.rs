//! Strict JSON reading, canonical text and fingerprints.
//!
//! Everything that ruleproof reads comes through [`Node`], which refuses what ordinary readers let
//! pass: a repeated key would let two programs see two different requests in the same bytes.
//!
//! ```
//! use ruleproof::json;
//!
//! let value = json::parse(br#"{"b": 1.0, "a": "x"}"#)?;
//! assert_eq!(json::canonical(&value), r#"{"a":"x","b":1}"#);
//! assert!(json::parse(br#"{"a": 1, "a": 2}"#).is_err());
//! # Ok::<(), json::Error>(())
//! ```

mod batch;
mod canonical;
mod error;
mod members;
mod node;
mod pipeline;
mod records;
mod strict;

pub use batch::{Batch, Record};
pub use canonical::{Fingerprint, Json, Without, canonical, lower_hex, utf16_order};
pub(crate) use error::likely_slip;
pub use error::{Error, Position};
pub(crate) use members::serialize_members;
pub use node::Node;
pub(crate) use node::Object;
pub use pipeline::{Turn, TurnTaken, in_order};
pub use records::{MAX_RECORD_BYTES, Records, StreamError};
pub use serde_json::Value;
pub use strict::MAX_DEPTH;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads a file's bytes as exactly one JSON value.
pub fn parse(bytes: &[u8]) -> Result<Value, Error> {
    Node::parse(text(bytes)?).map(Value::from)
}

/// A file's bytes as text, less the byte order mark that some editors write.
pub fn text(bytes: &[u8]) -> Result<&str, Error> {
    utf8(bytes.trim_prefix(BYTE_ORDER_MARK))
}

fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    simdutf8::compat::from_utf8(bytes).map_err(|error| Error {
        message: "the text is not UTF-8; save it as UTF-8".into(),
        position: Position::START.after(&bytes[..error.valid_up_to()]),
    })
}

/// One step of a JSON Pointer (RFC 6901), with its leading slash.
pub fn pointer_step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(bytes: &[u8]) -> String {
        parse(bytes).unwrap_err().to_string()
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        assert_eq!(parse(b"\xef\xbb\xbf{\r\n\"a\": 1}\r\n\r\n"), parse(br#"{"a":1}"#));
    }

    #[test]
    fn keys_are_compared_after_unescaping() {
        assert_eq!(
            refusal(b"{\"a\":1,\n\"\\u0061\":2}"),
            r#"line 2, column 8: the key "a" is repeated"#
        );
    }

    #[test]
    fn a_repeated_key_is_found_in_a_large_object() {
        let members: String = (0..500).map(|n| format!(r#""k{n}":0,"#)).collect();
        assert!(parse(format!(r#"{{{members}"last":0}}"#).as_bytes()).is_ok());
        for key in ["k0", "k31", "k32", "k499"] {
            assert!(refusal(format!(r#"{{{members}"{key}":0}}"#).as_bytes()).contains(key));
        }
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth: usize| format!("{}0{}", "[".repeat(depth), "]".repeat(depth));
        assert!(parse(nested(MAX_DEPTH).as_bytes()).is_ok());
        assert!(refusal(nested(MAX_DEPTH + 1).as_bytes()).contains("nested more than 64"));
        assert!(refusal(nested(100_000).as_bytes()).contains("nested more than 64"));
    }

    #[test]
    fn what_has_no_canonical_text_is_refused() {
        assert!(refusal(b"1e999").contains("out of range"));
        assert!(refusal(br#""\ud800""#).contains("escape"));
        assert!(refusal(b"\xff\xfe{\0}\0").contains("not UTF-8"));
        assert!(refusal(b"{} {}").contains("trailing"));
    }
}
