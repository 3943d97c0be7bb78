//! The rules on a task and the route that takes it.

use itertools::Itertools;

use super::Verdict;
use crate::contracts::bundle::Bundle;
use crate::contracts::fault::{Faults, Label};
use crate::contracts::outcome::{Explanation, Knowledge, Participant};
use crate::contracts::scope::Scope;
use crate::contracts::shape::{Name, Role, Route, Scalar, Task};
use crate::values::is_white_space;

pub(in crate::contracts) fn check(
    bundle: &Bundle,
    route: &Route,
    task: &Task,
) -> (Explanation, Verdict) {
    let mut faults = Faults::default();
    for executor in route.executors.iter().filter_map(|name| bundle.role(name)) {
        write_scope(executor, task, &mut faults);
    }
    let roles = route.participants().into_iter().filter_map(|name| bundle.role(name));
    let roles = roles.map(|role| participant(bundle, role, task)).collect_vec();
    for role in &roles {
        for name in &role.missing_inputs {
            let message = format!("`{}` needs the input `{name}`", role.id);
            faults.add("TASK_INPUT_REQUIRED", Label::Task.at(format!("/inputs/{name}")), message);
        }
    }
    let explanation = Explanation {
        policy_version: bundle.declared.policy_version.0.clone(),
        task_id: task.id.to_string(),
        task_type: task.task_type.to_string(),
        accountable: route.accountable.to_string(),
        executors: strings(&route.executors),
        reviewers: strings(&route.reviewers),
        human_approval_required: route.require_human_approval,
        roles,
    };
    (explanation, faults.finish())
}

fn write_scope(executor: &Role, task: &Task, faults: &mut Faults) {
    let (id, authority) = (&executor.contract.id, &executor.contract.authority);
    if !authority.mode.writes() {
        return;
    }
    let place = Label::Task.at("/inputs/scope");
    let asked = match task.input("scope") {
        Some(Scalar::Text(text)) => Scope::parse(text),
        _ => None,
    };
    let mut allowed = authority.allowed_write_scopes.iter().filter_map(|it| Scope::parse(&it.0));
    match asked {
        None => {
            let message =
                format!("`{id}` writes, so `scope` must be a path or a tree such as `src/**`");
            faults.add("TASK_WRITE_SCOPE_INVALID", place, message);
        }
        Some(asked) if !allowed.clone().any(|scope| scope.contains(asked)) => {
            let message = format!("`{id}` may write only in {}", allowed.join(", "));
            faults.add("TASK_WRITE_SCOPE_OUTSIDE_AUTHORITY", place, message);
        }
        Some(_) => {}
    }
}

fn participant(bundle: &Bundle, Role { contract, .. }: &Role, task: &Task) -> Participant {
    let (terms, authority, reading) = (&contract.terms, &contract.authority, &contract.knowledge);
    let demanded = (terms.conditional_inputs().iter())
        .filter(|rule| task.input(&rule.when.input) == Some(&rule.when.equals))
        .flat_map(|rule| rule.required_inputs.iter());
    let required = terms.required_inputs.iter().chain(demanded).unique().map(Name::to_string);
    let required_inputs = required.collect_vec();
    let is_missing = |name: &&String| match task.input(name) {
        Some(Scalar::Text(text)) => text.chars().all(is_white_space),
        given => given.is_none(),
    };
    let read = || reading.required_knowledge.iter().chain(&*reading.optional_knowledge);
    let knowledge = bundle.declared.knowledge.iter().filter(|it| read().any(|id| *id == it.id));
    Participant {
        id: contract.id.to_string(),
        authority_mode: authority.mode,
        capabilities: strings(&authority.capabilities),
        prohibited_capabilities: strings(&authority.prohibited_capabilities),
        allowed_write_scopes: authority
            .allowed_write_scopes
            .iter()
            .map(|it| it.0.clone())
            .collect(),
        missing_inputs: required_inputs.iter().filter(is_missing).cloned().collect(),
        required_inputs,
        knowledge_references: knowledge
            .sorted_by_key(|it| &it.id)
            .map(|it| Knowledge { id: it.id.to_string(), uri: it.uri.0.clone() })
            .collect(),
    }
}

fn strings(names: &[Name]) -> Vec<String> {
    names.iter().map(Name::to_string).collect()
}
