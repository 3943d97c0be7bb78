//! `ruleproof verify`.

use ruleproof::Rulebook;
use ruleproof::engine::{ApprovalKey, VerifiedApproval};
use ruleproof::json::{Node, Value};
use ruleproof::model::{Problem, ProblemCode};
use ruleproof::report::{Check, Outcome, Report, Verdict, validity_check};
use serde_json::json;

use super::exit::{Error, Exit};
use super::formats::Formats;
use super::input::{Input, Opened, RulebookArg};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("signed").args(["signature", "approval"]).required(true).multiple(true))]
pub struct Verify {
    /// A signed approval, or a list of them
    #[arg(long, value_name = "FILE")]
    approval: Option<Input>,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    input: RulebookArg,
}

impl Verify {
    pub fn run(self) -> Result<Exit, Error> {
        self.verify().or_else(|error| self.formats.refuse("verify", error))
    }

    fn verify(&self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = self.input.open()?;
        if let Some(approvals) = self.approval.as_ref().map(Input::document).transpose()? {
            let problems = faults(approvals.value(), &rulebook);
            if !problems.is_empty() {
                return Err(Error::invalid(approvals, problems));
            }
        }
        self.formats.show(&json!({"valid": true, "problems": []}), |_| {
            let mut report = Report::new("verify", document.name(), Verdict::Pass);
            let verified = [("signature", &self.input.pin.signature), ("approval", &self.approval)];
            report.checks.push(validity_check(&rulebook));
            report.checks.extend(verified.into_iter().filter_map(|(name, file)| {
                Some(Check::new(name, Outcome::Passed, format!("{} verifies", file.as_ref()?)))
            }));
            report
        })?;
        Ok(Exit::Passed)
    }
}

fn faults(approved_by: &Value, rulebook: &Rulebook) -> Vec<Problem> {
    let vocabulary = rulebook.vocabulary();
    let fault = |path: String, approval: &Value| {
        let trusted =
            |id: &str| Some(ApprovalKey::trusted(vocabulary.trusted_keys.find(id)?, vocabulary));
        let error = VerifiedApproval::verify(&Node::from(approval), trusted).err()?;
        Some(Problem::new(
            ProblemCode::BadSignature,
            path,
            format!("the approval does not verify: {error}"),
        ))
    };
    match approved_by.as_array().filter(|list| !list.is_empty()) {
        Some(list) => list
            .iter()
            .enumerate()
            .filter_map(|(index, approval)| fault(format!("/{index}"), approval))
            .collect(),
        None => fault(String::new(), approved_by).into_iter().collect(),
    }
}
