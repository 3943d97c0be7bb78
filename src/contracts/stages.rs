//! Runs the checks in order: the first stage with a fault ends the run.

use super::bundle::Bundle;
use super::fault::{Fault, Label};
use super::outcome::{Details, Outcome};
use super::read::Text;
use super::rules;
use super::shape::{Handoff, Task};
use super::warnings::{self, Warning};
use crate::json::utf16_order;

/// The documents to check against each other.
#[derive(Debug, Clone, Copy)]
pub enum Documents<'a> {
    /// A bundle alone, as for `contracts validate`.
    Bundle(Text<'a>),
    /// A task on a bundle, as for `contracts explain`.
    Task {
        /// The bundle.
        bundle: Text<'a>,
        /// The task.
        task: Text<'a>,
    },
    /// A handoff of a task on a bundle, as for `contracts handoff`.
    Handoff {
        /// The bundle.
        bundle: Text<'a>,
        /// The task.
        task: Text<'a>,
        /// The handoff.
        handoff: Text<'a>,
    },
}

/// The format's verdict, and what it lets through.
#[derive(Debug, Clone)]
pub struct Audit {
    /// What [`Documents::check`] says.
    pub outcome: Outcome,
    /// The warnings on each document that is valid.
    pub warnings: Vec<Warning>,
}

/// How far a run came: the details so far, and each document that passed.
#[derive(Default)]
struct Progress {
    details: Option<Details>,
    bundle: Option<Bundle>,
    task: Option<Task>,
    handoff: Option<Handoff>,
}

impl Documents<'_> {
    /// Checks the documents by the format's rules.
    pub fn check(self) -> Outcome {
        self.outcome(&mut Progress::default())
    }

    /// Checks the documents, and looks for risks that the format's rules let through.
    pub fn audit(self) -> Audit {
        let mut passed = Progress::default();
        let outcome = self.outcome(&mut passed);
        let Progress { bundle, task, handoff, .. } = &passed;
        let find = |bundle| warnings::find(bundle, task.as_ref(), handoff.as_ref());
        Audit { outcome, warnings: bundle.as_ref().map_or_default(find) }
    }

    fn outcome(self, progress: &mut Progress) -> Outcome {
        let (kind, verdict) = match self {
            Self::Bundle(bundle) => ("bundle", progress.run(bundle, None, None)),
            Self::Task { bundle, task } => ("explain", progress.run(bundle, Some(task), None)),
            Self::Handoff { bundle, task, handoff } => {
                ("handoff", progress.run(bundle, Some(task), Some(handoff)))
            }
        };
        let mut faults = verdict.err().unwrap_or_default();
        // A stage's faults are all in one document, so the pointers order the paths.
        faults.sort_by(|a, b| {
            utf16_order(&a.path.pointer, &b.path.pointer)
                .then_with(|| a.code.cmp(b.code))
                .then_with(|| utf16_order(&a.message, &b.message))
        });
        Outcome { details: progress.details.take(), kind, faults }
    }
}

impl Progress {
    /// Details belong to the last stage of the question that was asked, pass or fail.
    fn run(
        &mut self,
        bundle: Text<'_>,
        task: Option<Text<'_>>,
        handoff: Option<Text<'_>>,
    ) -> rules::Verdict {
        let (bundle, verdict) = Bundle::check(bundle)?;
        self.details = task.is_none().then(|| Details::Bundle {
            policy_version: bundle.declared.policy_version.0.clone(),
            role_count: bundle.distinct_roles(),
            route_count: bundle.declared.routes.len(),
        });
        verdict?;
        let bundle = &*self.bundle.insert(bundle);

        let Some(task) = task else { return Ok(()) };
        let (task, _): (Task, _) = task.read(Label::Task)?;
        let route = bundle.route(&task.task_type).ok_or_else(|| {
            let message = format!("no route takes `{}` tasks", task.task_type);
            vec![Fault::new("TASK_TYPE_UNROUTED", Label::Task.at("/type"), message)]
        })?;
        let (explanation, verdict) = rules::task(bundle, route, &task);
        self.details = handoff.is_none().then_some(Details::Task(explanation));
        verdict?;
        let task = &*self.task.insert(task);

        let Some(handoff) = handoff else { return Ok(()) };
        let (handoff, _): (Handoff, _) = handoff.read(Label::Handoff)?;
        self.details = Some(Details::Handoff {
            task_id: task.id.to_string(),
            from_agent: handoff.sender.to_string(),
            next_agent: handoff.receiver.to_string(),
            declared_status: handoff.status,
        });
        rules::handoff(bundle, route, task, &handoff)?;
        self.handoff = Some(handoff);
        Ok(())
    }
}
