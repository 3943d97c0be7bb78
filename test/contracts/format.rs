//! The format's stages, codes, order and output.

use ruleproof::contracts::{Documents, FileError, MAX_BYTES, Outcome, Text};
use serde_json::{Value, json};

use super::{DEVELOPER, Example, FIX, MAINTAINER, REVIEWER, WRITER};

fn validate(bundle: &str) -> Outcome {
    Documents::Bundle(Text::new(bundle.as_bytes()).unwrap()).check()
}

fn explain(example: &Example) -> Outcome {
    let texts = ["bundle", "task"].map(|label| example.text(label));
    let [bundle, task] = texts.each_ref().map(|it| Text::new(it.as_bytes()).unwrap());
    Documents::Task { bundle, task }.check()
}

fn codes(outcome: &Outcome) -> Vec<&'static str> {
    outcome.faults.iter().map(|fault| fault.code).collect()
}

#[test]
fn one_edit_gives_one_fault_whose_culprit_is_the_edit() {
    let scopes = "authority/allowed_write_scopes";
    let conditional =
        json!([{"when": {"input": "x", "equals": 1}, "required_inputs": ["migration_plan"]}]);
    #[rustfmt::skip]
    let edits = [
        ("/bundle", "schema_version", json!(1), "SCHEMA_TYPE bundle/schema_version"),
        ("/task", "schema_version", json!("0.2"), "SCHEMA_CONST task/schema_version"),
        (WRITER, "status", json!(7), "SCHEMA_TYPE bundle/roles/2/contract/status"),
        (WRITER, "replacement", json!(null), "SCHEMA_TYPE bundle/roles/2/contract/replacement"),
        (WRITER, "version", json!(0.5), "SCHEMA_TYPE bundle/roles/2/contract/version"),
        (WRITER, "version", json!(0), "SCHEMA_MINIMUM bundle/roles/2/contract/version"),
        (WRITER, "id", json!("writer\n"), "SCHEMA_PATTERN bundle/roles/2/contract/id"),
        (WRITER, "authority/authority_mode", json!("root"), "SCHEMA_ENUM bundle/roles/2/contract/authority/authority_mode"),
        ("/handoff", "current_status", json!(null), "SCHEMA_TYPE handoff/current_status"),
        ("/handoff", "confidence", json!(1.5), "SCHEMA_MAXIMUM handoff/confidence"),
        ("/handoff", "extensions", json!({"__proto__": 1}), "RESERVED_JSON_KEY handoff"),
        ("/task", "inputs/n", json!(1u64 << 53), "UNSAFE_INTEGER task"),
        ("/bundle", "policy/read_only_forbids", json!(["repo.write", "x"]), "POLICY_UNKNOWN_CAPABILITY bundle/policy"),
        ("/bundle", "knowledge/0/uri", json!("https://me@example.org"), "KNOWLEDGE_URI_INVALID bundle/knowledge/0/uri"),
        ("/bundle", "roles/2/body", json!("Be brief.\n  Model = large"), "RUNTIME_SPECIFIC_DECLARATION bundle/roles/2"),
        (WRITER, "aliases", json!(["reviewer"]), "ROLE_ALIAS_COLLISION bundle/roles/2"),
        (WRITER, "replacement", json!("writer"), "REPLACEMENT_INVALID bundle/roles/2"),
        (WRITER, scopes, json!(["docs/../src"]), "WRITE_SCOPE_SYNTAX bundle/roles/2"),
        (REVIEWER, scopes, json!(["docs/**"]), "AUTHORITY_CONTRADICTION bundle/roles/3/contract/authority"),
        (MAINTAINER, "authority/capabilities", json!(["repo.read"]), "AUTHORITY_CONTRADICTION bundle/roles/0/contract/authority"),
        (WRITER, "authority/reports_to", json!("nobody"), "ROLE_REFERENCE_UNKNOWN bundle/roles/2"),
        (WRITER, "authority/reports_to", json!("writer"), "ROLE_RELATION_CYCLE bundle/roles/2/contract/authority/reports_to"),
        (WRITER, "knowledge/optional_knowledge", json!(["x"]), "KNOWLEDGE_REFERENCE_UNKNOWN bundle/roles/2"),
        (WRITER, "contract/optional_inputs", json!(["scope"]), "INPUT_REQUIRED_OPTIONAL_OVERLAP bundle/roles/2"),
        (DEVELOPER, "contract/conditional_required_inputs", conditional, "CONDITIONAL_INPUT_CONTRACT bundle/roles/1/contract/contract"),
        ("/bundle", "routes/1/task_type", json!("fix"), "ROUTE_AMBIGUOUS bundle/routes/1/task_type"),
        (FIX, "accountable", json!("nobody"), "ROUTE_ROLE_UNKNOWN bundle/routes/0"),
        (FIX, "reviewers", json!(["writer"]), "REVIEWER_NOT_READ_ONLY bundle/routes/0"),
        ("/task", "type", json!("deploy"), "TASK_TYPE_UNROUTED task/type"),
        ("/task", "inputs/scope", json!("src2"), "TASK_WRITE_SCOPE_OUTSIDE_AUTHORITY task/inputs/scope"),
        ("/task", "inputs/scope", json!(1), "TASK_WRITE_SCOPE_INVALID task/inputs/scope"),
        ("/handoff", "task_id", json!("other"), "HANDOFF_TASK_MISMATCH handoff/task_id"),
        ("/handoff", "objective", json!("Other."), "HANDOFF_OBJECTIVE_MISMATCH handoff/objective"),
    ];
    for (under, steps, value, fault) in edits {
        let edited = Example::new().with(under, steps, value);
        assert_eq!(edited.faults(), [fault]);
        let culprit = format!("/{}", edited.audit().outcome.faults[0].culprit);
        assert!(culprit.starts_with(&format!("{under}/{steps}")), "{fault}: {culprit}");
    }
}

#[test]
fn handoff_rules_apply_independently() {
    let edited = Example::new().with("/handoff", "from_agent", "writer").with(
        "/handoff",
        "suggested_next_agent",
        "writer",
    );
    assert_eq!(
        edited.faults(),
        [
            "HANDOFF_REVIEW_ROUTE handoff/current_status",
            "HANDOFF_ROLE_OUTSIDE_ROUTE handoff/from_agent",
            "HANDOFF_RELATION_UNDECLARED handoff/suggested_next_agent",
            "HANDOFF_ROLE_OUTSIDE_ROUTE handoff/suggested_next_agent",
            "HANDOFF_SELF handoff/suggested_next_agent",
        ]
    );
    let status = |status| Example::new().with("/handoff", "current_status", status);
    assert_eq!(status("blocked").faults(), ["HANDOFF_BLOCKER_MISSING handoff/unresolved"]);
    assert_eq!(
        status("complete").with("/handoff", "unresolved", ["A doubt."]).faults(),
        ["HANDOFF_COMPLETE_UNRESOLVED handoff/unresolved"]
    );
}

#[test]
fn a_condition_demands_inputs_only_for_an_equal_value_of_the_same_type() {
    let given = |value: Value| Example::new().with("/task", "inputs/touches_schema", value);
    assert_eq!(given(json!(true)).faults(), ["TASK_INPUT_REQUIRED task/inputs/migration_plan"]);
    assert!(given(json!("true")).faults().is_empty());
    let plan =
        |plan: Value| given(json!(true)).with("/task", "inputs/migration_plan", plan).faults();
    assert_eq!(
        [json!(0), json!("\u{85}"), json!("\u{feff} "), json!(null)].map(|it| plan(it).len()),
        [0, 0, 1, 1]
    );
}

#[test]
fn details_appear_once_the_last_stage_is_reached() {
    let broken = Example::new().with(FIX, "accountable", "nobody");
    assert_eq!(validate(&broken.text("bundle")).to_value()["role_count"], 4);
    assert_eq!(explain(&broken).details, None);
    let outside = Example::new().with("/task", "inputs/scope", "deploy");
    assert_eq!(explain(&outside).to_value()["executors"], json!(["developer"]));
    assert_eq!(outside.audit().outcome.details, None);
}

#[test]
fn the_cap_keeps_absent_members_in_the_formats_order() {
    let missing = |junk: usize| {
        let edited = Example::new().with(WRITER, "aliases", vec![0; junk]).with(
            WRITER,
            "mission",
            json!({}),
        );
        let faults = edited.faults();
        assert_eq!(faults.len(), 100);
        faults
            .iter()
            .filter_map(|it| Some(it.split_once("mission/")?.1.to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(missing(98), ["responsibilities"]);
    assert_eq!(missing(96), ["out_of_scope", "responsibilities", "success_criteria"]);
}

#[test]
fn members_are_visited_as_javascript_orders_them() {
    let first = |text| codes(&validate(text));
    assert_eq!(first(r#"{"__proto__": 0, "7": 1e20}"#), ["UNSAFE_INTEGER"]);
    for key in ["07", "+7", "4294967295", "a"] {
        let text = format!(r#"{{"__proto__": 0, "{key}": 1e20}}"#);
        assert_eq!(codes(&validate(&text)), ["RESERVED_JSON_KEY"], "{key}");
    }
}

#[test]
fn size_and_values_are_limited() {
    let padded = |size: u64| [b"\xef\xbb\xbf".to_vec(), vec![b' '; size as usize - 3]].concat();
    assert!(Text::new(&padded(MAX_BYTES)).is_ok());
    assert_eq!(Text::new(&padded(MAX_BYTES + 1)).unwrap_err(), FileError::TooLarge);
    let list = |items: usize| codes(&validate(&json!(vec![0; items]).to_string()));
    assert_eq!([list(49_999), list(50_000)], [["SCHEMA_TYPE"], ["INPUT_NODE_LIMIT"]]);
}

/// A bundle whose roles each delegate and report to the next, and the last to the first.
fn ring(length: usize) -> String {
    let example = Example::new();
    let roles = (0..length).map(|index| {
        let next = format!("r{}", (index + 1) % length);
        let linked = (example.clone().with(MAINTAINER, "id", format!("r{index}")))
            .with(MAINTAINER, "authority/may_delegate_to", [next.as_str()])
            .with(MAINTAINER, "authority/reports_to", next);
        linked.0["bundle"]["roles"][0].clone()
    });
    let mut bundle = example.0["bundle"].clone();
    bundle["roles"] = roles.collect();
    bundle.to_string()
}

#[test]
fn a_long_chain_of_roles_needs_little_stack() {
    let (longest, megabyte) = (ring(128), ring(970));
    assert!(megabyte.len() > 1_000_000);
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    let run = small_stack.spawn(move || [validate(&longest), validate(&megabyte)]).unwrap();
    let [longest, megabyte] = run.join().unwrap();
    assert_eq!(codes(&longest).iter().filter(|&&code| code == "ROLE_RELATION_CYCLE").count(), 2);
    assert_eq!(codes(&megabyte), ["SCHEMA_MAXITEMS"]);
}

#[test]
fn output_sorts_by_utf16_and_escapes_what_could_steer_a_terminal() {
    let edited = ["\u{ff5e}", "\u{1f600}", "\u{1b}\n\u{9b}\u{202e}"]
        .iter()
        .fold(Example::new(), |example, key| example.with("/bundle", key, 0));
    let outcome = validate(&edited.text("bundle"));
    let text = outcome.to_text();
    let paths: Vec<_> =
        text.lines().skip(1).map(|line| line.split([' ', ':']).nth(1).unwrap()).collect();
    assert_eq!(paths, [r"bundle/\u001b\u000a\u009b\u202e", "bundle/\u{1f600}", "bundle/\u{ff5e}"]);
    assert!(outcome.to_json().contains(r#""path": "bundle/\u001b\n\u009b\u202e","#));
}

#[test]
fn an_explanation_is_written_as_the_format_says() {
    let outcome = explain(&Example::new().with("/task", "inputs/scope", "deploy"));
    insta::assert_snapshot!(
        outcome.to_text() + &outcome.to_json().replace(env!("CARGO_PKG_VERSION"), "…")
    );
}
