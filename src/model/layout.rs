//! The members of a rulebook and their types, in both dialects and both forms.

use super::shape::Shape::{
    Any, Boolean, Hex32, Id, Name, OneOf, Scalar, Selector, Tagged, Text, Time,
};
use super::shape::{Member, Shape, optional, required};
use super::{Dialect, Form, Otherwise};
use crate::values::{Comparison, DAYS, FactType};

/// The ways in which a rule can have come about: the `kind` of its `source`.
pub const SOURCE_KINDS: &[&str] =
    &["template", "question", "declaration", "manual", "text", "agent", "system", "builtin"];

/// The structure of a whole rulebook.
pub fn rulebook_shape(dialect: Dialect, form: Form) -> Shape {
    let words = dialect.words();
    let filled_in = |member: Member| member.optional_if(form == Form::Source);
    let tags = [words.actions, words.areas, "roles"].map(|list| {
        filled_in(required(
            list,
            Text.list(),
            "Tags that rules may name even while nothing carries them.",
        ))
    });
    let plan_rules = plan_rule(dialect, form).list();
    let mut members = identity(dialect, form);
    members.extend([
        filled_in(required("kinds", Name.list(), "The kinds of participant.")),
        required(
            "authorities",
            authority().list().non_empty(),
            "Who can set rules, highest first.",
        ),
        required(words.actions, action(dialect).list(), "What participants can do."),
        required(words.areas, area(dialect).list().non_empty(), "Where they can do it."),
        required("roles", role(dialect, form).list().non_empty(), "What participants act as."),
        filled_in(required("facts", fact().list(), "What the harness says about a request.")),
        filled_in(required("limits", limit().list(), "The ceilings that rules can set.")),
        filled_in(required("tags", Shape::object(tags), "Declared tags.")),
        filled_in(required(
            "otherwise",
            OneOf(Otherwise::NAMES),
            "The answer to anything undeclared.",
        )),
        optional(
            "trustedKeys",
            trusted_key().list(),
            "The keys whose approvals count. With none, any approval does.",
        ),
        filled_in(required(
            "rules",
            rule_shape(dialect, form).list(),
            "Rules about single requests.",
        )),
        optional(
            "planRules",
            if form == Form::Source { plan_rules } else { plan_rules.non_empty() },
            "Rules about plans.",
        ),
    ]);
    members.extend(match form {
        Form::Source => {
            vec![optional("$schema", Text, "For editors. It is left out of the compiled rulebook.")]
        }
        Form::Compiled => vec![
            required("format", OneOf(Dialect::NAMES), "The dialect."),
            required("builtin", builtin().list(), "The engine's own checks."),
            // The findings are compared with the conflict check's, which says more than a shape could.
            optional("findings", Any, "What the conflict check found."),
            optional("fingerprint", Any, "The SHA-256 of all other members but `findings`."),
        ],
    });
    Shape::Object(members)
}

fn identity(dialect: Dialect, form: Form) -> Vec<Member> {
    let mut names = vec![
        required("id", Name, "A short name for programs."),
        required("name", Name, "A name for people."),
    ];
    match dialect {
        Dialect::Agents => {
            let mission = Shape::object([
                required("id", Name, "The mission's id."),
                required("objective", Text, "What it is for."),
                required("planDigest", Hex32, "The mission's fingerprint."),
            ]);
            names.push(optional("mission", mission, "The mission that was compiled in."));
            names
        }
        Dialect::Robots => {
            let hours = Shape::object([
                required("open", Time, "Opening time."),
                required("close", Time, "Closing time."),
            ]);
            names.push(optional("hours", hours, "Opening hours. They decide nothing."));
            names.push(optional("spatialDomainId", Text, "The site's id in a mapping system."));
            vec![
                required("site", Shape::Object(names), "The place that is governed."),
                optional("template", Text, "The template that it started from."),
                required("answers", Text.map(), "Answers to the template's questions.")
                    .optional_if(form == Form::Source),
            ]
        }
    }
}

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

fn authority() -> Shape {
    Shape::object([id(), optional_label()])
}

fn action(dialect: Dialect) -> Shape {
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

fn area(dialect: Dialect) -> Shape {
    let members = [
        id(),
        label(),
        tags(),
        optional("allowRoles", Text.list(), "The only roles that may act here."),
        optional("denyRoles", Text.list(), "Roles that may never act here."),
    ];
    Shape::object(members.into_iter().chain((dialect == Dialect::Robots).then(synonyms)))
}

fn role(dialect: Dialect, form: Form) -> Shape {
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

fn fact() -> Shape {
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

fn limit() -> Shape {
    Shape::object([
        id(),
        optional_label(),
        optional("unit", Text, "What it is measured in."),
        optional("requestedFact", Text, "The number fact that says how much a request asks for."),
        optional("appliesTo", Selector, "What it is meant for. It decides nothing."),
        synonyms(),
    ])
}

fn trusted_key() -> Shape {
    Shape::object([
        required("keyId", Id, "The name that approvals give."),
        required("publicKey", Hex32, "An Ed25519 public key."),
        optional("authority", Text, "The authority that its approvals may claim."),
        optional("roleId", Text, "The role that its approvals may claim."),
    ])
}

fn builtin() -> Shape {
    Shape::object([
        required("id", Text, "The check's id."),
        required("text", Text, "What it does."),
    ])
}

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

fn plan_rule(dialect: Dialect, form: Form) -> Shape {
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
