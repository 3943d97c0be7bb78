//! A file of tests: named requests, and the answers that they should get.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;
use serde_json::Value;

use crate::engine::{Decider, Decision, Engine, Status};
use crate::model::shape::{Shape, UnknownMembers, optional, required};
use crate::model::{Problem, ProblemCode, Problems};
use crate::values::Number;

/// The tests of one file.
#[derive(Debug, Clone, Serialize)]
pub struct Suite {
    /// In the order written.
    pub tests: Vec<Test>,
}

/// A request, and the answer that it should get.
#[derive(Debug, Clone, Serialize)]
pub struct Test {
    /// What reports call it.
    pub name: String,
    /// The request, as `eval` takes it.
    pub request: Value,
    /// Whether to decide it as if every wait for an approval were cleared.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// The answer.
    pub expect: Expectation,
}

/// An answer, or as much of one as a test cares about.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Expectation {
    /// The status.
    pub status: Status,
    /// Exactly the rules and built-in checks that decide, in any order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Vec<String>>,
    /// Exactly the limits to run under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<BTreeMap<String, Number>>,
}

/// The structure of a file of tests.
pub fn suite_shape() -> Shape {
    let expectation = Shape::object([
        required("status", Shape::OneOf(Status::NAMES), "The decision's status."),
        optional("rules", Shape::Name.list(), "Exactly the rules and built-in checks that decide."),
        optional("limits", Shape::AMOUNT.map(), "Exactly the limits to run under."),
    ]);
    let test = Shape::object([
        required("name", Shape::Name, "What reports call it."),
        required("request", Shape::Any.map(), "The request, as `eval` takes it."),
        optional("approved", Shape::Boolean, "Whether to take every approval as given."),
        required("expect", expectation, "The answer that it should get."),
    ]);
    Shape::object([
        required("tests", test.list().non_empty(), "The tests."),
        optional("$schema", Shape::Text, "For editors."),
    ])
}

impl Suite {
    /// Reads a file of tests for `rulebook`. The error has every problem.
    pub fn read(document: &Value, rulebook: &Engine) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(document);
        suite_shape().check(document, &mut problems, UnknownMembers::Refuse);
        let mut names = HashSet::default();
        let mut tests = Vec::new();
        for test in document["tests"].as_array().into_iter().flatten() {
            let expect = Expectation::read(&test["expect"], rulebook, &mut problems);
            let Some(name) = test["name"].as_str() else { continue };
            if !names.insert(name) {
                let message = format!("an earlier test is called `{name}`");
                problems.at(&test["name"], ProblemCode::DuplicateId, message);
            }
            let (request, approved) = (test["request"].clone(), test["approved"] == true);
            tests.extend(expect.map(|expect| Test {
                name: name.into(),
                request,
                approved,
                expect,
            }));
        }
        problems.or(Self { tests })
    }
}

impl Expectation {
    fn read<'d>(json: &'d Value, rulebook: &Engine, problems: &mut Problems<'d>) -> Option<Self> {
        let dialect = rulebook.dialect();
        let builtins = dialect.builtins().iter().map(|check| check.id(dialect));
        let rules = json["rules"].as_array().map(|entries| {
            let ids = entries.iter().filter_map(|entry| Some((entry, entry.as_str()?)));
            ids.map(|(entry, id)| {
                if rulebook.rules().find(id).is_none() && !builtins.clone().any(|it| it == id) {
                    let known =
                        rulebook.rules().names().chain(builtins.clone().map(|it| it as &str));
                    problems.unknown_name(entry, "rule", id, known);
                }
                id.to_owned()
            })
            .collect()
        });
        let declared = &rulebook.vocabulary().limits;
        let limits = json["limits"].as_object().map(|members| {
            let limits = members.iter().filter_map(|(id, value)| {
                if declared.find(id).is_none() {
                    problems.unknown_name(value, "limit", id, declared.names());
                }
                Some((id.clone(), Number(value.as_f64()?)))
            });
            limits.collect()
        });
        Some(Self { status: Status::named(json["status"].as_str()?)?, rules, limits })
    }

    /// All of a decision. The built-in checks that every ALLOW passes are not among its rules.
    pub(super) fn of(decision: &Decision<'_, '_>, rulebook: &Engine) -> Self {
        let status = decision.status();
        let deciders = decision
            .reasons()
            .filter(|by| status != Status::Allow || matches!(by, Decider::Rule(_)));
        let declared = &rulebook.vocabulary().limits;
        let limits =
            decision.limits().iter().map(|&(id, most)| (declared[id].id.clone(), Number(most)));
        Self {
            status,
            rules: Some(deciders.map(|by| by.id(rulebook).to_owned()).collect()),
            limits: status.may_run().then(|| limits.collect()),
        }
    }
}
