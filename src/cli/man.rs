//! `ruleproof man`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::exit::{About, Error, Exit};
use super::{Cli, output};

#[derive(clap::Args)]
pub struct Man {
    /// Write it into this folder instead, along with a page for each command
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Exit, Error> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        match &self.out {
            Some(folder) => {
                fs::create_dir_all(folder).about(folder.display())?;
                write_pages(command, folder)?;
            }
            None => output::print_with(|out| clap_mangen::Man::new(command).render(out))?,
        }
        Ok(Exit::Passed)
    }
}

fn write_pages(command: clap::Command, folder: &Path) -> Result<(), Error> {
    command.get_subcommands().try_for_each(|inner| write_pages(inner.clone(), folder))?;
    let page = clap_mangen::Man::new(command);
    output::replace_file(&folder.join(page.get_filename()), |out| page.render(out))
}
