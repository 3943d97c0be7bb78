//! Roles in a source that start from another role's list.

use itertools::Itertools;
use serde_json::Value;

use super::{items, strings};
use crate::model::{Id, ProblemCode, Problems, Role, Table, Vocabulary};

/// Gives each role its ancestors' actions. `declared` holds every role with its JSON, in order.
pub(super) fn inherit<'d>(
    declared: &[(Id<Role>, &'d Value)],
    roles: &mut Table<Role>,
    problems: &mut Problems<'d>,
) {
    let parents = declared
        .iter()
        .map(|(_, json)| roles.resolve(&json["inherits"], "role", problems))
        .collect_vec();
    let mut done = roles.none();
    for (role, parent) in parents_first(&parents) {
        let inherits = &declared[role.index()].1["inherits"];
        if parents[parent.index()].is_some() && !done.contains(parent) {
            let message =
                format!("`{}` inherits from itself, directly or through others", roles[role].id);
            problems.at(inherits, ProblemCode::InvalidRole, message);
        } else if roles[parent].kind != roles[role].kind {
            let message = format!(
                "a `{}` role cannot inherit from a `{}` role",
                roles[role].kind, roles[parent].kind
            );
            problems.at(inherits, ProblemCode::InvalidRole, message);
        }
        let inherited = roles[parent].actions.clone();
        roles.get_mut(role).actions.add(&inherited);
        done.insert(role);
    }
}

/// For each role of a valid source that inherits, its whole list: the parent's actions, then its own.
pub(crate) fn inherited_actions(source: &Value, vocabulary: &Vocabulary) -> Vec<(Id<Role>, Value)> {
    let key = vocabulary.dialect.words().actions;
    let parents = items(source, "roles")
        .map(|role| vocabulary.roles.find(role["inherits"].as_str()?))
        .collect_vec();
    let mut lists =
        items(source, "roles").map(|role| strings(role, key).collect_vec()).collect_vec();
    let heirs = parents_first(&parents).into_iter().map(|(role, parent)| {
        lists[role.index()] =
            lists[parent.index()].iter().chain(&lists[role.index()]).copied().unique().collect();
        (role, lists[role.index()].as_slice().into())
    });
    heirs.collect()
}

/// Each role that has a parent, with that parent. It comes after its parent, unless they are in a loop.
fn parents_first(parents: &[Option<Id<Role>>]) -> Vec<(Id<Role>, Id<Role>)> {
    let mut unvisited = parents.to_vec();
    let mut order = Vec::new();
    for start in 0..parents.len() {
        let (mut role, chain_start) = (Id::at(start), order.len());
        while let Some(parent) = unvisited[role.index()].take() {
            order.push((role, parent));
            role = parent;
        }
        order[chain_start..].reverse();
    }
    order
}
