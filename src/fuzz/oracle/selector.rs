//! Selectors.

use serde_json::Value;

/// What a selector can see of a role, an action or an area.
#[derive(Debug)]
pub struct Named {
    pub id: String,
    pub tags: Vec<String>,
    pub kinds: Vec<String>,
}

/// A selector's entries, and for each declared thing whether it is selected.
#[derive(Debug)]
pub struct Selector {
    pub entries: Vec<String>,
    pub has: Vec<bool>,
    /// Whether it has a `tag:` or `kind:` entry that nothing carries.
    pub has_idle_entry: bool,
}

impl Named {
    fn answers_to(&self, entry: &str) -> bool {
        match entry.split_once(':') {
            Some(("tag", tag)) => self.tags.iter().any(|own| own == tag),
            Some(("kind", kind)) => self.kinds.iter().any(|own| own == kind),
            _ => entry == "*" || entry == self.id,
        }
    }
}

impl Selector {
    pub fn resolve<'n>(json: &Value, things: impl Iterator<Item = &'n Named> + Clone) -> Self {
        let is_blank = |c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}');
        let written = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
        let entries = written.iter().filter_map(Value::as_str).map(|it| it.trim_matches(is_blank));
        let entries: Vec<_> = entries.filter(|entry| !entry.is_empty()).map(String::from).collect();
        let selects = |thing: &Named| {
            let mut excluded = entries.iter().filter_map(|entry| entry.strip_prefix('!'));
            (is_open(&entries) || plain(&entries).any(|entry| thing.answers_to(entry)))
                && !excluded.any(|entry| thing.answers_to(entry))
        };
        let is_idle = |entry: &String| {
            let entry = entry.trim_start_matches('!');
            entry.contains(':') && !things.clone().any(|thing| thing.answers_to(entry))
        };
        let has_idle_entry = entries.iter().any(is_idle);
        Self { has: things.map(selects).collect(), has_idle_entry, entries }
    }

    pub fn is_open(&self) -> bool {
        is_open(&self.entries)
    }

    /// Whether it has a declared thing. An undeclared one is in no selector.
    pub fn contains(&self, thing: Option<usize>) -> bool {
        thing.is_some_and(|thing| self.has[thing])
    }

    /// The exception to that: a rule's `does`.
    pub fn holds_for_undeclared(&self, action: &str) -> bool {
        self.is_open() && !self.entries.iter().any(|entry| entry.strip_prefix('!') == Some(action))
    }

    pub fn members(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.has.len()).filter(|&thing| self.has[thing])
    }

    pub fn shared_with(&self, other: &Self) -> impl Iterator<Item = usize> + Clone {
        self.members().filter(|&thing| other.has[thing])
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.members().all(|thing| other.has[thing])
    }
}

fn plain(entries: &[String]) -> impl Iterator<Item = &String> {
    entries.iter().filter(|entry| !entry.starts_with('!'))
}

fn is_open(entries: &[String]) -> bool {
    plain(entries).next().is_none() || plain(entries).any(|entry| entry == "*")
}
