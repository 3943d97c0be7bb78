//! A bundle as a rulebook.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use ruleproof::Rulebook;
use ruleproof::contracts::{Bundle, Text, Translation};
use ruleproof::engine::Status;
use ruleproof::json::Node;
use serde_json::json;

use super::{DEVELOPER, Example, FIX, WRITER};

fn bundle(example: &Example) -> Bundle {
    Bundle::read(Text::new(example.text("bundle").as_bytes()).unwrap()).unwrap()
}

fn status(translation: &Translation<'_>, [role, tool, path, task_type]: [&str; 4]) -> Status {
    let kind = if role == "maintainer" { "human" } else { "agent" };
    let request = json!({
        "principal": {"id": "shop"}, "participant": {"id": "one", "kind": kind, "roleId": role},
        "tool": tool, "scope": translation.scope_of(path), "facts": {"task_type": task_type},
    });
    Rulebook::load(&translation.source).unwrap().evaluate(&Node::from(&request)).status
}

#[test]
fn the_example_is_enforced() {
    let bundle = bundle(&Example::new());
    let translation = Translation::new(&bundle, &[]);
    for (call, expected) in [
        (["writer", "repo.write", "docs/a/b.md", "docs"], Status::Allow),
        (["writer", "repo.write", "README.md", "docs"], Status::Allow),
        (["writer", "repo.write", "src/a.rs", "docs"], Status::Block),
        (["writer", "repo.write", "docs/../src/a.rs", "docs"], Status::Block),
        (["writer", "repo.write", "docs/a.md", "fix"], Status::Block),
        (["writer", "tests.run", "docs/a.md", "docs"], Status::Block),
        (["developer", "repo.write", "src/a.rs", "fix"], Status::Pause),
        (["developer", "repo.read", "deploy/a.yaml", "fix"], Status::Allow),
        (["reviewer", "repo.write", "src/a.rs", "fix"], Status::Block),
        (["maintainer", "repo.read", "src/a.rs", "fix"], Status::Block),
    ] {
        assert_eq!(status(&translation, call), expected, "{call:?}");
    }
    assert_eq!(Rulebook::load(&translation.source).unwrap().findings().unwrap(), []);
}

#[test]
fn a_role_that_is_not_active_gets_nothing() {
    let example = Example::new().with("/bundle", "routes/1/executors", ["developer"]);
    let statuses = ["active", "dormant"].map(|state| {
        let bundle = bundle(&example.clone().with(WRITER, "status", state));
        status(&Translation::new(&bundle, &[]), ["writer", "repo.read", "docs", "docs"])
    });
    assert_eq!(statuses, [Status::Allow, Status::Block]);
}

#[test]
fn an_approval_that_no_write_carries_is_listed_as_left_out() {
    let left_out = |example: Example| {
        let omissions = Translation::new(&bundle(&example), &[]).omissions;
        omissions.into_iter().find(|it| it.what == "require_human_approval").map(|it| it.of)
    };
    assert_eq!(left_out(Example::new()), None);
    assert_eq!(
        left_out(Example::new().with(FIX, "executors", ["maintainer"])),
        Some(vec!["fix".into()])
    );
}

/// Few segments, some the start of others, so that scopes often nest or nearly do.
fn scope() -> impl Strategy<Value = String> {
    (vec(select(&["a", "a", "a", "a-b", "a.b", "ab"][..]), 1..4), select(&["", "/**", "/**"][..]))
        .prop_map(|(segments, tail)| segments.join("/") + tail)
}

proptest! {
    #![proptest_config(crate::support::seeded(256))]

    #[test]
    fn a_write_may_go_ahead_exactly_when_explain_calls_it_within_authority(
        scopes in proptest::array::uniform3(btree_set(scope(), 1..4)),
        path in prop_oneof![9 => scope(), 1 => select(&["a/..", "a/", "/a", "a/.b"][..]).prop_map(String::from)],
        mode in select(&["write_scoped", "operator"][..]),
        needs_approval: bool,
    ) {
        let [own, colleagues, foreign] = scopes.map(Vec::from_iter);
        let example = Example::new()
            .with(DEVELOPER, "authority/authority_mode", mode)
            .with(DEVELOPER, "authority/allowed_write_scopes", own)
            .with(WRITER, "authority/allowed_write_scopes", colleagues)
            .with(FIX, "require_human_approval", needs_approval)
            .with("/task", "inputs/scope", path.as_str());
        let other = [bundle(&Example::new().with(DEVELOPER, "authority/allowed_write_scopes", foreign))];
        let expected = match (example.faults().is_empty(), needs_approval) {
            (true, false) => Status::Allow,
            (true, true) => Status::Pause,
            (false, _) => Status::Block,
        };
        let bundle = bundle(&example);
        let translation = Translation::new(&bundle, &other);
        prop_assert_eq!(status(&translation, ["developer", "repo.write", &path, "fix"]), expected);
        for outsider in ["writer", "reviewer", "maintainer"] {
            prop_assert_eq!(status(&translation, [outsider, "repo.write", &path, "fix"]), Status::Block);
        }
    }
}
