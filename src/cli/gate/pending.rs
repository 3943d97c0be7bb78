use ruleproof::enforce::{self, Store};
use serde_json::{Value, json};

use super::{ConfigArg, entry, print_entries, text};
use crate::cli::exit::{About, Error, Exit};
use crate::cli::formats::TextOrJson;
use crate::cli::output;

/// List the calls that await approval
#[derive(clap::Args)]
pub struct Pending {
    #[command(flatten)]
    config: ConfigArg,
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Pending {
    pub fn run(self) -> Result<Exit, Error> {
        let (store, files) = self.config.open_store()?;
        let calls = store.pending().about(files.store.display())?.into_iter();
        match self.format {
            TextOrJson::Text => print_entries(calls.map(in_words), "No call awaits approval."),
            TextOrJson::Json => {
                output::print_json(&json!({"pending": calls.map(in_json).collect::<Value>()}))
            }
        }?;
        Ok(Exit::Passed)
    }
}

fn in_json((id, pending): (i64, enforce::Pending)) -> Value {
    json!({
        "id": id,
        "at": pending.at.to_string(),
        "principalId": pending.principal,
        "participantId": pending.participant,
        "tool": pending.call.name(),
        "arguments": pending.call.arguments(),
        "approvalRequests": pending.waits(),
    })
}

fn in_words((id, pending): (i64, enforce::Pending)) -> String {
    let waits = pending.requests.iter().map(|wait| {
        let [rule, scope, reason] = ["ruleId", "scope", "reason"].map(|key| text(&wait[key]));
        (
            "waits for",
            format!("{} ({rule}, in {scope}): {reason}", wait["by"].as_str().unwrap_or("anyone")),
        )
    });
    let particulars = [
        ("asked", format!("{} by {} for {}", pending.at, pending.participant, pending.principal)),
        ("arguments", Value::from(pending.call.summary()).to_string()),
    ];
    entry(id, pending.call.name(), particulars.into_iter().chain(waits))
}
