//! What the agent is told.

use itertools::Itertools;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Map, Value, json};

use crate::Status;
use crate::enforce::{Governed, RunOutcome};

/// The member of a result's `_meta` that says the same for a program.
const META_KEY: &str = "ruleproof/decision";

/// The tool's own result if there is one, and otherwise an error that the model can read.
pub(super) fn reply(
    mut governed: Governed<'_, CallToolResult>,
    clamped: &Map<String, Value>,
) -> CallToolResult {
    let mut result = governed.result.take().unwrap_or_else(|| CallToolResult::error(Vec::new()));
    result.content.extend(words(&governed, clamped).map(ContentBlock::text));
    let decision = &governed.decision;
    let mut summary = json!({
        "status": decision.status,
        "outcome": governed.outcome,
        "ruleIds": decision.reasons().map(|check| check.rule_id).collect_vec(),
    });
    let rejected =
        decision.approvals_rejected().iter().map(|rejection| rejection.code).collect_vec();
    let extras = [
        ("ticket", governed.ticket.map(Value::from)),
        ("rejected", (!rejected.is_empty()).then(|| json!(rejected))),
        ("clamped", (!clamped.is_empty()).then(|| json!(clamped))),
    ];
    for (key, value) in extras.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        summary[key] = value;
    }
    // This replaces any that the server made up.
    result.meta.get_or_insert_default().0.insert(META_KEY.into(), summary);
    result
}

fn words<T>(governed: &Governed<'_, T>, clamped: &Map<String, Value>) -> Option<String> {
    let decision = &governed.decision;
    let reasons = decision.reasons().map(|check| format!("{} ({})", check.reason, check.rule_id));
    let reasons = || reasons.into_iter().join(" ");
    let ticket = governed.ticket.unwrap_or_default();
    Some(match (governed.outcome, decision.status) {
        (RunOutcome::Ran, _) if clamped.is_empty() => return None,
        (RunOutcome::Ran, _) => {
            let changes =
                clamped.iter().map(|(field, value)| format!("`{field}` = {value}")).join(", ");
            format!("LIMIT: the call ran with {changes}.")
        }
        (RunOutcome::Uncertain, _) => format!(
            "UNCERTAIN: {}. The call may or may not have taken effect. Do not repeat it: an operator has to \
             reconcile call {ticket}.",
            governed.error.as_ref()?.message
        ),
        (RunOutcome::NotRun, Status::Pause) => {
            let rejected =
                decision.approvals_rejected().into_iter().unique_by(|rejection| rejection.code);
            let rejected = rejected
                .map(|it| format!(" An approval was not accepted ({}): {}", it.code, it.reason));
            let next = match governed.ticket {
                Some(_) => format!(
                    "Once an operator has approved pending call {ticket}, make the same call again."
                ),
                None => "Try again when that no longer holds.".into(),
            };
            format!("PAUSE: {}{} Nothing ran. {next}", reasons(), rejected.format(""))
        }
        (RunOutcome::NotRun, _) => {
            let instead = decision.instead.map(|instead| format!(" Instead: {instead}"));
            format!("BLOCK: {} Nothing ran.{}", reasons(), instead.unwrap_or_default())
        }
    })
}
