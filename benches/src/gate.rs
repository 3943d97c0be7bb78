//! Times a call through the gate against the same call made directly, with a short history and with a
//! million calls of it.
//!
//! The stores go under `TMPDIR`. Point that at a RAM disk to leave the store's sync out.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Lines, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::Result;
use crate::measure::{Bench, print};

/// The argument that makes this program the server behind the gate.
pub const SERVE: &str = "serve";

const CALLS: usize = 2000;

/// Each call has a path to resolve, a derived fact, a spend, and two counts of the history.
const RULEBOOK: &str = r#"
id: bench
name: Bench
authorities: [{id: owner}]
tools: [{id: write, kinds: [agent], args: {cost: {fact: cost}}}]
scopes: [{id: files, name: Files}]
roles: [{id: writer, name: Writer, kind: agent, tools: [write]}]
facts: [{id: cost, type: number}, {id: bytes, type: number, default: 0}, {id: spent, type: number, default: 0}]
rules:
  - {id: budget, text: Budget., setBy: owner, who: "*", does: "*", where: "*", then: {answer: deny},
     when: [{fact: spent, op: ">", value: 1000000}]}
  - {id: daily, text: Daily., setBy: owner, who: "*", does: "*", where: "*", then: {answer: deny},
     history: [{tools: write, withinMinutes: 1440, op: ">=", value: 2000000}]}
  - {id: ever, text: Ever., setBy: owner, who: "*", does: "*", where: "*", then: {answer: deny},
     history: [{tools: write, op: ">=", value: 3000000}]}
"#;

const CONFIG: &str = r"
version: 1
session: {principal: {id: acme}, participant: {id: one, roleId: writer}}
store: gate.db
log: gate.jsonl
directories: [{path: files, scope: files}]
tools:
  write:
    scope: {from: paths}
    arguments: {path: {use: path}, cost: {use: bound}, text: {use: source, derive: [{by: length, fact: bytes}]}}
    spends: [{argument: cost, fact: spent, per: week}]
";

/// Replaces a history of one call by a million, 50 ms apart, all within the day.
const A_MILLION_CALLS: &str = "
    WITH RECURSIVE calls (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM calls WHERE n < 1000000)
    REPLACE INTO history SELECT cell, at - 50 * (1000000 - n), 1, n FROM (SELECT * FROM history LIMIT 1), calls";

pub fn calls(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let long = folder.path().join("long");
    let mut clients = [
        Client::start(Command::new(std::env::current_exe()?))?,
        Client::through_gate(bench, &folder.path().join("short"))?,
        Client::through_gate(bench, &long)?,
    ];
    clients[2].call()?;
    rusqlite::Connection::open(long.join("gate.db"))?.execute_batch(A_MILLION_CALLS)?;

    // In turns, so that all meet the same load.
    let (page, mut times) = (File::create(folder.path().join("page"))?, [const { Vec::new() }; 4]);
    for _ in 0..CALLS {
        for (client, times) in clients.iter_mut().zip(&mut times) {
            times.push(timed(|| client.call())?);
        }
        times[3].push(timed(|| {
            Ok(page.write_all_at(&[1; 4096], 0).and_then(|()| page.sync_all())?)
        })?);
    }
    let names = [
        "gate: a direct call",
        "gate: a call through it",
        "gate: with a million calls of history",
        "gate: one sync of the disk",
    ];
    for (name, mut times) in names.into_iter().zip(times) {
        times.sort();
        let note = format!("99th percentile {:.1?}", times[CALLS * 99 / 100]);
        print("examples", name, times[CALLS / 2], "", &note);
    }
    clients.into_iter().try_for_each(|mut client| Ok(client.process.wait().map(drop)?))
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

/// A server that does nothing, at once.
pub fn serve() -> Result<()> {
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let result = match request["method"].as_str() {
            Some("initialize") => hello("serverInfo"),
            Some("tools/call") => json!({"content": [{"type": "text", "text": "done"}]}),
            _ => continue,
        };
        io::stdout().write_all(
            format!("{}\n", json!({"jsonrpc": "2.0", "id": request["id"], "result": result}))
                .as_bytes(),
        )?;
    }
    Ok(())
}

fn hello(side: &str) -> Value {
    json!({"protocolVersion": "2025-11-25", "capabilities": {}, side: {"name": "bench", "version": "1"}})
}

struct Client {
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn through_gate(bench: &Bench, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder.join("files/notes"))?;
        fs::write(folder.join("rulebook.yaml"), RULEBOOK)?;
        fs::write(folder.join("gate.yaml"), CONFIG)?;
        let mut gate = Command::new(&bench.binary);
        gate.current_dir(folder).args(["gate", "rulebook.yaml", "--config", "gate.yaml", "--"]);
        gate.arg(std::env::current_exe()?);
        Self::start(gate)
    }

    fn start(mut command: Command) -> Result<Self> {
        let mut process =
            command.arg(SERVE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or("no pipe")?).lines();
        let mut client = Self { process, answers };
        client.request("initialize", hello("clientInfo"))?;
        Ok(client)
    }

    fn call(&mut self) -> Result<()> {
        let arguments = json!({"path": "notes/today.txt", "cost": 1, "text": "word ".repeat(200)});
        let answer =
            self.request("tools/call", json!({"name": "write", "arguments": arguments}))?;
        answer.contains("done").ok_or_else(|| answer.into())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<String> {
        let line =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.process.stdin.as_ref().ok_or("no pipe")?.write_all(line.as_bytes())?;
        Ok(self.answers.next().ok_or("no answer")??)
    }
}
