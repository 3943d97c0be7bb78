//! What the tests share: a scratch folder to run the binary in, and a small rulebook to start from.

use std::fs;
use std::path::PathBuf;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use ruleproof::Rulebook;
use serde_json::{Value, json};

/// A temporary folder in which commands run.
pub struct Scratch(tempfile::TempDir);

/// What one command did.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Adds a file: text, or anything else that displays, such as JSON.
    pub fn with(self, name: &str, content: impl ToString) -> Self {
        self.write(name, content.to_string());
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, which are split at white space.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ruleproof"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    /// Runs the binary with `input` on its standard input.
    pub fn pipe(&self, input: impl Into<Vec<u8>>, arguments: &str) -> Run {
        let output =
            assert_cmd::Command::from(self.command(arguments)).write_stdin(input).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), out, err }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Asserts that standard output or standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        ruleproof::json::parse(self.out.as_bytes()).unwrap()
    }
}

/// A source for agents with these rules. Each gets a `text`, and where it has none, `setBy: "team"`
/// and `*` for a selector.
pub fn desk(rules: Value) -> Value {
    let rules = rules.as_array().unwrap().iter().map(|rule| {
        let text = format!("The rule {}.", rule["id"].as_str().unwrap());
        merged(
            json!({"text": text, "setBy": "team", "who": "*", "does": "*", "where": "*"}),
            rule.clone(),
        )
    });
    json!({
        "id": "desk", "name": "Desk",
        "authorities": [{"id": "law"}, {"id": "team"}],
        "tools": [
            {"id": "read", "kinds": ["agent"]},
            {"id": "pay", "kinds": ["agent"], "tags": ["money"], "args": {"sum": {"fact": "amount", "required": false}}},
        ],
        "scopes": [{"id": "files", "name": "Files"}, {"id": "bank", "name": "Bank"}],
        "roles": [
            {"id": "clerk", "name": "Clerk", "kind": "agent", "tools": ["read", "pay"]},
            {"id": "reader", "name": "Reader", "kind": "agent", "tools": ["read"]},
        ],
        "facts": [{"id": "amount", "type": "number", "min": 0, "default": 0}],
        "limits": [{"id": "maxAmount", "requestedFact": "amount"}, {"id": "maxRate"}],
        "rules": rules.collect::<Value>(),
    })
}

/// A request by the clerk of a [`desk`].
pub fn call(tool: &str, scope: &str, facts: Value) -> Value {
    let participant = json!({"id": "clerk-1", "kind": "agent", "roleId": "clerk"});
    json!({"principal": {"id": "owner"}, "participant": participant, "tool": tool, "scope": scope, "facts": facts})
}

/// `object` with the members of `more` added or replaced.
pub fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// The configuration of a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[track_caller]
pub fn load(document: &Value) -> Rulebook {
    Rulebook::load(document).unwrap()
}
