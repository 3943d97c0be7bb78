//! Generated tests as a file that is quick to review: one line for each member of a request.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use serde_saphyr::{FlowMap, SerializeError};

use super::Generated;
use crate::authoring::{Expectation, Test};

const NOTE: &str = "\
# Each expectation is what the rulebook answered when this file was written.
# Where that is not what you want, correct the test, and then the rulebook.
";

#[derive(Serialize)]
struct Written<'a> {
    name: &'a str,
    request: IndexMap<&'a str, Member<'a>>,
    expect: FlowMap<&'a Expectation>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Member<'a> {
    Object(FlowMap<&'a Value>),
    Objects(Vec<FlowMap<&'a Value>>),
    Scalar(&'a Value),
}

impl Generated {
    /// The tests as a file, with a note to whoever reviews it.
    pub fn to_yaml(&self) -> Result<String, SerializeError> {
        let tests: Vec<_> = self.suite.tests.iter().map(written).collect();
        Ok(NOTE.to_owned() + &serde_saphyr::to_string(&IndexMap::from([("tests", tests)]))?)
    }
}

fn written(test: &Test) -> Written<'_> {
    let members = test.request.as_object().into_iter().flatten().map(|(key, value)| {
        let member = match value {
            Value::Object(_) => Member::Object(FlowMap(value)),
            Value::Array(entries) => Member::Objects(entries.iter().map(FlowMap).collect()),
            _ => Member::Scalar(value),
        };
        (key.as_str(), member)
    });
    Written { name: &test.name, request: members.collect(), expect: FlowMap(&test.expect) }
}
