//! Role contracts, tested by small edits to the example documents.

mod commands;
mod format;
mod shapes;
mod translation;
mod warnings;

use ruleproof::contracts::{Audit, Documents, Text};
use serde_json::{Value, json};

const MAINTAINER: &str = "/bundle/roles/0/contract";
const DEVELOPER: &str = "/bundle/roles/1/contract";
const WRITER: &str = "/bundle/roles/2/contract";
const REVIEWER: &str = "/bundle/roles/3/contract";
const FIX: &str = "/bundle/routes/0";

/// The three example documents, under their labels.
#[derive(Debug, Clone)]
struct Example(Value);

impl Example {
    fn new() -> Self {
        let read = |label| -> Value {
            let text = std::fs::read(format!("examples/contracts/{label}.json")).unwrap();
            serde_json::from_slice(&text).unwrap()
        };
        Self(json!({ "bundle": read("bundle"), "task": read("task"), "handoff": read("handoff") }))
    }

    /// Sets a member, found by some more steps of the pointer `under`.
    fn with(mut self, under: &str, steps: &str, value: impl Into<Value>) -> Self {
        let pointer = format!("{under}/{steps}");
        let (parent, member) = pointer.rsplit_once('/').unwrap();
        self.0.pointer_mut(parent).unwrap()[member] = value.into();
        self
    }

    fn text(&self, label: &str) -> String {
        self.0[label].to_string()
    }

    fn audit(&self) -> Audit {
        let texts = ["bundle", "task", "handoff"].map(|label| self.text(label));
        let [bundle, task, handoff] = texts.each_ref().map(|it| Text::new(it.as_bytes()).unwrap());
        Documents::Handoff { bundle, task, handoff }.audit()
    }

    /// Each fault as `CODE path`.
    fn faults(&self) -> Vec<String> {
        self.audit().outcome.faults.iter().map(|it| format!("{} {}", it.code, it.path)).collect()
    }
}
