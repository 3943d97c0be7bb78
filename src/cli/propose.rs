//! `ruleproof propose`.

use ruleproof::authoring::{Proposal, Provenance};
use ruleproof::model::SOURCE_KINDS;
use ruleproof::report::{AuditDocuments, Background, Outcome, Report, audit_report};
use ruleproof::rulebook;
use ruleproof::verify::{Audit, AuditOptions};
use ruleproof::words::some_of;
use serde::Serialize;
use serde_json::Value;

use super::check::FailOn;
use super::exit::{About, Error, Exit};
use super::formats::Formats;
use super::input::{Input, Opened, RulebookArg};
use super::progress::Bar;
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Propose {
    #[command(flatten)]
    input: RulebookArg,
    /// One rule or plan rule, in JSON or YAML
    draft: Input,
    /// The authority behind the rule, whatever the draft says
    #[arg(long, value_name = "AUTHORITY")]
    set_by: String,
    /// How the rule came about, likewise
    #[arg(long, value_name = "KIND", default_value = "agent", value_parser = SOURCE_KINDS.to_vec())]
    source_kind: String,
    /// From what; the draft's file name if absent
    #[arg(long, value_name = "TEXT")]
    source_ref: Option<String>,
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    solver: Solver,
}

#[derive(Serialize)]
struct Proposed<'a> {
    rule: &'a Value,
    #[serde(flatten)]
    audit: &'a Audit<'a>,
}

impl Propose {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("propose", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = self.input.open()?;
        let authorities = &rulebook.vocabulary().authorities;
        if authorities.find(&self.set_by).is_none() {
            let known = some_of(authorities.names());
            return Err(Error::Usage(format!(
                "--set-by must be one of the rulebook's authorities: {known}"
            )));
        }
        let draft = self.draft.document()?;
        let name = draft.name().to_owned();
        let reference = self.source_ref.as_ref().unwrap_or(&name);
        let provenance = Provenance { set_by: &self.set_by, kind: &self.source_kind, reference };
        let proposal = match Proposal::new(document.value(), draft.value(), provenance) {
            Err(rulebook::Error::Invalid(problems)) => return Err(Error::invalid(draft, problems)),
            result => result.about(&name)?,
        };

        let options = AuditOptions { fail_on: self.level.fail_on, ..AuditOptions::default() };
        let audit = proposal.audit(&rulebook, options, self.solver.budget(), &Bar::new())?;
        let both = &document.with_insert(&proposal.pointer, draft);
        let documents = AuditDocuments {
            rulebook: both,
            against: Some(both),
            properties: None,
            acceptance: None,
        };
        let json = Proposed { rule: &proposal.rule, audit: &audit };
        self.formats.show_with(Background::of(&proposal.rulebook), &json, |shown| {
            let mut report = audit_report(&audit, documents, shown);
            // What was skipped asks for options that only `audit` has.
            report.checks.retain(|check| check.outcome != Outcome::Skipped);
            Report { command: "propose".into(), subject: name.clone(), ..report }
        })?;
        Ok(audit.verdict().into())
    }
}
