//! The gate, and its operator's commands.

mod approve;
mod init;
mod pending;
mod reconcile;
mod uncertain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use ruleproof::Rulebook;
use ruleproof::enforce::SqliteStore;
use ruleproof::enforce::gate::{self, Config, Files};
use ruleproof::json::Value;
use ruleproof::model::Problem;
use ruleproof::report::visible;

pub use self::init::FromMcp;
use super::exit::{About, Error, Exit};
use super::input::{Input, Opened, Pin};
use super::output;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Gate {
    #[command(subcommand)]
    operation: Option<Operation>,
    /// A source or a compiled rulebook, in JSON or YAML
    #[arg(required = true)]
    rulebook: Option<Input>,
    /// The gate's configuration, in JSON or YAML
    #[arg(long, value_name = "FILE", required = true)]
    config: Option<PathBuf>,
    /// Only check that the gate would accept the rulebook and the configuration
    #[arg(long)]
    check: bool,
    /// The real server's command and its arguments
    #[arg(last = true, required_unless_present = "check")]
    server: Vec<OsString>,
    #[command(flatten)]
    pin: Pin,
}

#[derive(clap::Subcommand)]
enum Operation {
    Pending(pending::Pending),
    Approve(approve::Approve),
    Uncertain(uncertain::Uncertain),
    Reconcile(reconcile::Reconcile),
}

impl Gate {
    pub fn run(mut self) -> Result<Exit, Error> {
        match (self.operation.take(), self.rulebook.take().zip(self.config.take())) {
            (Some(Operation::Pending(command)), _) => command.run(),
            (Some(Operation::Approve(command)), _) => command.run(),
            (Some(Operation::Uncertain(command)), _) => command.run(),
            (Some(Operation::Reconcile(command)), _) => command.run(),
            (None, Some((rulebook, config))) => self.serve(&rulebook, &ConfigArg { config }),
            (None, None) => Err(Error::Usage("the gate needs a RULEBOOK and --config".into())),
        }
    }

    fn serve(&self, input: &Input, file: &ConfigArg) -> Result<Exit, Error> {
        let inputs = || [input].into_iter().chain(&self.pin.signature);
        if inputs().any(Input::is_stdin) {
            return Err(Error::Usage(
                "standard input is the client's, so the gate reads only files".into(),
            ));
        }
        let rulebook = Opened::from(self.pin.check(input.document()?)?, Rulebook::load)?.rulebook;
        gate::Gate::check(&rulebook).about(input)?;
        let mut config = file.read(|json, folder| Config::read(json, folder, &rulebook))?;
        let key_file = self.pin.public_key.iter().map(Path::new);
        for own in
            inputs().map(|input| input.0.as_path()).chain([file.config.as_path()]).chain(key_file)
        {
            config.protect(own);
        }
        for warning in config.warnings(&rulebook) {
            output::eprint(format_args!("warning: {}\n", visible(&warning)));
        }
        if self.check {
            output::print(format_args!(
                "The configuration fits rulebook {}.\n",
                rulebook.fingerprint().short()
            ))?;
        } else {
            let server = server_command(&self.server)?;
            gate::Gate::open(rulebook, config)
                .and_then(|gate| gate.serve(server))
                .about("the gate")?;
        }
        Ok(Exit::Passed)
    }
}

/// The command that was given after `--`.
fn server_command(words: &[OsString]) -> Result<Command, Error> {
    let (program, arguments) = words
        .split_first()
        .ok_or_else(|| Error::Usage("give the server's command after `--`".into()))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

#[derive(clap::Args)]
struct ConfigArg {
    /// The gate's configuration, which says where its store is
    #[arg(long, value_name = "FILE", help_heading = None)]
    config: PathBuf,
}

impl ConfigArg {
    /// `read` gets the configuration and the folder that it lies in.
    fn read<T>(
        &self,
        read: impl FnOnce(&Value, &Path) -> Result<T, Vec<Problem>>,
    ) -> Result<T, Error> {
        let input = Input(self.config.clone());
        if input.is_stdin() {
            return Err(Error::Usage(
                "the configuration must be a file, for its paths start from there".into(),
            ));
        }
        let document = input.document()?;
        read(document.value(), self.config.parent().unwrap_or(Path::new("")))
            .map_err(|problems| Error::invalid(document, problems))
    }

    /// An operator's command makes no store: an empty list would hide a wrong path.
    fn open_store(&self) -> Result<(SqliteStore, Files), Error> {
        let files = self.read(Files::read)?;
        if !files.store.try_exists().about(files.store.display())? {
            return Err("there is no such store; the gate makes it when it first starts")
                .about(files.store.display());
        }
        Ok((SqliteStore::open(&files.store).about(files.store.display())?, files))
    }
}

/// A numbered call, with a line for each of its particulars.
fn entry(
    id: i64,
    tool: &str,
    particulars: impl IntoIterator<Item = (&'static str, String)>,
) -> String {
    let lines =
        particulars.into_iter().map(|(label, text)| format!("  {label:<11} {}\n", visible(&text)));
    format!("{id}: {}\n{}", visible(tool), lines.collect::<String>())
}

/// Prints entries, or `if_none`.
fn print_entries(entries: impl Iterator<Item = String>, if_none: &str) -> Result<(), Error> {
    let text = itertools::join(entries, "\n");
    output::print(if text.is_empty() { format!("{if_none}\n") } else { text })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
