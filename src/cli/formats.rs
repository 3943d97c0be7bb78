//! The options that say how a report is shown, and which files it is also written to.

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::adapter::strip_str;
use clap::ValueEnum;
use ruleproof::report::{Background, Check, Diagnostic, Outcome, Report, Shown, Verdict};
use serde::Serialize;
use serde_json::json;

use super::exit::{Error, Exit};
use super::input::Input;
use super::output::{self, Buffer};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// For a person
    Text,
    /// For a program
    Json,
    /// For GitHub code scanning, and editors
    Sarif,
    /// For the test view of a CI system
    Junit,
    /// For a pull-request comment
    Markdown,
    /// One page that works offline
    Html,
}

/// For the commands whose result is no report.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum TextOrJson {
    /// For a person
    #[default]
    Text,
    /// For a program
    Json,
}

#[derive(clap::Args)]
pub struct Formats {
    /// How to write the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write the result to a file, such as `sarif=audit.sarif`; may be repeated
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = format_and_file)]
    files: Vec<(Format, PathBuf)>,
    /// Show every finding, not only the worst
    #[arg(long)]
    all: bool,
}

fn format_and_file(given: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = given
        .split_once('=')
        .filter(|(_, file)| !matches!(*file, "" | "-"))
        .ok_or("give a format and a file, such as sarif=audit.sarif")?;
    let unknown = |_| "the formats are text, json, sarif, junit, markdown and html";
    Ok((Format::from_str(format, true).map_err(unknown)?, file.into()))
}

/// One result, in every shape that a format may need.
struct Shapes<'a, J> {
    json: &'a J,
    report: &'a Report,
    background: Background<'a>,
}

impl Formats {
    /// Whether the result is to be written in this format anywhere.
    pub fn has(&self, format: Format) -> bool {
        self.format == format || self.files.iter().any(|(other, _)| *other == format)
    }

    /// Whether no report is wanted, and so no places in files.
    pub fn is_json_only(&self) -> bool {
        self.format == Format::Json && self.files.is_empty()
    }

    /// How much of a long list a person is shown.
    pub fn shown(&self) -> Shown {
        if self.all { Shown::All } else { Shown::Worst }
    }

    /// Writes a result. `report` is told how many diagnostics will be shown, and need not make more.
    pub fn show(
        &self,
        json: &impl Serialize,
        report: impl FnOnce(Shown) -> Report,
    ) -> Result<(), Error> {
        self.show_with(Background::default(), json, report)
    }

    /// Like [`show`](Self::show), with more for an HTML page to show.
    pub fn show_with(
        &self,
        background: Background<'_>,
        json: &impl Serialize,
        report: impl FnOnce(Shown) -> Report,
    ) -> Result<(), Error> {
        if self.is_json_only() {
            return output::print_json(json);
        }
        let lists_many = [Format::Sarif, Format::Junit, Format::Html].map(|it| self.has(it));
        let shown =
            if lists_many.contains(&true) && !self.all { Shown::Many } else { self.shown() };
        let shapes = Shapes { json, report: &report(shown), background };
        // A file that cannot be written does not hide the result.
        self.save(&shapes).and(self.print(&shapes))
    }

    /// Turns an invalid input into a verdict against it. Any other error stays one, but is written
    /// as a report too: no file is left to say that an earlier run passed.
    pub fn refuse(&self, command: &str, error: Error) -> Result<Exit, Error> {
        if let Error::Invalid(invalid) = error {
            self.show(&invalid.json(), |_| invalid.report(command))?;
            return Ok(Exit::Failed);
        }
        let json = json!({"verdict": Verdict::Unknown.name(), "error": error.to_string()});
        let report = &no_verdict(command, &error);
        let shapes = Shapes { json: &json, report, background: Background::default() };
        // The error itself goes to standard error, and matters more than any from here.
        let _ = self.save(&shapes);
        if !matches!(self.format, Format::Text | Format::Json) {
            let _ = self.print(&shapes);
        }
        Err(error)
    }

    fn print(&self, shapes: &Shapes<'_, impl Serialize>) -> Result<(), Error> {
        match self.format {
            Format::Text => output::print(shapes.report.text(self.shown())),
            format => output::print_with(|out| self.write(format, shapes, out)),
        }
    }

    fn save(&self, shapes: &Shapes<'_, impl Serialize>) -> Result<(), Error> {
        for (index, (_, file)) in self.files.iter().enumerate() {
            Input::keep_all_from(file)?;
            if self.files[..index].iter().any(|(_, earlier)| earlier == file) {
                return Err(Error::Usage(format!("--report names {} twice", file.display())));
            }
        }
        self.files.iter().try_for_each(|(format, file)| {
            output::replace_file(file, |out| self.write(*format, shapes, out))
        })
    }

    fn write(
        &self,
        format: Format,
        &Shapes { json, report, background }: &Shapes<'_, impl Serialize>,
        out: &mut Buffer<'_>,
    ) -> io::Result<()> {
        let text = match format {
            Format::Json => return output::write_json(out, json),
            Format::Text => strip_str(&report.text(self.shown())).to_string(),
            Format::Sarif => report.sarif(),
            Format::Junit => report.junit().map_err(io::Error::other)?,
            Format::Markdown => report.markdown(),
            Format::Html => report.html(background)?,
        };
        out.write_all(text.as_bytes())
    }
}

fn no_verdict(command: &str, error: &Error) -> Report {
    let mut report = Report::new(command, "", Verdict::Unknown);
    report.checks.push(Check::new(command, Outcome::Unknown, error.to_string()));
    match error {
        Error::Syntax(error) => {
            report.subject = error.location.file().into();
            report.diagnostics.push(Diagnostic::from(error));
        }
        Error::About { subject, .. } => report.subject.clone_from(subject),
        _ => report.subject = command.into(),
    }
    report
}
