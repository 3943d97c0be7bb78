//! Has Z3 prove or refute each property, and the engine check what it can of that.

use itertools::Itertools;
use rayon::prelude::*;
use ruleproof_smt::{Proof as Encoded, Undecided, Witness};
use serde_json::Value;

use super::claim::decided;
use super::{Claim, Conclusion, Proof, Proofs, Properties, Property};
use crate::engine::{Decider, Engine, Request, request_in_words, supplied};
use crate::json::Fingerprint;
use crate::verify::pin::SAMPLE_SIZE;
use crate::verify::verifier::confirm;
use crate::verify::{Error, Progress, Sampler, Verifier, listed};

/// How many requests the engine tries against each answer that says there is none.
const TRIES: usize = 64;

/// How many requests are pinned for each property, and again for the rules at large.
const PINS: usize = 16;

impl Properties {
    /// Requests on the edges of the rules, and of what the properties select.
    fn sample(&self) -> Vec<Value> {
        let mut sampler = Sampler::by_fingerprint(&self.engine);
        let mut requests = Vec::from_fn(PINS, |_| sampler.request());
        let aimed = (PINS * self.list.len()).min(SAMPLE_SIZE - PINS);
        let targets = self.list.iter().cycle().take(aimed);
        requests.extend(targets.map(|property| sampler.near(&property.selection)));
        requests
    }
}

impl Verifier<'_> {
    /// Proves or refutes `properties`, which were read for this rulebook.
    pub fn prove(&self, properties: &Properties, progress: &dyn Progress) -> Result<Proofs, Error> {
        let (proofs, sample) =
            rayon::join(|| self.proofs(properties, progress), || self.pin(&properties.sample()));
        Ok(Proofs { properties: proofs?, sample: sample? })
    }

    pub(in crate::verify) fn proofs(
        &self,
        Properties { engine, list }: &Properties,
        progress: &dyn Progress,
    ) -> Result<Vec<Proof>, Error> {
        progress.stage("properties", list.len() as u64);
        let proofs = list.par_iter().enumerate().map(|(place, it)| self.proof(it, place, engine));
        proofs.inspect(|_| progress.advance(1)).collect()
    }

    fn proof(&self, property: &Property, place: usize, engine: &Engine) -> Result<Proof, Error> {
        let mut proof = Proof {
            id: property.id.clone(),
            place,
            claim: property.claim.in_words(engine.vocabulary()),
            result: Conclusion::Unknown,
            witness: None,
            rests_on: Vec::new(),
            only_unlisted: false,
            message: String::new(),
            digest: Fingerprint::of(&property.json),
        };
        match self.book.prove(&property.json)? {
            Ok(Encoded::Proved { rests_on, only_unlisted, example }) => {
                let rests_on = self.deciders(&rests_on)?;
                proof.message = self.grounds_in_words(&rests_on, only_unlisted);
                proof.rests_on = rests_on.iter().map(|by| by.id(engine).into()).collect();
                (proof.result, proof.witness) = (Conclusion::Proved, example);
                proof.only_unlisted = only_unlisted;
            }
            Ok(Encoded::Refuted { witness }) => {
                proof.message = "no request that it selects gets such an answer".into();
                (proof.result, proof.witness) = (Conclusion::Refuted, witness);
            }
            Ok(Encoded::Vacuous) => {
                proof.result = Conclusion::Vacuous;
                proof.message = match property.claim {
                    Claim::LimitAtMost(_) => {
                        "it selects no well-formed request that may run".into()
                    }
                    _ => "it selects no well-formed request".into(),
                };
            }
            Err(Undecided) => return Ok(Proof { message: Undecided.to_string(), ..proof }),
        }
        match &proof.witness {
            Some(witness) => proof.message = property.replay(witness, engine)?,
            None => property.look_for_witness(proof.result, engine)?,
        }
        Ok(proof)
    }

    fn grounds_in_words(&self, rests_on: &[Decider], only_unlisted: bool) -> String {
        let engine: &Engine = self.rulebook;
        let is_wait = |by: &Decider| by.rule().is_some() && by.approver(engine).is_some();
        let grounds = listed(rests_on.iter().copied(), engine);
        if only_unlisted {
            let action = engine.dialect().words().action;
            format!("only because no selected role lists the {action}; no rule would stop it")
        } else if rests_on.is_empty() {
            "nothing in the rulebook stands against it".into()
        } else if engine.vocabulary().trusted_keys.is_empty() && rests_on.iter().any(is_wait) {
            format!("rests on {grounds}; with no `trustedKeys`, anyone can claim an approval")
        } else {
            format!("rests on {grounds}")
        }
    }
}

impl Property {
    /// The request as the engine reads it, if it is well formed and selected.
    fn selected<'a>(&self, json: &'a Value, engine: &'a Engine) -> Option<Request<'a>> {
        let is_absent = supplied(engine, json).iter().all(|(fact, _)| !self.absent.contains(fact));
        Some(engine.read(&json.into())).filter(|request| {
            is_absent && request.satisfies(&self.selection) && request.decide().missing().is_none()
        })
    }

    /// What the engine makes of a witness, in words.
    fn replay(&self, witness: &Witness, engine: &Engine) -> Result<String, Error> {
        let Witness { request: json, approved } = witness;
        let settles = |request: Request<'_>| self.claim.is_settled_by(engine, &request, *approved);
        let agrees = self.selected(json, engine).is_some_and(settles);
        confirm(agrees, json, || format!("this settles the property `{}`", self.id))?;

        let request = engine.read(&json.into());
        let (decision, unapproved) = (decided(&request, *approved), request.decide());
        let mut words = format!("{}: {}", request_in_words(engine, json), decision.status());
        if !decision.status().may_run() {
            words += &format!(" by {}", listed(decision.reasons(), engine));
        } else if matches!(self.claim, Claim::LimitAtMost(_)) {
            let limits = decision.explain().limits;
            let limits = limits.iter().map(|(limit, most)| format!("{limit} at most {most}"));
            words += &format!(" with {}", limits.pad_using(1, |_| "no limit".into()).join(" and "));
        }
        if *approved && unapproved.awaiting_approval().next().is_some() {
            words +=
                &format!(", once approved for {}", listed(unapproved.awaiting_approval(), engine));
        }
        Ok(words)
    }

    /// Z3 says that no request settles the claim. The engine must not be able to find one.
    fn look_for_witness(&self, result: Conclusion, engine: &Engine) -> Result<(), Error> {
        let mut sampler = Sampler::by_fingerprint(engine);
        let contradicts = |request: Request<'_>| match (result, &self.claim) {
            (Conclusion::Vacuous, Claim::LimitAtMost(_)) => {
                request.decide_as_if_approved().status().may_run()
            }
            (Conclusion::Vacuous, _) => true,
            (_, claim) => [false, true].iter().any(|&it| claim.is_settled_by(engine, &request, it)),
        };
        (0..TRIES).try_for_each(|_| {
            let json = sampler.near(&self.selection);
            let agrees = !self.selected(&json, engine).is_some_and(contradicts);
            confirm(agrees, &json, || format!("`{}` is {result} in spite of this", self.id))
        })
    }
}
