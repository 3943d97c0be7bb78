//! Files that people write, in JSON or YAML, and where in them each value stands.
//!
//! Both syntaxes give the same [`Value`], and so the same fingerprint. Everything that checks a
//! document names places by JSON Pointer; positions are worked out only when one is asked for.
//!
//! ```
//! use ruleproof::document::Document;
//!
//! let document = Document::parse("rules.json", b"{\n  \"who\": [\"clerk\", \"bot\"]\n}")?;
//! assert_eq!(document.value()["who"][1], "bot");
//! assert_eq!(document.locate("/who/1").to_string(), "rules.json:2:20");
//! # Ok::<(), ruleproof::document::Error>(())
//! ```

mod error;
mod outline;
mod source;
#[cfg(feature = "yaml")]
mod yaml;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use error::Error;
use outline::Outline;
use source::Source;
pub use source::{LineColumn, Location};

use crate::json::{self, Node, Value};

/// The size of the largest document that is read.
pub const MAX_BYTES: u64 = 256 << 20;

/// How a document is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// RFC 8259.
    Json,
    /// YAML 1.2, without tags.
    #[cfg(feature = "yaml")]
    Yaml,
}

impl Syntax {
    /// The extension decides. Without a known one, what starts with `{` or `[` is JSON.
    fn of(name: &str, text: &str) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        match (extension.to_str(), text.trim_start().starts_with(['{', '['])) {
            (Some("json"), _) => Self::Json,
            #[cfg(feature = "yaml")]
            (Some("yaml" | "yml"), _) | (_, false) => Self::Yaml,
            _ => Self::Json,
        }
    }
}

/// A file that was read as one JSON value.
#[derive(Debug)]
pub struct Document {
    source: Arc<Source>,
    syntax: Syntax,
    value: Value,
    outline: OnceLock<Outline>,
    insert: Option<(String, Box<Self>)>,
}

impl Document {
    /// Reads a file as JSON or YAML, by the extension of its `name`. Without a known extension, a
    /// text that starts with `{` or `[` is JSON and any other is YAML.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let source = decode(name, bytes)?;
        Self::read(Syntax::of(name, source.text()), source)
    }

    /// Reads a file in the given syntax, whatever its name.
    pub fn parse_as(syntax: Syntax, name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::read(syntax, decode(name, bytes)?)
    }

    fn read(syntax: Syntax, source: Arc<Source>) -> Result<Self, Error> {
        if source.text().trim_start().is_empty() {
            return Err(Error::empty(&source));
        }
        let value = match syntax {
            Syntax::Json => Node::parse(source.text()).map_err(|error| Error::json(&source, error)),
            #[cfg(feature = "yaml")]
            Syntax::Yaml => yaml::parse(&source),
        }
        .map(Value::from)?;
        Ok(Self { source, syntax, value, outline: OnceLock::new(), insert: None })
    }

    /// The name that it was read under.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// The text, less any byte order mark.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The syntax that it was read in.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// What it says.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// What it says, for a caller that needs no positions.
    pub fn into_value(self) -> Value {
        self.value
    }

    /// This document, but with `other` standing at `pointer` whenever a place is asked for.
    #[must_use]
    pub fn with_insert(self, pointer: &str, other: Self) -> Self {
        Self { insert: Some((pointer.into(), other.into())), ..self }
    }

    /// Where the value at a JSON Pointer is written. For a value that is not written there, being
    /// absent or behind a YAML alias, this is the nearest value around it that is.
    pub fn locate(&self, pointer: &str) -> Location {
        let (source, found) = self.find(pointer);
        source.at(found.value.clone())
    }

    /// Like [`locate`](Self::locate), but the key of a member in place of its value.
    pub fn locate_key(&self, pointer: &str) -> Location {
        let (source, found) = self.find(pointer);
        source.at(found.key.as_ref().unwrap_or(&found.value).clone())
    }

    fn find(&self, pointer: &str) -> (&Arc<Source>, &Outline) {
        if let Some((at, other)) = &self.insert
            && let Some(rest) = pointer.strip_prefix(at)
            && (rest.is_empty() || rest.starts_with('/'))
        {
            return other.find(rest);
        }
        let root = self.outline.get_or_init(|| match self.syntax {
            Syntax::Json => Outline::of_json(self.text()),
            #[cfg(feature = "yaml")]
            Syntax::Yaml => yaml::outline(self.text()),
        });
        (&self.source, root.find(self.text(), pointer))
    }
}

fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Source>, Error> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::too_large(&Source::new(name, "")));
    }
    json::text(bytes)
        .map(|text| Source::new(name, text))
        .map_err(|error| Error::json(&Source::new(name, &String::from_utf8_lossy(bytes)), error))
}
