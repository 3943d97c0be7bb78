//! The JSON inside the page. `assets/types.d.ts` describes it to the script.

use std::io;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};
use serde_json::{Value, json};

use super::Background;
use super::grid::{self, Grid};
use super::log::Log;
use crate::conflicts::Kind;
use crate::model::{Dialect, IdSet, Origin};
use crate::report::excerpt::Excerpt;
use crate::report::{Diagnostic, Report, visible};
use crate::{Rulebook, Status};

#[derive(Serialize)]
pub(super) struct Data<'a> {
    command: &'a str,
    words: Value,
    findings: Vec<Finding<'a>>,
    #[serde(flatten)]
    rules: Rules<'a>,
    grid: Option<Grid<'a>>,
    log: Option<Log<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'a str,
    level: &'a str,
    fails: bool,
    message: &'a str,
    places: Vec<Place<'a>>,
    remarks: Vec<(&'a str, &'a str)>,
    rules: &'a [String],
    collides: bool,
    request: &'a Option<Value>,
}

#[derive(Serialize)]
struct Place<'a> {
    at: String,
    label: &'a str,
    excerpt: [String; 3],
}

#[derive(Default, Serialize)]
struct Rules<'a> {
    rules: Vec<Rule<'a>>,
    /// Most rules select the same few sets, so each is written once.
    sets: IndexSet<Vec<usize>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule<'a> {
    id: &'a str,
    text: &'a str,
    set_by: &'a str,
    words: String,
    status: Option<Status>,
    /// The sets of its roles and of its actions.
    selects: Option<[usize; 2]>,
}

impl<'a> Data<'a> {
    pub(super) fn of(report: &'a Report, Background { rulebook, log, .. }: Background<'a>) -> Self {
        let words = rulebook.map_or(Dialect::Robots, |rulebook| rulebook.dialect()).words();
        Self {
            command: &report.command,
            words: json!({ "action": words.action, "area": words.area }),
            findings: report.worst_first().into_par_iter().map(Finding::of).collect(),
            rules: rulebook.map_or_default(Rules::of),
            grid: rulebook.map(|rulebook| Grid::of(rulebook.model())),
            log: log.map(|(replayed, timeline)| Log::of(replayed, timeline)),
        }
    }

    /// JSON that can stand inside a `<script>` element, and whose every string is [`visible`].
    pub(super) fn embeddable(&self) -> io::Result<String> {
        let mut json = Vec::new();
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut json, Embeddable))?;
        String::from_utf8(json).map_err(io::Error::other)
    }
}

impl<'a> Finding<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Self {
        let places = diagnostic.places.iter().map(|place| Place {
            at: place.location.to_string(),
            label: &place.label,
            excerpt: Excerpt::of(&place.location).first_line().map(String::from),
        });
        Self {
            code: &diagnostic.code,
            level: diagnostic.level(),
            fails: diagnostic.fails(),
            message: &diagnostic.message,
            places: places.collect(),
            remarks: diagnostic.remarks().collect(),
            rules: &diagnostic.rules,
            collides: diagnostic.rules.len() == 2 && Kind::named(&diagnostic.code).is_some(),
            request: &diagnostic.request,
        }
    }
}

impl<'a> Rules<'a> {
    fn of(rulebook: &'a Rulebook) -> Self {
        let described = |id, origin: &'a Origin, words| {
            let set_by = &rulebook.vocabulary().authorities[origin.set_by].id;
            Rule { id, text: &origin.text, set_by, words, status: None, selects: None }
        };
        let mut all = Self::default();
        for (index, rule) in rulebook.rules().iter() {
            let (roles, actions) = (&rule.selection.roles, &rule.selection.actions);
            let selects = Some([all.set(&roles.members), all.set(&actions.members)]);
            let described = described(&rule.id, &rule.origin, rulebook.rule_in_words(index));
            all.rules.push(Rule { status: Some(grid::answer(rule)), selects, ..described });
        }
        all.rules.extend(rulebook.model().plan_rules.iter().map(|(index, rule)| {
            described(&rule.id, &rule.origin, rulebook.plan_rule_in_words(index))
        }));
        all
    }

    fn set<T>(&mut self, members: &IdSet<T>) -> usize {
        self.sets.insert_full(members.iter().map(|id| id.index()).collect()).0
    }
}

/// Escapes at the one point that all strings pass, so that none can be forgotten.
struct Embeddable;

impl Formatter for Embeddable {
    /// A fragment has no backslash until `visible` adds one, and only `<` can end a script element.
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + io::Write,
    {
        writer.write_all(visible(fragment).replace('\\', r"\\").replace('<', r"\u003c").as_bytes())
    }

    /// A control character other than white space is shown as JSON would write it.
    fn write_char_escape<W>(&mut self, writer: &mut W, escape: CharEscape) -> io::Result<()>
    where
        W: ?Sized + io::Write,
    {
        if matches!(escape, CharEscape::AsciiControl(_)) {
            writer.write_all(br"\")?;
        }
        CompactFormatter.write_char_escape(writer, escape)
    }
}
