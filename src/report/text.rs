//! Text for a terminal, in the manner of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Padding, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::escape::shortened;
use super::excerpt::Excerpt;
use super::{Diagnostic, Outcome, Report, Severity, visible};

/// Excerpts are already cut, around the right place: the renderer is not to cut them again.
const WIDTH: usize = 4096;

/// Messages quote users' text, which may be of any length.
const LONGEST_SENTENCE: usize = 2000;

/// How much of a long report to show. The verdict and the counts are the same either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    /// The worst few dozen diagnostics.
    Worst,
    /// As many as GitHub code scanning takes, and a browser opens quickly.
    Many,
    /// Every diagnostic.
    All,
}

impl Shown {
    /// How many diagnostics that is at most.
    pub fn limit(self) -> usize {
        match self {
            Self::Worst => 30,
            Self::Many => 25_000,
            Self::All => usize::MAX,
        }
    }
}

impl Report {
    /// The diagnostics worst first, then the checks, then the verdict. The text has ANSI styles,
    /// for the caller to strip where they are not wanted.
    pub fn text(&self, shown: Shown) -> String {
        let diagnostics = self.worst_first().into_iter().take(shown.limit());
        let mut paragraphs = diagnostics.map(Diagnostic::text).collect_vec();
        let hidden = self.total() - paragraphs.len();
        if hidden > 0 {
            paragraphs.push(format!("… and {hidden} more; --all shows them\n"));
        }
        if !self.checks.is_empty() {
            paragraphs.push(self.checks_text());
        }
        paragraphs.push(self.verdict_text());
        paragraphs.join("\n")
    }

    fn checks_text(&self) -> String {
        let names = self.checks.iter().map(|check| visible(&check.name)).collect_vec();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let lines = self.checks.iter().zip(&names).map(|(check, name)| {
            let (style, outcome) = (style(check.outcome), check.outcome.name());
            let columns = format!("{name:width$}  {}", visible(&check.detail));
            format!("{style}{outcome:>7}{style:#}  {}\n", columns.trim_end())
        });
        lines.collect()
    }

    fn verdict_text(&self) -> String {
        let style = style(self.verdict.into());
        let verdict = self.verdict.name().to_uppercase();
        let tally = Some(self.tally()).filter(|tally| !tally.is_empty());
        let tally = tally.map_or_default(|tally| format!(": {tally}"));
        format!("{style}{verdict}{style:#} {}{tally}\n", visible(&self.subject))
    }
}

fn style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Passed => AnsiColor::Green.on_default().bold(),
        Outcome::Failed => AnsiColor::BrightRed.on_default().bold(),
        Outcome::Unknown => AnsiColor::Yellow.on_default().bold(),
        Outcome::Skipped => Style::new().dimmed(),
    }
}

impl Diagnostic {
    /// This diagnostic alone, with its source, in ANSI styles.
    pub fn text(&self) -> String {
        self.rendered(Renderer::styled())
    }

    pub(super) fn plain_text(&self) -> String {
        self.rendered(Renderer::plain())
    }

    fn rendered(&self, renderer: Renderer) -> String {
        let title = self.heading().primary_title(sentence(&self.message)).id(&*self.code);
        // The renderer rules a line under the first group, so that one stays empty.
        let mut groups = vec![Group::with_level(self.heading())];
        let mut group = Group::with_title(title);
        for (index, place) in self.places.iter().enumerate() {
            // A cut line no longer tells its true column, so the origin is given apart. Its snippet
            // opens a new group, where it is drawn without an origin of its own.
            let (start, excerpt) = (place.location.start(), Excerpt::of(&place.location));
            let origin = Origin::path(visible(place.location.file()));
            groups.push(group.element(origin.line(start.line).char_column(start.column)));
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let label = (!place.label.is_empty()).then(|| sentence(&place.label));
            let snippet = Snippet::source(excerpt.text).line_start(start.line).fold(false);
            group = Group::with_level(self.heading())
                .element(snippet.annotation(kind.span(excerpt.marked).label(label)));
        }
        if !self.places.is_empty() && self.remarks().next().is_some() {
            group = group.element(Padding);
        }
        groups.push(
            group.elements(self.remarks().map(|(title, text)| {
                Level::NOTE.with_name(visible(title)).message(sentence(text))
            })),
        );
        format!("{}\n", renderer.term_width(WIDTH).render(&groups).trim_start())
    }

    fn heading(&self) -> Level<'static> {
        let colour = match self.severity {
            _ if self.is_accepted() => Level::NOTE,
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Conflict | Severity::Error => Level::ERROR,
        };
        colour.with_name(self.level())
    }
}

fn sentence(text: &str) -> String {
    visible(&shortened(text, LONGEST_SENTENCE)).into_owned()
}
