//! The never rules that areas' `allowRoles` and `denyRoles` stand for.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Area, Id, Role, Vocabulary};

/// A derived rule as JSON, and the declaration that it comes from.
pub(crate) struct DerivedRule {
    pub area: Id<Area>,
    /// `allowRoles` or `denyRoles`.
    pub member: &'static str,
    pub json: Value,
}

/// The derived rules, in order. The formats fix every character of them.
pub(crate) fn derived_rules(vocabulary: &Vocabulary) -> Vec<DerivedRule> {
    const PREFERRED_AUTHORITY: &str = "site-manager";
    let Vocabulary { authorities, areas, roles, .. } = vocabulary;
    let words = vocabulary.dialect.words();
    let set_by = authorities.names().find_or_last(|&name| name == PREFERRED_AUTHORITY);
    let ids =
        |listed: &[Id<Role>]| listed.iter().map(|&role| roles[role].id.as_str()).collect_vec();

    let mut rules = Vec::new();
    for (area, Area { id, name, allow_roles, deny_roles, .. }) in areas.iter() {
        let mut derive = |member, suffix, barred: &[Id<Role>], text: String| {
            if !barred.is_empty() {
                let json = json!({
                    "id": format!("{}{id}{suffix}", words.derived_prefix),
                    "never": true,
                    "setBy": set_by,
                    "text": text,
                    "who": ids(barred),
                    "does": "*",
                    "where": id,
                    "then": {"answer": "deny"},
                    "reason": text,
                    "source": {"kind": "declaration", "ref": format!("{}:{id}.{member}", words.area)},
                });
                rules.push(DerivedRule { area, member, json });
            }
        };
        let denied = deny_roles.iter().map(|&role| &roles[role].name).join(", ");
        derive("denyRoles", ":deny", deny_roles, format!("{denied} may never act in {name}."));
        if let Some(allowed) = allow_roles {
            let others =
                roles.all().and_not(&roles.set_of(allowed.iter().copied())).iter().collect_vec();
            derive(
                "allowRoles",
                "",
                &others,
                format!("{name} is limited to: {}.", ids(allowed).join(", ")),
            );
        }
    }
    rules
}
