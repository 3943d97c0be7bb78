//! What a property claims, as the engine judges it of one request.

use itertools::Itertools;

use crate::engine::{Decider, Decision, Engine, Request, Status};
use crate::model::{Approver, Authority, Id, Limit, TrustedKey, Vocabulary};
use crate::values::Number;

#[derive(Debug, Clone)]
pub(super) enum Claim {
    Always { statuses: Vec<Status>, approved: bool },
    Sometimes { statuses: Vec<Status>, approved: bool },
    LimitAtMost(Vec<(Id<Limit>, f64)>),
    ApprovalBy(Id<Authority>),
}

pub(super) fn decided<'r, 'a>(request: &'r Request<'a>, approved: bool) -> Decision<'r, 'a> {
    if approved { request.decide_as_if_approved() } else { request.decide() }
}

impl Claim {
    /// Whether this one request settles it: shows a `sometimes`, or breaks any other claim.
    pub fn is_settled_by(&self, engine: &Engine, request: &Request<'_>, as_approved: bool) -> bool {
        let decision = decided(request, as_approved);
        let status = decision.status();
        match self {
            Self::Always { statuses, approved } => {
                *approved == as_approved && !statuses.contains(&status)
            }
            Self::Sometimes { statuses, approved } => {
                *approved == as_approved && statuses.contains(&status)
            }
            Self::LimitAtMost(bounds) => {
                let is_kept = |&(limit, most): &(Id<Limit>, f64)| {
                    decision.limits().iter().any(|&(set, ceiling)| set == limit && ceiling <= most)
                };
                status.may_run() && !bounds.iter().all(is_kept)
            }
            Self::ApprovalBy(authority) => {
                let is_reserved = |wait: Decider| {
                    is_reserved_for(*authority, wait.approver(engine).flatten(), engine)
                };
                status.may_run() && !request.decide().awaiting_approval().any(is_reserved)
            }
        }
    }

    /// "always PAUSE or BLOCK".
    pub fn in_words(&self, vocabulary: &Vocabulary) -> String {
        let among = |often, statuses: &[Status], approved| {
            let case = if approved { " once approved" } else { "" };
            format!("{often} {}{case}", statuses.iter().format(" or "))
        };
        match self {
            Self::Always { statuses, approved } => among("always", statuses, *approved),
            Self::Sometimes { statuses, approved } => among("sometimes", statuses, *approved),
            Self::LimitAtMost(bounds) => {
                let bound = |&(limit, most): &(Id<Limit>, f64)| {
                    format!("{} at most {}", vocabulary.limits[limit].id, Number(most))
                };
                format!("runs only with {}", bounds.iter().map(bound).format(" and "))
            }
            Self::ApprovalBy(authority) => {
                let authority = &vocabulary.authorities[*authority].id;
                format!("runs only with an approval by {authority} or higher")
            }
        }
    }
}

/// Whether only `lowest` and higher authorities can clear a wait for `by`.
fn is_reserved_for(lowest: Id<Authority>, by: Option<&Approver>, engine: &Engine) -> bool {
    let vocabulary = engine.vocabulary();
    let clears =
        |key: &&TrustedKey| by.is_none_or(|by| by.accepts(key.authority, key.role, vocabulary));
    match vocabulary.trusted_keys.items() {
        [] => matches!(by, Some(&Approver::Authority(asked)) if asked <= lowest),
        keys => keys.iter().filter(clears).all(|key| key.authority.is_some_and(|it| it <= lowest)),
    }
}
