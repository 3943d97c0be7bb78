//! From what makes two decisions differ to the edit that an author made.

use indexmap::IndexMap;
use itertools::Itertools;
use ruleproof_smt::{Cause, Difference, PlanChange};
use serde_json::Value;

use super::amendment::{Amendment, Section, is_same};
use super::{Aspect, Change, Direction, Edit};
use crate::model::read::{entries, items};
use crate::model::{Builtin, Words};
use crate::rulebook::Rulebook;
use crate::words::some_of;

/// The members of a rule that decisions look at.
const MEANING: [&str; 7] = ["who", "does", "where", "when", "history", "then", "never"];

/// Gathers changes under their edits.
pub(super) struct Blame<'d> {
    sides: [&'d Rulebook; 2],
    amendments: &'d [Amendment<'d>],
    /// Whether each amendment has been blamed for a change.
    blamed: Vec<bool>,
    edits: IndexMap<(Direction, String), Edit>,
}

/// One version of a rule or a plan rule.
struct Version<'d> {
    json: &'d Value,
    pointer: String,
    in_words: String,
}

impl<'d> Blame<'d> {
    pub fn new(sides: [&'d Rulebook; 2], amendments: &'d [Amendment<'d>]) -> Self {
        Self { sides, amendments, blamed: vec![false; amendments.len()], edits: IndexMap::new() }
    }

    pub fn add_difference(&mut self, difference: &Difference, change: Change) {
        let dialect = self.sides[0].dialect();
        let scene = Scene {
            words: dialect.words(),
            request: &difference.witness.request,
            aspect: change.aspect,
        };
        let mut is_explained = false;
        for cause in &difference.causes {
            let Cause::Rule(id) = cause else {
                let builtin = |id| {
                    dialect.builtins().iter().copied().find(|builtin| builtin.id(dialect) == id)
                };
                let builtin = if let Cause::Builtin(id) = cause { builtin(*id) } else { None };
                is_explained |= self.add(
                    None,
                    |amendment| scene.bears_on_check(amendment, cause, builtin),
                    &change,
                );
                continue;
            };
            let versions = self.sides.map(|side| {
                let rule = side.rules().find(id)?;
                let (json, pointer) = (side.rule_json(rule), side.pointer_to(rule));
                Some(Version { json, pointer, in_words: side.rule_in_words(rule) })
            });
            let both = versions[0].as_ref().map(|old| old.json).filter(|_| versions[1].is_some());
            let requested =
                both.into_iter().flat_map(|rule| self.requested_facts(rule)).collect_vec();
            let bears = |amendment: &Amendment| {
                both.is_some_and(|rule| scene.bears_on_rule(amendment, rule, &requested))
            };
            is_explained |=
                self.add(rewrite("rule", id, &MEANING, versions, change.direction), bears, &change);
        }
        if !is_explained {
            let summary = format!("what `{}` applies to changed", change.rule_ids.join("`, `"));
            self.add(Some(bare(change.direction, summary)), |_| false, &change);
        }
    }

    fn requested_facts(&self, rule: &Value) -> Vec<&'d str> {
        let limits = self.sides.into_iter().flat_map(|side| items(side.document(), "limits"));
        let set = limits.filter(|limit| {
            limit["id"].as_str().is_some_and(|id| rule["then"]["limits"].get(id).is_some())
        });
        set.filter_map(|limit| limit["requestedFact"].as_str()).collect()
    }

    pub fn add_plan_change(&mut self, PlanChange { rule_id, direction }: &PlanChange) {
        let direction = direction.map_or(Direction::Unanalysed, Direction::from);
        let versions = self.sides.map(|side| {
            let rule = side.model().plan_rules.find(rule_id)?;
            let (json, pointer) =
                (&side.document()["planRules"][rule.index()], side.pointer_to_plan_rule(rule));
            Some(Version { json, pointer, in_words: side.plan_rule_in_words(rule) })
        });
        let rewritten = rewrite("plan rule", rule_id, &["who", "check"], versions, direction);
        let moved = || {
            bare(direction, format!("the selectors of plan rule `{rule_id}` now pick other things"))
        };
        let change =
            Change::without_witness(direction, Aspect::PlanRule, None, vec![rule_id.clone()]);
        self.add(Some(rewritten.unwrap_or_else(moved)), |_| false, &change);
    }

    /// Files `change` under a rewritten rule and the amendments that bear on it, as one edit, if there are any.
    fn add(
        &mut self,
        rewritten: Option<Edit>,
        bears: impl Fn(&Amendment) -> bool,
        change: &Change,
    ) -> bool {
        let mut edit = rewritten.unwrap_or_else(|| bare(change.direction, String::new()));
        let mut summaries = vec![edit.summary];
        for (amendment, blamed) in
            self.amendments.iter().zip(&mut self.blamed).filter(|(it, _)| bears(it))
        {
            *blamed = true;
            summaries.push(amendment.summary.clone());
            if edit.places == [None, None] {
                edit.places.clone_from(&amendment.places);
            }
        }
        summaries.retain(|summary| !summary.is_empty());
        if summaries.is_empty() {
            return false;
        }
        edit.summary = some_of(summaries);
        let edit = self.edits.entry((edit.direction, edit.summary.clone())).or_insert(edit);
        if edit.changes.last() != Some(change) {
            edit.changes.push(change.clone());
        }
        true
    }

    /// All edits, loosenings first. Those to effects, and to arguments that no request shows, are unanalysed.
    pub fn into_edits(mut self) -> Vec<Edit> {
        for (index, amendment) in self.amendments.iter().enumerate() {
            let aspect = match amendment.member {
                "effects" => Aspect::Effects,
                "args" if !self.blamed[index] && !self.binds_alike(amendment.id) => {
                    Aspect::Arguments
                }
                _ => continue,
            };
            let action = Some(amendment.id.to_owned());
            let change = Change::without_witness(Direction::Unanalysed, aspect, action, Vec::new());
            self.add(None, |other| std::ptr::eq(other, amendment), &change);
        }
        self.edits.into_values().sorted_by_key(|edit| edit.direction).collect()
    }

    /// Whether an action's arguments mean the same on both sides, however they are written.
    fn binds_alike(&self, action: &str) -> bool {
        let [old, new] = self.sides.map(|side| {
            let vocabulary = side.vocabulary();
            let arguments = vocabulary
                .actions
                .find(action)
                .into_iter()
                .flat_map(|it| &vocabulary.actions[it].arguments);
            arguments
                .map(|it| (&it.field, &vocabulary.facts[it.fact].id, it.required))
                .sorted()
                .collect_vec()
        });
        old == new
    }
}

fn bare(direction: Direction, summary: String) -> Edit {
    Edit { direction, summary, was: None, now: None, places: [None, None], changes: Vec::new() }
}

/// The edit of a rule's own text, if it has one.
fn rewrite(
    noun: &str,
    id: &str,
    members: &[&str],
    versions: [Option<Version>; 2],
    direction: Direction,
) -> Option<Edit> {
    let (what, member) = match &versions {
        [Some(old), Some(new)] => {
            let changed = members
                .iter()
                .filter(|&&member| !is_same(&old.json[member], &new.json[member]))
                .collect_vec();
            (format!("changed its `{}`", changed.iter().join("` and `")), **changed.first()?)
        }
        [Some(_), None] => ("was removed".to_owned(), "id"),
        [None, _] => ("was added".to_owned(), "id"),
    };
    let places =
        versions.each_ref().map(|version| Some(format!("{}/{member}", version.as_ref()?.pointer)));
    let [was, now] = versions.map(|version| version.map(|version| version.in_words));
    Some(Edit { was, now, places, ..bare(direction, format!("{noun} `{id}` {what}")) })
}

/// A request that shows a change.
struct Scene<'a> {
    words: &'static Words,
    request: &'a Value,
    aspect: Aspect,
}

impl Scene<'_> {
    /// Whether `amendment` is to the role, action or area that `deed` names: the request, or an entry of its history.
    fn is_named(&self, amendment: &Amendment, deed: &Value) -> bool {
        match amendment.section {
            Section::Roles => deed["participant"]["roleId"] == amendment.id,
            Section::Actions => deed[self.words.action] == amendment.id,
            Section::Areas => deed[self.words.area_id] == amendment.id,
            _ => false,
        }
    }

    fn bears_on_check(
        &self,
        amendment: &Amendment,
        cause: &Cause,
        builtin: Option<Builtin>,
    ) -> bool {
        let Amendment { section, id, member, entry, .. } = *amendment;
        let is_to = |wanted: Section, members: &[&str]| {
            section == wanted
                && self.is_named(amendment, self.request)
                && (member.is_empty() || members.contains(&member))
        };
        match (cause, builtin) {
            (Cause::Role, _) => is_to(Section::Roles, &["kind"]),
            (Cause::Area, _) => is_to(Section::Areas, &[]),
            (Cause::Fact(fact), _) => {
                (section == Section::Facts && id == fact && member != "default")
                    || is_to(Section::Actions, &["args"])
                    || (is_to(Section::Actions, &["requires"]) && entry == fact)
            }
            (_, Some(Builtin::RolePermitsAction)) => {
                is_to(Section::Actions, &[])
                    || (is_to(Section::Roles, &[self.words.actions])
                        && self.request[self.words.action] == entry)
            }
            (_, Some(Builtin::UnknownAction)) => {
                is_to(Section::Actions, &[])
                    || section == Section::Otherwise
                    || (section == Section::Keys && self.aspect == Aspect::Approvers)
            }
            (_, Some(_)) => is_to(Section::Actions, &["scopes"]),
            (_, None) => is_to(Section::Actions, &["args"]),
        }
    }

    /// Whether `amendment` can change what `rule`, whose limits have the `requested` facts, makes of the request.
    fn bears_on_rule(&self, amendment: &Amendment, rule: &Value, requested: &[&str]) -> bool {
        let Amendment { section, id, member, entry, .. } = *amendment;
        let picks = |selector: &Value| {
            let mut entries = entries(selector).map(|(_, entry)| entry.trim_start_matches('!'));
            match member {
                "tags" => entries.any(|picked| picked.strip_prefix("tag:") == Some(entry)),
                "kinds" => entries.any(|picked| picked.strip_prefix("kind:") == Some(entry)),
                other => other.is_empty(),
            }
        };
        let is_selected = |own: &str, in_history: &str| {
            (self.is_named(amendment, self.request) && picks(&rule[own]))
                || (items(self.request, "history").any(|deed| self.is_named(amendment, deed))
                    && items(rule, "history").any(|count| count.get(in_history).is_some_and(picks)))
        };
        let is_about_approvers = self.aspect == Aspect::Approvers;
        let reads_facts = items(rule, "when").next().is_some() || !requested.is_empty();
        match section {
            Section::Roles => {
                is_selected("who", "")
                    || (is_about_approvers && member == "tags" && picks(&rule["then"]["by"]))
            }
            Section::Actions if member == "args" => {
                reads_facts && self.is_named(amendment, self.request)
            }
            Section::Actions => is_selected("does", self.words.actions),
            Section::Areas => is_selected("where", self.words.areas),
            Section::Facts => {
                ["", "default"].contains(&member)
                    && self.request["facts"].get(id).is_none_or(|_| member.is_empty())
                    && (requested.contains(&id)
                        || items(rule, "when").any(|condition| condition["fact"] == id))
            }
            Section::Limits => {
                self.aspect == Aspect::Status && rule["then"]["limits"].get(id).is_some()
            }
            Section::Keys | Section::Authorities => is_about_approvers,
            Section::Otherwise => false,
        }
    }
}
