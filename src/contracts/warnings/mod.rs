//! Risks in documents that the format calls valid.

mod authority;
mod review;

use serde::Serialize;

use super::bundle::Bundle;
use super::fault::Place;
use super::shape::{Handoff, Task};

/// Something that passes the format's checks, and is probably not what the team meant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    /// The stable name of its kind, such as `unused-role`.
    pub code: &'static str,
    /// The value that it is about.
    pub path: Place,
    /// What the risk is.
    pub message: String,
    /// Another value that has a part in it, and a few words on that part.
    #[serde(skip)]
    pub related: Option<(Place, String)>,
    /// What to do about it.
    pub help: String,
}

pub(super) fn find(
    bundle: &Bundle,
    task: Option<&Task>,
    handoff: Option<&Handoff>,
) -> Vec<Warning> {
    let mut found = Vec::new();
    found.extend(authority::unforbidden_capabilities(bundle));
    found.extend(authority::overlapping_writers(bundle));
    found.extend(authority::unused_roles(bundle));
    for (place, route) in bundle.routes() {
        found.extend(review::dependent_reviewers(bundle, route, &place));
        found.extend(review::unreachable_reviewers(bundle, route, &place));
        if let Some(task) = task.filter(|task| task.task_type == route.task_type) {
            found.extend(authority::unchecked_scope(bundle, route, &place, task));
            found
                .extend(handoff.and_then(|handoff| review::skipped_review(route, &place, handoff)));
        }
    }
    found
}
