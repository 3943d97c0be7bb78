//! `ruleproof completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::exit::{Error, Exit};
use super::{Cli, output};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    #[arg(value_enum)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit, Error> {
        // Into memory first, because the generator panics on a failed write.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut Cli::command(),
            env!("CARGO_BIN_NAME"),
            &mut script,
        );
        output::print_with(|out| out.write_all(&script))?;
        Ok(Exit::Passed)
    }
}
