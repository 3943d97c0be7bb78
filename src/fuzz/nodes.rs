//! Short ways to build and read JSON. Requests are [`Node`]s, which cost far less than a [`Value`].

use std::borrow::Cow;

use serde_json::Value;

use crate::json::Node;

pub fn text<'a>(text: impl Into<Cow<'a, str>>) -> Node<'a> {
    Node::String(text.into())
}

/// `null` for a number that JSON cannot hold.
pub fn number<'a>(number: f64) -> Node<'a> {
    serde_json::Number::from_f64(number).map_or(Node::Null, Node::Number)
}

pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Node<'a>)>) -> Node<'a> {
    Node::Object(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

pub fn list<'a>(items: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
    Node::Array(items.into_iter().collect())
}

/// Replaces or adds a member, if `object` is one.
pub fn set<'a>(object: &mut Node<'a>, key: &'a str, value: Node<'a>) {
    if let Some(old) = member_mut(object, key) {
        *old = value;
    } else if let Node::Object(members) = object {
        members.push((key.into(), value));
    }
}

pub fn remove<'a>(object: &mut Node<'a>, key: &str) -> Option<Node<'a>> {
    let Node::Object(members) = object else { return None };
    Some(members.remove(members.iter().position(|(name, _)| name == key)?).1)
}

pub fn member_mut<'n, 'a>(object: &'n mut Node<'a>, key: &str) -> Option<&'n mut Node<'a>> {
    let Node::Object(members) = object else { return None };
    members.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// The member `key`, or `null`.
pub fn member<'a>(object: &'a Node<'a>, key: &str) -> &'a Node<'a> {
    object.get(key).unwrap_or(&Node::Null)
}

/// The member `key`, if it is a string that is not empty.
pub fn name<'a>(object: &'a Node<'a>, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str().filter(|name| !name.is_empty())
}

/// The items of the member `key`; none if it is no list.
pub fn items<'a>(object: &'a Node<'a>, key: &str) -> &'a [Node<'a>] {
    member(object, key).as_array().unwrap_or_default()
}

/// A copy that shares a string's text.
pub fn borrowed<'a>(node: &'a Node<'a>) -> Node<'a> {
    node.as_str().map_or_else(|| node.clone(), text)
}

/// A copy of a fact's value that borrows nothing.
pub fn scalar(value: &Value) -> Node<'static> {
    match value {
        Value::Bool(truth) => Node::Bool(*truth),
        Value::Number(number) => Node::Number(number.clone()),
        Value::String(string) => text(string.clone()),
        _ => Node::Null,
    }
}

pub fn to_value(node: &Node<'_>) -> Value {
    node.clone().into()
}

/// The items of a list; none of anything else.
pub fn values(list: &Value) -> &[Value] {
    list.as_array().map_or_default(Vec::as_slice)
}
