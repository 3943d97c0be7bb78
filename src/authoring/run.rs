//! Runs files of tests, and finds the rules that they leave out.

use serde_json::{Value, json};

use super::{Suite, Test, Trial};
use crate::document::Document;
use crate::model::{Id, Rule};
use crate::rulebook::Rulebook;

/// How some files of tests went.
#[derive(Debug, Clone)]
pub struct Run<'a> {
    /// What was tested.
    pub rulebook: &'a Rulebook,
    /// Every test, file by file.
    pub results: Vec<Tested<'a>>,
    /// The rules that had a say in no test, in order.
    pub unexercised: Vec<Id<Rule>>,
}

/// One test, where it was written, and how it went.
#[derive(Debug, Clone)]
pub struct Tested<'a> {
    /// Its file.
    pub file: &'a Document,
    /// Its place among that file's tests, from 0.
    pub index: usize,
    /// The test.
    pub test: &'a Test,
    /// How it went.
    pub trial: Trial,
}

impl<'a> Run<'a> {
    /// Runs each suite, which comes with the file that it was read from.
    pub fn of(rulebook: &'a Rulebook, files: &'a [(Document, Suite)]) -> Self {
        let results: Vec<_> = (files.iter())
            .flat_map(|(file, suite)| {
                let tests = suite.tests.iter().enumerate();
                tests.map(move |(index, test)| Tested {
                    file,
                    index,
                    test,
                    trial: test.run(rulebook),
                })
            })
            .collect();
        let rules = rulebook.rules();
        let heard = rules.set_of(results.iter().flat_map(|it| it.trial.heard.iter().copied()));
        Self { rulebook, results, unexercised: rules.all().and_not(&heard).iter().collect() }
    }

    /// How many tests did not get the answer that they expect.
    pub fn failed(&self) -> usize {
        self.results.iter().filter(|it| !it.trial.passed()).count()
    }

    /// The counts, each test's result, and the ids of the unexercised rules.
    pub fn to_value(&self) -> Value {
        let tests = self.results.iter().map(|Tested { file, test, trial, .. }| {
            json!({
                "file": file.name(), "name": test.name, "passed": trial.passed(),
                "expected": test.expect, "actual": trial.actual,
            })
        });
        let unexercised =
            self.unexercised.iter().map(|&rule| self.rulebook.rules()[rule].id.as_str());
        json!({
            "passed": self.results.len() - self.failed(),
            "failed": self.failed(),
            "tests": tests.collect::<Value>(),
            "unexercised": unexercised.collect::<Value>(),
        })
    }
}
