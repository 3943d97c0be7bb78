//! Tells which format a document is in, and answers for one that is in neither.

use serde_json::Value;

use crate::engine::{Explanation, PlanResult};
use crate::json::Node;
use crate::model::shape::describe;
use crate::model::{Builtin, Dialect, Form, Problem, ProblemCode};

/// The dialect and form that a document claims, by its `format` or else by having `tools` or `site`.
pub fn format_of(document: &Value) -> Result<(Dialect, Form), Problem> {
    let Some(format) = document.get("format") else {
        return match (document.get("tools"), document.get("site")) {
            (Some(_), _) => Ok((Dialect::Agents, Form::Source)),
            (None, Some(_)) => Ok((Dialect::Robots, Form::Source)),
            (None, None) => {
                let mut problem =
                    Problem::new(ProblemCode::UnsupportedFormat, "", "this is no rulebook");
                problem.help("a source for agents has `tools`, one for robots has `site`, and a compiled rulebook has `format`");
                Err(problem)
            }
        };
    };
    format.as_str().and_then(Dialect::named).map(|dialect| (dialect, Form::Compiled)).ok_or_else(|| {
        let message = format!("the format {} is not one that ruleproof reads", describe(format));
        let mut problem = Problem::new(ProblemCode::UnsupportedFormat, "/format", message);
        problem.help(if format == "robot-domain-rules/3" {
            format!("that is the specification's name; the format string is `{}`", Dialect::Robots)
        } else {
            let known = Dialect::NAMES.join("` and `");
            format!("it reads `{known}`: recompile the rulebook from its source, and issue its approvals again")
        });
        problem
    })
}

/// A rulebook in some other format. It cannot be read, so it blocks everything.
#[derive(Debug, Clone)]
pub struct ForeignFormat {
    reason: String,
    claimed_fingerprint: String,
}

impl ForeignFormat {
    /// The dialect whose words the formats use for these answers.
    const WORDS: Dialect = Dialect::Robots;

    /// If `document` names a `format` that is neither dialect's.
    pub fn of(document: &Value) -> Option<Self> {
        let problem = format_of(document).err().filter(|_| document.get("format").is_some())?;
        let claimed_fingerprint = document["fingerprint"].as_str().unwrap_or_default().into();
        Some(Self {
            reason: Problem { path: String::new(), ..problem }.to_string(),
            claimed_fingerprint,
        })
    }

    /// Its answer to any request.
    pub fn decision(&self) -> Explanation<'_> {
        Explanation::blocked(
            Builtin::RulebookVersion.id(Self::WORDS),
            Builtin::SET_BY,
            &self.reason,
            &self.claimed_fingerprint,
        )
    }

    /// Its answer to a plan.
    pub fn plan_result(&self, plan: &Node<'_>) -> PlanResult<'_> {
        PlanResult::refused(
            plan,
            Self::WORDS,
            Builtin::RulebookVersion,
            self.reason.clone(),
            &self.claimed_fingerprint,
        )
    }
}
