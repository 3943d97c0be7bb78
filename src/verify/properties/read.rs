//! Reads a properties file, and finds every problem in it.

use foldhash::HashSet;
use itertools::Itertools;
use serde_json::Value;

use super::{Claim, Properties, Property};
use crate::engine::{Engine, Index, Status};
use crate::model::read::{Reader, items, strings};
use crate::model::shape::Shape::{Boolean, Name, OneOf, Selector, Text};
use crate::model::shape::{Shape, UnknownMembers, optional, required};
use crate::model::{Dialect, Problem, ProblemCode, Problems, condition_shape, history_shape};
use crate::rulebook::Rulebook;

const CLAIMS: [&str; 4] = ["always", "sometimes", "limitAtMost", "approvalBy"];

/// The structure of a properties file.
pub fn properties_shape(dialect: Dialect) -> Shape {
    let statuses = || OneOf(Status::NAMES).list().non_empty();
    let property = Shape::object([
        required("id", Name, "The name that results give."),
        optional("text", Text, "The property in words. It decides nothing."),
        optional("description", Text, "More about it. It decides nothing."),
        optional("who", Selector, "The roles that it is about. All, if absent."),
        optional("does", Selector, "What it is about. Everything, undeclared or not, if absent."),
        optional("where", Selector, "Where. Everywhere, if absent."),
        optional("when", condition_shape().list(), "Conditions on facts, after defaults."),
        optional("history", history_shape(dialect).list(), "Conditions on what happened before."),
        optional("absent", Text.list(), "Facts that the request leaves out."),
        optional("always", statuses(), "Claims that every such request gets one of these."),
        optional("sometimes", statuses(), "Claims that some such request gets one of these."),
        optional("approved", Boolean, "Whether `always` or `sometimes` is meant once approved."),
        optional(
            "limitAtMost",
            Shape::AMOUNT.map().non_empty(),
            "Claims that whenever it may run, each limit is present and no higher.",
        ),
        optional(
            "approvalBy",
            Text,
            "Claims that it never runs without an approval by this authority or a higher one.",
        ),
    ]);
    Shape::object([
        optional("$schema", Text, "For editors."),
        required("properties", property.list().non_empty(), "What the rulebook must satisfy."),
    ])
}

impl Properties {
    /// Reads a properties file in the terms of `rulebook`. The error has every problem.
    pub fn read(document: &Value, rulebook: &Rulebook) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(document);
        properties_shape(rulebook.dialect()).check(document, &mut problems, UnknownMembers::Refuse);
        let mut model = rulebook.model().clone();
        let mut reader = Reader { vocabulary: &mut model.vocabulary, problems: &mut problems };
        let (mut list, mut ids) = (Vec::new(), HashSet::default());
        for json in items(document, "properties").filter(|json| json.is_object()) {
            if let Some(id) = json["id"].as_str().filter(|&id| !ids.insert(id)) {
                let message = format!("the id `{id}` is already taken");
                reader.problems.at(&json["id"], ProblemCode::DuplicateId, message);
            }
            list.extend(property(json, &mut reader));
        }
        let mut problems = problems.finish();
        // A property that selects nothing is not invalid but vacuous.
        problems.retain(|problem| problem.code != ProblemCode::ImpossibleCondition);
        if !problems.is_empty() {
            return Err(problems);
        }
        let index = Index::of(&model);
        Ok(Self { engine: Engine::new(model, index, rulebook.fingerprint().clone()), list })
    }
}

fn property<'d>(json: &'d Value, reader: &mut Reader<'_, 'd>) -> Option<Property> {
    let selection = reader.selection(json);
    let fact = |name| reader.vocabulary.facts.resolve(name, "fact", reader.problems);
    let absent = items(json, "absent").filter_map(fact).collect();
    let claim = claim(json, reader)?;
    Some(Property { id: json["id"].as_str()?.into(), selection, absent, claim, json: json.clone() })
}

fn claim<'d>(json: &'d Value, reader: &mut Reader<'_, 'd>) -> Option<Claim> {
    let Reader { vocabulary, problems } = reader;
    let Ok(kind) = CLAIMS.into_iter().filter(|kind| json.get(kind).is_some()).exactly_one() else {
        let message = format!("a property makes exactly one claim: `{}`", CLAIMS.join("`, `"));
        problems.at(json, ProblemCode::InvalidValue, message);
        return None;
    };
    let statuses = strings(json, kind).filter_map(Status::named).collect();
    let approved = json["approved"] == true;
    if let Some(flag) = json.get("approved").filter(|_| !matches!(kind, "always" | "sometimes")) {
        let message = format!("`approved` does not go with `{kind}`, which covers both cases");
        problems.at(flag, ProblemCode::InvalidValue, message);
    }
    Some(match kind {
        "always" => Claim::Always { statuses, approved },
        "sometimes" => Claim::Sometimes { statuses, approved },
        "approvalBy" => {
            Claim::ApprovalBy(vocabulary.authorities.resolve(&json[kind], "authority", problems)?)
        }
        _ => {
            let bound = |(name, most): (&String, &'d Value)| {
                let limit = vocabulary.limits.find(name);
                if limit.is_none() {
                    problems.unknown_name(most, "limit", name, vocabulary.limits.names());
                }
                limit.zip(most.as_f64())
            };
            Claim::LimitAtMost(json[kind].as_object()?.iter().filter_map(bound).collect())
        }
    })
}
