//! The options of `audit` that read and write an acceptance file.

use std::fs;

use ruleproof::document::Document;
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

/// An acceptance file as it was before the audit. One that is yet to be written has no document.
#[derive(Default)]
pub struct Opened {
    acceptance: Acceptance,
    document: Option<Document>,
}

impl Accept {
    /// Reads the file, so that a bad one is refused before any long work.
    pub fn open(&self) -> Result<Opened, Error> {
        match (&self.accept, &self.write_accept) {
            (Some(file), _) => read(file),
            (_, Some(file)) if file.is_stdin() => {
                Err(Error::Usage("--write-accept needs a file".into()))
            }
            (_, Some(file)) if fs::metadata(&file.0).is_ok_and(|file| file.len() > 0) => {
                let opened = read(file)?;
                let is_json = |it: &Document| ruleproof::json::parse(it.text().as_bytes()).is_ok();
                if !opened.document.as_ref().is_some_and(is_json) {
                    return Err("--write-accept writes JSON, and would lose this file's comments")
                        .about(file);
                }
                Ok(opened)
            }
            _ => Ok(Opened::default()),
        }
    }

    /// Writes the file if that is asked, and lets pass what it lists. Gives it as it then stands.
    pub fn apply(
        &self,
        mut opened: Opened,
        audit: &mut Audit<'_>,
    ) -> Result<Option<Document>, Error> {
        let now = self.now.as_ref().map_or_else(clock, |now| Ok(now.last()))?;
        // Where the two readings are at odds, what was found is not fit to be accepted.
        if let Some(file) =
            self.write_accept.as_ref().filter(|_| audit.crosscheck.disagreements.is_empty())
        {
            let (acceptance, reason) =
                (&mut opened.acceptance, self.reason.as_deref().unwrap_or(""));
            let dropped = if self.prune { acceptance.prune(audit) } else { 0 };
            let added = acceptance.extend(audit, reason, self.expires.as_ref(), now);
            output::replace_file(&file.0, |out| output::write_json(out, acceptance))?;
            let (file_name, added) = (file.to_string(), counted(added, "acceptance"));
            output::eprint(format_args!(
                "{}: added {added}, dropped {dropped}\n",
                visible(&file_name)
            ));
            opened = read(file)?;
        }
        if opened.document.is_some() {
            audit.accept(&opened.acceptance, now);
        }
        Ok(opened.document)
    }
}

fn read(file: &Input) -> Result<Opened, Error> {
    let document = file.document()?;
    match Acceptance::read(document.value()) {
        Ok(acceptance) => Ok(Opened { acceptance, document: Some(document) }),
        Err(problems) => Err(Error::invalid(document, problems).without_verdict()),
    }
}

fn clock() -> Result<Timestamp, Error> {
    let now = Timestamp::from_millis(jiff::Timestamp::now().as_millisecond());
    now.ok_or("it is outside the calendar").about("the clock")
}
