//! What became of each property.

use super::crosscheck::sample_check;
use super::{Check, Diagnostic, Report, Severity, validity_check};
use crate::document::Document;
use crate::rulebook::Rulebook;
use crate::verify::{Conclusion, Proof, Proofs, Topic, Verdict};

/// The verdict on the properties in `document`.
pub fn proofs_report(rulebook: &Rulebook, document: &Document, proofs: &Proofs) -> Report {
    let mut report = Report::new("prove", document.name(), proofs.verdict());
    report.checks = vec![validity_check(rulebook), sample_check(&proofs.sample)];
    for proof in &proofs.properties {
        report.checks.push(proof_check(proof));
        if proof.result.verdict() == Verdict::Fail {
            report.diagnostics.push(failed_property(proof, rulebook, document));
        }
    }
    report
}

pub(super) fn proof_check(Proof { id, result, claim, message, .. }: &Proof) -> Check {
    let detail = match result {
        Conclusion::Refuted => format!("{result}: {claim}"),
        _ => format!("{result}: {claim}; {message}"),
    };
    Check::new(id, result.verdict().into(), detail)
}

pub(super) fn failed_property(
    proof: &Proof,
    rulebook: &Rulebook,
    document: &Document,
) -> Diagnostic {
    let topic = Topic::Property(proof.clone().into());
    let help = (proof.result == Conclusion::Vacuous).then(|| {
        "it would hold of any rulebook: check its selectors, conditions and `absent`".to_owned()
    });
    Diagnostic::new(topic.code(), Severity::Error, topic.headline(rulebook))
        .at(document.locate(&format!("/properties/{}/id", proof.place)), &proof.claim)
        .note(if proof.witness.is_some() { "witness" } else { "cause" }, &proof.message)
        .request(proof.witness.as_ref().map(|witness| witness.request.clone()))
        .help(help)
}
