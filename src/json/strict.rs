//! Builds a [`Node`] from any self-describing format, refusing repeated keys, non-finite numbers and
//! deep nesting.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashSet;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::Node;

/// How deep a value may lie, the root being at depth 0.
pub const MAX_DEPTH: usize = 64;

/// Up to this many keys, comparing with each is quicker than hashing.
const FEW_KEYS: usize = 32;

impl<'de> Deserialize<'de> for Node<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut node = Node::Null;
        Slot { node: &mut node, depth: 0 }.deserialize(deserializer)?;
        Ok(node)
    }
}

/// Where a value goes. Writing it there is quicker than returning it up through the parser.
struct Slot<'s, 'de> {
    node: &'s mut Node<'de>,
    depth: usize,
}

impl<'de> Slot<'_, 'de> {
    #[inline]
    fn fill<E>(self, node: Node<'de>) -> Result<(), E> {
        // The slot holds `Null`, which needs no dropping.
        std::mem::forget(std::mem::replace(self.node, node));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Slot<'_, 'de> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(Error::custom(format_args!(
                "a value is nested more than {MAX_DEPTH} levels deep"
            )));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Slot<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.fill(Node::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.fill(Node::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.fill(Node::Number(number.into()))
    }

    /// YAML offers wider integers, which JSON readers round to doubles.
    fn visit_i128<E: Error>(self, number: i128) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.fill(Node::Number(
            Number::from_f64(number).ok_or_else(|| E::custom("a number must be finite"))?,
        ))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<(), E> {
        self.fill(Node::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.fill(Node::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let (mut items, depth) = (Vec::new(), self.depth + 1);
        while access.next_element_seed(Slot { node: items.push_mut(Node::Null), depth })?.is_some()
        {
        }
        items.pop();
        self.fill(Node::Array(items))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        // Down to an event's facts, an object is allocated once. Deeper ones are many and small.
        let room = if self.depth <= 2 { 10 } else { 0 };
        let (mut members, depth) = (Vec::new(), self.depth + 1);
        let mut keys = KeysSeen::default();
        while let Some(Key(key)) = access.next_key()? {
            if keys.repeat(&key, &members) {
                return Err(Error::custom(format_args!("the key {key:?} is repeated")));
            }
            if members.is_empty() {
                members.reserve(room);
            }
            let (_, node) = members.push_mut((key, Node::Null));
            access.next_value_seed(Slot { node, depth })?;
        }
        self.fill(Node::Object(members))
    }
}

/// Finds a repeated key, in most objects without comparing any two.
#[derive(Default)]
struct KeysSeen {
    /// One bit for each rough hash that a key has had.
    sketch: u64,
    /// The keys after the first few.
    later: Option<HashSet<Box<str>>>,
}

impl KeysSeen {
    /// Whether `key` is among `members`, all of whose keys have been through here.
    #[inline]
    fn repeat(&mut self, key: &str, members: &[(Cow<'_, str>, Node<'_>)]) -> bool {
        let bit = 1 << ((key.len() * 7 + key.bytes().next().map_or(0, usize::from)) % 64);
        let may_repeat = self.sketch & bit != 0;
        self.sketch |= bit;
        (may_repeat || members.len() >= FEW_KEYS) && self.search(key, members)
    }

    #[cold]
    fn search(&mut self, key: &str, members: &[(Cow<'_, str>, Node<'_>)]) -> bool {
        members.iter().take(FEW_KEYS).any(|(earlier, _)| earlier == key)
            || (members.len() >= FEW_KEYS && !self.later.get_or_insert_default().insert(key.into()))
    }
}

#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
