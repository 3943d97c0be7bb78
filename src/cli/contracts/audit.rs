use std::path::PathBuf;

use ruleproof::conflicts::Severity;
use ruleproof::report::contracts_report;
use serde_json::json;

use super::files::Files;
use crate::cli::check::FailOn;
use crate::cli::exit::{Error, Exit};
use crate::cli::formats::Formats;

/// Make the same checks, show each error in its source, and warn of what a PASS lets through
#[derive(clap::Args)]
pub struct Audit {
    /// The policy, roles, knowledge and routes
    #[arg(long, value_name = "FILE")]
    bundle: PathBuf,
    /// A task
    #[arg(long, value_name = "FILE")]
    task: Option<PathBuf>,
    /// A handoff of that task
    #[arg(long, value_name = "FILE", requires = "task")]
    handoff: Option<PathBuf>,
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
}

impl Audit {
    pub fn run(self) -> Result<Exit, Error> {
        let files = Files::read(&self.bundle, self.task.as_deref(), self.handoff.as_deref())?;
        let audit = files.documents()?.audit();
        let report =
            contracts_report(&audit, &files.located(), self.level.fail_on <= Severity::Warning);
        let verdict = report.verdict;
        let mut json = audit.outcome.to_value();
        json["warnings"] = json!(audit.warnings);
        json["verdict"] = verdict.name().into();
        self.formats.show(&json, |_| report.clone())?;
        Ok(verdict.into())
    }
}
