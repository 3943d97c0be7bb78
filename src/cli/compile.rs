//! `ruleproof compile`.

use std::path::PathBuf;

use ruleproof::Rulebook;
use ruleproof::conflicts::Severity;
use ruleproof::document::{Document, MAX_BYTES};
use ruleproof::model::Form;
use ruleproof::report::{Shown, findings_report};

use super::check::Checked;
use super::exit::{Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, Opened, RulebookArg};
use super::output;

#[derive(clap::Args)]
pub struct Compile {
    /// Write it here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Narrow the rulebook to this mission
    #[arg(long, value_name = "FILE")]
    mission: Option<Input>,
    /// Write nothing, and fail, if the rules have a conflict
    #[arg(long)]
    strict: bool,
    /// How to write why there is no rulebook: as text on standard error, or JSON on standard output
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    input: RulebookArg,
}

impl Compile {
    pub fn run(self) -> Result<Exit, Error> {
        match self.compile() {
            Err(Error::Invalid(invalid)) if self.format == TextOrJson::Json => {
                output::print_json(&invalid.json()).map(|()| Exit::Failed)
            }
            result => result.or_else(Error::invalid_fails),
        }
    }

    fn compile(&self) -> Result<Exit, Error> {
        let Opened { mut rulebook, document } =
            Opened::from(self.input.document()?, Rulebook::recompile)?;
        if rulebook.written_as() == Form::Source || self.mission.is_some() {
            self.input.rulebook.keep_from(self.output.as_deref())?;
        }
        if let Some(mission) = &self.mission {
            mission.keep_from(self.output.as_deref())?;
            rulebook = Opened::from(mission.document()?, |mission| rulebook.with_mission(mission))?
                .rulebook;
        }
        let findings = rulebook.findings()?;
        if self.strict && findings.iter().any(|finding| finding.severity == Severity::Conflict) {
            match self.format {
                TextOrJson::Text => output::eprint(self.conflicts(&rulebook, document)?),
                TextOrJson::Json => output::print_json(&Checked::of(&rulebook)?)?,
            }
            return Ok(Exit::Failed);
        }
        let compiled = rulebook.compiled()?;
        output::write_to(self.output.as_deref(), |out| output::write_json(out, &compiled))?;
        let written = self.output.as_deref().and_then(|file| file.metadata().ok());
        if written.is_some_and(|file| file.len() > MAX_BYTES) {
            output::eprint(format_args!(
                "warning: its {} findings make the file larger than the {} MiB that ruleproof reads; \
                 give other commands the source, which has the same fingerprint\n",
                findings.len(),
                MAX_BYTES >> 20
            ));
        }
        Ok(Exit::Passed)
    }

    fn conflicts(&self, rulebook: &Rulebook, mut document: Document) -> Result<String, Error> {
        if let Some(mission) = &self.mission {
            // The result's rules are in neither file, so findings are shown in its own text.
            let text = format!("{:#}", rulebook.document());
            document =
                Document::parse(&format!("{} with {mission}", document.name()), text.as_bytes())?;
        }
        let findings = rulebook.findings()?;
        let report =
            findings_report(rulebook, &document, findings, Severity::Conflict, Shown::Worst);
        Ok(report.text(Shown::Worst))
    }
}
