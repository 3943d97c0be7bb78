//! One self-contained HTML page.
//!
//! The verdict and the checks are written as HTML. Everything that can be long travels as JSON inside
//! the page, and a script draws one screenful of it at a time. That script makes only text nodes, and
//! the page's content security policy forbids it to parse HTML or to fetch anything.

mod data;
mod grid;
mod log;
mod timeline;

use askama::Template;

use data::Data;
pub use timeline::Timeline;

use super::{Check, Outcome, Report, Verdict, totals_text, validity_check, visible};
use crate::Rulebook;
use crate::backtest::Replayed;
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
    /// A log that was replayed on it, and when its events happened.
    pub log: Option<(&'a Replayed<'a>, &'a Timeline)>,
    /// A word that says more than the verdict, such as `looser`, to show in its place.
    pub headline: Option<&'a str>,
}

impl<'a> Background<'a> {
    /// Only a rulebook.
    pub fn of(rulebook: &'a Rulebook) -> Self {
        Self { rulebook: Some(rulebook), ..Self::default() }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report,
    headline: &'a str,
    title: &'a str,
    fingerprint: Option<&'a Fingerprint>,
    data: String,
}

impl Report {
    /// A page that works offline, with a view for each thing that `background` gives.
    pub fn html(&self, background: Background<'_>) -> std::io::Result<String> {
        let page = Page {
            report: self,
            headline: background.headline.unwrap_or(self.verdict.name()),
            title: background.rulebook.map_or(&self.subject, |rulebook| &rulebook.model().name),
            fingerprint: background.rulebook.map(|rulebook| rulebook.fingerprint()),
            data: Data::of(self, background).embeddable()?,
        };
        page.render().map_err(askama::Error::into_io_error)
    }
}

/// The page of a backtest. It says pass or fail only if one of `limits` was applied.
pub fn replay_page<'a>(
    rulebook: &'a Rulebook,
    file: &str,
    log: (&'a Replayed<'a>, &'a Timeline),
    limits: &[Check],
) -> std::io::Result<String> {
    let any = |outcome| limits.iter().any(|limit| limit.outcome == outcome);
    let verdict = if any(Outcome::Failed) { Verdict::Fail } else { Verdict::Pass };
    let mut report = Report::new("backtest", file, verdict);
    let replay = Check::new("replay", Outcome::Passed, totals_text(&log.0.report.totals));
    let conflicts = Check::new("conflicts", Outcome::Skipped, "an audit looks for them");
    report.checks = [&[validity_check(rulebook), replay], limits, &[conflicts]].concat();
    let headline = (!any(Outcome::Failed) && !any(Outcome::Passed)).then_some("replayed");
    report.html(Background { rulebook: Some(rulebook), log: Some(log), headline })
}
