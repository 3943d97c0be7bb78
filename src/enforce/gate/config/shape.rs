//! The structure of a gate's configuration.

use super::{Period, RELAYABLE};
use crate::enforce::HistoryOf;
use crate::model::shape::Shape::{Boolean, Name, Number, OneOf, Scalar, Tagged};
use crate::model::shape::{Shape, optional, required};

/// The structure of a gate's configuration.
pub fn config_shape() -> Shape {
    let directory = Shape::object([
        required("path", Name, "A directory, relative to this file."),
        required("scope", Name, "The scope of all below it that no deeper entry covers."),
    ]);
    let clock = Shape::object([
        optional("time", Name, "The fact that gets the time of day."),
        optional("day", Name, "The fact that gets the day of the week."),
        optional("utcOffsetMinutes", whole(-1439.0, 1439.0), "Local time less UTC; 0 if absent."),
    ]);
    let seconds = Number { min: 0.001, max: 86_400.0, whole: false };
    Shape::object([
        required("version", whole(1.0, 1.0), "The version of this format: 1."),
        required("session", session(), "Who calls through this gate."),
        required("store", Name, "The SQLite file, relative to this one. Gates may share it."),
        required("log", Name, "The log for `backtest`, relative to this file."),
        optional("history", OneOf(HistoryOf::NAMES), "Whose calls count; `principal` if absent."),
        optional("planRules", OneOf(&["refuse", "ignore"]), "`ignore` starts despite plan rules."),
        optional("timeoutSeconds", seconds, "How long a call may take; 60 if absent."),
        optional("facts", Scalar.map(), "Facts that are the same for every call."),
        optional("clock", clock, "Facts that come from the gate's clock."),
        optional("directories", directory.list(), "The scopes of paths."),
        optional("base", Name, "Where relative paths start; the first directory if absent."),
        optional("forward", OneOf(RELAYABLE).list(), "Requests that reach the server unjudged."),
        required("tools", tool().map(), "The tools that may be called. Any other is refused."),
    ])
}

fn whole(min: f64, max: f64) -> Shape {
    Number { min, max, whole: true }
}

fn session() -> Shape {
    let id = || required("id", Name, "Its id, which approvals and the log name.");
    let role = || required("roleId", Name, "A role of the rulebook.");
    let participant = [id(), optional("kind", Name, "Its role's kind."), role()];
    Shape::object([
        required("principal", Shape::object([id()]), "For whom the agent acts."),
        required("participant", Shape::object(participant), "The agent."),
        optional(
            "delegation",
            Shape::object([id(), role()]).list(),
            "Who delegated to it, in order.",
        ),
    ])
}

fn tool() -> Shape {
    let by_argument = Shape::object([
        required("argument", Name, "One of the tool's arguments."),
        required("scopes", Name.map().non_empty(), "The scope of each value that it may have."),
    ]);
    let scope = vec![
        (&["fixed"][..], Shape::object([required("is", Name, "A scope of the rulebook.")])),
        (&["paths"], Shape::object([])),
        (&["argument"], by_argument),
    ];
    let spend = Shape::object([
        required("argument", Name, "The argument that says how much."),
        required("fact", Name, "The fact that gets the principal's total, this call included."),
        required("per", OneOf(Period::NAMES), "When the total starts again from 0."),
    ]);
    Shape::object([
        required("scope", Tagged("from", scope), "How the scope of a call is found."),
        optional("arguments", argument().map(), "The arguments it may have. Any other is refused."),
        optional("limits", Name.map(), "For each limit, the argument that it clamps."),
        optional("spends", spend.list(), "The totals that it adds to."),
    ])
}

fn argument() -> Shape {
    let meaning = "The facts that are derived from it.";
    let path = Shape::object([
        optional("derive", derivations(true), meaning),
        optional("shallow", Boolean, "The tool does not reach below a directory that it is given."),
    ]);
    let uses = vec![
        (&["bound"][..], Shape::object([optional("derive", derivations(false), meaning)])),
        (&["path"], path),
        (&["source"], Shape::object([required("derive", derivations(false).non_empty(), meaning)])),
        (&["opaque"], Shape::object([])),
    ];
    Tagged("use", uses)
}

fn derivations(of_path: bool) -> Shape {
    let fact = || required("fact", Name, "The fact that gets the result.");
    let pattern = required("pattern", Name, "A regular expression, which may match anywhere.");
    let directory = required("directory", Name, "A directory, relative to this file.");
    let own = if of_path {
        (&["under"][..], Shape::object([fact(), directory]))
    } else {
        (&["domain"][..], Shape::object([fact()]))
    };
    let shared = [
        (&["length"][..], Shape::object([fact()])),
        (&["pattern"], Shape::object([fact(), pattern])),
    ];
    Tagged("by", shared.into_iter().chain([own]).collect()).list()
}
