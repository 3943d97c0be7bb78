//! The members of a rulebook and their types, in both dialects and both forms.

mod declarations;
mod rules;

pub use self::rules::{SOURCE_KINDS, condition_shape, history_shape, rule_shape};

use self::declarations::{action, area, authority, builtin, fact, limit, role, trusted_key};
use self::rules::plan_rule;
use super::shape::Shape::{Any, Hex32, Name, OneOf, Text, Time};
use super::shape::{Member, Shape, optional, required};
use super::{Dialect, Form, Otherwise};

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
