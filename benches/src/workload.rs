//! A folder with a rulebook, a log, and the other inputs that commands need, which are made from those two.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use ruleproof::Rulebook;
use ruleproof::json::Node;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Result;
use crate::generate::{Generator, with};
use crate::shapes::Shape;

const MOST_REQUESTS: usize = 300_000;
pub const PLAN_STEPS: usize = 10_000;

pub struct Workload {
    pub name: String,
    pub folder: TempDir,
    /// The name of the source's file.
    pub file: &'static str,
    pub source: Value,
    pub rulebook: Rulebook,
    pub events: usize,
    /// The lines of `requests.jsonl`.
    pub requests: Vec<String>,
    pub with_peers: bool,
}

impl Workload {
    pub fn generate(shape: &Shape, seed: u64) -> Result<Self> {
        let (folder, mut generator) = (TempDir::new()?, Generator::new(shape, seed));
        let source = generator.source();
        let mut log = BufWriter::new(File::create(folder.path().join("events.jsonl"))?);
        (0..shape.events).try_for_each(|n| writeln!(log, "{}", generator.event(n)))?;
        log.flush()?;
        let workload = Self::complete(shape.name.clone(), folder, source, shape.yaml)?;
        Ok(Self { with_peers: shape.with_peers, ..workload })
    }

    pub fn from_folder(given: &Path) -> Result<Self> {
        let folder = TempDir::new()?;
        std::os::unix::fs::symlink(
            given.join("events.jsonl").canonicalize()?,
            folder.path().join("events.jsonl"),
        )?;
        let source = ruleproof::json::parse(&fs::read(given.join("source.json"))?)?;
        Self::complete(
            given.file_name().unwrap_or_default().display().to_string(),
            folder,
            source,
            false,
        )
    }

    fn complete(name: String, folder: TempDir, source: Value, yaml: bool) -> Result<Self> {
        let (mut events, mut requests) = (0, Vec::new());
        for line in BufReader::new(File::open(folder.path().join("events.jsonl"))?).lines() {
            events += 1;
            if requests.len() < MOST_REQUESTS {
                let mut event: Value = line?.parse()?;
                requests.push(
                    with(event["request"].take(), json!({"now": event["at"], "history": []}))
                        .to_string(),
                );
            }
        }
        let (file, text) = if yaml {
            ("source.yaml", serde_saphyr::to_string(&source)?)
        } else {
            ("source.json", source.to_string())
        };
        let workload = Self {
            name,
            folder,
            file,
            rulebook: Rulebook::load(&source)?,
            source,
            events,
            requests,
            with_peers: true,
        };
        workload.write(file, text)?;
        workload.write("requests.jsonl", workload.requests.iter().join("\n"))?;
        workload.write_edits()?;
        workload.write_plan()?;
        Ok(workload)
    }

    fn write(&self, name: &str, content: impl ToString) -> Result<()> {
        Ok(fs::write(self.folder.path().join(name), content.to_string())?)
    }

    /// A release that drops one deny, that rule as a draft, and the property that it denies.
    fn write_edits(&self) -> Result<()> {
        let mut edited = self.source.clone();
        let rules = edited["rules"].as_array_mut().ok_or("the source has no rules")?;
        let place = rules
            .iter()
            .rposition(|rule| rule["then"]["answer"] == "deny")
            .ok_or("no rule denies")?;
        let rule = rules.remove(place);
        let selection = ["id", "who", "does", "where", "when", "history"]
            .into_iter()
            .filter_map(|key| Some((key, rule.get(key)?.clone())));
        self.write(
            "properties.json",
            json!({"properties": [with(selection.collect(), json!({"always": ["BLOCK"]}))]}),
        )?;
        self.write("draft.json", rule)?;
        self.write("edited.json", edited)
    }

    /// One request over and over: one that repeating does not block, so that the plan runs to its end.
    fn write_plan(&self) -> Result<()> {
        let words = self.rulebook.dialect().words();
        for line in self.requests.iter().take(1000) {
            let request = Value::from(Node::parse(line)?);
            let plan = |steps| {
                let step = json!({words.action: request[words.action], words.area: request[words.area_id]});
                with(
                    request.clone(),
                    json!({"initialFacts": request["facts"], "stepDurationSeconds": 1, "steps": vec![step; steps]}),
                )
            };
            if self.rulebook.evaluate_plan(&Node::from(&plan(20))).first_violation.is_none() {
                return self.write("plan.json", plan(PLAN_STEPS));
            }
        }
        Err("every request is blocked".into())
    }
}
