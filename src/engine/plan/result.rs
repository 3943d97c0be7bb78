//! The answer to a plan, which serializes to the formats' JSON.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::engine::{ApprovalRequest, ApprovalUse, Engine, Explanation, Status};
use crate::json::{Fingerprint, Node, serialize_members};
use crate::model::{Builtin, Dialect, Fact};
use crate::named::named_enum;

/// The answer to a plan.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlanResult<'a> {
    dialect: Dialect,
    /// The strictest status of all steps and plan checks.
    pub status: Status,
    /// The steps, up to and including the first that is blocked.
    pub steps: Vec<StepResult<'a>>,
    /// One result for each plan rule that applies to the role.
    pub plan_checks: Vec<PlanCheckResult<'a>>,
    /// The earliest thing that blocks it.
    pub first_violation: Option<Violation<'a>>,
    /// The facts after the last step that was reached.
    pub final_facts: Node<'a>,
    /// Where the participant then is.
    pub final_area: Cow<'a, str>,
    /// The plan's fingerprint, less its approvals.
    pub plan_digest: Fingerprint,
    /// The rulebook's fingerprint.
    pub fingerprint: &'a str,
}

/// One step of a plan, decided.
#[derive(Debug, Clone)]
pub struct StepResult<'a> {
    pub(super) dialect: Dialect,
    /// Its place, from 0.
    pub index: usize,
    /// What it does.
    pub action: Cow<'a, str>,
    /// Where.
    pub area: Cow<'a, str>,
    /// The facts that it was decided on.
    pub facts: Node<'a>,
    /// The decision.
    pub decision: Explanation<'a>,
    /// The planner's note.
    pub note: Option<Node<'a>>,
}

/// What one plan rule said.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlanCheckResult<'a> {
    /// The plan rule.
    pub rule_id: &'a str,
    /// ALLOW or BLOCK.
    pub status: Status,
    /// The rule's reason.
    pub reason: &'a str,
    /// The authority behind it.
    pub set_by: &'a str,
    /// The step at which it is broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_index: Option<usize>,
}

/// What blocks a plan first.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Violation<'a> {
    /// The step, from 0.
    pub step_index: usize,
    /// The rule or check.
    pub rule_id: &'a str,
    /// Why.
    pub reason: Cow<'a, str>,
    /// The authority behind it.
    pub set_by: &'a str,
    /// Whether it is about the step or the plan.
    pub from: ViolationSource,
}

named_enum! {
    /// What a violation is about.
    pub enum ViolationSource {
        /// One step's decision.
        Step = "step",
        /// The plan as a whole.
        Plan = "plan",
    }
}

impl<'a> PlanResult<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        plan: &Node<'_>,
        steps: Vec<StepResult<'a>>,
        plan_checks: Vec<PlanCheckResult<'a>>,
        final_facts: Node<'a>,
        final_area: Cow<'a, str>,
    ) -> Self {
        let of_step =
            steps.last().filter(|step| step.decision.status == Status::Block).and_then(|step| {
                let check = step.decision.reasons().next()?;
                let (rule_id, reason, set_by) = (check.rule_id, check.reason.clone(), check.set_by);
                Some(Violation {
                    step_index: step.index,
                    rule_id,
                    reason,
                    set_by,
                    from: ViolationSource::Step,
                })
            });
        let of_plan = plan_checks.iter().filter_map(
            |&PlanCheckResult { rule_id, reason, set_by, step_index, .. }| {
                Some(Violation {
                    step_index: step_index?,
                    rule_id,
                    reason: reason.into(),
                    set_by,
                    from: ViolationSource::Plan,
                })
            },
        );
        let statuses = steps
            .iter()
            .map(|step| step.decision.status)
            .chain(plan_checks.iter().map(|check| check.status));
        Self {
            dialect: engine.dialect(),
            status: statuses.max().unwrap_or(Status::Block),
            first_violation: of_step
                .into_iter()
                .chain(of_plan)
                .min_by_key(|violation| violation.step_index),
            steps,
            plan_checks,
            final_facts,
            final_area,
            plan_digest: digest(plan),
            fingerprint: engine.fingerprint(),
        }
    }

    /// The answer to a plan that `check` refuses before any step.
    pub(crate) fn refused(
        plan: &Node<'_>,
        dialect: Dialect,
        check: Builtin,
        reason: String,
        fingerprint: &'a str,
    ) -> Self {
        let (rule_id, reason, set_by) = (check.id(dialect), reason.into(), Builtin::SET_BY);
        Self {
            dialect,
            status: Status::Block,
            steps: Vec::new(),
            plan_checks: Vec::new(),
            first_violation: Some(Violation {
                step_index: 0,
                rule_id,
                reason,
                set_by,
                from: ViolationSource::Plan,
            }),
            final_facts: Node::Object(Vec::new()),
            final_area: "".into(),
            plan_digest: digest(plan),
            fingerprint,
        }
    }

    /// The approvals to collect, each once.
    pub fn approval_requests(&self) -> Vec<&ApprovalRequest<'a>> {
        self.steps.iter().flat_map(|step| &step.decision.approval_requests).unique().collect()
    }

    /// The nonces that the steps use up.
    pub fn approvals_used(&self) -> Vec<&ApprovalUse<'a>> {
        self.steps.iter().flat_map(|step| &step.decision.approvals_used).collect()
    }
}

/// Approvals are left out, so that a plan keeps its digest while they are collected.
fn digest(plan: &Node<'_>) -> Fingerprint {
    let mut plan = if matches!(plan, Node::Array(_) | Node::Object(_)) {
        Value::from(plan.clone())
    } else {
        Value::Null
    };
    let remove = |object: Option<&mut Value>, key| {
        object.and_then(|object| object.as_object_mut()?.remove(key))
    };
    remove(Some(&mut plan), "consumedApprovals");
    remove(plan.get_mut("initialFacts"), Fact::APPROVED_BY);
    for step in plan.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        remove(step.get_mut("facts"), Fact::APPROVED_BY);
        if step["facts"].as_object().is_some_and(serde_json::Map::is_empty) {
            remove(Some(step), "facts");
        }
    }
    Fingerprint::of(&plan)
}

impl Serialize for PlanResult<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_members!(serializer, {
            "status" => self.status;
            "steps" => self.steps;
            "planChecks" => self.plan_checks;
            "firstViolation" => self.first_violation, if self.first_violation.is_some();
            "approvalRequests" => self.approval_requests();
            "approvalsUsed" => self.approvals_used();
            "finalFacts" => self.final_facts;
            self.dialect.words().final_area => self.final_area;
            "planDigest" => self.plan_digest;
            "fingerprint" => self.fingerprint;
        })
    }
}

impl Serialize for StepResult<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = self.dialect.words();
        serialize_members!(serializer, {
            "index" => self.index;
            words.action => self.action;
            words.area_id => self.area;
            "facts" => self.facts;
            "decision" => self.decision;
            "note" => self.note, if self.note.is_some();
        })
    }
}
