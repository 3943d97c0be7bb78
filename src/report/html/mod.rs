//! One self-contained HTML page.
//!
//! The verdict and the checks are written as HTML. Everything that can be long travels as JSON inside
//! the page, and a script draws one screenful of it at a time. That script makes only text nodes, and
//! the page's content security policy forbids it to parse HTML or to fetch anything.

mod data;
mod grid;
mod log;

use askama::Template;

use data::Data;
pub use log::{Log, Timeline};

use super::{Report, visible};
use crate::Rulebook;
use crate::json::Fingerprint;

const STYLE: &str = concat!(include_str!("assets/page.css"), include_str!("assets/views.css"));

const SCRIPT: &str = concat!(
    include_str!("assets/dom.js"),
    include_str!("assets/browse.js"),
    include_str!("assets/findings.js"),
    include_str!("assets/rules.js"),
    include_str!("assets/grid.js"),
    include_str!("assets/collisions.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/log.js"),
    include_str!("assets/main.js"),
);

/// What a page can show besides its [`Report`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Background<'a> {
    /// The rulebook, for its rules and its grid of roles and actions.
    pub rulebook: Option<&'a Rulebook>,
    /// A log that was replayed on it.
    pub log: Option<&'a Log>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report,
    title: &'a str,
    fingerprint: Option<&'a Fingerprint>,
    data: String,
}

impl Report {
    /// A page that works offline, with a view for each thing that `background` gives.
    pub fn html(&self, background: Background<'_>) -> std::io::Result<String> {
        let page = Page {
            report: self,
            title: background.rulebook.map_or(&self.subject, |rulebook| &rulebook.model().name),
            fingerprint: background.rulebook.map(|rulebook| rulebook.fingerprint()),
            data: Data::of(self, background).embeddable()?,
        };
        page.render().map_err(askama::Error::into_io_error)
    }
}
