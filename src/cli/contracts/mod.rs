//! The commands on role contracts.

mod audit;
mod compatible;
mod files;
mod rulebook;

pub use compatible::refuse_usage;

use super::exit::{Error, Exit};

#[derive(clap::Args)]
#[command(arg_required_else_help = false)]
pub struct Contracts {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check a bundle
    Validate(compatible::Validate),
    /// Check a task, and say which roles take it on
    Explain(compatible::Explain),
    /// Check one role's handoff of a task to another
    Handoff(compatible::Handoff),
    Audit(audit::Audit),
    Rulebook(rulebook::Rulebook),
}

impl Contracts {
    pub fn run(self) -> Result<Exit, Error> {
        match self.command {
            Command::Validate(command) => Ok(command.run()),
            Command::Explain(command) => Ok(command.run()),
            Command::Handoff(command) => Ok(command.run()),
            Command::Audit(command) => command.run(),
            Command::Rulebook(command) => command.run(),
        }
    }
}
