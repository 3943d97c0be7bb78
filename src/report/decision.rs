//! Decisions and plans as text.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::visible;
use crate::engine::{ApprovalRequest, Explanation, PlanResult, Status};
use crate::words::counted;

/// A status in its colour.
pub fn status_text(status: Status) -> String {
    let colour = match status {
        Status::Allow => AnsiColor::Green,
        Status::Limit => AnsiColor::Cyan,
        Status::Pause => AnsiColor::Yellow,
        Status::Block => AnsiColor::BrightRed,
    };
    let style: Style = colour.on_default().bold();
    format!("{style}{status}{style:#}")
}

/// A decision on one line, with ANSI styles: its status, its reasons, and what follows from it.
pub fn decision_text(decision: &Explanation<'_>, matches: Option<&[&str]>) -> String {
    let reasons = decision
        .reasons()
        .map(|check| format!("{} ({}): {}", check.rule_id, check.set_by, check.reason));
    let limits =
        decision.limits.iter().map(|(limit, ceiling)| format!("{limit} at most {ceiling}"));
    let instead = decision.instead.map(|instead| format!("instead: {instead}"));
    let approvals = decision
        .approval_requests
        .iter()
        .map(|request| format!("needs {}", approval_text(request)));
    let rejected = decision
        .approvals_rejected()
        .into_iter()
        .map(|it| format!("approval by {} rejected: {}", it.id, it.reason));
    let matches = matches.map(|rules| {
        format!("matches: {}", if rules.is_empty() { "none".into() } else { rules.join(", ") })
    });
    let parts = reasons
        .chain(limits)
        .chain(instead)
        .chain(approvals)
        .chain(rejected)
        .chain(matches)
        .join(" | ");
    format!("{}  {}", status_text(decision.status), visible(&parts))
}

fn approval_text(request: &ApprovalRequest<'_>) -> String {
    format!("approval by {} for {}", request.by.as_deref().unwrap_or("anyone"), request.rule_id)
}

/// Each step of a plan, its plan checks, its first violation and the approvals to collect.
pub fn plan_text(plan: &PlanResult<'_>) -> String {
    let places = plan
        .steps
        .iter()
        .map(|step| format!("{} in {}", visible(&step.action), visible(&step.area)))
        .collect_vec();
    let (width, digits) = (
        places.iter().map(|place| place.chars().count()).max().unwrap_or(0).min(48),
        plan.steps.len().to_string().len(),
    );
    let steps = plan.steps.iter().zip(&places).map(|(step, place)| {
        format!(
            "step {:>digits$}  {place:width$}  {}\n",
            step.index,
            decision_text(&step.decision, None)
        )
    });
    let checks = plan.plan_checks.iter().map(|check| {
        let at = check.step_index.map_or_default(|index| format!(" at step {index}"));
        let words = format!("{} ({}){at}: {}", check.rule_id, check.set_by, check.reason);
        format!("plan rule  {}  {}\n", status_text(check.status), visible(&words))
    });
    let violation = plan.first_violation.iter().map(|it| {
        let words =
            format!("at step {}, by {} ({}): {}", it.step_index, it.rule_id, it.set_by, it.reason);
        format!("First violation: {}\n", visible(&words))
    });
    let approvals = plan.approval_requests().into_iter().map(|request| {
        let args = request
            .args_digest
            .iter()
            .map(|digest| format!(", arguments {}", digest.short()))
            .join("");
        let words =
            format!("{}: {} in {}{args}", approval_text(request), request.action, request.area);
        format!("To collect: {}\n", visible(&words))
    });
    let verdict =
        format!("{} after {}\n", status_text(plan.status), counted(plan.steps.len(), "step"));
    let paragraphs: [String; 4] =
        [steps.collect(), checks.collect(), violation.chain(approvals).collect(), verdict];
    paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).join("\n")
}
