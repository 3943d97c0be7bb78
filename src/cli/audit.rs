//! `ruleproof audit`.

use ruleproof::Rulebook;
use ruleproof::backtest::Backtest;
use ruleproof::report::{AuditDocuments, Background, Timeline, audit_report};
use ruleproof::verify::AuditOptions;

use super::accept::Accept;
use super::backtest::open_log;
use super::check::FailOn;
use super::exit::{About, Error, Exit};
use super::formats::Formats;
use super::input::{Input, Opened, PINNING, RulebookArg};
use super::progress::Bar;
use super::prove::open_properties;
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Audit {
    #[command(flatten)]
    input: RulebookArg,
    /// Compare with this earlier release, and fail on whatever is looser
    #[arg(long, value_name = "OLD")]
    against: Option<Input>,
    /// The earlier release's signature
    #[arg(long, value_name = "FILE", requires_all = ["against", "public_key"], help_heading = PINNING)]
    against_signature: Option<Input>,
    /// Prove the properties in this file
    #[arg(long, value_name = "FILE")]
    properties: Option<Input>,
    /// Replay this log, to show which findings have really happened
    #[arg(long, value_name = "EVENTS")]
    log: Option<Input>,
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    accept: Accept,
    #[command(flatten)]
    solver: Solver,
}

impl Audit {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("audit", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        let Opened { rulebook, document } =
            Opened::from(self.input.document()?, Rulebook::recompile)?;
        let stale_findings = rulebook.stale_findings(document.value())?;
        let old = self.against.as_ref().map(|old| self.open_old(old)).transpose()?;
        let properties = self.properties.as_ref().map(|file| open_properties(file, &rulebook));
        let (properties, properties_document) = properties.transpose()?.unzip();
        let acceptance = self.accept.open()?;
        let mut timeline = Timeline::default();
        let log = self.log.as_ref().map(|log| {
            Backtest::of(&rulebook)
                .watch(open_log(log)?, |moment| timeline.record(moment))
                .about(log)
        });
        let log = log.transpose()?;

        let options = AuditOptions {
            fail_on: self.level.fail_on,
            against: old.as_ref().map(|old| &old.rulebook),
            properties: properties.as_ref(),
            log: log.as_ref(),
            stale_findings: &stale_findings,
        };
        let mut audit = self.solver.verifier(&rulebook)?.audit(options, &Bar::new())?;
        let acceptance_document = self.accept.apply(acceptance, &mut audit)?;

        let documents = AuditDocuments {
            rulebook: &document,
            against: old.as_ref().map(|old| &old.document),
            properties: properties_document.as_ref(),
            acceptance: acceptance_document.as_ref(),
        };
        let background =
            Background { log: log.as_ref().zip(Some(&timeline)), ..Background::of(&rulebook) };
        self.formats
            .show_with(background, &audit, |shown| audit_report(&audit, documents, shown))?;
        Ok(audit.verdict().into())
    }

    /// Only its meaning matters, so the findings that it stores are not looked at.
    fn open_old(&self, old: &Input) -> Result<Opened, Error> {
        let document =
            self.input.pin.check_against(self.against_signature.as_ref(), old.document()?)?;
        Opened::from(document, Rulebook::recompile)
    }
}
