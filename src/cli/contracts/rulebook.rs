use std::path::{Path, PathBuf};

use ruleproof::contracts::{Bundle, Label, Translation};
use ruleproof::report::{Shown, contracts_report};

use super::files::Files;
use crate::cli::exit::{Error, Exit};
use crate::cli::input::Input;
use crate::cli::output;

/// Write the source of a rulebook that enforces a bundle, and list what it cannot carry over
#[derive(clap::Args)]
pub struct Rulebook {
    /// The policy, roles, knowledge and routes
    #[arg(long, value_name = "FILE")]
    bundle: Input,
    /// Declare this other bundle's write scopes too, so that `diff` compares the two exactly
    #[arg(long, value_name = "FILE")]
    scopes_of: Vec<Input>,
    /// Write it here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Rulebook {
    pub fn run(self) -> Result<Exit, Error> {
        let mut bundles = Vec::new();
        for input in self.scopes_of.iter().chain([&self.bundle]) {
            input.keep_from(self.output.as_deref())?;
            bundles.push(valid_bundle(&input.0)?);
        }
        let bundles: Option<Vec<_>> = bundles.into_iter().collect();
        let Some([others @ .., bundle]) = bundles.as_deref() else { return Ok(Exit::Failed) };
        let translation = Translation::new(bundle, others);
        output::write_to(self.output.as_deref(), |out| {
            output::write_json(out, &translation.source)
        })?;
        for omission in &translation.omissions {
            output::eprint(format_args!("not carried over: {omission}\n"));
        }
        Ok(Exit::Passed)
    }
}

/// Shows the faults of a bundle that has any.
fn valid_bundle(path: &Path) -> Result<Option<Bundle>, Error> {
    let files = Files::read(path, None, None)?;
    let bundle = Bundle::read(files.text(Label::Bundle)?).ok();
    if bundle.is_none() {
        let report = contracts_report(&files.documents()?.audit(), &files.located(), false);
        output::eprint(report.text(Shown::Worst));
    }
    Ok(bundle)
}
