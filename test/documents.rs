//! Reading JSON and YAML, and finding values in them.

use proptest::prelude::*;
use ruleproof::document::{Document, LineColumn, Syntax};
use ruleproof::json::{Fingerprint, MAX_DEPTH, Value, pointer_step};
use serde_json::json;

fn read(name: &str, text: &str) -> Document {
    Document::parse(name, text.as_bytes()).unwrap()
}

fn yaml(text: &str) -> Value {
    read("a.yaml", text).into_value()
}

fn refusal(name: &str, text: &str) -> String {
    Document::parse(name, text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn yaml_scalars_mean_what_an_author_means() {
    assert_eq!(
        yaml(
            "[14:00, 07:30, no, on, off, y, 2027-01-02, 010, tag:x, true, null, 5, -0.5, 1e3, '5']"
        ),
        json!([
            "14:00",
            "07:30",
            "no",
            "on",
            "off",
            "y",
            "2027-01-02",
            "010",
            "tag:x",
            true,
            null,
            5,
            -0.5,
            1000.0,
            "5"
        ])
    );
    assert_eq!(yaml("on: 1\n5: 2\ntrue: 3"), json!({"on": 1, "5": 2, "true": 3}));
    assert_eq!(yaml("- <\n- <=\n- ==\n- a*b\n- hi!"), json!(["<", "<=", "==", "a*b", "hi!"]));
    assert_eq!(yaml("text: >\n  two\n  lines\n"), json!({"text": "two lines\n"}));
}

#[test]
fn numbers_have_one_fingerprint_in_both_syntaxes() {
    let text = "[-0, 0.1, 1e-400, 5e-324, 9007199254740993, 18446744073709551616, 1E+2,
        -9223372036854775809, 340282366920938463463374607431768211456000, 500.00000000000006]";
    assert_eq!(Fingerprint::of(&yaml(text)), Fingerprint::of(read("a.json", text).value()));
}

#[test]
fn what_needs_quotes_is_told_so() {
    for (text, word, place) in [
        ("who: *", "*", "1:6"),
        ("who: *\ndoes: x", "*", "1:6"),
        ("who: [*, a]", "*", "1:7"),
        ("who: {a: *}", "*", "1:10"),
        ("who:\n  - *\n", "*", "2:5"),
        ("who: *all", "*all", "1:6"),
        ("does: !refund", "!refund", "1:7"),
        ("does: !time\nwhere: x", "!time", "1:7"),
        ("does: !tag:money", "!tag:money", "1:7"),
        ("does: [a, !refund]", "!refund", "1:11"),
        ("does: [!a,!b]", "!a", "1:8"),
        ("does: ! refund", "!", "1:7"),
        ("é: !café", "!café", "1:4"),
        ("op: !=\nvalue: 1", "!=", "1:5"),
        ("op: >\nvalue: 1", ">", "1:5"),
        ("op: >", ">", "1:5"),
        ("op: >=\nvalue: 1", ">=", "1:5"),
        ("- {op: >, value: 1}", ">", "1:8"),
        ("- {op: >=, value: 1}", ">=", "1:8"),
    ] {
        let error = Document::parse("a.yaml", text.as_bytes()).unwrap_err();
        assert_eq!(error.help, Some(format!("quote it: \"{word}\"")), "{text}: {error}");
        assert_eq!(error.location.to_string(), format!("a.yaml:{place}"), "{text}");
    }
}

#[test]
fn ambiguous_yaml_is_refused_with_its_place() {
    for (text, expected) in [
        ("a: 1\n'a': 2", "a.yaml:2:1: the key \"a\" is repeated"),
        ("1: x\n'1': y", "the key \"1\" is repeated"),
        ("{<<: {a: 1}, <<: {a: 2}}", "a.yaml:1:14: the key \"<<\" is repeated"),
        ("text: Note: this", "quote a text that has `: `"),
        ("a:\n\tb: 1", "indented with spaces, not tabs"),
        ("a: .inf", "a.yaml:1:4: a number must be finite"),
        ("a: 1e999", "a.yaml:1:4: a number must be finite"),
        ("a: .nan", "a.yaml:1:4: a number must be finite"),
        ("a: 1\n---\nb: 2", "a.yaml:2:1: a second YAML document"),
        ("a: 1\n---\nnull", "a.yaml:2:1: a second YAML document"),
        ("# nothing\n", "the file is empty"),
        ("[a]: 1", "a.yaml:1:1"),
        ("a: &a [*a]", "a.yaml:1:"),
    ] {
        let refusal = refusal("a.yaml", text);
        assert!(refusal.contains(expected), "{text}: {refusal}");
    }
    assert_eq!(yaml("---\na: 1\n...\n"), json!({"a": 1}));
}

#[test]
fn common_slips_are_named() {
    for (name, text, cause) in [
        ("a.json", "```json\n{}\n```", "code fence"),
        ("a.yaml", "```yaml\na: 1\n```", "code fence"),
        ("a.json", "{\n// why\n}", "no comments"),
        ("a.json", "[NaN]", "finite"),
        ("a.json", "[-Infinity]", "finite"),
        ("a.json", "{“a”: 1}", "straight double quotes"),
        ("a.yaml", "a:\u{a0}1\nb: 2", "no-break space"),
    ] {
        let error = Document::parse(name, text.as_bytes()).unwrap_err();
        assert!(error.help.as_ref().is_some_and(|help| help.contains(cause)), "{text}: {error:?}");
    }
}

#[test]
fn aliases_work_but_cannot_explode() {
    let document = read("a.yaml", "a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base");
    assert_eq!(document.value()["b"], json!({"x": 1, "y": 3}));
    assert_eq!(document.locate("/c/x").split()[1], "*base");

    let doubling: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(refusal("a.yaml", &format!("a0: &a0 x\n{doubling}")).contains("aliases expand"));
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(10_000));
    assert!(refusal("a.yaml", &long).contains("aliases expand"));
}

#[test]
fn both_syntaxes_have_one_nesting_limit() {
    let nested = |depth: usize| format!("{}0{}", "[".repeat(depth), "]".repeat(depth));
    for name in ["a.json", "a.yaml"] {
        assert_eq!(read(name, &nested(MAX_DEPTH)).locate(&"/0".repeat(MAX_DEPTH)).split()[1], "0");
        for depth in [MAX_DEPTH + 1, MAX_DEPTH + 10, 100_000] {
            assert!(
                refusal(name, &nested(depth)).contains("nested more than 64"),
                "{name} {depth}"
            );
        }
    }
    assert!(refusal("a.yaml", &"- ".repeat(100_000)).contains("nested more than 64"));
}

#[test]
fn the_extension_decides_the_syntax_and_else_the_first_character() {
    assert_eq!(read("a.YML", "{a: 1}").syntax(), Syntax::Yaml);
    assert_eq!(read("-", "\u{feff}\n {\"a\": 1}").syntax(), Syntax::Json);
    assert_eq!(read("rules.txt", "a: 1").syntax(), Syntax::Yaml);
    assert_eq!(refusal("a.json", "a: 1"), "a.json:1:1: expected value");
    assert_eq!(refusal("-", "{\"é\": 1,}"), "-:1:9: trailing comma");
    assert_eq!(refusal("a.json", " \n"), "a.json:1:1: the file is empty");
}

#[test]
fn pointers_lead_to_values_and_keys() {
    let json = read("a.json", "\u{feff}{\r\n \"é\\u002f\": [1, {\"k\": \"😀\", \"l\": 2}]\r\n}");
    let yaml =
        read("a.yaml", "\u{feff}# note\r\né/:\r\n  - 1\r\n  - k: 😀 # x\r\n    l: [2]\r\nz: 0");
    assert_eq!(json.locate("/é~1/1/l").start(), LineColumn { line: 2, column: 33 });
    assert_eq!(json.locate_key("/é~1").split()[1], r#""é\u002f""#);
    assert_eq!(json.locate("/é~1/1/absent/0").split()[1], r#"{"k": "😀", "l": 2}"#);
    assert_eq!(yaml.locate("/é~1/1/k").end(), LineColumn { line: 4, column: 9 });
    assert_eq!(yaml.locate_key("/é~1/1/l").to_string(), "a.yaml:5:5");
    assert_eq!(yaml.locate("/é~1/1/absent").split()[1], "k: 😀 # x\r\n    l: [2]");
}

fn values() -> impl Strategy<Value = Value> {
    let text = "[ -~é😀\\n\\t]{0,6}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text.prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|index: usize| index.to_string()).zip(items).collect(),
        Value::Object(members) => members.iter().map(|(key, child)| (key.clone(), child)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| {
        pointers(child).into_iter().map(move |rest| pointer_step(&key) + &rest)
    });
    below.chain([String::new()]).collect()
}

proptest! {
    #![proptest_config(crate::support::seeded(256))]

    /// JSON is also YAML, so one text tests both readers.
    #[test]
    fn every_pointer_leads_to_the_text_of_its_value(value in values()) {
        for name in ["a.json", "a.yaml"] {
            let document = read(name, &format!("{value:#}"));
            prop_assert_eq!(document.value(), &value);
            for pointer in pointers(&value) {
                let found: Value = serde_json::from_str(document.locate(&pointer).split()[1])?;
                prop_assert_eq!(Some(&found), value.pointer(&pointer));
            }
        }
    }

    #[test]
    fn any_text_is_read_or_refused_at_a_place_in_it(text in "[-*!>&|:,#'\"{}\\[\\] \\na1é]{0,24}") {
        let location = match Document::parse("a.yaml", text.as_bytes()) {
            Ok(document) => document.locate("/0/a/0"),
            Err(error) => error.location,
        };
        prop_assert_eq!(location.split().concat(), text);
    }
}
