//! One thing that a run found.

use std::borrow::Cow;

use super::Standing;
use crate::document::{self, Location};
use crate::json::{Fingerprint, Value};

/// One problem, finding or warning, with the places that it is about.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// The stable name of its kind.
    pub code: Cow<'static, str>,
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong, in one sentence.
    pub message: String,
    /// Where. The first place is the one to open.
    pub places: Vec<Place>,
    /// The evidence.
    pub notes: Vec<Note>,
    /// What to do about it.
    pub help: Option<String>,
    /// What it does to the verdict.
    pub standing: Standing,
    /// The ids of the rules that it is about.
    pub rules: Vec<String>,
    /// A request that shows it.
    pub request: Option<Value>,
    id: Option<String>,
}

/// How bad a [`Diagnostic`] is, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing, and often meant.
    Info,
    /// Probably not what the author meant.
    Warning,
    /// Rules that contradict each other.
    Conflict,
    /// Invalid input, or a claim that does not hold.
    Error,
}

/// A stretch of a file, and its part in a [`Diagnostic`].
#[derive(Debug, Clone)]
pub struct Place {
    /// The stretch.
    pub location: Location,
    /// A few words to show beside it, or none.
    pub label: String,
}

/// A line of evidence, such as a witness.
#[derive(Debug, Clone)]
pub struct Note {
    /// What kind of evidence it is, in a word.
    pub title: Cow<'static, str>,
    /// The evidence.
    pub text: String,
}

impl Diagnostic {
    /// A diagnostic with no places yet. A conflict or an error fails the run, unless it is given
    /// another [`standing`](Self::standing).
    pub fn new(
        code: impl Into<Cow<'static, str>>,
        severity: Severity,
        message: impl Into<String>,
    ) -> Self {
        Self {
            code: code.into(),
            severity,
            message: message.into(),
            places: Vec::new(),
            notes: Vec::new(),
            help: None,
            standing: if severity >= Severity::Conflict {
                Standing::Fails
            } else {
                Standing::Noted
            },
            rules: Vec::new(),
            request: None,
            id: None,
        }
    }

    /// Adds a place.
    #[must_use]
    pub fn at(mut self, location: Location, label: impl Into<String>) -> Self {
        self.places.push(Place { location, label: label.into() });
        self
    }

    /// Adds a line of evidence.
    #[must_use]
    pub fn note(mut self, title: impl Into<Cow<'static, str>>, text: impl Into<String>) -> Self {
        self.notes.push(Note { title: title.into(), text: text.into() });
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Says what it does to the verdict.
    #[must_use]
    pub fn standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }

    /// Names the rules that it is about.
    #[must_use]
    pub fn about(self, rules: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { rules: rules.into_iter().map(Into::into).collect(), ..self }
    }

    /// Attaches a request that shows it, for the formats that have room for one.
    #[must_use]
    pub fn request(self, request: impl Into<Option<Value>>) -> Self {
        Self { request: request.into(), ..self }
    }

    /// Gives it the id by which tools recognise it from one run to the next.
    #[must_use]
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Its [`id`](Self::id), or else a hash of its code, file and message. Moving lines keeps it.
    pub fn fingerprint(&self) -> Cow<'_, str> {
        self.id.as_deref().map(Cow::Borrowed).unwrap_or_else(|| {
            let file = self.places.first().map_or("", |place| place.location.file());
            let identity = format!("{}\0{file}\0{}", self.code, self.message);
            Fingerprint::of_text(&identity).to_string().into()
        })
    }

    /// Whether it fails the run.
    pub fn fails(&self) -> bool {
        self.standing == Standing::Fails
    }

    pub(super) fn is_accepted(&self) -> bool {
        matches!(self.standing, Standing::Accepted(_))
    }

    /// The word that heads it: its severity, unless it was accepted.
    pub(super) fn level(&self) -> &'static str {
        if self.is_accepted() { "accepted" } else { self.severity.name() }
    }

    /// Everything that follows the places, as titled lines: the notes, then why it was accepted or
    /// else the help.
    pub(super) fn remarks(&self) -> impl Iterator<Item = (&str, &str)> {
        let last = match &self.standing {
            Standing::Accepted(reason) => Some(("accepted", reason.as_str())),
            _ => self.help.as_deref().map(|help| ("help", help)),
        };
        self.notes.iter().map(|note| (&*note.title, note.text.as_str())).chain(last)
    }
}

impl Severity {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Conflict => "conflict",
            Self::Error => "error",
        }
    }
}

impl From<&document::Error> for Diagnostic {
    fn from(error: &document::Error) -> Self {
        Self::new(error.code, Severity::Error, &error.message)
            .at(error.location.clone(), "")
            .help(error.help.clone())
    }
}
