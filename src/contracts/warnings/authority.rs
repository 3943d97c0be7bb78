//! Warnings on who may write, and where.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Warning;
use crate::contracts::bundle::{Bundle, role_place};
use crate::contracts::fault::{Label, Place};
use crate::contracts::scope::{Grant, sweep};
use crate::contracts::shape::{AuthorityMode, Name, RoleStatus, Route, Task};

/// A capability that starts or ends with one of these is what a read-only role is for.
const READING_WORDS: [&str; 5] = ["read", "view", "search", "inspect", "review"];

/// The format checks a task's scope only against executors that write.
pub(super) fn unchecked_scope(
    bundle: &Bundle,
    route: &Route,
    place: &Place,
    task: &Task,
) -> Option<Warning> {
    let is_checked = route.executors.iter().any(|name| bundle.is_writer(name));
    (task.input("scope").is_some() && !is_checked).then(|| Warning {
        code: "unchecked-task-scope",
        path: Label::Task.at("/inputs/scope"),
        message: format!("nobody checks this scope: no executor of `{}` writes", route.task_type),
        related: Some((place.join("executors"), "none is write_scoped or operator".into())),
        help: "if the task changes files, route it to a role with write scopes".into(),
    })
}

/// A capability of one read-only role that is otherwise held by writers alone probably writes.
pub(super) fn unforbidden_capabilities(bundle: &Bundle) -> impl Iterator<Item = Warning> {
    let policy = &bundle.declared.policy;
    let is_suspect = |name: &&Name| !policy.read_only_forbids.contains(name) && !only_reads(name);
    policy.capabilities.iter().filter(is_suspect).filter_map(|name| {
        let holders = bundle.declared.roles.iter().enumerate().filter_map(|(index, role)| {
            let entry = role.contract.authority.capabilities.iter().position(|it| it == name)?;
            let steps = format_args!("contract/authority/capabilities/{entry}");
            Some((role_place(index).join(steps), &role.contract))
        });
        let (readers, writers): (Vec<_>, Vec<_>) =
            holders.partition(|(_, role)| role.authority.mode == AuthorityMode::ReadOnly);
        let ([(place, reader)], [(other_place, writer), ..]) = (&*readers, &*writers) else {
            return None;
        };
        Some(Warning {
            code: "unforbidden-capability",
            path: place.clone(),
            message: format!(
                "the read-only role `{}` holds `{name}`, which otherwise only writers hold",
                reader.id
            ),
            related: Some((other_place.clone(), format!("held by the writer `{}`", writer.id))),
            help: format!("if `{name}` can change anything, list it in `read_only_forbids`"),
        })
    })
}

fn only_reads(capability: &str) -> bool {
    let words = capability.split(['.', '_', '-']);
    let ends = [words.clone().next(), words.clone().next_back()];
    ends.iter().flatten().any(|word| READING_WORDS.contains(word)) && !capability.contains("write")
}

/// One warning for each pair of writers that share a route and a path.
pub(super) fn overlapping_writers(bundle: &Bundle) -> impl Iterator<Item = Warning> {
    let mut overlaps = BTreeMap::new();
    sweep(bundle.grants(), std::iter::empty(), |scope, grants| {
        for (index, inner) in grants.iter().enumerate().filter(|(_, it)| it.scope == scope) {
            for outer in &grants[..index] {
                let pair = (outer.role.min(inner.role), outer.role.max(inner.role));
                overlaps.entry(pair).or_insert((*outer, *inner));
            }
        }
    });
    let teams: Vec<(_, HashSet<_>)> = (bundle.declared.routes.iter())
        .map(|route| {
            (route, route.participants().iter().filter_map(|it| bundle.index_of(it)).collect())
        })
        .collect();
    overlaps.into_values().filter_map(move |(outer, inner)| {
        let (route, _) = teams
            .iter()
            .find(|(_, team)| team.contains(&outer.role) && team.contains(&inner.role))?;
        let id = |grant: Grant<'_>| &bundle.declared.roles[grant.role].contract.id;
        let place = |Grant { role, entry, .. }| {
            role_place(role).join(format_args!("contract/authority/allowed_write_scopes/{entry}"))
        };
        Some(Warning {
            code: "overlapping-writers",
            path: place(inner),
            message: format!(
                "`{}` and `{}` may both write `{}` in a `{}` task",
                id(outer),
                id(inner),
                inner.scope,
                route.task_type
            ),
            related: Some((place(outer), format!("the scope of `{}`", id(outer)))),
            help: "give each path one writer, or put the two on different routes".into(),
        })
    })
}

pub(super) fn unused_roles(bundle: &Bundle) -> impl Iterator<Item = Warning> {
    let routed: HashSet<_> = bundle.declared.routes.iter().flat_map(Route::participants).collect();
    bundle
        .roles()
        .filter(move |(_, role)| {
            role.contract.status == RoleStatus::Active && !routed.contains(&role.contract.id)
        })
        .map(|(place, role)| Warning {
            code: "unused-role",
            path: place.join("contract/id"),
            message: format!("`{}` is active, but no route uses it", role.contract.id),
            related: None,
            help: "put it on a route, or set its status to `dormant`".into(),
        })
}
