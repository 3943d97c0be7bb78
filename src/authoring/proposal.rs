//! A rulebook with a drafted rule added, to see what that would do.

use serde_json::{Value, json};

use crate::conflicts::{Finding, TooManyFindings};
use crate::json::Fingerprint;
use crate::model::{Problem, ProblemCode};
use crate::rulebook::{Error, Rulebook};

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
pub struct Proposal {
    /// The rule as it would be added.
    pub rule: Value,
    /// The rulebook with the rule as its last.
    pub rulebook: Rulebook,
}

impl Proposal {
    /// Adds `draft`, a rule or a plan rule, to a copy of `rulebook`. Problems point into the draft.
    pub fn new(
        rulebook: &Rulebook,
        draft: &Value,
        provenance: Provenance<'_>,
    ) -> Result<Self, Error> {
        if !draft.is_object() {
            let problem =
                Problem::new(ProblemCode::WrongType, "", "a draft is one rule, as an object");
            return Err(Error::Invalid(vec![problem]));
        }
        let mut rule = draft.clone();
        rule["setBy"] = provenance.set_by.into();
        rule["source"] = json!({ "kind": provenance.kind, "ref": provenance.reference });

        let list = if rule.get("check").is_some() { "planRules" } else { "rules" };
        let mut document = rulebook.document().clone();
        let mut rules = document[list].as_array().cloned().unwrap_or_default();
        let place = format!("/{list}/{}", rules.len());
        rules.push(rule.clone());
        document[list] = rules.into();
        document["fingerprint"] = json!(Fingerprint::of(&document));

        let in_draft = |problem: &Problem| {
            Some(Problem { path: problem.path.strip_prefix(&place)?.into(), ..problem.clone() })
        };
        let rulebook = Rulebook::recompile(&document).map_err(|error| match error {
            Error::Invalid(problems) => {
                let at_root =
                    |problem: &Problem| Problem { path: String::new(), ..problem.clone() };
                Error::Invalid(
                    problems.iter().map(|it| in_draft(it).unwrap_or_else(|| at_root(it))).collect(),
                )
            }
            other => other,
        })?;
        // A compiled rulebook may keep members that mean nothing, but in a draft each is a slip.
        let unknown: Vec<_> = rulebook.unknown_members().iter().filter_map(in_draft).collect();
        if unknown.is_empty() { Ok(Self { rule, rulebook }) } else { Err(Error::Invalid(unknown)) }
    }

    /// The findings that the rule has a part in. Adding a rule makes no others.
    pub fn findings(&self) -> Result<Vec<Finding>, TooManyFindings> {
        let names_the_rule = |finding: &&Finding| {
            finding.described(&self.rulebook).rule_ids().iter().any(|&id| self.rule["id"] == id)
        };
        Ok(self.rulebook.findings()?.iter().filter(names_the_rule).copied().collect())
    }
}
