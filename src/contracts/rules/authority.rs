//! Whether a role's capabilities and write scopes fit the policy and the role's mode.

use crate::contracts::fault::{Faults, Place};
use crate::contracts::scope::Scope;
use crate::contracts::shape::{AuthorityMode, Declarations, Role};

pub(super) fn check(bundle: &Declarations, role: &Role, place: &Place, faults: &mut Faults) {
    for (index, scope) in role.contract.authority.allowed_write_scopes.iter().enumerate() {
        if Scope::parse(&scope.0).is_none() {
            let steps = format_args!("contract/authority/allowed_write_scopes/{index}");
            let message = format!("`{}` is no scope such as `docs/index.md` or `src/**`", scope.0);
            faults.add_below("WRITE_SCOPE_SYNTAX", place, steps, message);
        }
    }
    let place = place.join("contract/authority");
    contradictions(bundle, role, |steps, message| {
        faults.add_below("AUTHORITY_CONTRADICTION", &place, steps, message);
    });
}

fn contradictions(bundle: &Declarations, role: &Role, mut add: impl FnMut(&str, String)) {
    let (policy, authority) = (&bundle.policy, &role.contract.authority);
    let (mode, granted) = (authority.mode, &authority.capabilities);
    for (index, name) in granted.iter().enumerate() {
        let mut add =
            |problem| add(&format!("capabilities/{index}"), format!("`{name}` {problem}"));
        if !policy.capabilities.contains(name) {
            add("is granted, but the policy does not know it");
        }
        if authority.prohibited_capabilities.contains(name) {
            add("is both granted and prohibited");
        }
        if mode == AuthorityMode::ReadOnly && policy.read_only_forbids.contains(name) {
            add("is forbidden to a read_only role");
        }
    }
    for (index, name) in authority.prohibited_capabilities.iter().enumerate() {
        if !policy.capabilities.contains(name) {
            let message = format!("`{name}` is prohibited, but the policy does not know it");
            add(&format!("prohibited_capabilities/{index}"), message);
        }
    }
    if mode.writes() == authority.allowed_write_scopes.is_empty() {
        let demand = if mode.writes() { "needs a" } else { "allows no" };
        add("allowed_write_scopes", format!("the mode {mode} {demand} write scope"));
    }
    if mode.writes() && !granted.iter().any(|name| policy.read_only_forbids.contains(name)) {
        add("capabilities", format!("the mode {mode} needs a capability from `read_only_forbids`"));
    }
    if mode == AuthorityMode::HumanOnly && !granted.is_empty() {
        add("capabilities", format!("the mode {mode} allows no capability"));
    }
}
