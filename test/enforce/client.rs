//! An office behind a gate, and a bare MCP client for it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::approvals::key;
use crate::support::{Scratch, merged};

pub const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/test/enforce/server.sh");

/// A source with these rules, as [`desk`](crate::support::desk) completes them.
pub fn source(rules: Value) -> Value {
    let tool = |id: &str, args: Value| json!({"id": id, "kinds": ["agent"], "args": args});
    let flag = |id: &str| json!({"id": id, "type": "boolean", "default": false});
    let number = |id: &str| json!({"id": id, "type": "number", "min": 0, "default": 0});
    let office = json!({
        "tools": [
            tool("read", json!({"lines": {"fact": "lines", "required": false}})),
            tool("write", json!({})), tool("move", json!({})), tool("list", json!({})),
            tool("pay", json!({"sum": {"fact": "amount"}})), tool("mail", json!({})), tool("wipe", json!({})),
        ],
        "scopes": (["files", "vault", "bank"].map(|id| json!({"id": id, "name": id}))),
        "roles": [{"id": "clerk", "name": "Clerk", "kind": "agent", "tools": ["read", "write", "move", "list", "pay", "mail"]}],
        "facts": [
            number("amount"), number("spent"), number("bytes"), flag("draft"), flag("secret"),
            {"id": "lines", "type": "number", "integer": true, "min": 1},
            {"id": "domain", "type": "string", "default": "none"},
        ],
        "limits": [{"id": "maxLines", "requestedFact": "lines"}, {"id": "maxBytes", "requestedFact": "bytes"}],
        "trustedKeys": [{"keyId": "desk", "publicKey": key().public_key().to_string(), "authority": "law"}],
    });
    merged(crate::support::desk(rules), office)
}

pub fn config() -> Value {
    let path = json!({"use": "path", "derive": [
        {"by": "under", "directory": "files/drafts", "fact": "draft"},
        {"by": "pattern", "pattern": r"\.key$", "fact": "secret"},
    ]});
    let addresses = json!({"use": "source", "derive": [{"by": "domain", "fact": "domain"}]});
    let (paths, bank, opaque) = (
        json!({"from": "paths"}),
        json!({"from": "fixed", "is": "bank"}),
        json!({"use": "opaque"}),
    );
    json!({
        "version": 1,
        "session": {"principal": {"id": "owner"}, "participant": {"id": "one", "roleId": "clerk"}},
        "store": "gate.db",
        "log": "gate.jsonl",
        "directories": [{"path": "files", "scope": "files"}, {"path": "files/vault", "scope": "vault"}],
        "tools": {
            "read": {"scope": paths, "arguments": {"path": path, "lines": {"use": "bound"}, "mood": opaque}, "limits": {"maxLines": "lines"}},
            "write": {"scope": paths, "arguments": {"path": path, "text": {"use": "source", "derive": [{"by": "length", "fact": "bytes"}]}}},
            "move": {"scope": paths, "arguments": {"from": path, "to": path}},
            "list": {"scope": paths, "arguments": {"path": {"use": "path", "shallow": true}}},
            "pay": {
                "scope": bank,
                "arguments": {"sum": {"use": "bound"}, "memo": opaque, "mood": opaque},
                "spends": [{"argument": "sum", "fact": "spent", "per": "lifetime"}],
            },
            "mail": {
                "scope": {"from": "argument", "argument": "as", "scopes": {"clerk": "files", "banker": "bank"}},
                "arguments": {"as": opaque, "to": addresses, "cc": addresses},
            },
            "wipe": {"scope": bank},
        },
    })
}

/// A folder with `rules.json`, `gate.json` with `changes` laid over it, the approver's `key`, and `files/`.
pub fn office(rules: Value, changes: Value) -> Scratch {
    let scratch = Scratch::new()
        .with("rules.json", source(rules))
        .with("gate.json", merged(config(), changes));
    scratch.write("key", key().expose_hex());
    fs::set_permissions(scratch.path("key"), fs::Permissions::from_mode(0o600)).unwrap();
    fs::create_dir_all(scratch.path("files/drafts")).unwrap();
    scratch
}

pub fn deny(id: &str, selection: Value) -> Value {
    merged(json!({"id": id, "then": {"answer": "deny"}}), selection)
}

pub fn ask(id: &str, selection: Value) -> Value {
    merged(json!({"id": id, "then": {"answer": "wait", "for": "approval", "by": "law"}}), selection)
}

pub fn when(fact: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"when": [{"fact": fact, "op": op, "value": value.into()}]})
}

impl Scratch {
    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The arguments of every call that reached the server.
    pub fn forwarded(&self) -> Vec<Value> {
        let calls =
            self.json_lines("received").into_iter().filter(|line| line["method"] == "tools/call");
        calls.map(|call| call["params"]["arguments"].clone()).collect()
    }

    pub fn approve(&self, id: &Value) {
        self.run(&format!("gate approve rules.json {id} --config gate.json --key key --yes"))
            .exits(0);
    }

    /// `what` is `pending` or `uncertain`.
    pub fn listed(&self, what: &str) -> Vec<Value> {
        self.run(&format!("gate {what} --config gate.json --format json")).exits(0).json()[what]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Asserts that a backtest gives every logged call its recorded status, and gives those.
    #[track_caller]
    pub fn replayed(&self) -> Vec<Value> {
        let report =
            self.run("backtest rules.json gate.jsonl --rows --format json").exits(0).json();
        let statuses =
            |rows: &[Value]| rows.iter().map(|row| row["status"].clone()).collect::<Vec<_>>();
        let recorded = statuses(&self.json_lines("gate.jsonl"));
        assert_eq!(statuses(report["rows"].as_array().unwrap()), recorded);
        recorded
    }
}

/// A running gate. Dropping it hangs up, and waits for it to leave.
pub struct Client {
    pub gate: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    pub fn of(office: &Scratch) -> Self {
        let mut command = office.command("gate rules.json --config gate.json --");
        let command =
            command.arg(SERVER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut gate = command.spawn().unwrap();
        let mut client = Self { answers: BufReader::new(gate.stdout.take().unwrap()), gate };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            client.request("initialize", hello)["result"]["serverInfo"]["name"],
            "ruleproof-gate"
        );
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    pub fn send(&mut self, line: impl ToString) {
        self.gate.stdin.as_ref().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    /// The next message, unless the gate is gone.
    pub fn receive(&mut self) -> Option<Value> {
        serde_json::from_str(&(&mut self.answers).lines().next()?.unwrap()).ok()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params}));
        self.receive().unwrap()
    }

    pub fn send_call(&mut self, id: usize, tool: &str, arguments: Value) {
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}));
    }

    /// The gate's decision on the next answer, with all its words under `text`.
    pub fn decision(&mut self) -> Option<Value> {
        let result = self.receive()?["result"].take();
        let text: String = result["content"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["text"].as_str().unwrap())
            .collect();
        Some(merged(result["_meta"]["ruleproof/decision"].clone(), json!({"text": text})))
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.send_call(1, tool, arguments);
        self.decision().unwrap()
    }

    /// `ran`, `uncertain`, or else the id of the first reason why not.
    pub fn fate(&mut self, tool: &str, arguments: Value) -> String {
        let decision = self.call(tool, arguments);
        let outcome = Some(&decision["outcome"]).filter(|&outcome| outcome != "not_run");
        outcome.unwrap_or(&decision["ruleIds"][0]).as_str().unwrap().into()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.gate.wait().unwrap();
    }
}
