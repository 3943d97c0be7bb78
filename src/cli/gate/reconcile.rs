use ruleproof::enforce::Store;
use ruleproof::enforce::gate::Log;

use super::ConfigArg;
use crate::cli::exit::{About, Error, Exit};
use crate::cli::output;

/// Say what became of an uncertain call
#[derive(clap::Args)]
pub struct Reconcile {
    /// The call's number, from `gate uncertain`
    id: i64,
    /// What you found
    #[arg(value_enum)]
    outcome: Found,
    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Found {
    /// It took effect: its spend, history and approvals stay used
    Happened,
    /// It had no effect: they are given back
    #[value(alias = "did_not_happen")]
    DidNotHappen,
}

impl Reconcile {
    pub fn run(self) -> Result<Exit, Error> {
        let (id, happened) = (self.id, self.outcome == Found::Happened);
        let (store, files) = self.config.open_store()?;
        let log = Log::open(&files.log).about(files.log.display())?;
        let call = store.reconcile(id, happened).about(files.store.display())?;
        let call = call.ok_or_else(|| {
            Error::Usage(format!("no call {id} is uncertain; see `gate uncertain`"))
        })?;
        log.record_reconciled(&call, happened).about(files.log.display())?;
        let used = if happened { "stays used" } else { "is given back" };
        output::print(format_args!("Reconciled call {id}. What it used {used}.\n"))?;
        Ok(Exit::Passed)
    }
}
