//! The options of every command that asks Z3.

use std::time::Duration;

use ruleproof::Rulebook;
use ruleproof::verify::{Budget, Verifier};

use super::exit::Error;

const HEADING: &str = "The solver";

#[derive(clap::Args)]
pub struct Solver {
    /// The most steps that Z3 may spend on one question; unlike time, this repeats exactly
    #[arg(long, value_name = "STEPS", default_value_t = Budget::default().steps, help_heading = HEADING)]
    budget: u32,
    /// The most time that it may spend on one
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::default().time.as_secs(), help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    timeout: u64,
}

impl Solver {
    pub fn budget(&self) -> Budget {
        Budget { steps: self.budget, time: Duration::from_secs(self.timeout) }
    }

    pub fn verifier<'r>(&self, rulebook: &'r Rulebook) -> Result<Verifier<'r>, Error> {
        Ok(Verifier::new(rulebook, self.budget())?)
    }
}
