//! Reading a request (steps 1 to 4 of deciding), and which rules match it.

use super::book::{Book, HistoryCondition, Rule};
use super::facts::{Condition, compares};
use super::time::millis;
use crate::fuzz::nodes::{items, member, name};
use crate::json::Node;

/// A request whose shape, role, area and arguments are in order.
pub struct Situation<'a> {
    pub book: &'a Book,
    pub json: &'a Node<'a>,
    pub role: usize,
    pub action: Option<usize>,
    pub action_name: &'a str,
    pub area: usize,
    /// A value for each declared fact that has one, after defaults.
    pub facts: Vec<Option<&'a Node<'a>>>,
    pub now: Option<i64>,
    pub approvals: &'a [Node<'a>],
    /// What is bad or absent, the history aside.
    pub lacks: Vec<&'a str>,
    /// `None` if it is absent or invalid.
    history: Option<Vec<Entry>>,
}

struct Entry {
    action: Option<usize>,
    area: Option<usize>,
    at: Option<i64>,
}

/// A built-in check that refuses a request, and what a backtest says is missing from it.
pub struct Refusal(pub &'static str, pub Option<&'static str>);

/// The member `key` as a timestamp: `Some(None)` if it is absent, `None` if it is invalid.
pub fn optional_time(object: &Node<'_>, key: &str) -> Option<Option<i64>> {
    object.get(key).map_or(Some(None), |time| millis(time.as_str()?).map(Some))
}

impl Book {
    pub fn area_of<'a>(&self, request: &'a Node<'a>) -> Option<&'a str> {
        let by_zone = !self.words.agents && request.get("areaId").is_none();
        name(request, if by_zone { "zoneId" } else { self.words.area })
    }

    pub fn situation<'a>(&'a self, json: &'a Node<'a>) -> Result<Situation<'a>, Refusal> {
        let (kind, role, action_name, area) =
            self.shape(json).ok_or(Refusal("required_facts", Some("request")))?;
        let area = self.area(area).ok_or(Refusal(self.words.area_declared, None))?;
        let role = self.role(role).filter(|&role| self.roles[role].kind == kind);
        let mut situation = Situation {
            book: self,
            json,
            role: role.ok_or(Refusal("role_declared", None))?,
            action: self.action(action_name),
            action_name,
            area,
            facts: self.facts.iter().map(|fact| member(json, "facts").get(&fact.id)).collect(),
            now: None,
            approvals: &[],
            lacks: Vec::new(),
            history: self.history_of(json),
        };
        if self.words.agents {
            situation.bind_arguments().ok_or(Refusal("args_wellformed", Some("args")))?;
        }
        situation.read_facts();
        situation.read_time_and_approvals();
        Ok(situation)
    }

    /// The kind, role, action and area.
    fn shape<'a>(&self, json: &'a Node<'a>) -> Option<(&'a str, &'a str, &'a str, &'a str)> {
        let participant = member(json, "participant");
        member(json, "facts").as_object()?;
        let kind = member(participant, "kind").as_str()?;
        self.kinds.iter().find(|&declared| declared == kind)?;
        if self.words.agents {
            name(member(json, "principal"), "id")?;
            if json.get("delegation").is_some() || participant.get("delegatedBy").is_some() {
                let links = items(json, "delegation");
                links
                    .iter()
                    .try_for_each(|link| name(link, "id").and(name(link, "roleId")).map(drop))?;
                name(participant, "delegatedBy")
                    .filter(|&by| links.last().and_then(|link| name(link, "id")) == Some(by))?;
            }
        }
        Some((
            kind,
            name(participant, "roleId")?,
            name(json, self.words.action)?,
            self.area_of(json)?,
        ))
    }

    fn history_of(&self, request: &Node<'_>) -> Option<Vec<Entry>> {
        let entry = |json| {
            Some(Entry {
                action: self.action(name(json, self.words.action)?),
                area: self.area(name(json, self.words.area)?),
                at: optional_time(json, "at")?,
            })
        };
        request.get("history")?.as_array()?.iter().map(entry).collect()
    }
}

impl<'a> Situation<'a> {
    fn bind_arguments(&mut self) -> Option<()> {
        let given = self.json.get("args").map_or(Some(&[][..]), Node::as_object)?;
        let Some(tool) = self.action else { return Some(()) };
        let declared = &self.book.actions[tool].args;
        for (field, value) in given {
            let fact = declared.iter().find(|argument| argument.field == *field)?.fact;
            if !self.book.facts[fact].admits(value) || self.facts[fact].replace(value).is_some() {
                return None;
            }
        }
        let mut required = declared.iter().filter(|argument| argument.required);
        required.all(|it| given.iter().any(|(field, _)| it.field == *field)).then_some(())
    }

    fn read_facts(&mut self) {
        let requires = self.action.map_or(&[][..], |action| &self.book.actions[action].requires);
        for (fact, value) in self.book.facts.iter().zip(&mut self.facts) {
            if !self.book.words.agents && fact.id == "targetRobotId" {
                *value = value.or(self.json.get("targetRobotId"));
            }
            match value {
                Some(value) if fact.admits(value) => {}
                None if !fact.required && !requires.contains(&fact.id) => {
                    *value = fact.default.as_ref();
                }
                _ => self.lacks.push(&fact.id),
            }
        }
    }

    fn read_time_and_approvals(&mut self) {
        match optional_time(self.json, "now") {
            Some(now) => self.now = now,
            None => self.lacks.push("now"),
        }
        let are_strings = |list: &[Node<'_>]| list.iter().all(|it| it.as_str().is_some());
        if self
            .json
            .get("consumedApprovals")
            .is_some_and(|it| !it.as_array().is_some_and(are_strings))
        {
            self.lacks.push("consumedApprovals");
        }
        let Some(given) = member(self.json, "facts").get("approvedBy") else { return };
        self.approvals = given.as_array().unwrap_or(std::slice::from_ref(given));
        if self.approvals.is_empty() || !self.approvals.iter().all(|it| self.book.is_approval(it)) {
            self.lacks.push("approvedBy");
        } else if !self.book.keys.is_empty()
            && self.now.is_none()
            && self.approvals.iter().any(|approval| approval.as_object().is_some())
        {
            self.lacks.push("now");
        }
    }

    /// What the rules with history conditions that select this request need, and it lacks.
    pub fn lacks_for_history(&self) -> Vec<&'static str> {
        let rules =
            self.book.rules.iter().filter(|it| !it.history.is_empty() && self.is_selected_by(it));
        let mut lacks = Vec::new();
        for condition in rules.flat_map(|rule| &rule.history) {
            let has_window = condition.within_minutes.is_some();
            let is_dated = |entries: &Vec<Entry>| entries.iter().all(|entry| entry.at.is_some());
            if self.history.as_ref().is_none_or(|entries| has_window && !is_dated(entries)) {
                lacks.push("history");
            }
            if has_window && self.now.is_none() {
                lacks.push("now");
            }
        }
        lacks
    }

    /// Whether it has `now`, and a history in which every entry has a time.
    pub fn is_dated(&self) -> bool {
        self.now.is_some()
            && self.history.as_ref().is_some_and(|it| it.iter().all(|entry| entry.at.is_some()))
    }

    pub fn is_selected_by(&self, rule: &Rule) -> bool {
        rule.who.has[self.role]
            && rule.place.has[self.area]
            && match self.action {
                Some(action) => rule.does.has[action],
                None => rule.does.holds_for_undeclared(self.action_name),
            }
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        let fact = &self.book.facts[condition.fact];
        self.facts[condition.fact].is_some_and(|value| condition.holds(fact, value))
    }

    pub fn meets_history(&self, condition: &HistoryCondition) -> bool {
        let order = self.count(condition).and_then(|count| count.partial_cmp(&condition.value));
        order.is_some_and(|order| compares(order, &condition.op))
    }

    fn count(&self, condition: &HistoryCondition) -> Option<f64> {
        let window = match condition.within_minutes {
            Some(minutes) => Some((self.now?, minutes)),
            None => None,
        };
        let mut count = 0.0;
        for entry in self.history.as_ref()? {
            let is_recent = match window {
                Some((now, minutes)) => {
                    (0.0..=minutes).contains(&((now - entry.at?) as f64 / 60_000.0))
                }
                None => true,
            };
            if is_recent
                && condition.actions.contains(entry.action)
                && condition.areas.as_ref().is_none_or(|areas| areas.contains(entry.area))
                && (!condition.same_area || entry.area == Some(self.area))
            {
                count += 1.0;
            }
        }
        Some(count)
    }

    pub fn matches(&self, rule: &Rule) -> bool {
        self.lacks.is_empty()
            && self.is_selected_by(rule)
            && rule.when.iter().all(|condition| self.meets(condition))
            && rule.history.iter().all(|condition| self.meets_history(condition))
    }
}
