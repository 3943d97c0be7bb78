//! Standard output, standard error, and files that are replaced whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::exit::{About, Error};
use super::keygen::holds_a_private_key;

const BUFFER_BYTES: usize = 64 << 10;

/// A stream whose reader may leave. That is no error, and does not change the verdict.
pub struct Pipe<W> {
    stream: W,
    closed: bool,
}

impl<W> Pipe<W> {
    pub fn new(stream: W) -> Self {
        Self { stream, closed: false }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn unless_closed<T>(
        &mut self,
        if_closed: T,
        act: impl FnOnce(&mut W) -> io::Result<T>,
    ) -> io::Result<T> {
        if !self.closed {
            match act(&mut self.stream) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
                result => return result,
            }
        }
        Ok(if_closed)
    }
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(bytes.len(), |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed((), W::flush)
    }
}

/// Prints text, less its ANSI styles where they are not wanted.
pub fn print(text: impl Display) -> Result<(), Error> {
    buffered(Pipe::new(anstream::stdout()), |out| write!(out, "{text}")).about("standard output")
}

/// Like [`print`], on standard error. If that fails there is nowhere left to say so.
pub fn eprint(text: impl Display) {
    let _ = write!(anstream::stderr(), "{text}");
}

/// Prints one JSON value.
pub fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print_with(|out| write_json(out, value))
}

/// Prints bytes as they are.
pub fn print_with(write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>) -> Result<(), Error> {
    buffered(Pipe::new(io::stdout()), write).about("standard output")
}

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

pub type Buffer<'w> = BufWriter<&'w mut dyn Write>;

fn buffered(
    mut stream: impl Write,
    write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, &mut stream as &mut dyn Write);
    write(&mut buffer)?;
    buffer.flush()
}

/// Writes the file at `path`, or standard output without one or for `-`.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>,
) -> Result<(), Error> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => replace_file(path, write),
        None => print_with(write),
    }
}

/// Writes a file so that an error, a full disk or an interrupt leaves what was there before.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>,
) -> Result<(), Error> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe cannot be replaced, and keeps nothing to lose.
        return File::create(path)
            .and_then(|file| buffered(Pipe::new(file), write))
            .about(path.display());
    }
    let replace = || {
        let target = if existing.is_some() { path.canonicalize()? } else { path.into() };
        if holds_a_private_key(&target) {
            return Err(io::Error::other("it holds a private key, and those are never replaced"));
        }
        let draft = draft_for(&target, 0o666, write)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(target).map(drop).map_err(io::Error::from)
    };
    replace().about(path.display())
}

/// Like [`replace_file`], but a file that exists is an error. The new one has `mode`, less the umask.
pub fn create_file(
    path: &Path,
    mode: u32,
    write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>,
) -> Result<(), Error> {
    draft_for(path, mode, write)
        .and_then(|draft| Ok(draft.persist_noclobber(path).map(drop)?))
        .about(path.display())
}

/// The drafts so far, for an interrupt to remove those that are unfinished.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn draft_for(
    target: &Path,
    mode: u32,
    write: impl FnOnce(&mut Buffer<'_>) -> io::Result<()>,
) -> io::Result<tempfile::NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    const INTERRUPTED: i32 = 130;
    let drafts = || DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    // This fails if a command has a handler of its own, and that one lets the write finish.
    let _ = ctrlc::set_handler(move || {
        // The lock is held to the end, so that no other draft is begun.
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        std::process::exit(INTERRUPTED);
    });
    let folder = target.parent().unwrap_or(target);
    let mut named = drafts();
    let file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    named.push(file.path().into());
    drop(named);
    buffered(file.as_file(), write)?;
    file.as_file().sync_all()?;
    Ok(file)
}
