//! `ruleproof fingerprint`.

use std::io::Write;

use ruleproof::json;
use ruleproof::model::Form;
use ruleproof::rulebook::{Rulebook, fingerprinted_text, format_of};

use super::exit::{Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, Opened, Pin};
use super::output;

#[derive(clap::Args)]
pub struct Fingerprint {
    /// The file; `-` is standard input
    file: Input,
    /// Print the canonical text that the fingerprint is taken over
    #[arg(long)]
    canonical: bool,
    /// Either way it is one line
    #[arg(long = "format", value_enum, default_value_t, hide = true)]
    _format: TextOrJson,
    #[command(flatten)]
    pin: Pin,
}

impl Fingerprint {
    pub fn run(self) -> Result<Exit, Error> {
        let document = self.pin.check(self.file.document()?)?;
        let value = document.value();
        // Other JSON has `tools` or `site` too, but hardly beside these.
        let is_source = matches!(format_of(value), Ok((_, Form::Source)))
            && ["authorities", "roles"].iter().all(|key| value.get(key).is_some());
        let text = if is_source {
            json::canonical(Opened::from(document, Rulebook::load)?.rulebook.document())
        } else {
            fingerprinted_text(value)
        };
        let line =
            if self.canonical { text } else { json::Fingerprint::of_text(&text).to_string() };
        output::print_with(|out| writeln!(out, "{line}"))?;
        Ok(Exit::Passed)
    }
}
