//! The options that say how a report is shown.

use ruleproof::report::{Report, Shown};
use serde::Serialize;

use super::exit::{Error, Exit};
use super::output;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For a person
    Text,
    /// For a program
    Json,
}

/// For the commands whose result is no report.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum TextOrJson {
    /// For a person
    #[default]
    Text,
    /// For a program
    Json,
}

#[derive(clap::Args)]
pub struct Formats {
    /// How to write the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show every finding in text, not only the worst
    #[arg(long)]
    all: bool,
}

impl Formats {
    /// Prints a result. `report` is told how many diagnostics will be shown, and need not make more.
    pub fn show(
        &self,
        json: &impl Serialize,
        report: impl FnOnce(Shown) -> Report,
    ) -> Result<(), Error> {
        let shown = if self.all { Shown::All } else { Shown::Worst };
        match self.format {
            Format::Json => output::print_json(json),
            Format::Text => output::print(report(shown).text(shown)),
        }
    }

    /// Turns an invalid input into a verdict against it. Any other error stays one.
    pub fn refuse(&self, command: &str, error: Error) -> Result<Exit, Error> {
        let Error::Invalid(invalid) = error else { return Err(error) };
        self.show(&invalid.json(), |_| invalid.report(command))?;
        Ok(Exit::Failed)
    }
}
