//! The structure of requests, plans and events, for editors.
//!
//! The engine does not check against these: it answers any JSON, and passes over members that mean
//! nothing. An editor does better to point at them.

use crate::model::Dialect;
use crate::model::shape::Shape::{Any, Name, OneOf, Text, Time, Timestamp};
use crate::model::shape::{Member, Shape, optional, required};

/// The structure of a request.
pub fn request_shape(dialect: Dialect) -> Shape {
    let words = dialect.words();
    let own = [
        required(words.action, Name, "What it asks to do."),
        required(words.area_id, Name, "Where."),
        required(
            "facts",
            Any.map(),
            "The value of each fact, and any approvals under `approvedBy`.",
        ),
        match dialect {
            Dialect::Agents => arguments(),
            Dialect::Robots => {
                optional("targetRobotId", Name, "Stands in for a fact of this name.")
            }
        },
    ];
    Shape::object(context(dialect).into_iter().chain(own))
}

/// The structure of a plan.
pub fn plan_shape(dialect: Dialect) -> Shape {
    let words = dialect.words();
    let step = [
        required(words.action, Name, "What the step does."),
        optional(
            words.area,
            Name,
            "Where, if not where the participant is. The first step needs it.",
        ),
        optional("facts", Any.map(), "Facts that hold from this step on."),
        optional("note", Text, "For people. It decides nothing."),
    ];
    let step = Shape::object(step.into_iter().chain((dialect == Dialect::Agents).then(arguments)));
    Shape::object(context(dialect).into_iter().chain([
        required("initialFacts", Any.map(), "The facts before the first step."),
        required("steps", step.list().non_empty(), "What it does, in order."),
        optional("clock", Name, "The time fact that advances with the steps."),
        optional("startTime", Time, "Its value at the first step."),
        optional("stepDurationSeconds", Shape::AMOUNT, "How long each step takes."),
    ]))
}

/// The structure of one event of a log.
pub fn event_shape(dialect: Dialect) -> Shape {
    Shape::object([
        required("at", Timestamp, "When it was asked."),
        required("request", request_shape(dialect), "What was asked."),
        optional(
            "outcome",
            OneOf(&["happened", "did_not_happen", "unknown"]),
            "What became of it.",
        ),
    ])
}

fn arguments() -> Member {
    optional("args", Any.map(), "The call's arguments.")
}

/// The members that requests and plans share.
fn context(dialect: Dialect) -> Vec<Member> {
    let words = dialect.words();
    let role = || required("roleId", Name, "The role that it acts as.");
    let mut participant = vec![
        optional("id", Name, "Who it is. An approval needs this."),
        required("kind", Name, "The kind of its role."),
        role(),
    ];
    let entry = Shape::object([
        required(words.action, Name, "What it did."),
        required(words.area_id, Name, "Where."),
        optional("at", Timestamp, "When. A rule with a window needs this."),
    ]);
    let mut members = vec![
        optional("now", Timestamp, "The present. The engine has no clock."),
        optional("history", entry.list(), "What the participant did before."),
        optional("consumedApprovals", Text.list(), "The nonces of approvals that are used up."),
    ];
    if dialect == Dialect::Agents {
        let id = || required("id", Name, "Who it is.");
        participant.push(optional("delegatedBy", Name, "The id of the last link of `delegation`."));
        members.extend([
            required("principal", Shape::object([id()]), "On whose behalf it acts."),
            optional(
                "delegation",
                Shape::object([id(), role()]).list().non_empty(),
                "Who passed the work on.",
            ),
        ]);
    }
    members.insert(0, required("participant", Shape::Object(participant), "Who asks."));
    members
}
