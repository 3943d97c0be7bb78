//! The result of a check, and the format's two ways of writing it.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::fault::Fault;
use super::shape::{AuthorityMode, HandoffStatus};

/// What a check of declarations can never vouch for. Every result says so, member by member.
const DISCLAIMERS: [&str; 7] = [
    "execution_authorized",
    "runtime_enforcement",
    "identity_verified",
    "evidence_verified",
    "source_files_checked",
    "sensitive_data_scanned",
    "output_schema_validated",
];

/// Whether documents agree. It is no authority to run anything.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// What the documents declare, if the run came as far as its last stage.
    pub details: Option<Details>,
    /// The question: `bundle`, `explain` or `handoff`.
    pub kind: &'static str,
    /// The faults of the stage that failed, by path, code and message.
    pub faults: Vec<Fault>,
}

/// What the documents declare.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Details {
    /// Of a bundle.
    Bundle {
        /// The bundle's own name for its edition.
        policy_version: String,
        /// How many distinct role ids it has.
        role_count: usize,
        /// How many routes it has.
        route_count: usize,
    },
    /// Of a task.
    Task(Explanation),
    /// Of a handoff.
    Handoff {
        /// The task's own id.
        task_id: String,
        /// The sender.
        from_agent: String,
        /// The receiver.
        next_agent: String,
        /// The status that the sender claims.
        declared_status: HandoffStatus,
    },
}

/// Who takes on a task, and with what authority.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Explanation {
    /// The bundle's own name for its edition.
    pub policy_version: String,
    /// The task's id.
    pub task_id: String,
    /// The type that picked the route.
    pub task_type: String,
    /// The role that answers for the result.
    pub accountable: String,
    /// The roles that do the work, in the route's order.
    pub executors: Vec<String>,
    /// The roles that review it, in the route's order.
    pub reviewers: Vec<String>,
    /// Whether the route asks for a person's approval.
    pub human_approval_required: bool,
    /// Everyone on the route, by id.
    pub roles: Vec<Participant>,
}

/// One role on a task's route.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Participant {
    /// The role's id.
    pub id: String,
    /// How much it may change.
    pub authority_mode: AuthorityMode,
    /// What it is granted.
    pub capabilities: Vec<String>,
    /// What it is denied.
    pub prohibited_capabilities: Vec<String>,
    /// Where it may write.
    pub allowed_write_scopes: Vec<String>,
    /// The inputs that it needs for this task.
    pub required_inputs: Vec<String>,
    /// Those of them that the task leaves out or blank.
    pub missing_inputs: Vec<String>,
    /// What it must or may read, by id.
    pub knowledge_references: Vec<Knowledge>,
}

/// Something that a role should read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Knowledge {
    /// What roles call it.
    pub id: String,
    /// Its address, as written.
    pub uri: String,
}

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    details: &'a Option<Details>,
    tool: &'static str,
    version: &'static str,
    kind: &'static str,
    valid: bool,
    #[serde(flatten)]
    disclaimers: Map<String, Value>,
    errors: &'a [Fault],
}

impl Outcome {
    /// Whether there is no fault.
    pub fn is_valid(&self) -> bool {
        self.faults.is_empty()
    }

    /// The format's result object.
    pub fn to_value(&self) -> Value {
        json!(Written {
            details: &self.details,
            tool: env!("CARGO_PKG_NAME"),
            version: env!("CARGO_PKG_VERSION"),
            kind: self.kind,
            valid: self.is_valid(),
            disclaimers: DISCLAIMERS.iter().map(|&name| (name.into(), false.into())).collect(),
            errors: &self.faults,
        })
    }

    /// The format's JSON output, with its last line feed.
    pub fn to_json(&self) -> String {
        printable(format!("{:#}", self.to_value()).split('\n'))
    }

    /// The format's text output, with its last line feed.
    pub fn to_text(&self) -> String {
        let verdict = if self.is_valid() { "PASS" } else { "FAIL" };
        let mut lines =
            vec![format!("{verdict}: {} (declarations only; execution NOT authorized)", self.kind)];
        if let Some(Details::Task(task)) = &self.details {
            lines.extend([
                format!("Accountable: {}", task.accountable),
                format!("Implementers: {}", task.executors.join(", ")),
                format!("Reviewers: {}", task.reviewers.join(", ")),
                format!("Human approval required: {}", task.human_approval_required),
            ]);
            lines.extend(task.roles.iter().map(|role| {
                let Participant { id, authority_mode: mode, .. } = role;
                let allowed = role.capabilities.join(", ");
                let prohibited = role.prohibited_capabilities.join(", ");
                format!("Role {id}: {mode}; allowed=[{allowed}]; prohibited=[{prohibited}]")
            }));
        }
        lines.extend(
            self.faults.iter().map(|it| format!("{} {}: {}", it.code, it.path, it.message)),
        );
        printable(lines.iter().map(String::as_str))
    }
}

/// The format's one line for a usage or file error, with its line feed.
pub fn refusal_line(message: &str) -> String {
    let refusal = json!({
        "valid": false, "execution_authorized": false, "error": "CLI_ERROR", "message": message
    });
    printable([refusal.to_string().as_str()])
}

/// Joins lines, writing what could steer a terminal or reorder a line as a JSON escape.
fn printable<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines {
        for c in line.chars() {
            match u32::from(c) {
                code @ (..=0x1f
                | 0x7f..=0x9f
                | 0x61c
                | 0x200e..=0x200f
                | 0x2028..=0x202e
                | 0x2066..=0x2069) => text += &format!("\\u{code:04x}"),
                _ => text.push(c),
            }
        }
        text.push('\n');
    }
    text
}
