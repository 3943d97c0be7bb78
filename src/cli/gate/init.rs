//! `init --from-mcp`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use ruleproof::enforce::gate::Scaffold;
use ruleproof::json::Value;
use ruleproof::words::some_of;

use super::server_command;
use crate::cli::draft;
use crate::cli::exit::{About, Error};

const SOURCE_NOTE: &str = "\
# The role has the tools that the server itself marks as read-only. Check that they are, and add to
# the role those others that the agent needs.
";

const CONFIG_NOTE: &str = "\
# Paths were told from other arguments by their names. Check each `use`: an `opaque` argument is passed
# on unseen. `ruleproof schema gate` describes every member.
";

#[derive(clap::Args)]
#[command(next_help_heading = "Starting from an MCP server")]
pub struct FromMcp {
    /// Write a rulebook and a gate's configuration from the tools of the server after `--`
    #[arg(long, requires = "server", conflicts_with = "governed")]
    pub from_mcp: bool,
    /// The configuration to create [default: gate.yaml, beside the rulebook]
    #[arg(long, value_name = "FILE", requires = "from_mcp")]
    config: Option<PathBuf>,
    /// Confine paths to this directory; repeatable [default: the directories among the server's arguments]
    #[arg(long, value_name = "DIR", requires = "from_mcp")]
    directory: Vec<PathBuf>,
    /// The server's command and its arguments
    #[arg(last = true, requires = "from_mcp")]
    server: Vec<OsString>,
}

impl FromMcp {
    pub fn write(&self, source: &Path) -> Result<(), Error> {
        let config = self.config.clone().unwrap_or_else(|| source.with_file_name("gate.yaml"));
        if source == config || [source, &config].iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::Usage(
                "--from-mcp writes two files, and needs a name for each".into(),
            ));
        }
        if let Some(taken) =
            [source, &config].into_iter().find(|path| path.symlink_metadata().is_ok())
        {
            return Err("it exists already, and is left as it is").about(taken.display());
        }
        let directories = self.directories()?;
        let scaffold =
            Scaffold::of(server_command(&self.server)?, &directories).about("--from-mcp")?;

        let yaml = |note: &str, json: &Value| {
            serde_saphyr::to_string(json).map(|text| format!("{note}{text}"))
        };
        let notes = [
            ("Not marked read-only, and so left out of the role", &scaffold.withheld),
            ("Left out altogether, for their names cannot be ids", &scaffold.unnamed),
        ];
        let notes = notes.into_iter().filter(|(_, tools)| !tools.is_empty());
        let notes = notes.map(|(why, tools)| format!("{why}: {}.", some_of(tools))).join(" ");
        let notes = ruleproof::report::visible(&notes);
        draft::create(
            source,
            &yaml(SOURCE_NOTE, &scaffold.source).about(source.display())?,
            &notes,
        )?;
        let is_served = |place: PathBuf| directories.iter().any(|it| place.starts_with(it));
        let next = if source.canonicalize().is_ok_and(is_served) {
            "Move both out of the server's directory: the gate refuses every path that holds its files."
        } else {
            "Read both, then give them to `ruleproof gate`."
        };
        draft::create(&config, &yaml(CONFIG_NOTE, &scaffold.config).about(config.display())?, next)
    }

    fn directories(&self) -> Result<Vec<PathBuf>, Error> {
        let named = self.server.iter().skip(1).map(PathBuf::from).filter(|path| path.is_dir());
        let chosen =
            if self.directory.is_empty() { named.collect() } else { self.directory.clone() };
        chosen.iter().map(|path| path.canonicalize().about(path.display())).collect()
    }
}
