//! Turns what a client sent into a call and its readings.

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Map, Value};

use super::config::{Argument, Config, Depth, Scope, Tool};
use super::paths::PathError;
use crate::enforce::{Failure, Harness, MalformedCall, Reading, Spend, ToolCall};
use crate::values::Timestamp;

/// How many paths one argument may have, and how many readings one call.
const MOST_READINGS: usize = 1024;

/// How long a string that is bound to a fact may be, for it goes into the log.
const LONGEST_BOUND: usize = 64 << 10;

/// Why a call is refused before the rulebook sees it.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("The gate offers no such tool.")]
    UnlistedTool,
    #[error("The gate lets this tool have no argument `{0}`.")]
    UnlistedArgument(String),
    #[error("The argument `{0}` must be {1}.")]
    Value(String, &'static str),
    #[error("A path in `{0}` is refused: {1}.")]
    Path(String, PathError),
    #[error("The call has no path, and so no scope.")]
    Scopeless,
    #[error("The call has more than {MOST_READINGS} paths or combinations of them to judge.")]
    TooMany,
    #[error(transparent)]
    Malformed(#[from] MalformedCall),
}

impl Refusal {
    /// The id of the check that refuses it.
    pub fn check(&self) -> &'static str {
        match self {
            Self::UnlistedTool => "tool_unlisted",
            Self::Path(..) => "path_refused",
            Self::Malformed(malformed) => malformed.check(),
            _ => "args_wellformed",
        }
    }
}

/// A call as the server would get it, and all that the configuration makes of it.
pub(super) struct Prepared {
    pub call: ToolCall,
    readings: Vec<Reading>,
    spends: Vec<Spend>,
}

impl Harness for Prepared {
    fn readings(&self, _: &ToolCall) -> Result<Vec<Reading>, Failure> {
        Ok(self.readings.clone())
    }

    fn spends(&self, _: &ToolCall) -> Result<Vec<Spend>, Failure> {
        Ok(self.spends.clone())
    }
}

/// What one value of one argument adds to a reading.
#[derive(Default, PartialEq, Eq, Hash)]
struct Part {
    scope: Option<String>,
    facts: Map<String, Value>,
    args: Map<String, Value>,
}

impl Part {
    fn contradicts(&self, other: &Self) -> bool {
        self.scope.as_ref().zip(other.scope.as_ref()).is_some_and(|(own, other)| own != other)
            || self
                .facts
                .iter()
                .any(|(fact, own)| other.facts.get(fact).is_some_and(|it| it != own))
    }
}

impl Config {
    pub(super) fn prepare(
        &self,
        name: &str,
        mut arguments: Map<String, Value>,
        now: Timestamp,
    ) -> Result<Prepared, Refusal> {
        let tool = self.tools.get(name).ok_or(Refusal::UnlistedTool)?;
        let facts = self.facts.clone().into_iter().chain(self.clock.facts(now)).collect();
        let general = Part { scope: given_scope(tool, &arguments)?, facts, ..Part::default() };
        let mut choices = vec![IndexSet::from([general])];
        for (field, value) in &mut arguments {
            let unlisted = || Refusal::UnlistedArgument(field.clone());
            let argument = tool.arguments.get(field).ok_or_else(unlisted)?;
            if argument.bound || argument.path.is_some() || !argument.derived.is_empty() {
                choices.push(self.parts(tool, field, argument, value)?);
            }
        }
        let spends = tool.spends.iter().map(|spend| {
            let amount =
                arguments.get(&spend.argument).and_then(Value::as_f64).filter(|&it| it >= 0.0);
            let amount =
                amount.ok_or_else(|| Refusal::Value(spend.argument.clone(), "a number from 0"))?;
            let ledger = self.clock.ledger(&spend.fact, spend.period, now);
            Ok::<_, Refusal>(Spend { ledger, fact: spend.fact.clone(), amount })
        });
        let (spends, readings) = (spends.try_collect()?, readings(&choices)?);
        Ok(Prepared { call: ToolCall::new(name, arguments)?, readings, spends })
    }

    /// A part for each thing that the argument touches. Paths in `value` are replaced by what they mean.
    fn parts(
        &self,
        tool: &Tool,
        field: &str,
        argument: &Argument,
        value: &mut Value,
    ) -> Result<IndexSet<Part>, Refusal> {
        let must_be = |what| Refusal::Value(field.into(), what);
        let fits_a_fact = match &*value {
            Value::String(text) => text.len() <= LONGEST_BOUND,
            other => other.is_number() || other.is_boolean(),
        };
        if argument.bound && argument.path.is_none() && !fits_a_fact {
            return Err(must_be("a number, true, false or a string of at most 64 KiB"));
        }
        let below = match argument.path {
            Some(depth) => self.resolve(field, value, depth)?,
            None => Vec::new(),
        };
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let items = items.iter().chain(&below).map(Some).pad_using(1, |_| None);
        let parts = items.map(|item| {
            let mut part = Part::default();
            for (fact, derivation) in &argument.derived {
                part.facts.extend(
                    derivation.apply(value, item).map_err(must_be)?.map(|it| (fact.clone(), it)),
                );
            }
            part.args
                .extend(item.filter(|_| argument.bound).map(|item| (field.into(), item.clone())));
            if let (Scope::OfPaths, Some(_), Some(Value::String(path))) =
                (&tool.scope, argument.path, item)
            {
                let scope =
                    self.tree.scope_of(path).map_err(|error| Refusal::Path(field.into(), error))?;
                part.scope = Some(scope.into());
            }
            Ok(part)
        });
        parts.collect()
    }

    /// Resolves a path or a list of them in place, and gives the landmarks that lie below them.
    fn resolve(&self, field: &str, value: &mut Value, depth: Depth) -> Result<Vec<Value>, Refusal> {
        let paths = match value {
            Value::Array(items) if items.len() > MOST_READINGS => return Err(Refusal::TooMany),
            Value::Array(items) => items.as_mut_slice(),
            one => std::slice::from_mut(one),
        };
        let mut below = Vec::new();
        for path in paths {
            let Value::String(path) = path else {
                return Err(Refusal::Value(field.into(), "a path or a list of paths"));
            };
            *path = self
                .tree
                .resolve(path, depth)
                .map_err(|error| Refusal::Path(field.into(), error))?;
            below.extend(self.tree.below(path, depth).map(Value::from));
        }
        Ok(below)
    }
}

/// The scope of a call, unless its paths decide that.
fn given_scope(tool: &Tool, arguments: &Map<String, Value>) -> Result<Option<String>, Refusal> {
    match &tool.scope {
        Scope::Fixed(scope) => Ok(Some(scope.clone())),
        Scope::OfPaths => Ok(None),
        Scope::OfArgument(field, scopes) => {
            let scope =
                arguments.get(field).and_then(Value::as_str).and_then(|value| scopes.get(value));
            let unknown =
                || Refusal::Value(field.clone(), "one of the values that the gate has a scope for");
            scope.cloned().map(Some).ok_or_else(unknown)
        }
    }
}

/// A reading for each way to choose one part of every argument. Where the chosen parts contradict each
/// other, as a source and a destination in two scopes do, each gets its turn to prevail.
fn readings(choices: &[IndexSet<Part>]) -> Result<Vec<Reading>, Refusal> {
    let orders = choices.iter().map(IndexSet::iter).multi_cartesian_product().flat_map(|parts| {
        let (rivals, agreed): (Vec<&Part>, Vec<&Part>) =
            parts.iter().partition(|part| parts.iter().any(|other| part.contradicts(other)));
        let count = rivals.len();
        rivals.into_iter().permutations(count).map(move |rivals| [agreed.clone(), rivals].concat())
    });
    let mut readings = IndexSet::new();
    for (count, parts) in orders.enumerate() {
        if count == MOST_READINGS {
            return Err(Refusal::TooMany);
        }
        readings.insert(Reading {
            scope: parts
                .iter()
                .rev()
                .find_map(|part| part.scope.clone())
                .ok_or(Refusal::Scopeless)?,
            facts: parts.iter().flat_map(|part| part.facts.clone()).collect(),
            args: Some(parts.iter().flat_map(|part| part.args.clone()).collect()),
        });
    }
    Ok(readings.into_iter().collect())
}
