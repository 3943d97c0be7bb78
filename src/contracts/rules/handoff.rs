//! The rules on a handoff.

use super::Verdict;
use crate::contracts::bundle::Bundle;
use crate::contracts::fault::{Faults, Label};
use crate::contracts::shape::{Handoff, HandoffStatus, Route, Task};

pub(in crate::contracts) fn check(
    bundle: &Bundle,
    route: &Route,
    task: &Task,
    handoff: &Handoff,
) -> Verdict {
    let mut faults = Faults::default();
    let mut add = |code, member: &str, message: &str| {
        faults.add(code, Label::Handoff.at(format!("/{member}")), message);
    };
    let Handoff { sender, receiver, unresolved, .. } = handoff;
    if handoff.task_id != task.id {
        add("HANDOFF_TASK_MISMATCH", "task_id", &format!("the task is `{}`", task.id));
    }
    if handoff.objective.0 != task.objective.0 {
        add("HANDOFF_OBJECTIVE_MISMATCH", "objective", "the objective is not the task's");
    }
    for (member, name) in [("from_agent", sender), ("suggested_next_agent", receiver)] {
        if !route.participants().contains(&name) {
            let message = format!("`{name}` is not on the route of `{}` tasks", route.task_type);
            add("HANDOFF_ROLE_OUTSIDE_ROUTE", member, &message);
        }
    }
    if sender == receiver {
        add("HANDOFF_SELF", "suggested_next_agent", &format!("`{sender}` hands off to itself"));
    }
    if bundle.role(sender).is_some_and(|role| !role.contract.authority.reaches(receiver)) {
        let message = format!("`{sender}` neither delegates nor reports to `{receiver}`");
        add("HANDOFF_RELATION_UNDECLARED", "suggested_next_agent", &message);
    }
    let asks_a_reviewer = route.executors.contains(sender) && route.reviewers.contains(receiver);
    match handoff.status {
        HandoffStatus::ReadyForReview if !asks_a_reviewer => {
            let message = "`ready_for_review` goes from an executor to a reviewer";
            add("HANDOFF_REVIEW_ROUTE", "current_status", message);
        }
        HandoffStatus::Complete if !unresolved.is_empty() => {
            add(
                "HANDOFF_COMPLETE_UNRESOLVED",
                "unresolved",
                "a complete task has nothing unresolved",
            );
        }
        HandoffStatus::Blocked if unresolved.is_empty() => {
            add("HANDOFF_BLOCKER_MISSING", "unresolved", "a blocked task must say what blocks it");
        }
        _ => {}
    }
    faults.finish()
}
