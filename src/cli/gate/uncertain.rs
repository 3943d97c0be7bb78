use ruleproof::enforce::{self, Store};
use ruleproof::values::Number;
use serde_json::{Value, json};

use super::{ConfigArg, entry, print_entries, text};
use crate::cli::exit::{About, Error, Exit};
use crate::cli::formats::TextOrJson;
use crate::cli::output;

const DIED: &str = "the gate died before the server answered";

/// List the calls that may or may not have taken effect
#[derive(clap::Args)]
pub struct Uncertain {
    #[command(flatten)]
    config: ConfigArg,
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Uncertain {
    pub fn run(self) -> Result<Exit, Error> {
        let (store, files) = self.config.open_store()?;
        let calls = store.uncertain().about(files.store.display())?.into_iter();
        match self.format {
            TextOrJson::Text => print_entries(calls.map(in_words), "No outcome is uncertain."),
            TextOrJson::Json => {
                output::print_json(&json!({"uncertain": calls.map(in_json).collect::<Value>()}))
            }
        }?;
        Ok(Exit::Passed)
    }
}

fn in_json(enforce::Uncertain { id, intent, cause }: enforce::Uncertain) -> Value {
    json!({
        "id": id,
        "at": intent.at.to_string(),
        "principalId": intent.request["principal"]["id"],
        "participantId": intent.request["participant"]["id"],
        "tool": intent.request["tool"],
        "arguments": intent.arguments,
        "cause": cause.as_deref().unwrap_or(DIED),
        "charges": intent.charges,
        "nonces": intent.nonces,
    })
}

fn in_words(enforce::Uncertain { id, intent, cause }: enforce::Uncertain) -> String {
    let [participant, principal] =
        ["participant", "principal"].map(|key| text(&intent.request[key]["id"]));
    let particulars = [
        ("started", format!("{} by {participant} for {principal}", intent.at)),
        ("arguments", Value::from(intent.arguments).to_string()),
        ("cause", cause.unwrap_or(DIED.into())),
    ];
    let spends = intent
        .charges
        .iter()
        .map(|it| ("spends", format!("{} of {}", Number(it.amount), it.account)));
    let nonces = intent.nonces.into_iter().map(|nonce| ("approval", nonce));
    entry(id, text(&intent.request["tool"]), particulars.into_iter().chain(spends).chain(nonces))
}
