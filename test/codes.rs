//! docs/codes.md explains every code, and each example there gives the code that it stands under.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use ruleproof::conflicts::Kind;
use ruleproof::document::Document;
use ruleproof::model::ProblemCode;
use serde_json::Value;

use crate::support::{Scratch, merged};

const MANUAL: &str = include_str!("../docs/codes.md");

/// A word that is a diagnostic's first argument or stands before its severity, or any hyphenated one.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"Diagnostic::new\(\s*"(\w+)"|\(\s*"(\w+)",\s*Severity::|"([a-z]+(?:-[a-z]+)+)""#)
        .unwrap()
});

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

/// The codes that are written as string literals in the Rust files under `path`.
fn codes_in(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| codes_in(&entry.unwrap().path())).collect();
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let source = if is_rust { fs::read_to_string(path).unwrap() } else { String::new() };
    CODE.captures_iter(&source).map(|found| found.extract::<1>().1[0].to_owned()).collect()
}

#[test]
fn every_code_is_explained() {
    let explained: BTreeSet<_> = sections().map(|(code, _)| code).collect();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let written = ["document", "report", "verify"].map(|it| codes_in(&sources.join(it))).concat();
    assert!(written.len() > 10);
    let named = ProblemCode::NAMES.iter().chain(Kind::NAMES).copied();
    for code in named.chain(written.iter().map(String::as_str)) {
        let is_check_name = code == "cross-check";
        assert!(explained.contains(code) || is_check_name, "docs/codes.md lacks `{code}`");
    }
}

#[test]
fn every_example_gives_its_code() {
    let base = yaml(example(MANUAL).unwrap()).unwrap();
    let compiled = Scratch::new().with("base.json", &base).run("compile base.json").json();
    for (code, example) in sections().filter_map(|(code, text)| Some((code, example(text)?))) {
        let scratch = Scratch::new().with("rules.yaml", &base);
        let mut command = "audit rules.yaml".to_owned();
        for part in example.split("---\n") {
            let heading = part.lines().next().and_then(|line| line.strip_prefix("# "));
            let over = |whole: &Value| merged(whole.clone(), yaml(part).unwrap()).to_string();
            match heading {
                None if yaml(part).is_none() => scratch.write("rules.yaml", part),
                None => scratch.write("rules.yaml", over(&base)),
                Some("compiled") => scratch.write("rules.yaml", over(&compiled)),
                Some("--against") => scratch.write("other.yaml", over(&base)),
                Some(_) => scratch.write("other.yaml", part),
            }
            command = match heading {
                None | Some("compiled") => command,
                Some("test") => "test rules.yaml other.yaml".into(),
                Some("--against") => "diff other.yaml rules.yaml".into(),
                Some("--mission") => "compile rules.yaml --mission other.yaml".into(),
                Some(option) => format!("{command} {option} other.yaml"),
            };
        }
        scratch.run(&command).says(&format!("[{code}]"));
    }
}
