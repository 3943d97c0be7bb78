//! The files that commands read.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ruleproof::document::{self, Document};
use ruleproof::engine::{PublicKey, verify_rulebook};
use ruleproof::json::Value;
use ruleproof::model::{Problem, ProblemCode};
use ruleproof::rulebook::{self, ForeignFormat, Rulebook};

use super::exit::{About, Error};
use super::keygen::holds_a_private_key;

/// A file's path, or `-` for standard input.
#[derive(Debug, Clone)]
pub struct Input(pub PathBuf);

/// Every input that the command line names.
static NAMED: Mutex<Vec<Input>> = Mutex::new(Vec::new());

impl From<std::ffi::OsString> for Input {
    fn from(path: std::ffi::OsString) -> Self {
        let input = Self(path.into());
        NAMED.lock().unwrap_or_else(PoisonError::into_inner).push(input.clone());
        input
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stdin() { f.write_str("<stdin>") } else { self.0.display().fmt(f) }
    }
}

impl Input {
    pub fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// Refuses to have `output` written over this file.
    pub fn keep_from(&self, output: Option<&Path>) -> Result<(), Error> {
        let output = output.and_then(|path| path.canonicalize().ok());
        if output.is_some() && output == self.0.canonicalize().ok() {
            return Err(Error::Usage(format!(
                "the result would replace {self}; name another file"
            )));
        }
        Ok(())
    }

    /// Refuses to have `output` written over any input.
    pub fn keep_all_from(output: &Path) -> Result<(), Error> {
        let named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        named.iter().try_for_each(|input| input.keep_from(Some(output)))
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, Error> {
        static STDIN_IS_TAKEN: AtomicBool = AtomicBool::new(false);
        if !self.is_stdin() {
            // A diagnostic would quote it.
            if holds_a_private_key(&self.0) {
                return Err("it holds a private key, which only --key takes").about(self);
            }
            Ok(Box::new(File::open(&self.0).about(self)?))
        } else if STDIN_IS_TAKEN.swap(true, Ordering::Relaxed) {
            Err(Error::Usage("only one input can be `-`".into()))
        } else {
            Ok(Box::new(io::stdin()))
        }
    }

    /// Reads it whole, as JSON or YAML.
    pub fn document(&self) -> Result<Document, Error> {
        let mut bytes = Vec::new();
        self.open()?.take(document::MAX_BYTES + 1).read_to_end(&mut bytes).about(self)?;
        Ok(Document::parse(&self.to_string(), &bytes)?)
    }
}

/// A rulebook and the file that it was read from.
pub struct Opened {
    pub rulebook: Rulebook,
    pub document: Document,
}

impl Opened {
    /// `load` is [`Rulebook::load`], [`Rulebook::recompile`] or the like.
    pub fn from(
        document: Document,
        load: impl FnOnce(&Value) -> Result<Rulebook, rulebook::Error>,
    ) -> Result<Self, Error> {
        match load(document.value()) {
            Ok(rulebook) => Ok(Self { rulebook, document }),
            Err(rulebook::Error::Invalid(problems)) => Err(Error::invalid(document, problems)),
            Err(error) => Err(error).about(document.name()),
        }
    }
}

#[derive(clap::Args)]
pub struct RulebookArg {
    /// A source or a compiled rulebook, in JSON or YAML; `-` is standard input
    #[arg(value_name = "RULEBOOK")]
    pub rulebook: Input,
    #[command(flatten)]
    pub pin: Pin,
}

impl RulebookArg {
    /// The document, if it passes the pin.
    pub fn document(&self) -> Result<Document, Error> {
        self.pin.check(self.rulebook.document()?)
    }

    /// The rulebook, if it passes the pin and is valid.
    pub fn open(&self) -> Result<Opened, Error> {
        Opened::from(self.document()?, Rulebook::load)
    }

    /// Like [`open`](Self::open), for the commands that give a rulebook of another format its BLOCK.
    pub fn open_any_format(&self) -> Result<Result<Rulebook, ForeignFormat>, Error> {
        let document = self.document()?;
        match ForeignFormat::of(document.value()) {
            Some(foreign) => Ok(Err(foreign)),
            None => Ok(Ok(Opened::from(document, Rulebook::load)?.rulebook)),
        }
    }
}

pub const PINNING: &str = "Pinning the rulebook";

#[derive(clap::Args)]
pub struct Pin {
    /// Refuse the rulebook unless this signature, from `ruleproof sign`, verifies
    #[arg(long, value_name = "FILE", requires = "public_key", help_heading = PINNING)]
    pub signature: Option<Input>,
    /// The key that must have signed it: 64 hex digits, or a file that holds them
    #[arg(long, value_name = "KEY", help_heading = PINNING)]
    pub public_key: Option<String>,
}

impl Pin {
    pub fn check(&self, document: Document) -> Result<Document, Error> {
        self.check_against(self.signature.as_ref(), document)
    }

    /// For a command's second rulebook, which has a signature of its own by the same key.
    pub fn check_against(
        &self,
        signature: Option<&Input>,
        document: Document,
    ) -> Result<Document, Error> {
        let Some(key) = &self.public_key else { return Ok(document) };
        let unsigned = || {
            Error::Usage(format!(
                "--public-key is given, so {} needs a signature too",
                document.name()
            ))
        };
        let signature = signature.ok_or_else(unsigned)?.document()?;
        match verify_rulebook(document.value(), signature.value(), &public_key(key)?) {
            Ok(()) => Ok(document),
            Err(error) => {
                let message = format!("{} does not verify: {error}", signature.name());
                Err(Error::invalid(
                    document,
                    vec![Problem::new(ProblemCode::BadSignature, "/fingerprint", message)],
                ))
            }
        }
    }
}

/// Reads a public key that is given in hex, or as the path of a file that holds it.
pub fn public_key(given: &str) -> Result<PublicKey, Error> {
    if given.len() == 64 && given.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return PublicKey::from_hex(given).about("--public-key");
    }
    PublicKey::from_hex(&key_text(File::open(given).about(given)?).about(given)?).about(given)
}

/// The one word in a key file.
pub fn key_text(file: File) -> io::Result<String> {
    const LONGEST: u64 = 1024;
    Ok(io::read_to_string(file.take(LONGEST))?
        .trim_matches(ruleproof::values::is_white_space)
        .into())
}
