use ruleproof::enforce::Store;
use ruleproof::words::counted;
use serde_json::json;

use super::ConfigArg;
use crate::cli::approve::Signer;
use crate::cli::exit::{About, Error, Exit};
use crate::cli::input::RulebookArg;
use crate::cli::output;

/// Show a pending call in full, sign its approvals and leave them for its retry
#[derive(clap::Args)]
pub struct Approve {
    #[command(flatten)]
    input: RulebookArg,
    /// The call's number, from `gate pending`
    #[arg(help_heading = None)]
    id: i64,
    #[command(flatten)]
    config: ConfigArg,
    #[command(flatten, next_help_heading = None)]
    signer: Signer,
}

impl Approve {
    pub fn run(self) -> Result<Exit, Error> {
        let (id, rulebook) = (self.id, self.input.open()?.rulebook);
        let (store, files) = self.config.open_store()?;
        let not_pending =
            || Error::Usage(format!("no call {id} awaits approval; see `gate pending`"));
        let pending =
            store.pending().about(files.store.display())?.remove(&id).ok_or_else(not_pending)?;

        let (waits, shown) = (pending.waits(), json!({"args": pending.call.arguments()}));
        let approvals =
            self.signer.approve(&rulebook, &waits.iter().collect::<Vec<_>>(), Some(&shown))?;
        if approvals.is_empty() {
            return Ok(Exit::Failed);
        }
        if !store.grant(id, &approvals).about(files.store.display())? {
            return Err(not_pending());
        }
        output::print(match waits.len() - approvals.len() {
            0 => format!("Approved call {id}. The same call will now run, once.\n"),
            left => {
                format!("Signed for call {id}, which still needs {}.\n", counted(left, "approval"))
            }
        })?;
        Ok(Exit::Passed)
    }
}
