//! The members of rules and plan rules.

use crate::model::shape::Shape::{Boolean, Id, Name, OneOf, Scalar, Selector, Tagged, Text, Time};
use crate::model::shape::{Member, Shape, optional, required};
use crate::model::{Dialect, Form};
use crate::values::{Comparison, DAYS};

/// The ways in which a rule can have come about: the `kind` of its `source`.
pub const SOURCE_KINDS: &[&str] =
    &["template", "question", "declaration", "manual", "text", "agent", "system", "builtin"];

/// The members that rules and plan rules share.
fn rule_members(form: Form) -> Vec<Member> {
    let source = Shape::object([
        required("kind", OneOf(SOURCE_KINDS), "How it came about."),
        optional("ref", Text, "From what."),
    ]);
    vec![
        required("id", Name, "The name that decisions and findings give."),
        required("text", Name, "The rule in words. It decides nothing."),
        required("setBy", Id, "The authority behind it."),
        required("who", Selector, "The roles that it applies to."),
        optional("reason", Text, "What a decision says, if not `text`."),
        required("source", source, "Where the rule came from.").optional_if(form == Form::Source),
    ]
}

/// The structure of one rule.
pub fn rule_shape(dialect: Dialect, form: Form) -> Shape {
    let waits = vec![
        (
            &["approval"][..],
            Shape::object([optional(
                "by",
                Name,
                "An authority, a role or `tag:…`. Anyone if absent.",
            )]),
        ),
        (&["condition"], Shape::object([])),
    ];
    let outcome = Tagged(
        "answer",
        vec![
            (&["allow"], Shape::object([])),
            (
                &["limit"],
                Shape::object([required(
                    "limits",
                    Shape::AMOUNT.map().non_empty(),
                    "A ceiling for each limit.",
                )]),
            ),
            (&["wait"], Tagged("for", waits)),
            (&["deny"], Shape::object([optional("instead", Name, "What to do instead.")])),
        ],
    );
    Shape::object(rule_members(form).into_iter().chain([
        required("does", Selector, "What it applies to."),
        required("where", Selector, "Where it applies."),
        optional("when", condition_shape().list(), "Conditions on facts. All must hold."),
        optional(
            "history",
            history_shape(dialect).list(),
            "Conditions on what happened before. All must hold.",
        ),
        required("then", outcome, "Its answer. The strictest of all matching rules wins."),
        optional("never", Boolean, "Whether this deny is decided before anything else."),
    ]))
}

/// The structure of one entry of `when`.
pub fn condition_shape() -> Shape {
    let on_fact = |operands: &[Member]| {
        Shape::Object([&[required("fact", Id, "The fact to test.")], operands].concat())
    };
    let span = [
        required("from", Time, "The first minute."),
        required("to", Time, "The minute after the last."),
    ];
    Tagged(
        "op",
        vec![
            (
                Comparison::NAMES,
                on_fact(&[required("value", Scalar, "The value to compare with.")]),
            ),
            (
                &["in"],
                on_fact(&[required("values", Scalar.list().non_empty(), "The values that pass.")]),
            ),
            (&["between"], on_fact(&span)),
            (
                &["days"],
                on_fact(&[required("days", OneOf(DAYS).list().non_empty(), "The days that pass.")]),
            ),
        ],
    )
}

/// The structure of one entry of `history`.
pub fn history_shape(dialect: Dialect) -> Shape {
    let words = dialect.words();
    Shape::object([
        required(words.actions, Selector, "What to count."),
        optional(words.areas, Selector, "Count only here."),
        optional(words.same_area, Boolean, "Count only where the request is."),
        optional(
            "withinMinutes",
            Shape::Number { min: 1.0, max: 1440.0, whole: false },
            "Count only this far back.",
        ),
        required("op", OneOf(Comparison::NAMES), "How the count compares with `value`."),
        required("value", Shape::COUNT, "The count to compare with."),
    ])
}

pub(super) fn plan_rule(dialect: Dialect, form: Form) -> Shape {
    let words = dialect.words();
    let actions = required(words.actions, Selector, "The steps in question.");
    let order = [
        required("first", Selector, "One of these must come first."),
        required("then", Selector, "The steps that need it."),
        optional(words.same_area, Boolean, "Whether both must be in one place."),
    ];
    let check = Tagged(
        "kind",
        vec![
            (
                &["ends_in"],
                Shape::object([required(words.areas, Selector, "Where the plan may end.")]),
            ),
            (&["ends_with"], Shape::object([actions.clone()])),
            (&["before"], Shape::object(order)),
            (
                &["at_most", "at_least"],
                Shape::object([actions, required("count", Shape::COUNT, "How many steps.")]),
            ),
        ],
    );
    Shape::object(rule_members(form).into_iter().chain([required(
        "check",
        check,
        "What it asks of a plan.",
    )]))
}
