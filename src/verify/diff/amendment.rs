//! What differs between the declarations of two rulebooks, whether or not it changes a decision.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::json::canonical;
use crate::model::Words;
use crate::model::read::items;
use crate::rulebook::Rulebook;

/// A part of a rulebook's declarations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Actions,
    Areas,
    Roles,
    Facts,
    Limits,
    Keys,
    Authorities,
    Otherwise,
}

/// One difference between two documents.
#[derive(Debug)]
pub(super) struct Amendment<'d> {
    pub section: Section,
    /// The thing that differs, in the sections that list things.
    pub id: &'d str,
    /// Its member that differs. Empty if the thing was added or removed.
    pub member: &'static str,
    /// What that member gained or lost, if it is a list of names.
    pub entry: &'d str,
    pub summary: String,
    /// JSON Pointers into the old and the new document.
    pub places: [Option<String>; 2],
}

/// Whether two values mean the same, where an empty list or object is the same as none.
pub(super) fn is_same(old: &Value, new: &Value) -> bool {
    let meaning =
        |value| Some(canonical(value)).filter(|text| !["null", "[]", "{}"].contains(&&**text));
    old == new || meaning(old) == meaning(new)
}

/// The things that either document lists under `member`, by id, with their places in each.
fn paired<'d>(
    documents: [&'d Value; 2],
    member: &str,
    key: &str,
) -> IndexMap<&'d str, [Option<usize>; 2]> {
    let mut things: IndexMap<_, [_; 2]> = IndexMap::new();
    for (side, document) in documents.into_iter().enumerate() {
        for (place, thing) in items(document, member).enumerate() {
            things.entry(thing[key].as_str().unwrap_or_default()).or_default()[side] = Some(place);
        }
    }
    things
}

/// A section that lists things, and the members of them that decisions look at.
struct Layout {
    section: Section,
    list: &'static str,
    noun: &'static str,
    key: &'static str,
    /// Those that are sets of names, each with what one name is.
    sets: Vec<(&'static str, &'static str)>,
    others: &'static [&'static str],
}

impl Layout {
    fn all(words: &Words) -> [Self; 6] {
        let of = |section, list, noun, sets, others| Self {
            section,
            list,
            noun,
            key: "id",
            sets,
            others,
        };
        let tags = ("tags", "tag");
        let of_action = vec![tags, ("kinds", "kind"), ("requires", "required fact")];
        let of_fact = &["type", "min", "max", "integer", "required", "default"];
        let of_key = &["publicKey", "authority", "roleId"];
        [
            of(
                Section::Actions,
                words.actions,
                words.action,
                of_action,
                &["scopes", "args", "effects"],
            ),
            of(Section::Areas, words.areas, words.area, vec![tags], &[]),
            of(
                Section::Roles,
                "roles",
                "role",
                vec![tags, (words.actions, words.action)],
                &["kind"],
            ),
            of(Section::Facts, "facts", "fact", vec![("values", "value")], of_fact),
            of(Section::Limits, "limits", "limit", vec![], &["requestedFact"]),
            Self { key: "keyId", ..of(Section::Keys, "trustedKeys", "key", vec![], of_key) },
        ]
    }

    fn compare<'d>(&self, documents: [&'d Value; 2], amendments: &mut Vec<Amendment<'d>>) {
        for (id, places) in paired(documents, self.list, self.key) {
            let mut amend = |member: &'static str, entry, what: String| {
                let step = if member.is_empty() { self.key } else { member };
                let places = places.map(|place| Some(format!("/{}/{}/{step}", self.list, place?)));
                let summary = format!("{} `{id}` {what}", self.noun);
                amendments.push(Amendment {
                    section: self.section,
                    id,
                    member,
                    entry,
                    summary,
                    places,
                });
            };
            let [Some(old), Some(new)] =
                [0, 1].map(|side| documents[side][self.list].get(places[side]?))
            else {
                amend(
                    "",
                    "",
                    if places[0].is_none() { "was added" } else { "was removed" }.to_owned(),
                );
                continue;
            };
            for &(member, noun) in &self.sets {
                let names = |thing| {
                    items(thing, member)
                        .filter_map(Value::as_str)
                        .collect::<indexmap::IndexSet<_>>()
                };
                for (from, to, verb) in [(old, new, "lost"), (new, old, "gained")] {
                    for &entry in names(from).difference(&names(to)) {
                        amend(member, entry, format!("{verb} the {noun} `{entry}`"));
                    }
                }
            }
            for &member in
                self.others.iter().filter(|&&member| !is_same(&old[member], &new[member]))
            {
                amend(
                    member,
                    "",
                    format!("changed its `{member}`{}", from_to(&old[member], &new[member])),
                );
            }
        }
    }
}

/// " from false to true", or nothing for values too long to quote.
fn from_to(old: &Value, new: &Value) -> String {
    const LONGEST: usize = 60;
    let [old, new] =
        [old, new].map(|value| if value.is_null() { "none".to_owned() } else { canonical(value) });
    if old.len().max(new.len()) > LONGEST { String::new() } else { format!(" from {old} to {new}") }
}

impl<'d> Amendment<'d> {
    pub fn all(sides: [&'d Rulebook; 2]) -> Vec<Self> {
        let documents = sides.map(Rulebook::document);
        let mut amendments = Vec::new();
        for layout in Layout::all(sides[0].dialect().words()) {
            layout.compare(documents, &mut amendments);
        }
        let ranks =
            sides.map(|side| Value::from(side.vocabulary().authorities.names().collect_vec()));
        let otherwise = documents.map(|document| document["otherwise"].clone());
        for (section, member, [old, new]) in [
            (Section::Authorities, "authorities", ranks),
            (Section::Otherwise, "otherwise", otherwise),
        ] {
            if old != new {
                let summary = format!("`{member}` changed{}", from_to(&old, &new));
                let places = [(); 2].map(|()| Some(format!("/{member}")));
                amendments.push(Self { section, id: "", member, entry: "", summary, places });
            }
        }
        amendments
    }
}
