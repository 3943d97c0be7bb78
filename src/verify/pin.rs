//! Has the encoding and the engine decide the same concrete requests.

use ruleproof_smt::{Ground, Pinned, Ruling, Undecided};
use serde::Serialize;
use serde_json::Value;

use super::{Error, Sampler, Verifier};
use crate::engine::{Decider, Decision, Engine, Status};

/// How many requests an audit compares.
pub(super) const SAMPLE_SIZE: usize = 128;

/// How a comparison went in which nothing differed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// How many requests both decided alike.
    pub agreed: usize,
    /// How many Z3 left open.
    pub undecided: usize,
}

impl Verifier<'_> {
    /// [Pins](Self::pin) a sample of requests, which is the same on every run of one rulebook.
    pub fn pin_sample(&self) -> Result<Sample, Error> {
        let mut sampler = Sampler::by_fingerprint(self.rulebook);
        self.pin(&Vec::from_fn(SAMPLE_SIZE, |_| sampler.request()))
    }

    /// Compares whether each request is well formed, what it matches, and its decision both unapproved
    /// and approved. The requests must carry `now` and a dated history, and no approvals or delegation.
    pub fn pin(&self, requests: &[Value]) -> Result<Sample, Error> {
        let mut sample = Sample::default();
        for (request, answer) in requests.iter().zip(self.book.pin(requests)) {
            match (answer, decided(self.rulebook, request)) {
                (Err(Undecided), _) => sample.undecided += 1,
                (Ok(encoded), decided) if encoded == decided => sample.agreed += 1,
                (Ok(encoded), decided) => {
                    return Err(Error::Disagreement(format!(
                        "for {request}, the encoding gives {encoded:?} and the engine {decided:?}"
                    )));
                }
            }
        }
        Ok(sample)
    }
}

/// The engine's answer in the encoding's terms.
fn decided(engine: &Engine, json: &Value) -> Option<Pinned> {
    let request = engine.read(&json.into());
    let decision = request.decide();
    (request.role_and_area().is_some() && decision.missing().is_none()).then(|| Pinned {
        matches: decision.matches().iter().map(|rule| rule.index()).collect(),
        unapproved: ruling(engine, &decision),
        approved: ruling(engine, &request.decide_as_if_approved()),
    })
}

fn ruling(engine: &Engine, decision: &Decision<'_, '_>) -> Ruling {
    let ground = |by| match by {
        Decider::Rule(rule) => Ground::Rule(rule.index()),
        Decider::Builtin(builtin) => Ground::Builtin(builtin.id(engine.dialect())),
    };
    let limits = &engine.vocabulary().limits;
    Ruling {
        status: match decision.status() {
            Status::Allow => ruleproof_smt::Status::Allow,
            Status::Limit => ruleproof_smt::Status::Limit,
            Status::Pause => ruleproof_smt::Status::Pause,
            Status::Block => ruleproof_smt::Status::Block,
        },
        limits: decision.limits().iter().map(|&(id, most)| (limits[id].id.clone(), most)).collect(),
        then: decision.instead().map(String::from),
        askers: decision.awaiting_approval().map(ground).collect(),
    }
}
