//! Each thing that an audit found, with its places and evidence.

use std::borrow::Cow;

use foldhash::HashMap;
use serde_json::Value;

use super::AuditDocuments;
use crate::backtest::Conflict;
use crate::document::Document;
use crate::engine::{Decider, Engine, Status, witness_in_words};
use crate::report::properties::failed_property;
use crate::report::{Diagnostic, Severity};
use crate::verify::diff::{Diff, Edit};
use crate::verify::{Audit, Concern, Expiry, Occurrence, Topic, Warning, listed};
use crate::words::counted;

/// How many of the rules behind a concern are quoted with it.
const MOST_QUOTED: usize = 3;

/// How bad it is shown to be.
pub(super) fn severity(topic: &Topic) -> Severity {
    match topic {
        Topic::Finding(_, Some(Occurrence::Harmless(_))) => Severity::Info,
        Topic::Loosening(_) | Topic::Property(_) => Severity::Error,
        _ => topic.severity().into(),
    }
}

/// Puts the concerns of one audit into words.
pub(super) struct Wording<'a> {
    audit: &'a Audit<'a>,
    documents: AuditDocuments<'a>,
    /// The findings that the log shows, by their rules' ids.
    logged: HashMap<&'a [&'a str], &'a Conflict<'a>>,
    expired: HashMap<&'a str, &'a Expiry>,
}

impl<'a> Wording<'a> {
    pub fn new(audit: &'a Audit<'a>, documents: AuditDocuments<'a>) -> Self {
        let logged = audit.options.log.iter().flat_map(|log| &log.report.conflicts_occurred);
        let expired = audit.review.iter().flat_map(|review| &review.expired);
        Self {
            audit,
            documents,
            logged: logged.map(|conflict| (conflict.rule_ids.as_slice(), conflict)).collect(),
            expired: expired
                .filter_map(|(_, it)| Some((it.id.as_str(), it.expires.as_ref()?)))
                .collect(),
        }
    }

    pub fn diagnostic(&self, concern @ Concern { id, topic, .. }: &Concern) -> Diagnostic {
        let rulebook = self.audit.rulebook;
        let mut diagnostic = self.placed(topic).id(id);
        diagnostic.severity = severity(topic);
        let witness = topic.witness(rulebook).filter(|_| !matches!(topic, Topic::Property(_)));
        if let Some(witness) = witness.map(Cow::into_owned) {
            let words = shown(&witness, topic, rulebook);
            diagnostic = diagnostic.note("witness", words).request(witness);
        }
        if let (Topic::Finding(..), Some(seen)) =
            (topic, self.logged.get(&*topic.rule_ids(rulebook)))
        {
            let events = counted(seen.occurrences.count, "event");
            diagnostic =
                diagnostic.note("log", format!("{events}, the first at {}", seen.first_at));
        }
        self.judged(diagnostic, concern)
    }

    /// One diagnostic for each edit. Those that loosen stand or fall together.
    pub fn edits(&self, diff: &Diff, old: &Document) -> Vec<Diagnostic> {
        let worded = |edit: &Edit| {
            let diagnostic = Diagnostic::of_edit(edit, [old, self.documents.rulebook]);
            match self.audit.loosening().filter(|_| edit.direction.fails()) {
                Some(concern) => self.judged(diagnostic, concern),
                None => diagnostic,
            }
        };
        diff.edits.iter().map(worded).collect()
    }

    fn judged(&self, mut diagnostic: Diagnostic, concern: &Concern) -> Diagnostic {
        if let Some(expiry) = self.expired.get(concern.id.as_str()) {
            diagnostic = diagnostic.note("expired", format!("it was accepted only until {expiry}"));
        }
        diagnostic.standing(concern.standing.clone())
    }

    fn placed(&self, topic: &Topic) -> Diagnostic {
        let (rulebook, document) = (self.audit.rulebook, self.documents.rulebook);
        let plain = |advice: &str| {
            Diagnostic::new(topic.code(), severity(topic), topic.headline(rulebook))
                .help(advice.to_owned())
                .about(topic.rule_ids(rulebook))
        };
        let quoting = |diagnostic: Diagnostic, others: &[Decider]| {
            let others = others.iter().filter_map(|by| by.rule()).take(MOST_QUOTED);
            let rules = topic.rules().iter().copied().chain(others);
            rules.fold(diagnostic, |diagnostic, rule| diagnostic.at_rule(rule, rulebook, document))
        };
        match topic {
            Topic::Finding(finding, occurrence) => {
                let diagnostic = Diagnostic::of_finding(*finding, rulebook, document);
                match occurrence {
                    Some(Occurrence::Harmless(why)) => diagnostic.note("harmless", why).help(None),
                    Some(Occurrence::Undecided) => {
                        diagnostic.note("unknown", "Z3 could not decide whether they ever meet")
                    }
                    _ => diagnostic,
                }
            }
            Topic::DeadRule(dead) => {
                let diagnostic = quoting(plain(dead.advice()), &dead.covered_by);
                dead.caveat(rulebook).into_iter().fold(diagnostic, |it, text| it.note("note", text))
            }
            Topic::Warning(warning) => {
                let diagnostic = plain(warning.advice());
                match warning {
                    Warning::UnsignedApprovals(waits) => quoting(diagnostic, &waits[..1]),
                    Warning::FutileAllow(_, by) => quoting(diagnostic, by),
                    Warning::UnusableAction(listing, by) => {
                        let role = rulebook.vocabulary().roles.find(&listing.role);
                        let pointer = format!("/roles/{}/id", role.map_or(0, |role| role.index()));
                        quoting(diagnostic.at(document.locate(&pointer), ""), by)
                    }
                    Warning::UnknownMember(problem) => {
                        diagnostic.at(document.locate_key(&problem.path), &problem.path)
                    }
                    _ => quoting(diagnostic, &[]),
                }
            }
            Topic::Loosening(_) => plain("if all of it is meant, accept it with --write-accept"),
            Topic::Property(proof) => {
                failed_property(proof, rulebook, self.documents.properties.unwrap_or(document))
            }
        }
    }
}

/// A witness and its decision. Where other rules are stricter than those in question, they are named.
fn shown(witness: &Value, topic: &Topic, engine: &Engine) -> String {
    let request = engine.read(&witness.into());
    let (decision, mut rules) = (request.decide(), topic.rules().to_vec());
    let mut outcome = decision.status().to_string();
    let is_own = |by: Decider| by.rule().is_some_and(|rule| topic.rules().contains(&rule));
    if decision.status() != Status::Allow && !decision.reasons().any(is_own) {
        outcome += &format!(" here, by {}", listed(decision.reasons(), engine));
        rules.extend(decision.reasons().filter_map(Decider::rule));
    }
    format!("{}: {outcome}", witness_in_words(engine, witness, &rules))
}
