//! The members of what a rulebook declares.

use crate::model::shape::Shape::{Boolean, Hex32, Id, Name, OneOf, Scalar, Selector, Tagged, Text};
use crate::model::shape::{Member, Shape, optional, required};
use crate::model::{Dialect, Form};
use crate::values::FactType;

fn id() -> Member {
    required("id", Id, "The name that rules and requests use.")
}

fn label() -> Member {
    required("name", Name, "A name for people.")
}

fn optional_label() -> Member {
    optional("name", Text, "A name for people.")
}

fn tags() -> Member {
    optional("tags", Text.list(), "Groups that selectors can name as `tag:…`.")
}

fn synonyms() -> Member {
    optional("synonyms", Text.list(), "Other words for it. They decide nothing.")
}

pub(super) fn authority() -> Shape {
    Shape::object([id(), optional_label()])
}

pub(super) fn action(dialect: Dialect) -> Shape {
    let changed = |value| {
        Shape::object([
            required("fact", Id, "The fact that changes."),
            required("value", value, "To or by what."),
        ])
    };
    let effect = Tagged(
        "op",
        vec![
            (&["move"], Shape::object([])),
            (&["set"], changed(Scalar)),
            (&["add", "subtract"], changed(Shape::NUMBER)),
        ],
    );
    let argument = Shape::object([
        required("fact", Id, "The fact that this argument becomes."),
        optional("required", Boolean, "Whether every call must have it. True if absent."),
    ]);
    let mut members = vec![
        id(),
        optional_label(),
        required("kinds", Text.list().non_empty(), "The kinds of participant that can do it."),
        tags(),
        optional("requires", Text.list(), "Facts that its requests must carry, default or not."),
        optional("effects", effect.list(), "What it changes in a plan."),
    ];
    members.extend(match dialect {
        Dialect::Agents => vec![
            optional(
                "scopes",
                Text.list().non_empty(),
                "The only scopes that it can be called in.",
            ),
            optional("args", argument.map(), "Its arguments. Any other is refused."),
        ],
        Dialect::Robots => vec![synonyms()],
    });
    Shape::Object(members)
}

pub(super) fn area(dialect: Dialect) -> Shape {
    let members = [
        id(),
        label(),
        tags(),
        optional("allowRoles", Text.list(), "The only roles that may act here."),
        optional("denyRoles", Text.list(), "Roles that may never act here."),
    ];
    Shape::object(members.into_iter().chain((dialect == Dialect::Robots).then(synonyms)))
}

pub(super) fn role(dialect: Dialect, form: Form) -> Shape {
    let mut members = vec![
        id(),
        label(),
        required("kind", Name, "The kind of its participants."),
        required(dialect.words().actions, Text.list(), "All that it may do.")
            .optional_if(form == Form::Source),
        tags(),
    ];
    if dialect == Dialect::Robots || form == Form::Source {
        members.push(optional(
            "inherits",
            Text,
            "A role of the same kind whose list it starts from.",
        ));
    }
    members.extend((dialect == Dialect::Robots).then(synonyms));
    Shape::Object(members)
}

pub(super) fn fact() -> Shape {
    Shape::object([
        id(),
        required("type", OneOf(FactType::NAMES), "The type of its values."),
        optional("required", Boolean, "Whether every request must carry it."),
        optional("default", Scalar, "Its value when a request leaves it out."),
        optional("min", Shape::NUMBER, "A number's least value."),
        optional("max", Shape::NUMBER, "A number's greatest value."),
        optional("integer", Boolean, "Whether a number must be whole."),
        optional("values", Text.list(), "An enum's values."),
        optional("description", Text, "What it means."),
        synonyms(),
    ])
}

pub(super) fn limit() -> Shape {
    Shape::object([
        id(),
        optional_label(),
        optional("unit", Text, "What it is measured in."),
        optional("requestedFact", Text, "The number fact that says how much a request asks for."),
        optional("appliesTo", Selector, "What it is meant for. It decides nothing."),
        synonyms(),
    ])
}

pub(super) fn trusted_key() -> Shape {
    Shape::object([
        required("keyId", Id, "The name that approvals give."),
        required("publicKey", Hex32, "An Ed25519 public key."),
        optional("authority", Text, "The authority that its approvals may claim."),
        optional("roleId", Text, "The role that its approvals may claim."),
    ])
}

pub(super) fn builtin() -> Shape {
    Shape::object([
        required("id", Text, "The check's id."),
        required("text", Text, "What it does."),
    ])
}
