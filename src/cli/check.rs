//! `ruleproof check`.

use ruleproof::conflicts::Severity;
use ruleproof::json::Fingerprint;
use ruleproof::report::{Background, findings_report};
use ruleproof::rulebook::{Rulebook, Stored};
use serde::Serialize;

use super::exit::{Error, Exit};
use super::formats::Formats;
use super::input::{Opened, RulebookArg};
use super::named::one_of;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    input: RulebookArg,
}

#[derive(clap::Args)]
pub struct FailOn {
    /// The least severity that fails the run
    #[arg(long, value_name = "LEVEL", default_value_t = Severity::Conflict)]
    #[arg(value_parser = one_of(Severity::NAMES, Severity::named))]
    pub fail_on: Severity,
}

#[derive(Serialize)]
pub struct Checked<'r> {
    fingerprint: &'r Fingerprint,
    findings: Stored<'r>,
}

impl<'r> Checked<'r> {
    pub fn of(rulebook: &'r Rulebook) -> Result<Self, Error> {
        Ok(Self {
            fingerprint: rulebook.fingerprint(),
            findings: Stored(rulebook.findings()?, rulebook),
        })
    }
}

impl Check {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("check", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        let document = self.input.document()?;
        // Finding where the rules are written is another pass over the text, which a spare core can make.
        let find_rules = || (!self.formats.is_json_only()).then(|| document.locate("/rules/0"));
        let (loaded, _) = rayon::join(|| Rulebook::load_checked(document.value()), find_rules);
        let Opened { rulebook, document } = Opened::from(document, |_| loaded)?;
        let (findings, fail_on) = (rulebook.findings()?, self.level.fail_on);
        let json = Checked::of(&rulebook)?;
        self.formats.show_with(Background::of(&rulebook), &json, |shown| {
            findings_report(&rulebook, &document, findings, fail_on, shown)
        })?;
        let exit = Exit::failed_if(findings.iter().any(|finding| finding.severity >= fail_on));
        // The process ends here, and freeing a large rulebook piece by piece takes a tenth of the run.
        std::mem::forget((rulebook, document));
        Ok(exit)
    }
}
