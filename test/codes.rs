//! docs/codes.md explains every code, and each example there gives the code that it stands under.

use std::collections::BTreeSet;

use ruleproof::conflicts::Kind;
use ruleproof::document::Document;
use ruleproof::model::ProblemCode;
use serde_json::Value;

use crate::support::{Scratch, merged};

const MANUAL: &str = include_str!("../docs/codes.md");

/// Each code's heading, with the text under it.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    MANUAL.split("\n### `").skip(1).map(|section| section.split_once('`').unwrap())
}

fn example(text: &str) -> Option<&str> {
    Some(text.split_once("```yaml\n")?.1.split_once("```")?.0)
}

fn yaml(text: &str) -> Option<Value> {
    Document::parse("a.yaml", text.as_bytes()).ok().map(Document::into_value)
}

#[test]
fn every_code_is_explained() {
    let explained: BTreeSet<_> = sections().map(|(code, _)| code).collect();
    for code in [ProblemCode::NAMES, Kind::NAMES].concat() {
        assert!(explained.contains(code), "docs/codes.md lacks `{code}`");
    }
}

#[test]
fn every_example_gives_its_code() {
    let base = yaml(example(MANUAL).unwrap()).unwrap();
    let compiled = Scratch::new().with("base.json", &base).run("compile base.json").json();
    for (code, example) in sections().filter_map(|(code, text)| Some((code, example(text)?))) {
        let scratch = Scratch::new().with("rules.yaml", &base);
        let mut options = String::new();
        for part in example.split("---\n") {
            let heading = part.lines().next().and_then(|line| line.strip_prefix("# "));
            let over = |whole: &Value| merged(whole.clone(), yaml(part).unwrap()).to_string();
            let (file, content) = match heading {
                Some("compiled") => ("rules.yaml", over(&compiled)),
                Some("--against") => ("option.yaml", over(&base)),
                Some(_) => ("option.yaml", part.into()),
                None if yaml(part).is_none() => ("rules.yaml", part.into()),
                None => ("rules.yaml", over(&base)),
            };
            scratch.write(file, content);
            if let Some(option) = heading.filter(|heading| heading.starts_with("--")) {
                options = format!("{option} {file}");
            }
        }
        let command = if options.starts_with("--mission") { "compile" } else { "check" };
        scratch.run(&format!("{command} rules.yaml {options}")).says(&format!("[{code}]"));
    }
}
