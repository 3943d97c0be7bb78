//! Role-contract cases, whose documents are the texts of files.

use ruleproof::contracts::{Documents, FileError, Outcome, Text};
use ruleproof::json::Value;

use crate::case::{Case, Failure};
use crate::compare::{items, same, same_but_for, same_multiset};

/// The exit code: 2 is for a file that gets no verdict.
pub fn exit(case: &Case, expected: &Value) -> Result<(), Failure> {
    let code = match check(case) {
        Ok(outcome) => u8::from(!outcome.is_valid()),
        Err(failure) if failure.is::<FileError>() => 2,
        Err(failure) => return Err(failure),
    };
    same(&code.into(), expected)
}

/// The result, less our name, version and messages. Errors compare in any order.
pub fn result(case: &Case, expected: &Value) -> Result<(), Failure> {
    let actual = check(case)?.to_value();
    let errors = |result: &Value| {
        let unworded = |error: &Value| vec![error["code"].clone(), error["path"].clone()].into();
        items(&result["errors"]).map(unworded).collect::<Vec<_>>()
    };
    same_multiset(errors(&actual), errors(expected))?;
    same_but_for(&["tool", "version", "errors"], &actual, expected)
}

fn check(case: &Case) -> Result<Outcome, Failure> {
    let text = |label: &str| -> Result<_, Failure> {
        Ok(Text::new(case[label].as_str().ok_or("the case lacks a document")?.as_bytes())?)
    };
    let bundle = text("bundle")?;
    let documents = match case["command"].as_str() {
        Some("validate") => Documents::Bundle(bundle),
        Some("explain") => Documents::Task { bundle, task: text("task")? },
        Some("handoff") => {
            Documents::Handoff { bundle, task: text("task")?, handoff: text("handoff")? }
        }
        _ => return Err("the case has no command that this runner knows".into()),
    };
    Ok(documents.check())
}
