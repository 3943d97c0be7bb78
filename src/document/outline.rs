//! The tree of a document's values, as spans of its text.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Where one value is written.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub(super) key: Option<Range<usize>>,
    pub(super) value: Range<usize>,
    /// A JSON value is split only when a pointer leads into it. YAML arrives with these filled.
    pub(super) children: OnceLock<Children>,
}

/// The values directly inside another.
#[derive(Debug, Default)]
pub(super) enum Children {
    #[default]
    None,
    Items(Vec<Outline>),
    Members(HashMap<String, Outline>),
}

impl Outline {
    /// The root of a text that is known to be JSON.
    pub(super) fn of_json(text: &str) -> Self {
        Self { value: text.substr_range(text.trim()).unwrap_or_default().into(), ..Self::default() }
    }

    /// Follows a JSON Pointer as far as it leads.
    pub(super) fn find(&self, text: &str, pointer: &str) -> &Self {
        let mut found = self;
        for step in pointer.split('/').skip(1) {
            let Some(child) = found.child(text, step) else { break };
            found = child;
        }
        found
    }

    fn child(&self, text: &str, step: &str) -> Option<&Self> {
        let split_json = || {
            let mut reader = serde_json::Deserializer::from_str(&text[self.value.clone()]);
            reader.deserialize_any(SplitJson { text }).unwrap_or_default()
        };
        match self.children.get_or_init(split_json) {
            Children::None => None,
            Children::Items(items) => items.get(step.parse::<usize>().ok()?),
            Children::Members(members) => members.get(&step.replace("~1", "/").replace("~0", "~")),
        }
    }
}

/// Reads one level of a JSON list or object in `text`, and skips what lies deeper.
struct SplitJson<'a> {
    text: &'a str,
}

impl SplitJson<'_> {
    fn outline(&self, key: Option<&RawValue>, value: &RawValue) -> Outline {
        let span = |part: &RawValue| self.text.substr_range(part.get()).unwrap_or_default().into();
        Outline { key: key.map(span), value: span(value), children: OnceLock::new() }
    }
}

impl<'a> Visitor<'a> for SplitJson<'a> {
    type Value = Children;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Children, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            items.push(self.outline(None, item));
        }
        Ok(Children::Items(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Children, A::Error> {
        let mut members = HashMap::default();
        while let Some((key, value)) = access.next_entry::<&RawValue, &RawValue>()? {
            let name = serde_json::from_str(key.get()).map_err(Error::custom)?;
            members.insert(name, self.outline(Some(key), value));
        }
        Ok(Children::Members(members))
    }
}
