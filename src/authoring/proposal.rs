//! A rulebook with a drafted rule added, to see what that would do.

use serde_json::{Value, json};

use crate::json::Fingerprint;
use crate::model::{Problem, ProblemCode};
use crate::rulebook::{Error, Rulebook, fingerprinted_text};
#[cfg(feature = "smt")]
use crate::verify::{self, Audit, AuditOptions, Budget, Progress, Verifier};

/// Who stands behind a draft. A draft cannot vouch for itself, so this replaces what it claims.
#[derive(Debug, Clone, Copy)]
pub struct Provenance<'a> {
    /// The rule's `setBy`.
    pub set_by: &'a str,
    /// The `kind` of its `source`.
    pub kind: &'a str,
    /// The `ref` of its `source`.
    pub reference: &'a str,
}

/// A valid draft, in the rulebook that it would join.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Proposal {
    /// The rule as it would be added.
    pub rule: Value,
    /// The JSON Pointer that it would have there.
    pub pointer: String,
    /// The rulebook with the rule as its last.
    pub rulebook: Rulebook,
}

impl Proposal {
    /// Adds `draft`, a rule or a plan rule, to a copy of `written`, which is a valid source or compiled
    /// rulebook. Problems point into the draft.
    pub fn new(written: &Value, draft: &Value, provenance: Provenance<'_>) -> Result<Self, Error> {
        let (Some(document), true) = (written.as_object(), draft.is_object()) else {
            let problem =
                Problem::new(ProblemCode::WrongType, "", "a draft is one rule, as an object");
            return Err(Error::Invalid(vec![problem]));
        };
        let mut rule = draft.clone();
        rule["setBy"] = provenance.set_by.into();
        rule["source"] = json!({ "kind": provenance.kind, "ref": provenance.reference });

        let list = if rule.get("check").is_some() { "planRules" } else { "rules" };
        let kept = document.iter().filter(|(member, _)| *member != "findings");
        let mut document: Value = kept.map(|(member, value)| (member, value.clone())).collect();
        let mut rules = document[list].as_array().cloned().unwrap_or_default();
        let pointer = format!("/{list}/{}", rules.len());
        rules.push(rule.clone());
        document[list] = rules.into();
        if document.get("fingerprint").is_some() {
            document["fingerprint"] = json!(Fingerprint::of_text(&fingerprinted_text(&document)));
        }

        let in_draft = |problem: &Problem| {
            let path = problem.path.strip_prefix(&pointer).unwrap_or_default().into();
            Problem { path, ..problem.clone() }
        };
        let rulebook = Rulebook::recompile(&document).map_err(|error| match error {
            Error::Invalid(problems) => Error::Invalid(problems.iter().map(in_draft).collect()),
            other => other,
        })?;
        // A compiled rulebook may keep members that mean nothing, but in a draft each is a slip.
        let unknown = rulebook.unknown_members().iter().filter(|it| it.path.starts_with(&pointer));
        match unknown.map(in_draft).collect::<Vec<_>>() {
            none if none.is_empty() => Ok(Self { rule, pointer, rulebook }),
            problems => Err(Error::Invalid(problems)),
        }
    }

    /// Audits the proposal against `current`, the rulebook without the rule, and keeps only the
    /// concerns that the rule brings.
    #[cfg(feature = "smt")]
    pub fn audit<'a>(
        &'a self,
        current: &'a Rulebook,
        options: AuditOptions<'a>,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<Audit<'a>, verify::Error> {
        let before = Verifier::new(current, budget)?.audit(options, progress)?;
        let known: foldhash::HashSet<_> =
            before.concerns.iter().map(|concern| &concern.id).collect();
        let options = AuditOptions { against: Some(current), ..options };
        let mut audit = Verifier::new(&self.rulebook, budget)?.audit(options, progress)?;
        audit.concerns.retain(|concern| {
            let names_the_rule =
                || concern.topic.rule_ids(&self.rulebook).iter().any(|&id| self.rule["id"] == id);
            !known.contains(&concern.id) || names_the_rule()
        });
        Ok(audit)
    }
}
