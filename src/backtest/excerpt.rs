//! Events from a gate, whose requests carry only as much history as their own rules needed.
//!
//! Under other history rules that excerpt would count too few. So it is set aside, and the history is
//! rebuilt from the log as the gate keeps it: what ran, for a whole principal unless it says otherwise.

use std::sync::OnceLock;

use itertools::Itertools;
use serde_json::json;

use crate::json::{Fingerprint, Node};
use crate::model::{Declared, IdSet, Table};
use crate::rulebook::Rulebook;

/// An event's `excerpt`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Excerpt {
    pub of_principal: bool,
}

impl Excerpt {
    pub fn of(event: &Node<'_>) -> Option<Self> {
        let of = event.get("excerpt")?.get("of")?.as_str()?;
        Some(Self { of_principal: of == "principal" })
    }

    /// The event's request less its history, if that was cut for other rules than this rulebook's.
    /// Its `mark` is worked out only for a log that needs it.
    pub fn set_aside<'a>(
        event: &Node<'a>,
        rulebook: &Rulebook,
        mark: &OnceLock<String>,
    ) -> Option<Node<'a>> {
        let made_for = event.get("excerpt")?.get("for")?.as_str();
        made_for.filter(|made_for| made_for != mark.get_or_init(|| history_mark(rulebook)))?;
        let members = event.get("request")?.as_object()?.iter();
        Some(Node::Object(members.filter(|(key, _)| key != "history").cloned().collect()))
    }
}

/// The same for any two rulebooks that ask the same of a history, in the same cases.
pub(crate) fn history_mark(rulebook: &Rulebook) -> String {
    fn names<'t, T: Declared>(set: &IdSet<T>, table: &'t Table<T>) -> Vec<&'t str> {
        set.iter().map(|id| table[id].id()).collect()
    }
    let vocabulary = rulebook.vocabulary();
    let (roles, actions, areas) = (&vocabulary.roles, &vocabulary.actions, &vocabulary.areas);
    let rules = rulebook.rules().iter().filter(|(_, rule)| !rule.selection.history.is_empty());
    let marks = rules.map(|(id, rule)| {
        let (selection, written) = (&rule.selection, rulebook.rule_json(id));
        let counted = selection.history.iter().map(|condition| {
            (
                names(&condition.actions, actions),
                condition.areas.as_ref().map(|it| names(it, areas)),
            )
        });
        let selected = [
            names(&selection.roles.members, roles),
            names(&selection.actions.members, actions),
            names(&selection.areas.members, areas),
        ];
        Fingerprint::of(&json!([
            written["when"],
            written["history"],
            selected,
            counted.collect_vec()
        ]))
    });
    Fingerprint::of_text(&marks.map(|mark| mark.to_string()).sorted().join("")).short().into()
}
