//! `ruleproof diff`.

use ruleproof::Rulebook;
use ruleproof::report::{Background, diff_report};
use ruleproof::verify::diff::diff;

use super::exit::{Error, Exit};
use super::formats::Formats;
use super::input::{Input, Opened, PINNING, Pin};
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Diff {
    /// The rulebook in force: a source or a compiled one, in JSON or YAML; `-` is standard input
    old: Input,
    /// The rulebook to release, likewise
    new: Input,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    solver: Solver,
    #[command(flatten)]
    pin: Pin,
    /// The old rulebook's signature; --signature is the new one's
    #[arg(long, value_name = "FILE", requires = "public_key", help_heading = PINNING)]
    old_signature: Option<Input>,
}

impl Diff {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("diff", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        if self.old.is_stdin() && self.new.is_stdin() {
            return Err(Error::Usage("only one of OLD and NEW can be standard input".into()));
        }
        let old = self.pin.check_against(self.old_signature.as_ref(), self.old.document()?)?;
        let old = Opened::from(old, Rulebook::load)?;
        let new = Opened::from(self.pin.check(self.new.document()?)?, Rulebook::load)?;
        let diff = diff(&old.rulebook, &new.rulebook, self.solver.budget())?;
        let headline = Some(diff.verdict.name());
        let background =
            Background { rulebook: Some(&new.rulebook), headline, ..Background::default() };
        let documents = [&old.document, &new.document];
        self.formats.show_with(background, &diff, |_| diff_report(&diff, documents))?;
        Ok(diff.outcome().into())
    }
}
