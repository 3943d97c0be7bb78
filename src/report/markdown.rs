//! GitHub-flavoured Markdown that fits in a pull-request comment.

use itertools::Itertools;

use super::escape::shortened;
use super::excerpt::Excerpt;
use super::{Diagnostic, Outcome, Place, Report, Shown, visible};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// So that no one text can use up the comment.
const LONGEST_TEXT: usize = 500;

impl Report {
    /// The verdict, the checks and the worst diagnostics, with those that fail the run unfolded.
    pub fn markdown(&self) -> String {
        let mut page = format!(
            "## {} ruleproof {}: {}\n\n{}",
            mark(self.verdict.into()),
            self.command,
            self.verdict.name(),
            code(&self.subject)
        );
        if !self.diagnostics.is_empty() {
            page += &format!(": {}", self.tally());
        }
        page += "\n";
        if !self.checks.is_empty() {
            page += "\n| Check | Outcome | Detail |\n|---|---|---|\n";
        }
        let rows = self.checks.iter().map(|check| {
            let (name, detail) = (prose(&check.name), prose(&check.detail));
            format!("| {name} | {} {} | {detail} |\n", mark(check.outcome), check.outcome.name())
        });
        let mut hidden = self.checks.len() - fill(&mut page, rows);
        let worst = self.worst_first().into_iter().take(Shown::Worst.limit());
        hidden += self.total() - fill(&mut page, worst.map(section));
        if hidden > 0 {
            page += &format!("\n… and {hidden} more, which do not fit in a comment.\n");
        }
        page
    }
}

/// Appends parts while they fit, and says how many did.
fn fill(page: &mut String, parts: impl Iterator<Item = String>) -> usize {
    parts.map_while(|part| (page.len() + part.len() <= MAX_BYTES).then(|| *page += &part)).count()
}

fn mark(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "✅",
        Outcome::Failed => "❌",
        Outcome::Unknown => "❓",
        Outcome::Skipped => "➖",
    }
}

fn section(diagnostic: &Diagnostic) -> String {
    let open = if diagnostic.fails() { " open" } else { "" };
    let label = diagnostic.level();
    let places = diagnostic.places.iter().map(place);
    let remarks = diagnostic
        .remarks()
        .map(|(title, text)| format!("- **{}:** {}\n", prose(title), prose(text)));
    format!(
        "\n<details{open}><summary><b>{label}</b> {} {}</summary>\n\n{}\n</details>\n",
        code(&diagnostic.code),
        prose(&diagnostic.message),
        places.chain(remarks).join("")
    )
}

fn place(place: &Place) -> String {
    let excerpt = Excerpt::of(&place.location);
    let parts = [code(&place.location.to_string()), code(&excerpt.text[excerpt.marked])];
    format!("- {} {}", parts.join(" "), prose(&place.label)).trim_end().to_owned() + "\n"
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", literal(text))
}

/// A sentence, in which `backticks` mark names.
fn prose(text: &str) -> String {
    let text = shortened(text, LONGEST_TEXT);
    if !text.matches('`').count().is_multiple_of(2) {
        return literal(&text);
    }
    let styles = [literal, code].into_iter().cycle();
    text.split('`').zip(styles).map(|(part, style)| style(part)).collect()
}

/// Text that means the same in Markdown, in a table cell and inside HTML, which only character
/// references do. A word joiner keeps GitHub from making a mention, a reference or a link of it.
fn literal(text: &str) -> String {
    let text = shortened(text, LONGEST_TEXT);
    let mut escaped = String::new();
    for c in visible(&text).chars() {
        // An underscore that follows a letter cannot open emphasis, and ids are full of them.
        let emphasises = c == '_' && !escaped.ends_with(char::is_alphanumeric);
        if emphasises || "&<>\\`*~[]|$".contains(c) {
            escaped += &format!("&#{};", u32::from(c));
            continue;
        }
        let starts_link =
            (c == '/' && escaped.ends_with(":/")) || (c == '.' && escaped.ends_with("www"));
        if starts_link {
            escaped += "&#8288;";
        }
        escaped.push(c);
        if matches!(c, '@' | '#') {
            escaped += "&#8288;";
        }
    }
    escaped
}
