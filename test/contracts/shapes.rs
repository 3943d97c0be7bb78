//! The types that accept a document quickly, against the schemas that define what is valid.

use ruleproof::contracts::{Label, schema};
use ruleproof::json::pointer_step;
use serde_json::{Value, json};

use super::{DEVELOPER, Example};

fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (pointer_step(key), it));
    let first_item = value.get(0).map(|item| ("/0".into(), item));
    let below =
        members.chain(first_item).flat_map(|(step, it)| pointers(it, pointer.clone() + &step));
    below.chain([pointer.clone()]).collect()
}

/// A value like this one, and unlike that of any other `index`.
fn sibling(value: &Value, index: usize) -> Value {
    let mut sibling = value.clone();
    let text = pointers(value, String::new())
        .into_iter()
        .find(|it| value.pointer(it).unwrap().is_string());
    *sibling.pointer_mut(&text.unwrap()).unwrap() = format!("n{index}").into();
    sibling
}

/// Values of every type, and others near this one and on each side of every bound.
fn replacements(value: &Value) -> Vec<Value> {
    let mut all =
        vec![json!(null), json!(true), json!(1), json!("a"), json!([]), json!({}), json!([value])];
    match value {
        Value::String(text) => {
            all.extend(["", " ", "a.b", "a_b", "-a", "A", "a\n", "é"].map(Value::from));
            all.extend([json!("a".repeat(96)), json!("a".repeat(97)), json!({text: null})]);
        }
        Value::Number(_) => all.extend([-0.1, -0.0, 0.5, 1.0, 1.5, 2.0].map(Value::from)),
        Value::Array(items) if !items.is_empty() => {
            all.push(json!([items[0], items[0]]));
            let lengths = [32, 33, 128, 129, 256, 257, 512, 513].into_iter();
            let within_limits =
                lengths.filter(|length| length * items[0].to_string().len() < 200_000);
            all.extend(
                within_limits.map(|length| (0..length).map(|it| sibling(&items[0], it)).collect()),
            );
        }
        Value::Object(members) => {
            all.push(members.values().cloned().collect());
            all.push(members.clone().into_iter().chain([("more".into(), json!(1))]).collect());
            let without =
                |key| members.clone().into_iter().filter(|(other, _)| other != key).collect();
            all.extend(members.keys().map(without));
        }
        _ => {}
    }
    all
}

#[test]
fn any_edit_is_refused_for_its_shape_exactly_when_the_schema_refuses_it() {
    let mut example = Example::new()
        .with(DEVELOPER, "replacement", "reviewer")
        .with(DEVELOPER, "remove_after", "The next release.")
        .with(DEVELOPER, "aliases", ["coder"])
        .with(DEVELOPER, "contract/output_schema", json!({"$serde_json::private::RawValue": 1}))
        .with("/handoff", "extensions", json!({}))
        .with("/handoff", "evidence/0/file", "log.txt");
    example.0["bundle"]["roles"].as_array_mut().unwrap().swap(0, 1);
    assert_eq!(example.faults(), [""; 0]);
    for label in [Label::Handoff, Label::Task, Label::Bundle] {
        if label == Label::Bundle {
            // From here on, no later stage needs the rules to pass.
            example.0["bundle"]["roles"].as_array_mut().unwrap().truncate(1);
        }
        let validator = jsonschema::validator_for(&schema(label)).unwrap();
        for pointer in pointers(&example.0[label.name()], format!("/{}", label.name())) {
            for replacement in replacements(example.0.pointer(&pointer).unwrap()) {
                let mut edited = example.clone();
                *edited.0.pointer_mut(&pointer).unwrap() = replacement.clone();
                let is_refused = edited.faults().iter().any(|fault| fault.starts_with("SCHEMA_"));
                assert_ne!(
                    is_refused,
                    validator.is_valid(&edited.0[label.name()]),
                    "{pointer}: {replacement}"
                );
            }
        }
    }
}
