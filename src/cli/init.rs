//! `ruleproof init`.

use std::path::PathBuf;

use ruleproof::authoring::starter;
use ruleproof::model::Dialect;

use super::draft;
use super::exit::{Error, Exit};
use super::gate::FromMcp;

#[derive(clap::Args)]
pub struct Init {
    /// What the rulebook governs
    #[arg(value_enum, default_value_t = Governed::Agents)]
    governed: Governed,
    /// The file to create: YAML, or JSON without the comments; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "rulebook.yaml")]
    output: PathBuf,
    #[command(flatten)]
    mcp: FromMcp,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Governed {
    /// AI agents that call tools
    Agents,
    /// Robots and people on a site
    Robots,
}

impl From<Governed> for Dialect {
    fn from(governed: Governed) -> Self {
        match governed {
            Governed::Agents => Self::Agents,
            Governed::Robots => Self::Robots,
        }
    }
}

impl Init {
    pub fn run(self) -> Result<Exit, Error> {
        if self.mcp.from_mcp {
            return self.mcp.write(&self.output).map(|()| Exit::Passed);
        }
        draft::create(
            &self.output,
            starter(self.governed.into()),
            "Edit it, then run `ruleproof audit` on it.",
        )?;
        Ok(Exit::Passed)
    }
}
