//! Reading a concrete request.

use foldhash::HashMap;
use jiff::civil::DateTime;
use serde_json::Value;

use super::fact::minute_of;
use super::json::list;
use super::{Datum, Vocabulary};

/// A request that the built-in checks of shape, arguments and facts let through.
#[derive(Debug)]
pub struct Request<'a> {
    pub role: usize,
    pub action: usize,
    pub area: usize,
    /// Those that it gives, as facts or as arguments, before defaults.
    pub facts: HashMap<&'a str, Datum>,
    /// `None` unless it has `now` and a dated history.
    pub history: Option<Vec<Entry>>,
}

impl Request<'_> {
    /// Its role, action and area.
    pub fn site(&self) -> [usize; 3] {
        [self.role, self.action, self.area]
    }
}

/// Something that a participant did.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub action: usize,
    pub area: usize,
    /// Milliseconds before `now`.
    pub age: i64,
}

fn name(value: &Value) -> Option<&str> {
    value.as_str().filter(|name| !name.is_empty())
}

/// Milliseconds since 1970.
fn instant(timestamp: &Value) -> Option<i64> {
    let text = timestamp.as_str()?;
    let (local, zone) = text.split_at_checked(text.len().saturating_sub("+HH:MM".len()))?;
    let (local, minutes_ahead) = match (zone.strip_prefix('+'), zone.strip_prefix('-')) {
        (Some(ahead), _) => (local, i64::from(minute_of(ahead)?)),
        (_, Some(behind)) => (local, -i64::from(minute_of(behind)?)),
        _ => (text.trim_suffix('Z'), 0),
    };
    let since = local
        .parse::<DateTime>()
        .ok()?
        .duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0));
    Some(i64::try_from(since.as_nanos().div_euclid(1_000_000)).ok()? - minutes_ahead * 60_000)
}

impl Vocabulary {
    /// `None` if the request is refused before any rule is looked at, has no participant id, or is delegated.
    pub fn read_request(&self, request: &Value) -> Option<Request<'_>> {
        let participant = &request["participant"];
        name(&participant["id"])?;
        let area = if self.words.calls_tools {
            name(&request["principal"]["id"])?;
            if request.get("delegation").or(participant.get("delegatedBy")).is_some() {
                return None;
            }
            &request[self.words.area]
        } else {
            request.get(self.words.area).unwrap_or(&request["zoneId"])
        };
        let action = self.action_named(name(&request[self.words.action])?)?;
        let role =
            (name(&participant["roleId"])?.to_owned(), name(&participant["kind"])?.to_owned());
        Some(Request {
            role: self.names.roles.get_index_of(&role)?,
            action,
            area: self
                .names
                .areas
                .get_index_of(name(area)?)
                .filter(|&area| self.areas.declared.contains(area))?,
            facts: self.read_facts(request, action)?,
            history: self.read_history(request),
        })
    }

    fn action_named(&self, name: &str) -> Option<usize> {
        self.names.actions.get_index_of(name).or_else(|| self.actions.declared.zeroes().next())
    }

    fn read_facts(&self, request: &Value, action: usize) -> Option<HashMap<&str, Datum>> {
        let stated = request["facts"].as_object()?;
        let arguments = &self.about[action].arguments;
        if let Some(args) = request.get("args").filter(|_| self.words.calls_tools) {
            let is_bound =
                |field: &String| arguments.values().any(|argument| argument.field == *field);
            if !args.as_object()?.keys().all(is_bound) && self.actions.declared.contains(action) {
                return None;
            }
        }
        let mut facts = HashMap::default();
        for (id, fact) in &self.facts {
            let argument = arguments.get(id);
            let value = match (
                argument.and_then(|argument| request["args"].get(&argument.field)),
                stated.get(id),
            ) {
                (Some(_), Some(_)) => return None,
                (None, _) if argument.is_some_and(|argument| argument.required) => return None,
                (None, None) if id == "targetRobotId" && !self.words.calls_tools => request.get(id),
                (supplied, stated) => supplied.or(stated),
            };
            match value.map(Datum::from) {
                Some(datum) if fact.domain.admits(&datum) => drop(facts.insert(id.as_str(), datum)),
                None if !self.needs(action, id) => {}
                _ => return None,
            }
        }
        Some(facts)
    }

    fn read_history(&self, request: &Value) -> Option<Vec<Entry>> {
        let now = instant(&request["now"]).filter(|_| request["history"].is_array())?;
        let entry = |entry: &Value| {
            let area = self.names.areas.get_index_of(name(&entry[self.words.area])?);
            Some(Entry {
                action: self.action_named(name(&entry[self.words.action])?)?,
                area: area.or_else(|| self.areas.declared.zeroes().next())?,
                age: now - instant(&entry["at"])?,
            })
        };
        list(request, "history").iter().map(entry).collect()
    }
}
