//! What an audit says of documents that the format calls valid.

use serde_json::json;

use super::{DEVELOPER, Example, FIX, REVIEWER, WRITER};

/// Each warning as `code path`.
fn warnings(example: &Example) -> Vec<String> {
    let audit = example.audit();
    assert_eq!(audit.outcome.faults, []);
    for warning in &audit.warnings {
        for place in warning.related.iter().map(|(place, _)| place).chain([&warning.path]) {
            assert!(example.0.pointer(&format!("/{place}")).is_some(), "{place}");
        }
    }
    audit.warnings.iter().map(|it| format!("{} {}", it.code, it.path)).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn the_example_is_clean() {
    assert_eq!(warnings(&Example::new()), NONE);
}

#[test]
fn a_scope_that_no_writer_checks() {
    let example = Example::new()
        .with(DEVELOPER, "authority/authority_mode", "read_only")
        .with(DEVELOPER, "authority/capabilities", json!([]))
        .with(DEVELOPER, "authority/allowed_write_scopes", json!([]))
        .with("/task", "inputs/scope", "../../etc");
    assert_eq!(warnings(&example), ["unchecked-task-scope task/inputs/scope"]);
}

#[test]
fn a_capability_that_otherwise_only_writers_hold() {
    let forgotten = Example::new().with("/bundle", "policy/read_only_forbids", ["repo.write"]);
    assert_eq!(warnings(&forgotten), NONE);
    assert_eq!(
        warnings(&forgotten.with(REVIEWER, "authority/capabilities", ["repo.read", "tests.run"])),
        ["unforbidden-capability bundle/roles/3/contract/authority/capabilities/1"]
    );
}

#[test]
fn a_reviewer_under_the_executor() {
    let expected = ["reviewer-reports-to-executor bundle/roles/3/contract/authority/reports_to"];
    let direct = Example::new().with(REVIEWER, "authority/reports_to", "developer");
    assert_eq!(warnings(&direct), expected);
    let indirect = direct.with(DEVELOPER, "authority/reports_to", "writer");
    assert_eq!(warnings(&indirect), [expected[0]; 2]);
}

#[test]
fn a_task_completed_by_someone_other_than_a_reviewer() {
    let complete = Example::new().with("/handoff", "current_status", "complete").with(
        "/handoff",
        "suggested_next_agent",
        "maintainer",
    );
    assert_eq!(warnings(&complete), ["review-skipped handoff/current_status"]);
    assert_eq!(warnings(&complete.with("/handoff", "from_agent", "reviewer")), NONE);
}

#[test]
fn writers_that_share_a_route_and_a_path() {
    let writing = |scopes: &[&str]| {
        let example = Example::new().with(WRITER, "authority/allowed_write_scopes", scopes);
        assert_eq!(warnings(&example), NONE, "on different routes");
        warnings(&example.with(FIX, "accountable", "writer"))
    };
    assert_eq!(writing(&["src-old/**", "src.md", "tests2"]), NONE);
    for shared in ["src", "src/**", "tests/a/b"] {
        assert_eq!(
            writing(&["src-old/**", shared]),
            ["overlapping-writers bundle/roles/2/contract/authority/allowed_write_scopes/1"]
        );
    }
}

#[test]
fn an_executor_that_cannot_ask_for_review() {
    assert_eq!(
        warnings(&Example::new().with(WRITER, "authority/may_delegate_to", json!([]))),
        ["unreachable-reviewer bundle/roles/2/contract/authority/may_delegate_to"]
    );
}

#[test]
fn an_active_role_on_no_route() {
    let unrouted = Example::new().with("/bundle", "routes/1/executors", ["developer"]);
    assert_eq!(warnings(&unrouted), ["unused-role bundle/roles/2/contract/id"]);
    assert_eq!(warnings(&unrouted.with(WRITER, "status", "dormant")), NONE);
}
