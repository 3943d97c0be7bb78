use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;

use super::exit::{About, Error, Exit};
use super::{Cli, output};

/// Print the man page
#[derive(clap::Args)]
pub struct Man {
    /// Write it into this folder instead, along with a page for each command
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Exit, Error> {
        match &self.out {
            Some(folder) => fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
                .about(folder.display())?,
            None => output::print_with(|out| clap_mangen::Man::new(Cli::command()).render(out))?,
        }
        Ok(Exit::Passed)
    }
}
