//! `ruleproof sign`.

use std::path::PathBuf;

use ruleproof::engine::sign_rulebook;
use ruleproof::model::Form;

use super::exit::{Error, Exit};
use super::input::{Opened, RulebookArg};
use super::keygen::private_key;
use super::output;

#[derive(clap::Args)]
pub struct Sign {
    #[command(flatten)]
    input: RulebookArg,
    /// The private key's file, from `ruleproof keygen`
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The name that the signature gives the key [default: the start of its public half]
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    key_id: Option<String>,
    /// Write the signature here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Sign {
    pub fn run(self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = match self.input.open() {
            Ok(opened) => opened,
            Err(error) => return error.invalid_fails(),
        };
        if rulebook.written_as() == Form::Source {
            return Err(Error::Usage(
                "a signature covers a compiled rulebook: sign what `ruleproof compile` writes"
                    .into(),
            ));
        }
        self.input.rulebook.keep_from(self.output.as_deref())?;
        let key = private_key(&self.key)?;
        let key_id =
            self.key_id.unwrap_or_else(|| key.public_key().to_string().chars().take(16).collect());
        let signature = sign_rulebook(document.value(), &key_id, &key);
        output::write_to(self.output.as_deref(), |out| output::write_json(out, &signature))?;
        Ok(Exit::Passed)
    }
}
