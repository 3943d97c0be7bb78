//! `ruleproof prove`.

use ruleproof::Rulebook;
use ruleproof::document::Document;
use ruleproof::report::proofs_report;
use ruleproof::verify::Properties;

use super::exit::{Error, Exit};
use super::formats::Formats;
use super::input::{Input, RulebookArg};
use super::progress::Bar;
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    input: RulebookArg,
    /// The properties, in JSON or YAML; `-` is standard input
    properties: Input,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    solver: Solver,
}

impl Prove {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("prove", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        let rulebook = self.input.open()?.rulebook;
        let (properties, document) = open_properties(&self.properties, &rulebook)?;
        let proofs = self.solver.verifier(&rulebook)?.prove(&properties, &Bar::new())?;
        self.formats.show(&proofs, |_| proofs_report(&rulebook, &document, &proofs))?;
        Ok(proofs.verdict().into())
    }
}

pub fn open_properties(file: &Input, rulebook: &Rulebook) -> Result<(Properties, Document), Error> {
    let document = file.document()?;
    match Properties::read(document.value(), rulebook) {
        Ok(properties) => Ok((properties, document)),
        Err(problems) => Err(Error::invalid(document, problems).without_verdict()),
    }
}
