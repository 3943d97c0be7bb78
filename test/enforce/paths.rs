//! Paths are judged as the one place that they mean.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::client::{Client, ask, deny, office, when};
use crate::support::merged;

#[test]
fn no_spelling_reaches_a_denied_directory() {
    let office = office(json!([deny("vault", json!({"where": "vault"}))]), json!({}));
    fs::create_dir(office.path("files/vault")).unwrap();
    for (link, target) in [
        ("door", "vault"),
        ("dangling", "vault/new"),
        ("hop", "dangling"),
        ("drafts/up", ".."),
        ("caf\u{e9}", "vault"),
        ("\u{212a}", "vault"),
        ("loop", "loop"),
        ("out", "/"),
    ] {
        symlink(target, office.path("files").join(link)).unwrap();
    }
    let (mut client, absolute) = (Client::of(&office), office.path("files/vault/new"));
    let mut fate = |path: &str| client.fate("write", json!({"path": path, "text": ""}));
    for path in [
        "vault/new",
        "./vault//new/",
        "drafts/../vault/new",
        "missing/../door/new",
        "dangling",
        "hop",
        "drafts/up/vault/a/b",
        "drafts/up/../files/vault",
        absolute.to_str().unwrap(),
    ] {
        assert_eq!(fate(path), "vault", "{path}");
    }
    for path in [
        "",
        "~",
        "~/x",
        "../x",
        "../files2/x",
        "out/tmp",
        "loop",
        "VAULT/new",
        "Drafts/new",
        "cafe\u{301}/new",
        "K/new",
        "vault ",
        "vault\"",
        "a\\..\\vault",
        "a\0b",
        &"a/".repeat(3000),
    ] {
        assert_eq!(fate(path), "path_refused", "{path:?}");
    }
    assert!(office.forwarded().is_empty());
    assert!(office.replayed().iter().all(|status| status == "BLOCK"));
}

#[test]
fn the_server_gets_the_path_that_was_judged() {
    let office = office(json!([]), json!({}));
    symlink("drafts/target", office.path("files/link")).unwrap();
    let mut client = Client::of(&office);
    assert_eq!(
        client.fate("read", json!({"path": ["x/../link", "vault2/caf\u{e9}", "file:///etc"]})),
        "ran"
    );
    let files = office.path("files").canonicalize().unwrap();
    let paths = ["drafts/target", "vault2/caf\u{e9}", "file:/etc"].map(|path| files.join(path));
    assert_eq!(office.forwarded(), [json!({"path": paths})]);
}

#[test]
fn of_several_paths_the_strictest_answer_wins() {
    let rules =
        json!([deny("keys", when("secret", "==", true)), ask("vault", json!({"where": "vault"}))]);
    let office = office(rules, json!({}));
    let mut client = Client::of(&office);
    for (tool, arguments, fate) in [
        ("read", json!({"path": ["a", "b"]}), "ran"),
        ("read", json!({"path": ["a", "vault/b", "c"]}), "vault"),
        ("read", json!({"path": ["a.key", "vault/b"]}), "keys"),
        ("read", json!({"path": []}), "args_wellformed"),
        ("read", json!({"path": ["a", ["vault/b"]]}), "args_wellformed"),
        ("move", json!({"from": "vault/a", "to": "b"}), "vault"),
        ("move", json!({"from": "a", "to": "vault/b"}), "vault"),
        ("move", json!({"from": "a.key", "to": "a.txt"}), "keys"),
        // A directory takes in what it holds, unless the tool is said to stay out of that.
        ("move", json!({"from": ".", "to": "b"}), "vault"),
        ("list", json!({"path": "."}), "ran"),
    ] {
        assert_eq!(client.fate(tool, arguments.clone()), fate, "{tool} {arguments}");
    }
    office.replayed();
}

#[test]
fn each_path_is_judged_with_its_own_scope_and_facts() {
    let rule = deny("drafts-only", merged(json!({"where": "files"}), when("draft", "==", false)));
    let office = office(json!([rule]), json!({}));
    let mut client = Client::of(&office);
    assert_eq!(client.fate("move", json!({"from": "drafts/a", "to": "vault/a"})), "ran");
    assert_eq!(client.fate("move", json!({"from": "drafts2/a", "to": "vault/a"})), "drafts-only");
}

#[test]
fn every_scope_of_a_call_enters_the_history_and_needs_its_own_approval() {
    let tainted = json!({"does": "pay", "history": [{"tools": "read", "scopes": "vault", "op": ">=", "value": 1}]});
    let office =
        office(json!([ask("reads", json!({"does": "read"})), deny("tainted", tainted)]), json!({}));
    let (mut client, both) = (Client::of(&office), json!({"path": ["vault/b", "a", "c"]}));
    let ticket = client.call("read", both.clone())["ticket"].take();
    assert_eq!(office.listed("pending")[0]["approvalRequests"].as_array().unwrap().len(), 2);
    assert_eq!(client.fate("pay", json!({"sum": 1})), "ran");
    office.approve(&ticket);
    assert_eq!(client.fate("read", both), "ran");
    assert_eq!(client.fate("pay", json!({"sum": 1})), "tainted");
    assert_eq!(office.replayed(), ["PAUSE", "ALLOW", "ALLOW", "BLOCK"]);
}

#[test]
fn the_gates_own_files_are_out_of_reach() {
    let office = office(json!([]), json!({"directories": [{"path": ".", "scope": "files"}]}));
    let mut client = Client::of(&office);
    for path in [
        "rules.json",
        "gate.json",
        "GATE.json",
        "gate.jsonl",
        "gate.db",
        "gate.db-wal",
        "gate.db-locks/0",
        ".",
    ] {
        assert_eq!(client.fate("move", json!({"from": path, "to": "x"})), "path_refused", "{path}");
    }
    assert_eq!(client.fate("move", json!({"from": "gate.dbx", "to": "x"})), "ran");
}
