use ruleproof::conflicts::Severity;
use ruleproof::report::contracts_report;
use serde_json::json;

use super::files::Files;
use crate::cli::check::FailOn;
use crate::cli::exit::{Error, Exit};
use crate::cli::formats::Formats;
use crate::cli::input::Input;

/// Make the same checks, show each error in its source, and warn of what a PASS lets through
#[derive(clap::Args)]
pub struct Audit {
    /// The policy, roles, knowledge and routes
    #[arg(long, value_name = "FILE")]
    bundle: Input,
    /// A task
    #[arg(long, value_name = "FILE")]
    task: Option<Input>,
    /// A handoff of that task
    #[arg(long, value_name = "FILE", requires = "task")]
    handoff: Option<Input>,
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
}

impl Audit {
    pub fn run(self) -> Result<Exit, Error> {
        self.audit().or_else(|error| self.formats.refuse("contracts audit", error))
    }

    fn audit(&self) -> Result<Exit, Error> {
        let [task, handoff] = [&self.task, &self.handoff].map(|it| it.as_ref().map(|it| &*it.0));
        let files = Files::read(&self.bundle.0, task, handoff)?;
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
