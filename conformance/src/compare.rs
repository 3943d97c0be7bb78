//! Compares a result with what a case expects.

use ruleproof::json::{Value, canonical, pointer_step};

use crate::case::Failure;

/// The members that hold free text.
const FREE_TEXT: &[&str] = &["reason", "message", "note"];

/// Objects compare in any member order, lists in order, numbers by value. Free text is not compared.
pub fn same(actual: &Value, expected: &Value) -> Result<(), Failure> {
    same_but_for(FREE_TEXT, actual, expected)
}

/// Like [`same`], passing over the members with these names and no others.
pub fn same_but_for(ignored: &[&str], actual: &Value, expected: &Value) -> Result<(), Failure> {
    difference(Some(actual), Some(expected), ignored)
        .map_or(Ok(()), |difference| Err(format!("at {difference}").into()))
}

/// Compares two lists in any order.
pub fn same_multiset(
    actual: impl IntoIterator<Item = Value>,
    expected: impl IntoIterator<Item = Value>,
) -> Result<(), Failure> {
    let sorted = |mut items: Vec<Value>| {
        items.sort_by_cached_key(canonical);
        Value::Array(items)
    };
    same(&sorted(actual.into_iter().collect()), &sorted(expected.into_iter().collect()))
}

/// Fails if a member with one of these names is anywhere in `result`.
pub fn lacks_keys(result: &Value, forbidden: &Value) -> Result<(), Failure> {
    if let Some(key) =
        items(forbidden).filter_map(Value::as_str).find(|key| result.get(key).is_some())
    {
        return Err(format!("the result has a member `{key}`").into());
    }
    let members = result.as_object().into_iter().flat_map(|members| members.values());
    members.chain(items(result)).try_for_each(|inner| lacks_keys(inner, forbidden))
}

/// The items of a list; none of anything else.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn difference(
    actual: Option<&Value>,
    expected: Option<&Value>,
    ignored: &[&str],
) -> Option<String> {
    match (actual, expected) {
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            let mut keys = b
                .keys()
                .chain(a.keys().filter(|key| !b.contains_key(*key)))
                .filter(|key| !ignored.contains(&key.as_str()));
            keys.find_map(|key| {
                Some(pointer_step(key) + &difference(a.get(key), b.get(key), ignored)?)
            })
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            (0..a.len().max(b.len())).find_map(|index| {
                Some(format!("/{index}{}", difference(a.get(index), b.get(index), ignored)?))
            })
        }
        _ => {
            let [actual, expected] =
                [actual, expected].map(|value| value.map_or("nothing".into(), canonical));
            (actual != expected).then(|| format!(": got {actual}, expected {expected}"))
        }
    }
}

#[test]
fn only_order_spelling_and_free_text_are_forgiven() {
    let parse = |text: &str| ruleproof::json::parse(text.as_bytes()).unwrap();
    let expected = parse(r#"{"a": [1, 2], "b": null}"#);
    assert!(same(&parse(r#"{"b": null, "a": [1.0, 2], "reason": "any"}"#), &expected).is_ok());
    for wrong in [
        r#"{"a": [2, 1], "b": null}"#,
        r#"{"a": [1, 2]}"#,
        r#"{"a": [1], "b": null}"#,
        r#"{"a": [1, 2], "b": null, "c": 0}"#,
    ] {
        assert!(same(&parse(wrong), &expected).is_err(), "{wrong}");
    }
    assert!(lacks_keys(&parse(r#"[{"a": {"key": 1}}]"#), &parse(r#"["key"]"#)).is_err());
}
