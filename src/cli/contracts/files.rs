//! The files of one run, all read before any is checked.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use ruleproof::contracts::{Documents, Label, MAX_BYTES, Text};
use ruleproof::document::{self, Document, Syntax};

use crate::cli::exit::{About, Error};

/// A bundle, then perhaps a task, then perhaps a handoff.
pub struct Files<'p>(Vec<(&'p Path, Vec<u8>)>);

impl<'p> Files<'p> {
    pub fn read(
        bundle: &'p Path,
        task: Option<&'p Path>,
        handoff: Option<&'p Path>,
    ) -> Result<Self, Error> {
        let paths = [Some(bundle), task, handoff].into_iter().map_while(|path| path);
        paths
            .map(|path| Ok((path, read(path).about(path.display())?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn text(&self, label: Label) -> Result<Text<'_>, Error> {
        let (path, bytes) = &self.0[label as usize];
        Text::new(bytes).about(path.display())
    }

    pub fn documents(&self) -> Result<Documents<'_>, Error> {
        let bundle = self.text(Label::Bundle)?;
        Ok(match self.0.len() {
            1 => Documents::Bundle(bundle),
            2 => Documents::Task { bundle, task: self.text(Label::Task)? },
            _ => Documents::Handoff {
                bundle,
                task: self.text(Label::Task)?,
                handoff: self.text(Label::Handoff)?,
            },
        })
    }

    /// The files with their positions, for a report.
    pub fn located(&self) -> Vec<Result<Document, document::Error>> {
        let parse = |(path, bytes): &(&Path, Vec<u8>)| {
            Document::parse_as(Syntax::Json, &path.display().to_string(), bytes)
        };
        self.0.iter().map(parse).collect()
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    // Asked before opening, which would wait for ever on a named pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
