//! The rules on a role's names, inputs and references.

use foldhash::HashSet;

use crate::contracts::bundle::Bundle;
use crate::contracts::fault::{Faults, Place};
use crate::contracts::shape::{Name, Role, RoleStatus};

pub(super) fn check_all(bundle: &Bundle, faults: &mut Faults) {
    let knowledge = bundle.declared.knowledge.iter().map(|entry| &entry.id).collect();
    let (mut ids, mut aliases) = (HashSet::default(), HashSet::default());
    for (place, role) in bundle.roles() {
        let id = &role.contract.id;
        if !ids.insert(id) {
            let message = format!("an earlier role is called `{id}`");
            faults.add("ROLE_ID_DUPLICATE", place.join("contract/id"), message);
        }
        for (index, alias) in role.contract.aliases.iter().enumerate() {
            if !aliases.insert(alias) || bundle.role(alias).is_some() {
                let steps = format_args!("contract/aliases/{index}");
                let message = format!("the alias `{alias}` already names a role");
                faults.add_below("ROLE_ALIAS_COLLISION", &place, steps, message);
            }
        }
        succession(bundle, role, &place, faults);
        inputs(role, &place, faults);
        relations(bundle, role, &place, faults);
        reading(&knowledge, role, &place, faults);
    }
}

fn succession(bundle: &Bundle, Role { contract, .. }: &Role, place: &Place, faults: &mut Faults) {
    let is_planned = contract.replacement.is_some() && contract.remove_after.is_some();
    if contract.status == RoleStatus::Deprecated && !is_planned {
        let message = "a deprecated role needs `replacement` and `remove_after`";
        faults.add_below("DEPRECATED_REPLACEMENT_REQUIRED", place, "contract/status", message);
    }
    if let Some(name) = &contract.replacement
        && (*name == contract.id || bundle.role(name).is_none())
    {
        let message = format!("the replacement `{name}` is not another role's id");
        faults.add_below("REPLACEMENT_INVALID", place, "contract/replacement", message);
    }
}

fn inputs(role: &Role, place: &Place, faults: &mut Faults) {
    let terms = &role.contract.terms;
    let (required, optional) = (&terms.required_inputs, &terms.optional_inputs);
    for (index, name) in optional.iter().enumerate().filter(|(_, name)| required.contains(name)) {
        let steps = format_args!("contract/contract/optional_inputs/{index}");
        let message = format!("the input `{name}` is both required and optional");
        faults.add_below("INPUT_REQUIRED_OPTIONAL_OVERLAP", place, steps, message);
    }
    let place = place.join("contract/contract");
    for (index, rule) in terms.conditional_inputs().iter().enumerate() {
        let mut add = |steps: &str, message| {
            let steps = format_args!("conditional_required_inputs/{index}/{steps}");
            faults.add_below("CONDITIONAL_INPUT_CONTRACT", &place, steps, message);
        };
        let tested = &rule.when.input;
        if !required.contains(tested) && !optional.contains(tested) {
            add("when/input", format!("the condition tests `{tested}`, which is not an input"));
        }
        for (entry, name) in rule.required_inputs.iter().enumerate() {
            if required.contains(name) || !optional.contains(name) {
                let message = format!("a condition can only demand `{name}` if it is optional");
                add(&format!("required_inputs/{entry}"), message);
            }
        }
    }
}

fn relations(bundle: &Bundle, role: &Role, place: &Place, faults: &mut Faults) {
    let authority = &role.contract.authority;
    let delegates = authority.may_delegate_to.iter().enumerate();
    let related = delegates
        .map(|(index, name)| (format!("may_delegate_to/{index}"), name))
        .chain(authority.reports_to.0.iter().map(|name| ("reports_to".into(), name)));
    for (steps, name) in related.filter(|(_, name)| bundle.role(name).is_none()) {
        let steps = format_args!("contract/authority/{steps}");
        faults.add_below(
            "ROLE_REFERENCE_UNKNOWN",
            place,
            steps,
            format!("`{name}` is no role's id"),
        );
    }
}

fn reading(declared: &HashSet<&Name>, role: &Role, place: &Place, faults: &mut Faults) {
    let reading = &role.contract.knowledge;
    for (list, names) in [
        ("required_knowledge", &reading.required_knowledge),
        ("optional_knowledge", &reading.optional_knowledge),
    ] {
        for (index, name) in names.iter().enumerate() {
            if !declared.contains(name) {
                let steps = format_args!("contract/knowledge/{list}/{index}");
                let message = format!("the bundle declares no knowledge called `{name}`");
                faults.add_below("KNOWLEDGE_REFERENCE_UNKNOWN", place, steps, message);
            }
        }
    }
}
