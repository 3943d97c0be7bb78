//! A JSON value that borrows its strings.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

use super::Error;

/// A list of so many items is turned into a [`Value`] on all cores.
const WORTH_SHARING_OUT: usize = 2048;

/// A JSON value that borrows from the text or [`Value`] it was read from.
///
/// Requests arrive by the million, and this reads several times faster than a [`Value`].
#[derive(Debug, Clone, PartialEq)]
// With a one-byte tag, every move of a node is misaligned and stalls.
#[repr(u64)]
pub enum Node<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A finite number.
    Number(Number),
    /// A string.
    String(Cow<'a, str>),
    /// A list.
    Array(Vec<Node<'a>>),
    /// An object: its members in the order written, no key twice.
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
}

/// The members of a [`Node::Object`].
pub(crate) type Object<'n, 'a> = &'n [(Cow<'a, str>, Node<'a>)];

impl<'a> Node<'a> {
    /// Reads exactly one JSON value.
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        Ok(serde_json::from_str(text)?)
    }

    /// The member called `key`, if this is an object that has one.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.iter().find(|(name, _)| name == key).map(|(_, member)| member)
    }

    /// The string, if this is one and is not empty.
    #[inline]
    pub fn as_name(&self) -> Option<&Cow<'a, str>> {
        match self {
            Self::String(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// The string, if this is one.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number as a double, if this is one.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => number.as_f64(),
            _ => None,
        }
    }

    /// The items, if this is a list.
    #[inline]
    pub fn as_array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The members, if this is an object.
    #[inline]
    pub fn as_object(&self) -> Option<&[(Cow<'a, str>, Self)]> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
    }
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(members) => Self::Object(
                members.iter().map(|(key, member)| (key.into(), member.into())).collect(),
            ),
        }
    }
}

impl From<Node<'_>> for Value {
    fn from(node: Node<'_>) -> Self {
        match node {
            Node::Null => Self::Null,
            Node::Bool(flag) => Self::Bool(flag),
            Node::Number(number) => Self::Number(number),
            Node::String(text) => Self::String(text.into_owned()),
            Node::Array(items) if items.len() >= WORTH_SHARING_OUT => {
                Self::Array(items.into_par_iter().map(Self::from).collect())
            }
            Node::Array(items) => items.into_iter().map(Self::from).collect(),
            Node::Object(members) => {
                members.into_iter().map(|(key, member)| (key, Self::from(member))).collect()
            }
        }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, member)| (key, member)))
            }
        }
    }
}
