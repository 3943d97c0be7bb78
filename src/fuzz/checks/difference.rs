//! Says where the engine's answer departs from the oracle's.

use std::fmt::Debug;

use serde::Serialize;
use serde_json::Value;

use super::Fault;
use crate::json::{canonical, pointer_step};

pub fn same<T: PartialEq + Debug>(what: &str, engine: T, oracle: T) -> Result<(), Fault> {
    (engine == oracle).ok_or_else(|| {
        Fault::new(format!("{what}: the engine gives {engine:?}, and the oracle {oracle:?}"))
    })
}

/// Like [`same`] for lists, which it collects only to report them.
pub fn same_items<T: PartialEq + Debug>(
    what: &str,
    engine: impl Iterator<Item = T> + Clone,
    oracle: impl Iterator<Item = T> + Clone,
) -> Result<(), Fault> {
    match engine.clone().eq(oracle.clone()) {
        true => Ok(()),
        false => same(what, Vec::from_iter(engine), Vec::from_iter(oracle)),
    }
}

/// Members compare in any order and numbers by value. The oracle writes no `reason`.
pub fn same_json(engine: &impl Serialize, oracle: &Value) -> Result<(), Fault> {
    let engine = serde_json::to_value(engine)?;
    departure(Some(&engine), Some(oracle)).map_or(Ok(()), |it| Err(Fault::new(format!("at {it}"))))
}

fn departure(engine: Option<&Value>, oracle: Option<&Value>) -> Option<String> {
    match (engine, oracle) {
        (Some(Value::Object(engine)), Some(Value::Object(oracle))) => {
            let extra = engine.keys().filter(|&key| key != "reason" && !oracle.contains_key(key));
            oracle.keys().chain(extra).find_map(|key| {
                departure(engine.get(key), oracle.get(key)).map(|inner| pointer_step(key) + &inner)
            })
        }
        (Some(Value::Array(engine)), Some(Value::Array(oracle))) => {
            (0..engine.len().max(oracle.len())).find_map(|index| {
                departure(engine.get(index), oracle.get(index))
                    .map(|inner| format!("/{index}{inner}"))
            })
        }
        _ if engine == oracle => None,
        _ => {
            let [engine, oracle] =
                [engine, oracle].map(|it| it.map_or("nothing".into(), canonical));
            (engine != oracle)
                .then(|| format!(": the engine gives {engine}, and the oracle {oracle}"))
        }
    }
}

#[test]
fn only_order_spelling_and_reasons_are_forgiven() {
    use serde_json::json;
    let oracle = json!({"a": [1, 2], "b": null});
    assert!(same_json(&json!({"b": null, "a": [1.0, 2], "reason": "any"}), &oracle).is_ok());
    let message = |engine| same_json(&engine, &oracle).unwrap_err().message;
    assert_eq!(
        message(json!({"a": [1], "b": null})),
        "at /a/1: the engine gives nothing, and the oracle 2"
    );
    assert_eq!(
        message(json!({"a": [1, 2]})),
        "at /b: the engine gives nothing, and the oracle null"
    );
    assert!(message(json!({"a": [1, 2], "b": null, "c": 0})).starts_with("at /c"));
}
