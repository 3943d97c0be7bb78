//! Checks a plan's shape, and works out where and when each step happens.

use std::borrow::Cow;

use crate::engine::request::Members;
use crate::json::{Node, Object};
use crate::model::{Action, Dialect, Effect, Fact, Id, Vocabulary};
use crate::values::{FactType, TimeOfDay, Timestamp};

pub(super) struct Plan<'n, 'a> {
    /// The members that a plan shares with a request.
    pub members: Members<'n, 'a>,
    pub initial_facts: Object<'n, 'a>,
    pub history: &'n [Node<'a>],
    /// The fact that tells the time, and what it says at the first step.
    pub clock: Option<(Id<Fact>, TimeOfDay)>,
    /// Not empty.
    pub steps: Vec<Step<'n, 'a>>,
}

pub(super) struct Step<'n, 'a> {
    pub action: Cow<'a, str>,
    pub declared: Option<Id<Action>>,
    pub area: Cow<'a, str>,
    /// Where the participant is afterwards.
    pub position_after: Cow<'a, str>,
    pub facts: Object<'n, 'a>,
    pub args: Option<&'n Node<'a>>,
    pub note: Option<&'n Node<'a>>,
    pub elapsed_seconds: f64,
    pub now: Option<Timestamp>,
}

impl Step<'_, '_> {
    /// Whether it happens where the participant is not.
    pub fn is_broken(&self) -> bool {
        self.area != self.position_after
    }
}

/// A member that may be absent, but is otherwise valid or else an error that says what the plan needs.
fn optional<'n, 'a, T>(
    member: Option<&'n Node<'a>>,
    read: impl FnOnce(&'n Node<'a>) -> Option<T>,
    need: &str,
) -> Result<Option<T>, String> {
    member.map(|member| read(member).ok_or_else(|| need.to_owned())).transpose()
}

impl<'n, 'a> Plan<'n, 'a> {
    /// The error says what the plan needs.
    pub fn read(json: &'n Node<'a>, vocabulary: &Vocabulary) -> Result<Self, String> {
        let members = Members::of(json, vocabulary.dialect);
        members.participant.and_then(Node::as_object).ok_or("a `participant` object")?;
        if vocabulary.dialect == Dialect::Agents && members.names().principal.is_empty() {
            return Err("`principal.id`".into());
        }
        let initial_facts =
            json.get("initialFacts").and_then(Node::as_object).ok_or("an `initialFacts` object")?;
        let objects = |list: &'n Node<'a>| {
            list.as_array().filter(|entries| entries.iter().all(|it| it.as_object().is_some()))
        };
        let history = optional(members.history, objects, "`history` to be a list of objects")?
            .unwrap_or_default();
        let now = optional(
            members.now,
            |now| Timestamp::parse(now.as_str()?),
            "`now` to be a timestamp",
        )?;
        let seconds = |json: &Node<'_>| json.as_f64().filter(|&seconds| seconds >= 0.0);
        let duration = optional(
            json.get("stepDurationSeconds"),
            seconds,
            "`stepDurationSeconds` to be at least 0",
        )?;

        let listed = json
            .get("steps")
            .and_then(Node::as_array)
            .filter(|steps| !steps.is_empty())
            .ok_or("at least one step")?;
        let mut steps: Vec<Step<'n, 'a>> = Vec::with_capacity(listed.len());
        for (index, step) in listed.iter().enumerate() {
            let position = steps.last().map(|last| &last.position_after);
            let step =
                Step::read(step, position, now, index as f64 * duration.unwrap_or(0.0), vocabulary);
            steps.push(step.map_err(|need| format!("{need} at step {index}"))?);
        }
        Ok(Self { members, initial_facts, history, clock: clock(json, vocabulary)?, steps })
    }
}

fn clock(
    plan: &Node<'_>,
    vocabulary: &Vocabulary,
) -> Result<Option<(Id<Fact>, TimeOfDay)>, String> {
    let is_time = |&fact: &Id<Fact>| vocabulary.facts[fact].domain.fact_type() == FactType::Time;
    let time_fact = |name: &Node<'_>| vocabulary.facts.find(name.as_str()?).filter(is_time);
    let Some(fact) = optional(plan.get("clock"), time_fact, "`clock` to name a time fact")? else {
        return Ok(None);
    };
    let start = optional(
        plan.get("startTime"),
        |time| TimeOfDay::parse(time.as_str()?),
        "`startTime` to be a time",
    )?;
    let written_in_now = || TimeOfDay::parse(plan.get("now")?.as_str()?.get(11..16)?);
    Ok(start.or_else(written_in_now).map(|start| (fact, start)))
}

impl<'n, 'a> Step<'n, 'a> {
    fn read(
        json: &'n Node<'a>,
        position: Option<&Cow<'a, str>>,
        start: Option<Timestamp>,
        elapsed_seconds: f64,
        vocabulary: &Vocabulary,
    ) -> Result<Self, String> {
        let (words, is_call) = (vocabulary.dialect.words(), vocabulary.dialect == Dialect::Agents);
        let name_for = |key| format!("a name for `{key}`");
        let action =
            json.get(words.action).and_then(Node::as_name).ok_or_else(|| name_for(words.action))?;
        let area = json
            .get(words.area)
            .map_or(position, Node::as_name)
            .ok_or_else(|| name_for(words.area))?;
        let declared = vocabulary.actions.find(action);
        let moves = is_call
            || declared
                .is_some_and(|action| vocabulary.actions[action].effects.contains(&Effect::Move));
        let after = |start: Timestamp| {
            let millis = (start.millis() as f64 + elapsed_seconds * 1000.0) as i64;
            Timestamp::from_millis(millis).ok_or("a time within the years 0000 to 9999")
        };
        Ok(Self {
            action: action.clone(),
            declared,
            area: area.clone(),
            position_after: position.filter(|_| !moves).unwrap_or(area).clone(),
            facts: optional(json.get("facts"), Node::as_object, "`facts` to be an object")?
                .unwrap_or_default(),
            args: json.get("args").filter(|_| is_call),
            note: json.get("note"),
            elapsed_seconds,
            now: start.map(after).transpose()?,
        })
    }
}
