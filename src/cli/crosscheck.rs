//! `ruleproof crosscheck`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use ruleproof::report::crosscheck_report;
use ruleproof::verify::{CrosscheckOptions, Progress, Script, Shard, crosscheck_verdict};

use super::exit::{About, Error, Exit};
use super::formats::Formats;
use super::input::{Opened, RulebookArg};
use super::output;
use super::progress::Bar;
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Crosscheck {
    /// Check only the Ith of N shares of the pairs, with I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,
    /// Write every query into this folder as SMT-LIB, with its expected answers
    #[arg(long, value_name = "DIR")]
    emit_smt: Option<PathBuf>,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    solver: Solver,
    #[command(flatten)]
    input: RulebookArg,
}

/// Reads `I/N`.
pub fn shard(given: &str) -> Result<Shard, &'static str> {
    let read = || {
        let (number, count) = given.split_once('/')?;
        let (index, count) = (number.parse::<usize>().ok()?.checked_sub(1)?, count.parse().ok()?);
        (index < count).then_some(Shard { index, count })
    };
    read().ok_or("expected I/N with I from 1 to N, such as 1/4")
}

impl Crosscheck {
    pub fn run(self) -> Result<Exit, Error> {
        self.judge().or_else(|error| self.formats.refuse("crosscheck", error))
    }

    fn judge(&self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = self.input.open()?;
        let verifier = self.solver.verifier(&rulebook)?;
        let folder = self.emit_smt.as_deref();
        folder.iter().try_for_each(|folder| fs::create_dir_all(folder).about(folder.display()))?;
        let unwritten = OnceLock::new();
        let emit = |Script { name, text }| {
            let Some(path) = folder.map(|folder| folder.join(name)) else { return };
            if let Err(error) = output::replace_file(&path, |out| out.write_all(text.as_bytes())) {
                unwritten.get_or_init(|| error);
            }
        };

        let bar = Bar::new();
        bar.stage("cross-check", self.shard.pairs(rulebook.rules().len()));
        let options = CrosscheckOptions {
            shard: self.shard,
            progress: Some(&|pairs| bar.advance(pairs)),
            emit: folder.map(|_| &emit as _),
        };
        let result = verifier.crosscheck(&verifier.claims()?, &options);
        drop(bar);
        unwritten.into_inner().map_or(Ok(()), Err)?;
        self.formats.show(&result, |_| crosscheck_report(&rulebook, &document, &result))?;
        Ok(crosscheck_verdict(&result).into())
    }
}
