//! Warnings on reviews that cannot happen, or would not be independent.

use std::iter::successors;

use super::Warning;
use crate::contracts::bundle::{Bundle, role_place};
use crate::contracts::fault::{Label, Place};
use crate::contracts::shape::{Handoff, HandoffStatus, Name, Route};

/// Reviewers that report to an executor, directly or through others.
pub(super) fn dependent_reviewers(
    bundle: &Bundle,
    route: &Route,
    place: &Place,
) -> impl Iterator<Item = Warning> {
    let manager = |name: &Name| bundle.role(name)?.contract.authority.reports_to.0.as_ref();
    route.reviewers.iter().filter_map(move |reviewer| {
        // The chain ends, because a valid bundle has no loop.
        let (level, executor) = successors(manager(reviewer), |name| manager(name))
            .enumerate()
            .find(|(_, name)| route.executors.contains(name))?;
        let how = if level == 0 { "reports" } else { "reports, through others," };
        Some(Warning {
            code: "reviewer-reports-to-executor",
            path: role_place(bundle.index_of(reviewer)?).join("contract/authority/reports_to"),
            message: format!(
                "`{reviewer}` {how} to `{executor}`, whose `{}` work it reviews",
                route.task_type
            ),
            related: Some((place.join(route.steps_to(executor)), "the executor".into())),
            help: "have the reviewer report to a role outside the executor's line".into(),
        })
    })
}

/// `ready_for_review` must go straight from an executor to a reviewer, so a longer way is no use.
pub(super) fn unreachable_reviewers(
    bundle: &Bundle,
    route: &Route,
    place: &Place,
) -> impl Iterator<Item = Warning> {
    route.executors.iter().filter_map(move |executor| {
        let index = bundle.index_of(executor)?;
        let authority = &bundle.declared.roles[index].contract.authority;
        (!route.reviewers.iter().any(|reviewer| authority.reaches(reviewer))).then(|| Warning {
            code: "unreachable-reviewer",
            path: role_place(index).join("contract/authority/may_delegate_to"),
            message: format!(
                "`{executor}` cannot hand `{}` work to any of its reviewers",
                route.task_type
            ),
            related: Some((place.join("reviewers"), "the reviewers".into())),
            help: "add one of them to `may_delegate_to`, or no `ready_for_review` handoff can pass"
                .into(),
        })
    })
}

/// Only a reviewer can know that a review took place.
pub(super) fn skipped_review(route: &Route, place: &Place, handoff: &Handoff) -> Option<Warning> {
    let sender = &handoff.sender;
    let is_skipped = handoff.status == HandoffStatus::Complete && !route.reviewers.contains(sender);
    is_skipped.then(|| Warning {
        code: "review-skipped",
        path: Label::Handoff.at("/current_status"),
        message: format!("`{sender}` calls the task complete, but is not one of its reviewers"),
        related: Some((place.join("reviewers"), "the reviewers".into())),
        help: "hand it to a reviewer as `ready_for_review`, and let the reviewer complete it"
            .into(),
    })
}
