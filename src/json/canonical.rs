//! Canonical text (RFC 8785) and the fingerprints taken over it.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::Node;

/// Data that is JSON already, and so always has a canonical text.
pub trait Json: Serialize {
    /// The data, in a form that cannot repeat a key.
    fn with_unique_keys(&self) -> impl Serialize {
        self
    }
}

impl Json for Value {}
impl Json for Map<String, Value> {}
impl Json for Without<'_> {}

impl Json for Node<'_> {
    // No reader lets a key repeat, but a caller can build such a node.
    fn with_unique_keys(&self) -> impl Serialize {
        Value::from(self.clone())
    }
}

/// The RFC 8785 text of a value: sorted keys, no white space, numbers as the shortest doubles.
pub fn canonical(value: &impl Json) -> String {
    #[expect(
        clippy::expect_used,
        reason = "only non-finite numbers and non-string or repeated keys fail, and `Json` has none"
    )]
    serde_jcs::to_string(&value.with_unique_keys()).expect("JSON has a canonical text")
}

/// Orders names as the formats do: by UTF-16 code unit.
pub fn utf16_order(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// The bytes of a digest, key or signature, which the formats write in lower-case hex only.
pub fn lower_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    hex::decode_to_slice(text, &mut bytes)
        .ok()
        .filter(|()| !text.contains(char::is_uppercase))
        .map(|()| bytes)
}

/// An object less some of its members.
#[derive(Debug, Clone, Copy)]
pub struct Without<'a>(pub &'a Map<String, Value>, pub &'a [&'a str]);

impl Serialize for Without<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(members, left_out) = self;
        serializer.collect_map(members.iter().filter(|(key, _)| !left_out.contains(&key.as_str())))
    }
}

/// A SHA-256 digest, in lower-case hex.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// The digest of a value's canonical text.
    pub fn of(value: &impl Json) -> Self {
        Self::of_text(&canonical(value))
    }

    /// The digest of a text's UTF-8 bytes.
    pub fn of_text(text: &str) -> Self {
        Self(hex::encode(Sha256::digest(text)))
    }

    /// Enough of it to tell two apart by eye.
    pub fn short(&self) -> &str {
        &self.0[..12]
    }
}

impl Deref for Fingerprint {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse;

    #[test]
    fn numbers_are_written_as_doubles() {
        let value =
            parse(b"[-0, 1.0, 1e21, 9007199254740993, 0.1e-6, 2.2250738585072011e-308]").unwrap();
        assert_eq!(canonical(&value), "[0,1,1e+21,9007199254740992,1e-7,2.225073858507201e-308]");
    }

    #[test]
    fn a_built_node_that_repeats_a_key_keeps_the_last() {
        let members = [false, true].map(|flag| ("a".into(), Node::Bool(flag)));
        assert_eq!(canonical(&Node::Object(members.into())), r#"{"a":true}"#);
    }

    #[test]
    fn keys_sort_by_utf16_code_unit() {
        let value = parse("{\"\u{ff5e}\":0,\"\u{1f600}\":0,\"\\n\":0,\"!\":0}".as_bytes()).unwrap();
        assert_eq!(canonical(&value), "{\"\\n\":0,\"!\":0,\"\u{1f600}\":0,\"\u{ff5e}\":0}");
        assert!(utf16_order("\u{1f600}", "\u{ff5e}").is_lt());
    }
}
