//! `ruleproof validate`.

use ruleproof::report::{Report, Verdict, validity_check};
use serde_json::json;

use super::exit::{Error, Exit};
use super::formats::Formats;
use super::input::{Opened, RulebookArg};

#[derive(clap::Args)]
pub struct Validate {
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    input: RulebookArg,
}

impl Validate {
    pub fn run(self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = match self.input.open() {
            Ok(opened) => opened,
            Err(error) => return self.formats.refuse("validate", error),
        };
        self.formats.show(&json!({"valid": true, "problems": []}), |_| {
            let mut report = Report::new("validate", document.name(), Verdict::Pass);
            report.checks.push(validity_check(&rulebook));
            report
        })?;
        Ok(Exit::Passed)
    }
}
