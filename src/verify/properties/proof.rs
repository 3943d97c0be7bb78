//! What became of each property.

use ruleproof_smt::Witness;
use serde::{Serialize, Serializer};

use crate::json::{Fingerprint, serialize_members};
use crate::named::named_enum;
use crate::verify::{Sample, Verdict};

named_enum! {
    /// Whether a property holds.
    pub enum Conclusion {
        /// It does.
        Proved = "proved",
        /// It does not.
        Refuted = "refuted",
        /// It claims nothing: it selects no request, or is about limits while nothing may run.
        Vacuous = "vacuous",
        /// Z3 could not decide.
        Unknown = "unknown",
    }
}

impl Conclusion {
    /// What it does to a run.
    pub fn verdict(self) -> Verdict {
        Verdict::of(matches!(self, Self::Refuted | Self::Vacuous), self == Self::Unknown)
    }
}

/// The result for one property.
#[derive(Debug, Clone, PartialEq)]
pub struct Proof {
    /// The property's id.
    pub id: String,
    /// Its place in the file, from 0.
    pub place: usize,
    /// What it claims, in words.
    pub claim: String,
    /// Whether that is so.
    pub result: Conclusion,
    /// A request that breaks it, or that shows a `sometimes`.
    pub witness: Option<Witness>,
    /// The ids of a minimal set of rules and built-in checks under which it is proved.
    pub rests_on: Vec<String>,
    /// Whether it is proved only because no selected role lists a selected action.
    pub only_unlisted: bool,
    /// Why, in words: the witness and its decision, or what the proof rests on.
    pub message: String,
    /// Of the property as written.
    pub(in crate::verify) digest: Fingerprint,
}

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let witness = self.witness.as_ref();
        serialize_members!(serializer, {
            "id" => self.id;
            "result" => self.result;
            "witness" => witness.map(|witness| &witness.request), if witness.is_some();
            "approved" => true, if witness.is_some_and(|witness| witness.approved);
            "restsOn" => self.rests_on, if self.result == Conclusion::Proved && witness.is_none();
            "onlyUnlisted" => true, if self.only_unlisted;
            "message" => self.message;
        })
    }
}

/// The results for a properties file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Proofs {
    /// One for each property, in order.
    pub properties: Vec<Proof>,
    /// The comparison with the engine that backs them.
    pub sample: Sample,
}

impl Proofs {
    /// A pass only if every property is proved.
    pub fn verdict(&self) -> Verdict {
        let any = |verdict| self.properties.iter().any(|proof| proof.result.verdict() == verdict);
        Verdict::of(any(Verdict::Fail), any(Verdict::Unknown) || self.sample.undecided > 0)
    }
}
