//! The roles, actions and areas that a request can name, and the selectors that pick among them.

use fixedbitset::FixedBitSet as Set;
use foldhash::HashMap;
use indexmap::IndexSet;
use serde_json::Value;

use super::json::{Words, list, text, texts};
use crate::Error;

/// Every name that one or two rulebooks can tell apart. Sets of names are sets of indices into these lists.
#[derive(Debug, Default)]
pub struct Names {
    /// Id and kind: a request has to get both right.
    pub roles: IndexSet<(String, String)>,
    /// The declared ones, then one that stands for all others, then any that selectors exclude literally.
    pub actions: IndexSet<String>,
    /// The declared ones, then one that stands for all others.
    pub areas: IndexSet<String>,
}

impl Names {
    pub fn of(rulebooks: &[&Value], words: &Words) -> Result<Self, Error> {
        let all = |member| rulebooks.iter().flat_map(move |rulebook| list(rulebook, member));
        let ids = |member| {
            all(member).map(|thing| Ok(text(thing, "id")?.to_owned())).collect::<Result<_, Error>>()
        };
        let mut names = Self {
            roles: all("roles").map(role_name).collect::<Result<_, _>>()?,
            actions: ids(words.actions)?,
            areas: ids(words.areas)?,
        };
        for things in [&mut names.actions, &mut names.areas] {
            things.insert(unused_name("undeclared", |name| things.contains(name)));
        }
        // An undeclared action that is itself called `tag:risky` escapes `!tag:risky`.
        let excluded = all("rules")
            .flat_map(|rule| entries(&rule["does"]))
            .filter_map(|entry| entry.strip_prefix('!'));
        names.actions.extend(excluded.map(str::to_owned));
        Ok(names)
    }
}

pub fn role_name(role: &Value) -> Result<(String, String), Error> {
    Ok((text(role, "id")?.to_owned(), text(role, "kind")?.to_owned()))
}

/// `stem`, lengthened until it is not taken.
pub fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

/// A selector's entries. An absent selector has none, and so is open.
fn entries(selector: &Value) -> impl Iterator<Item = &str> {
    let written = selector.as_array().map_or(std::slice::from_ref(selector), Vec::as_slice);
    written
        .iter()
        .filter_map(Value::as_str)
        // White space as ECMAScript has it.
        .map(|entry| {
            entry.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
        })
        .filter(|entry| !entry.is_empty())
}

fn is_open(selector: &Value) -> bool {
    entries(selector).all(|entry| entry.starts_with('!'))
        || entries(selector).any(|entry| entry == "*")
}

/// What one rulebook declares of roles, actions or areas, by the selector entries that pick it.
#[derive(Debug)]
pub struct Catalogue {
    pub declared: Set,
    by_entry: HashMap<String, Vec<usize>>,
}

impl Catalogue {
    pub fn new(names: usize) -> Self {
        Self { declared: Set::with_capacity(names), by_entry: HashMap::default() }
    }

    pub fn declare<'a>(
        &mut self,
        index: usize,
        thing: &Value,
        kinds: impl IntoIterator<Item = &'a str>,
    ) {
        self.declared.insert(index);
        let plain = thing["id"].as_str().into_iter().chain(["*"]).map(str::to_owned);
        let tags = texts(thing, "tags").map(|tag| format!("tag:{tag}"));
        for entry in plain.chain(tags).chain(kinds.into_iter().map(|kind| format!("kind:{kind}"))) {
            self.by_entry.entry(entry).or_default().push(index);
        }
    }

    /// What one entry, without its `!`, picks.
    pub fn carriers(&self, entry: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_entry.get(entry).into_iter().flatten().copied()
    }

    /// The things with these ids.
    pub fn set_of<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Set {
        let mut set = Set::with_capacity(self.declared.len());
        set.extend(ids.flat_map(|id| self.carriers(id)));
        set
    }

    /// The declared things that a selector picks.
    pub fn resolve(&self, selector: &Value) -> Set {
        let mut set = match is_open(selector) {
            true => self.declared.clone(),
            false => self.set_of(entries(selector).filter(|entry| !entry.starts_with('!'))),
        };
        set.difference_with(
            &self.set_of(entries(selector).filter_map(|entry| entry.strip_prefix('!'))),
        );
        set
    }

    /// The actions, declared or not, for which a rule's `does` holds.
    pub fn resolve_does(&self, selector: &Value, actions: &IndexSet<String>) -> Set {
        let mut set = self.resolve(selector);
        if is_open(selector) {
            let is_excluded =
                |name: &str| entries(selector).any(|entry| entry.strip_prefix('!') == Some(name));
            set.extend(self.declared.zeroes().filter(|&action| !is_excluded(&actions[action])));
        }
        set
    }

    /// Whether a selector has an entry that nothing carries.
    pub fn has_idle_entry(&self, selector: &Value) -> bool {
        entries(selector).any(|entry| !self.by_entry.contains_key(entry.trim_prefix('!')))
    }
}

/// Some roles, doing some actions, in some areas.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Region {
    pub roles: Set,
    pub actions: Set,
    pub areas: Set,
}

impl Region {
    pub fn nothing(names: &Names) -> Self {
        Self {
            roles: Set::with_capacity(names.roles.len()),
            actions: Set::with_capacity(names.actions.len()),
            areas: Set::with_capacity(names.areas.len()),
        }
    }

    pub fn axes(&self) -> [&Set; 3] {
        [&self.roles, &self.actions, &self.areas]
    }

    /// Widens it to hold a role, an action and an area, as far as those are names.
    pub fn admit(&mut self, site: [usize; 3]) {
        for (set, name) in
            [&mut self.roles, &mut self.actions, &mut self.areas].into_iter().zip(site)
        {
            if name < set.len() {
                set.insert(name);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.roles.is_clear() || self.actions.is_clear() || self.areas.is_clear()
    }

    pub fn meets(&self, other: &Self) -> bool {
        !(self.roles.is_disjoint(&other.roles)
            || self.actions.is_disjoint(&other.actions)
            || self.areas.is_disjoint(&other.areas))
    }

    pub fn narrow_to(&mut self, other: &Self) {
        self.roles.intersect_with(&other.roles);
        self.actions.intersect_with(&other.actions);
        self.areas.intersect_with(&other.areas);
    }

    pub fn widen_to(&mut self, other: &Self) {
        self.roles.union_with(&other.roles);
        self.actions.union_with(&other.actions);
        self.areas.union_with(&other.areas);
    }

    /// The same roles and areas, with this action alone.
    pub fn doing(mut self, action: usize) -> Self {
        self.actions.clear();
        self.actions.insert(action);
        self
    }
}
