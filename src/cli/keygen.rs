//! `ruleproof keygen`.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ruleproof::engine::PrivateKey;

use super::exit::{About, Error, Exit};
use super::input::key_text;
use super::output;

/// What a private key's file starts with, so that it is never taken for a public key, which is printed.
const PRIVATE_KEY_LABEL: &str = "ruleproof-private-key-1:";

#[derive(clap::Args)]
pub struct Keygen {
    /// The file to create, readable by you alone; one that exists is never replaced
    #[arg(value_name = "KEY_FILE")]
    file: PathBuf,
    /// Print the public half of the key that is in the file already
    #[arg(long)]
    show_public: bool,
}

impl Keygen {
    pub fn run(self) -> Result<Exit, Error> {
        let key = if self.show_public {
            private_key(&self.file)?
        } else {
            let key = PrivateKey::generate().about("the system's randomness")?;
            output::create_file(&self.file, 0o600, |out| {
                writeln!(out, "{PRIVATE_KEY_LABEL}{}", key.expose_hex())
            })?;
            key
        };
        output::print(format_args!("{}\n", key.public_key()))?;
        Ok(Exit::Passed)
    }
}

/// Reads a key file from `keygen`, or one that holds a bare seed in hex.
pub fn private_key(path: &Path) -> Result<PrivateKey, Error> {
    // An error names its file, and this "file" may be a key that was given by mistake.
    let name = path.to_string_lossy();
    if !path.exists()
        && name.trim_start_matches(PRIVATE_KEY_LABEL).bytes().filter(u8::is_ascii_hexdigit).count()
            >= 64
    {
        return Err(Error::Usage(
            "a private key is given as the path of its file, never as an argument".into(),
        ));
    }
    let file = File::open(path).about(&name)?;
    if file.metadata().about(&name)?.permissions().mode() & 0o077 != 0 {
        return Err("others can read or change this private key; run `chmod 600` on it")
            .about(&name);
    }
    let text = key_text(file).about(&name)?;
    PrivateKey::from_hex(text.trim_prefix(PRIVATE_KEY_LABEL)).about(&name)
}

/// Whether a file is one that [`private_key`] would read, or would but for its mode.
pub fn holds_a_private_key(path: &Path) -> bool {
    // Looking into a pipe would take what it holds.
    let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file()) else {
        return false;
    };
    let is_private = metadata.permissions().mode() & 0o077 == 0;
    let is_key = |text: String| {
        text.starts_with(PRIVATE_KEY_LABEL) || (is_private && PrivateKey::from_hex(&text).is_ok())
    };
    File::open(path).and_then(key_text).is_ok_and(is_key)
}
