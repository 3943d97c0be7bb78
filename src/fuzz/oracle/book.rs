//! A rulebook that is known to be valid, read into plain lists.

use serde_json::Value;

use super::facts::{Condition, Fact};
use super::selector::{Named, Selector};
use super::words::Words;
use crate::fuzz::nodes::values;
use crate::json::{Fingerprint, Node};

#[derive(Debug)]
pub struct Book {
    pub words: &'static Words,
    pub fingerprint: String,
    pub kinds: Vec<String>,
    pub authorities: Vec<String>,
    pub roles: Vec<Role>,
    pub actions: Vec<Action>,
    pub areas: Vec<Named>,
    /// What `tags` lists for roles, for actions and for areas.
    pub listed_tags: [Vec<String>; 3],
    pub facts: Vec<Fact>,
    pub limits: Vec<Limit>,
    pub keys: Vec<Key>,
    pub waits_otherwise: bool,
    pub rules: Vec<Rule>,
    pub plan_rules: Vec<Value>,
}

#[derive(Debug)]
pub struct Role {
    pub named: Named,
    pub kind: String,
    pub actions: Vec<String>,
}

#[derive(Debug)]
pub struct Action {
    pub named: Named,
    pub requires: Vec<String>,
    pub effects: Vec<Value>,
    /// Empty if it may be called in any.
    pub scopes: Vec<String>,
    pub args: Vec<Argument>,
}

#[derive(Debug)]
pub struct Argument {
    pub field: String,
    pub fact: usize,
    pub required: bool,
}

#[derive(Debug)]
pub struct Limit {
    pub id: String,
    pub requested_fact: Option<usize>,
}

#[derive(Debug)]
pub struct Key {
    pub id: String,
    pub public_key: String,
    pub authority: Option<String>,
    pub role: Option<String>,
}

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub set_by: String,
    pub never: bool,
    pub who: Selector,
    pub does: Selector,
    pub place: Selector,
    pub when: Vec<Condition>,
    pub history: Vec<HistoryCondition>,
    pub answer: Answer,
}

#[derive(Debug)]
pub struct HistoryCondition {
    pub actions: Selector,
    pub areas: Option<Selector>,
    pub same_area: bool,
    pub within_minutes: Option<f64>,
    pub op: String,
    pub value: f64,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Allow,
    /// Sorted by name.
    Limit(Vec<(String, f64)>),
    Approval(Option<String>),
    Condition,
    Deny(Option<String>),
}

pub fn string(json: &Value) -> String {
    optional(json).unwrap_or_default()
}

fn optional(json: &Value) -> Option<String> {
    json.as_str().map(String::from)
}

pub fn strings(json: &Value) -> Vec<String> {
    each(json, string)
}

fn each<T>(list: &Value, read: impl FnMut(&Value) -> T) -> Vec<T> {
    values(list).iter().map(read).collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl Book {
    /// Reads a compiled rulebook less its findings and fingerprint. A source reads as it is written,
    /// with nothing derived or inherited.
    pub fn read(json: &Value) -> Self {
        let words = Words::of(json);
        let facts = each(&json["facts"], Fact::read);
        let fact = |id: &Value| facts.iter().position(|fact| *id == fact.id);
        let named = |json: &Value, kinds| Named {
            id: string(&json["id"]),
            tags: strings(&json["tags"]),
            kinds,
        };
        let argument = |(field, binding): (&String, &Value)| {
            let required = binding["required"] != false;
            Some(Argument { field: field.clone(), fact: fact(&binding["fact"])?, required })
        };
        let mut book = Self {
            words,
            fingerprint: Fingerprint::of(json).to_string(),
            kinds: strings(&json["kinds"]),
            authorities: each(&json["authorities"], |authority| string(&authority["id"])),
            roles: each(&json["roles"], |role| Role {
                named: named(role, vec![string(&role["kind"])]),
                kind: string(&role["kind"]),
                actions: strings(&role[words.actions]),
            }),
            actions: each(&json[words.actions], |action| {
                let tool = if words.agents { action } else { &Value::Null };
                Action {
                    named: named(action, strings(&action["kinds"])),
                    requires: strings(&action["requires"]),
                    effects: values(&action["effects"]).into(),
                    scopes: strings(&tool["scopes"]),
                    args: members(&tool["args"]).filter_map(argument).collect(),
                }
            }),
            areas: each(&json[words.areas], |area| named(area, Vec::new())),
            listed_tags: ["roles", words.actions, words.areas]
                .map(|key| strings(&json["tags"][key])),
            limits: each(&json["limits"], |limit| Limit {
                id: string(&limit["id"]),
                requested_fact: fact(&limit["requestedFact"]),
            }),
            keys: each(&json["trustedKeys"], |key| Key {
                id: string(&key["keyId"]),
                public_key: string(&key["publicKey"]),
                authority: optional(&key["authority"]),
                role: optional(&key["roleId"]),
            }),
            waits_otherwise: json["otherwise"] == "wait-for-approval",
            facts,
            rules: Vec::new(),
            plan_rules: values(&json["planRules"]).into(),
        };
        let of_actions = book.actions.iter().flat_map(|action| &action.named.kinds);
        book.kinds.extend(of_actions.chain(book.roles.iter().map(|role| &role.kind)).cloned());
        book.kinds.sort();
        book.kinds.dedup();
        book.rules = each(&json["rules"], |rule| book.read_rule(rule));
        book
    }

    fn read_rule(&self, json: &Value) -> Rule {
        let when = values(&json["when"]).iter();
        Rule {
            id: string(&json["id"]),
            set_by: string(&json["setBy"]),
            never: json["never"] == true,
            who: self.select_roles(&json["who"]),
            does: self.select_actions(&json["does"]),
            place: self.select_areas(&json["where"]),
            when: when.filter_map(|condition| Condition::read(condition, &self.facts)).collect(),
            history: each(&json["history"], |condition| HistoryCondition {
                actions: self.select_actions(&condition[self.words.actions]),
                areas: condition.get(self.words.areas).map(|areas| self.select_areas(areas)),
                same_area: condition[self.words.same_area] == true,
                within_minutes: condition["withinMinutes"].as_f64(),
                op: string(&condition["op"]),
                value: condition["value"].as_f64().unwrap_or_default(),
            }),
            answer: Answer::read(&json["then"]),
        }
    }

    pub fn select_roles(&self, selector: &Value) -> Selector {
        Selector::resolve(selector, self.roles.iter().map(|role| &role.named))
    }

    pub fn select_actions(&self, selector: &Value) -> Selector {
        Selector::resolve(selector, self.actions.iter().map(|action| &action.named))
    }

    pub fn select_areas(&self, selector: &Value) -> Selector {
        Selector::resolve(selector, self.areas.iter())
    }

    pub fn role(&self, id: &str) -> Option<usize> {
        self.roles.iter().position(|role| role.named.id == id)
    }

    pub fn action(&self, id: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.named.id == id)
    }

    pub fn area(&self, id: &str) -> Option<usize> {
        self.areas.iter().position(|area| area.id == id)
    }

    /// Its place in the list of authorities: the higher one has the lower number.
    pub fn rank(&self, authority: &str) -> Option<usize> {
        self.authorities.iter().position(|id| id == authority)
    }

    /// The values that conditions name for a fact.
    pub fn constants(&self, fact: usize) -> impl Iterator<Item = &Node<'static>> {
        let conditions = self.rules.iter().flat_map(|rule| &rule.when);
        conditions.filter(move |it| it.fact == fact).flat_map(|condition| &condition.operands)
    }

    pub fn lists(&self, role: usize, action: usize) -> bool {
        self.roles[role].actions.contains(&self.actions[action].named.id)
    }
}

impl Answer {
    fn read(json: &Value) -> Self {
        match json["answer"].as_str() {
            Some("allow") => Self::Allow,
            Some("limit") => {
                let limit = |(id, value): (&String, &Value)| Some((id.clone(), value.as_f64()?));
                let mut limits: Vec<_> = members(&json["limits"]).filter_map(limit).collect();
                limits.sort_by(|a, b| a.0.cmp(&b.0));
                Self::Limit(limits)
            }
            Some("wait") if json["for"] == "approval" => Self::Approval(optional(&json["by"])),
            Some("wait") => Self::Condition,
            _ => Self::Deny(optional(&json["instead"])),
        }
    }
}
