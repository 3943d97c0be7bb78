//! Resolves selectors to sets.

use serde_json::Value;

use super::Reader;
use crate::model::vocabulary::Groups;
use crate::model::{Action, Area, Declared, Problems, Role, Selector, Table, Unmatched};
use crate::values::is_white_space;

/// A selector's entries, trimmed and less the empty ones, each with the value that it was read from.
pub(crate) fn entries(selector: &Value) -> impl Iterator<Item = (&Value, &str)> {
    let values = selector.as_array().map_or(std::slice::from_ref(selector), Vec::as_slice);
    let trimmed = values
        .iter()
        .filter_map(|value| Some((value, value.as_str()?.trim_matches(is_white_space))));
    trimmed.filter(|(_, entry)| !entry.is_empty())
}

/// An absent selector has no plain entry, and so selects everything.
impl<'d> Reader<'_, 'd> {
    pub fn roles(&mut self, json: &'d Value) -> Selector<Role> {
        resolve(json, &self.vocabulary.roles, &self.vocabulary.role_groups, "role", self.problems)
    }

    pub fn actions(&mut self, json: &'d Value) -> Selector<Action> {
        let noun = self.vocabulary.dialect.words().action;
        resolve(json, &self.vocabulary.actions, &self.vocabulary.action_groups, noun, self.problems)
    }

    pub fn areas(&mut self, json: &'d Value) -> Selector<Area> {
        let noun = self.vocabulary.dialect.words().area;
        resolve(json, &self.vocabulary.areas, &self.vocabulary.area_groups, noun, self.problems)
    }
}

fn resolve<'d, T: Declared>(
    json: &'d Value,
    table: &Table<T>,
    groups: &Groups<T>,
    noun: &str,
    problems: &mut Problems<'d>,
) -> Selector<T> {
    let (mut included, mut excluded) = (table.none(), table.none());
    let (mut has_plain_entry, mut has_plain_star) = (false, false);
    let (mut unmatched, mut excluded_text) = (None, Vec::new());
    for (value, entry) in entries(json) {
        let (name, negated) = entry.strip_prefix('!').map_or((entry, false), |name| (name, true));
        has_plain_entry |= !negated;
        has_plain_star |= entry == "*";
        let set = if negated { &mut excluded } else { &mut included };
        if let Some(id) = table.find(name) {
            set.insert(id);
            continue;
        }
        if name == "*" {
            *set = table.all();
        } else if let Some(members) = groups.get(name) {
            members.iter().for_each(|&id| set.insert(id));
            if members.is_empty() && unmatched.is_none() {
                unmatched = Some(Box::new(Unmatched {
                    entry: name.into(),
                    lookalike: lookalike(name, groups),
                }));
            }
        } else {
            problems.unknown_name(
                value,
                noun,
                name,
                table.names().chain(groups.keys().map(String::as_str)),
            );
        }
        if negated {
            excluded_text.push(name.into());
        }
    }
    let members = if has_plain_entry { included } else { table.all() }.and_not(&excluded);
    Selector { members, open: has_plain_star || !has_plain_entry, unmatched, excluded_text }
}

fn lookalike<T>(entry: &str, groups: &Groups<T>) -> Option<String> {
    let folded = |text: &str| text.to_lowercase();
    let wanted = folded(entry);
    groups
        .iter()
        .find(|(other, members)| !members.is_empty() && folded(other) == wanted)
        .map(|(other, _)| other.clone())
}
