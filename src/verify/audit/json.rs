//! An audit as JSON.

use itertools::Itertools;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Audit, Concern, Entry, Occurrence, Review, Stage, Topic};
use crate::engine::Decider;
use crate::json::serialize_members;
use crate::rulebook::Rulebook;
use crate::verify::Standing;

impl Serialize for Audit<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (checked, skipped): (Vec<Stage>, Vec<Stage>) =
            Stage::ALL.iter().partition(|&&stage| self.verdict_of(stage).is_some());
        let (problems, log) = (self.options.stale_findings, self.options.log);
        let unknown =
            self.undecided.iter().map(|(stage, it)| json!({"check": stage, "question": it}));
        let properties = self.judged_proofs().map(|(proof, concern)| Judged::of(proof, concern));
        serialize_members!(serializer, {
            "verdict" => self.verdict();
            "valid" => problems.is_empty();
            "problems" => problems, if !problems.is_empty();
            "checked" => checked;
            "skipped" => skipped;
            "unknown" => unknown.collect_vec();
            "fingerprint" => self.rulebook.fingerprint();
            "findings" => Concerns(self, Stage::Conflicts);
            "deadRules" => Concerns(self, Stage::DeadRules);
            "warnings" => Concerns(self, Stage::Warnings);
            "crosscheck" => self.crosscheck;
            "sample" => self.sample;
            "diff" => self.diff.as_ref().map(|diff| Judged::of(diff, self.loosening())), if self.diff.is_some();
            "properties" => properties.collect_vec(), if self.options.properties.is_some();
            "backtest" => log.map(|log| &log.report), if log.is_some();
            "acceptance" => self.review, if self.review.is_some();
        })
    }
}

/// A result in its own command's shape, and its part in the audit if it has one.
#[derive(Serialize)]
struct Judged<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    #[serde(flatten)]
    part: Option<Part<'a>>,
}

impl<'a, T> Judged<'a, T> {
    fn of(result: &'a T, concern: Option<&'a Concern>) -> Self {
        Self { result, part: concern.map(Part) }
    }
}

struct Part<'a>(&'a Concern);

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("acceptId", &self.0.id)?;
        standing(&mut map, &self.0.standing)?;
        map.end()
    }
}

fn standing<M: SerializeMap>(map: &mut M, standing: &Standing) -> Result<(), M::Error> {
    map.serialize_entry("fails", &(*standing == Standing::Fails))?;
    let Standing::Accepted(reason) = standing else { return Ok(()) };
    map.serialize_entry("accepted", &true)?;
    map.serialize_entry("reason", reason)
}

struct Concerns<'a>(&'a Audit<'a>, Stage);

impl Serialize for Concerns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.concerns_of(self.1).map(|it| Described(it, self.0.rulebook)))
    }
}

struct Described<'a>(&'a Concern, &'a Rulebook);

impl Serialize for Described<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(Concern { id, topic, standing: part }, rulebook) = self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", id)?;
        map.serialize_entry("kind", topic.code())?;
        map.serialize_entry("severity", &topic.severity())?;
        match topic {
            Topic::DeadRule(dead) => {
                let ids = |list: &[Decider]| list.iter().map(|by| by.id(rulebook)).collect_vec();
                map.serialize_entry("ruleId", &rulebook.rules()[dead.rule].id)?;
                map.serialize_entry("coveredBy", &ids(&dead.covered_by))?;
                map.serialize_entry("deadToo", &ids(&dead.dead_too))?;
            }
            _ => map.serialize_entry("ruleIds", &topic.rule_ids(rulebook))?,
        }
        if let Topic::Finding(finding, occurrence) = topic {
            map.serialize_entry("certainty", &finding.certainty)?;
            occurrence.iter().try_for_each(|it| map.serialize_entry("occurs", &occurs(it)))?;
        }
        topic.witness(rulebook).iter().try_for_each(|it| map.serialize_entry("witness", it))?;
        map.serialize_entry("message", &message(topic, rulebook))?;
        standing(&mut map, part)?;
        map.end()
    }
}

fn occurs(occurrence: &Occurrence) -> Value {
    match occurrence {
        Occurrence::AsFound | Occurrence::With(_) => true.into(),
        Occurrence::Harmless(_) => false.into(),
        Occurrence::Undecided => "unknown".into(),
    }
}

fn message(topic: &Topic, rulebook: &Rulebook) -> String {
    let more = match topic {
        Topic::Finding(_, Some(Occurrence::Harmless(why))) => {
            Some(format!("It is harmless: {why}"))
        }
        Topic::Finding(finding, _) => finding.described(rulebook).outcome(),
        Topic::DeadRule(dead) => dead.caveat(rulebook).map(|caveat| format!("Note that {caveat}")),
        _ => None,
    };
    [topic.headline(rulebook)].into_iter().chain(more).map(|sentence| sentence + ".").join(" ")
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn entries(placed: &[(usize, Entry)]) -> Vec<&Entry> {
            placed.iter().map(|(_, entry)| entry).collect()
        }
        serialize_members!(serializer, {
            "applied" => self.applied;
            "stale" => entries(&self.stale);
            "expired" => entries(&self.expired);
            "unexplained" => entries(&self.unexplained);
        })
    }
}
