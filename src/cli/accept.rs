//! The options of `audit` that read and write an acceptance file.

use std::fs;

use ruleproof::document::Document;
use ruleproof::json;
use ruleproof::report::visible;
use ruleproof::values::Timestamp;
use ruleproof::verify::{Acceptance, Audit, Expiry};
use ruleproof::words::counted;

use super::exit::{About, Error};
use super::input::Input;
use super::output;

const HEADING: &str = "Accepting";

#[derive(clap::Args)]
pub struct Accept {
    /// Let pass what this file lists
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    accept: Option<Input>,
    /// Add all that fails to this file, which may be new, and then audit with it
    #[arg(long, value_name = "FILE", conflicts_with = "accept", help_heading = HEADING)]
    write_accept: Option<Input>,
    /// Why it may pass; an entry that has a reason keeps its own
    #[arg(long, value_name = "TEXT", requires = "write_accept", help_heading = HEADING)]
    reason: Option<String>,
    /// The last day (UTC) on which new entries count; expired ones are renewed until then
    #[arg(long, value_name = "DATE", requires = "write_accept", help_heading = HEADING)]
    expires: Option<Expiry>,
    /// Drop the stale entries, reasons and all
    #[arg(long, requires = "write_accept", help_heading = HEADING)]
    prune: bool,
    /// The date or moment to hold expiries against, in place of the clock's
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    now: Option<Expiry>,
}

/// An acceptance file, and the document that it was read from.
pub type Opened = (Acceptance, Document);

impl Accept {
    /// Reads the file, if there is one yet, so that a bad one is refused before any long work.
    pub fn open(&self) -> Result<Option<Opened>, Error> {
        match &self.write_accept {
            Some(file) => read_to_rewrite(file),
            None => self.accept.as_ref().map(read).transpose(),
        }
    }

    /// Writes the file if that is asked, and lets pass what it lists. Gives it as it then stands.
    pub fn apply(
        &self,
        opened: Option<Opened>,
        audit: &mut Audit<'_>,
    ) -> Result<Option<Document>, Error> {
        let now = self.now.as_ref().map_or_else(clock, |now| Ok(now.last()))?;
        let opened = match &self.write_accept {
            // Where the two readings are at odds, what was found is not fit to be accepted.
            Some(file) if audit.crosscheck.disagreements.is_empty() => {
                Some(self.write(file, audit, now)?)
            }
            _ => opened,
        };
        Ok(opened.map(|(acceptance, document)| {
            audit.accept(&acceptance, now);
            document
        }))
    }

    fn write(&self, file: &Input, audit: &Audit<'_>, now: Timestamp) -> Result<Opened, Error> {
        // Read again, for someone may have filled in reasons while the audit ran.
        let mut acceptance = read_to_rewrite(file)?.map_or_default(|(read, _)| read);
        let dropped = if self.prune { acceptance.prune(audit) } else { 0 };
        let reason = self.reason.as_deref().unwrap_or_default();
        let added =
            counted(acceptance.extend(audit, reason, self.expires.as_ref(), now), "acceptance");
        output::replace_file(&file.0, |out| output::write_json(out, &acceptance))?;
        output::eprint(format!(
            "{}: added {added}, dropped {dropped}\n",
            visible(&file.to_string())
        ));
        read(file)
    }
}

fn read(file: &Input) -> Result<Opened, Error> {
    let document = file.document()?;
    match Acceptance::read(document.value()) {
        Ok(acceptance) => Ok((acceptance, document)),
        Err(problems) => Err(Error::invalid(document, problems).without_verdict()),
    }
}

fn read_to_rewrite(file: &Input) -> Result<Option<Opened>, Error> {
    let existing = fs::metadata(&file.0).ok();
    if file.is_stdin() || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err("--write-accept needs a regular file").about(file);
    }
    let opened = existing.filter(|existing| existing.len() > 0).map(|_| read(file)).transpose()?;
    match &opened {
        Some((_, document)) if json::parse(document.text().as_bytes()).is_err() => {
            Err("--write-accept writes JSON, and would lose this file's comments").about(file)
        }
        _ => Ok(opened),
    }
}

fn clock() -> Result<Timestamp, Error> {
    let now = Timestamp::from_millis(jiff::Timestamp::now().as_millisecond());
    now.ok_or("it is outside the calendar").about("the clock")
}
