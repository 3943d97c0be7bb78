//! Deciding concrete requests with the encoding, so that it can be compared with the engine.
//!
//! Replaying a witness tests only the answers "possible". Every proof rests on "impossible", and this tests those:
//! an encoding that loses a request, or decides it wrongly, shows here.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use serde_json::Value;

use crate::book::{Book, Region, Request};
use crate::encode::{Decision, Slice};
use crate::logic::Lit;
use crate::{Answer, Ground, Status};

/// How many requests share one encoding.
const BATCH: usize = 64;

/// What the encoding makes of one request.
#[derive(Debug, Clone, PartialEq)]
pub struct Pinned {
    /// The rules that match it.
    pub matches: Vec<usize>,
    /// Its decision without approvals.
    pub unapproved: Ruling,
    /// Its decision with every approval wait cleared.
    pub approved: Ruling,
}

/// The parts of a decision that the encoding covers.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    /// The status.
    pub status: Status,
    /// The effective limits, on ALLOW and LIMIT.
    pub limits: BTreeMap<String, f64>,
    /// The first `instead`, on BLOCK.
    pub then: Option<String>,
    /// What asks for approval, on PAUSE.
    pub askers: Vec<Ground>,
}

impl Book {
    /// Fixes the inputs of the encoded decision to each request, and has Z3 give the outputs.
    ///
    /// `None` says that a request is not well formed. Approvals in it are ignored.
    pub fn pin(&self, requests: &[Value]) -> Vec<Answer<Option<Pinned>>> {
        let read = |(place, request)| {
            self.vocabulary
                .read_request(request)
                .filter(|read| read.history.is_some())
                .map(|read| (place, read))
        };
        let mut well_formed: Vec<_> = requests.iter().enumerate().filter_map(read).collect();
        // Neighbours meet fewer rules between them.
        let names = &self.vocabulary.names;
        well_formed.sort_by_key(|(_, request)| match names.actions.len() >= names.areas.len() {
            true => (request.action, request.area),
            false => (request.area, request.action),
        });
        let pinned: Vec<_> =
            well_formed.par_chunks(BATCH).flat_map_iter(|batch| self.pin_batch(batch)).collect();
        let mut answers = vec![Ok(None); requests.len()];
        for ((place, _), answer) in well_formed.iter().zip(pinned) {
            answers[*place] = answer;
        }
        answers
    }

    fn pin_batch(&self, batch: &[(usize, Request)]) -> Vec<Answer<Option<Pinned>>> {
        let mut focus = Region::nothing(&self.vocabulary.names);
        batch.iter().for_each(|(_, request)| focus.admit(request.site()));
        if batch.len() > 1 && self.has_many_long_lists(&focus) {
            let (earlier, later) = batch.split_at(batch.len() / 2);
            return [self.pin_batch(earlier), self.pin_batch(later)].concat();
        }
        let mut slice = Slice::new(self, &focus);
        let decision = slice.decide(&slice.all_on());
        // Reading a decision in which nothing holds visits every output.
        let mut outputs = Vec::new();
        read(&slice.matches, &decision, &mut |output| {
            outputs.push(output);
            false
        });
        let pin = |(_, request): &(usize, Request)| {
            let mut given = slice.space.is(request);
            given.push(slice.well_formed);
            Ok(slice.space.solver.values(&given, &outputs)?.map(|values| {
                let holding: HashSet<_> =
                    outputs.iter().zip(values).filter_map(|(&lit, on)| on.then_some(lit)).collect();
                read(&slice.matches, &decision, &mut |output| holding.contains(&output))
            }))
        };
        batch.iter().map(pin).collect()
    }
}

fn read(
    matches: &[(usize, Lit)],
    decision: &Decision,
    holds: &mut dyn FnMut(Lit) -> bool,
) -> Pinned {
    let mut limits = BTreeMap::new();
    for (&limit, ceilings) in &decision.ceilings {
        let effective = ceilings
            .iter()
            .map(|&(value, _)| value)
            .find(|&value| holds(decision.limits(limit, value)));
        limits.extend(effective.map(|value| (limit.to_owned(), value)));
    }
    let then = decision
        .instead
        .iter()
        .find(|&(_, &suggested)| holds(suggested))
        .map(|(&text, _)| text.to_owned());
    let askers: Vec<_> = decision
        .asks
        .iter()
        .filter(|((_, asks), _)| holds(*asks))
        .map(|((who, _), _)| *who)
        .collect();
    let [unapproved, approved] = [false, true].map(|approved| {
        let status = Status::ALL
            .into_iter()
            .find(|&status| holds(decision.is(status, approved)))
            .unwrap_or(Status::Block);
        Ruling {
            status,
            limits: if status < Status::Pause { limits.clone() } else { BTreeMap::new() },
            then: then.clone(),
            askers: if status == Status::Pause && !approved { askers.clone() } else { Vec::new() },
        }
    });
    let matches =
        matches.iter().filter(|&&(_, matches)| holds(matches)).map(|&(rule, _)| rule).collect();
    Pinned { matches, unapproved, approved }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::book::tests::book;

    #[test]
    fn requests_that_meet_many_long_lists_keep_their_answers() {
        let listing = |rule: usize| {
            let values = Vec::from_fn(300, |value| (300 * rule + value).to_string());
            json!({"when": [{"fact": "payee", "op": "in", "values": values}]})
        };
        let paying = |payee: usize| {
            json!({
                "principal": {"id": "p"}, "participant": {"id": "c", "kind": "agent", "roleId": "clerk"},
                "tool": "pay", "scope": "bank", "facts": {"payee": payee.to_string()},
                "history": [], "now": "2026-10-05T12:00Z",
            })
        };
        let pinned = book((0..6).map(listing)).pin(&[1799, 0, 1800, 601].map(paying));
        let matches: Vec<_> = pinned.into_iter().map(|it| it.unwrap().unwrap().matches).collect();
        assert_eq!(matches, [vec![5], vec![0], vec![], vec![2]]);
    }
}
