//! Reads a configuration, and checks all that its shape cannot.

use std::path::{Path, PathBuf};
use std::time::Duration;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Clock, Config, Files, Period, Tree, config_shape, members, text};
use crate::Rulebook;
use crate::enforce::gate::paths::anchor;
use crate::enforce::{HistoryOf, Session};
use crate::json::Node;
use crate::model::ProblemCode::InvalidValue;
use crate::model::read::{items, strings};
use crate::model::shape::UnknownMembers;
use crate::model::{Problem, Problems, Vocabulary};
use crate::values::FactType;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

impl Config {
    /// Reads a configuration that lies in `folder`, and finds every way in which it does not fit `rulebook`.
    pub fn read(json: &Value, folder: &Path, rulebook: &Rulebook) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader {
            vocabulary: rulebook.vocabulary(),
            folder,
            problems: Problems::of(json),
            tree: Tree::default(),
            general_facts: Vec::new(),
            periods: HashMap::default(),
        };
        config_shape().check(json, &mut reader.problems, UnknownMembers::Refuse);
        let plan_rules = &rulebook.model().plan_rules;
        if !plan_rules.is_empty() && json["planRules"] != "ignore" {
            let ids = crate::words::some_of(plan_rules.names().map(|id| format!("`{id}`")));
            let message =
                format!("plan rules cannot be enforced call by call, and the rulebook has {ids}");
            let place = json.get("planRules").unwrap_or(json);
            reader
                .problems
                .at(place, InvalidValue, message)
                .help("to go without them, set `planRules: ignore`");
        }

        let files = Files::named_in(json, folder);
        if json["log"].is_string() && files.log == files.store {
            reader.problems.at(&json["log"], InvalidValue, "the log cannot be the store's file");
        }
        reader.directories(json);
        reader.tree.protect(&files.store);
        reader.tree.protect(&files.log);
        let (session, facts, clock) =
            (reader.session(json), reader.facts(json), reader.clock(&json["clock"]));
        let tools = members(json, "tools")
            .map(|(name, tool)| (name.clone(), reader.tool(name, tool)))
            .collect();
        let timeout =
            json["timeoutSeconds"].as_f64().and_then(|it| Duration::try_from_secs_f64(it).ok());
        reader.problems.or(Self {
            session,
            files,
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            facts,
            clock,
            tree: reader.tree,
            relayed: strings(json, "forward").map(String::from).collect(),
            tools,
        })
    }
}

pub(super) struct Reader<'r, 'd> {
    pub vocabulary: &'r Vocabulary,
    folder: &'r Path,
    pub problems: Problems<'d>,
    pub tree: Tree,
    /// The facts that every call gets.
    pub general_facts: Vec<&'d str>,
    /// The period of each total so far, by its fact.
    pub periods: HashMap<&'d str, Period>,
}

impl<'d> Reader<'_, 'd> {
    fn session(&mut self, json: &'d Value) -> Session {
        let (given, roles) = (&json["session"], &self.vocabulary.roles);
        let mut session = Session::deserialize(given).unwrap_or_default();
        session.history = HistoryOf::named(text(&json["history"])).unwrap_or_default();
        session.participant.delegated_by = session.delegation.last().map(|link| link.id.clone());
        for link in items(given, "delegation") {
            roles.resolve(&link["roleId"], "role", &mut self.problems);
        }
        let participant = &given["participant"];
        if let Some(role) = roles.resolve(&participant["roleId"], "role", &mut self.problems) {
            let kind = &roles[role].kind;
            if participant["kind"].as_str().is_some_and(|given| given != kind) {
                self.problems.at(
                    &participant["kind"],
                    InvalidValue,
                    format!("the role's kind is `{kind}`"),
                );
            }
            session.participant.kind = kind.clone();
        }
        session
    }

    fn facts(&mut self, json: &'d Value) -> Map<String, Value> {
        let declared = &self.vocabulary.facts;
        for (name, value) in members(json, "facts") {
            match declared.find(name).map(|fact| &declared[fact].domain) {
                None => self.problems.unknown_name(value, "fact", name, declared.names()),
                Some(domain) if domain.encode(&Node::from(value)).is_none() => {
                    self.problems.at(value, InvalidValue, format!("`{name}` must be {domain}"));
                }
                Some(_) => self.general_facts.push(name),
            }
        }
        json["facts"].as_object().cloned().unwrap_or_default()
    }

    fn clock(&mut self, json: &'d Value) -> Clock {
        let [time, day] =
            [("time", FactType::Time), ("day", FactType::Day)].map(|(key, wanted)| {
                let fact = self.fact(&json[key], &[wanted], &[])?;
                self.general_facts.push(fact);
                Some(fact.into())
            });
        Clock {
            time,
            day,
            offset_minutes: json["utcOffsetMinutes"].as_f64().unwrap_or_default() as i64,
        }
    }

    /// The fact that `name` names, if it has one of these types and nothing else gives it.
    pub fn fact(&mut self, name: &'d Value, types: &[FactType], taken: &[&str]) -> Option<&'d str> {
        let facts = &self.vocabulary.facts;
        let fact = &facts[facts.resolve(name, "fact", &mut self.problems)?];
        let (id, actual) = (fact.id.as_str(), fact.domain.fact_type());
        let message = if !types.contains(&actual) {
            format!("this gives a {} fact, and `{id}` has the type {actual}", types.first()?)
        } else if self.general_facts.contains(&id) || taken.contains(&id) {
            format!("something else gives `{id}` already")
        } else {
            return name.as_str();
        };
        self.problems.at(name, InvalidValue, message);
        None
    }

    fn directories(&mut self, json: &'d Value) {
        for entry in items(json, "directories") {
            self.vocabulary.areas.resolve(&entry["scope"], "scope", &mut self.problems);
            if let Some(path) = self.directory(&entry["path"])
                && !self.tree.add_scope(path, text(&entry["scope"]))
            {
                self.problems.at(&entry["path"], InvalidValue, "this directory is listed already");
            }
        }
        if let Some(base) = self.directory(&json["base"]) {
            self.tree.set_base(base);
        }
    }

    /// The real place of the directory that `path` names. It need not exist yet.
    pub fn directory(&mut self, path: &'d Value) -> Option<PathBuf> {
        let written = path.as_str()?;
        let place = if written.starts_with('~') {
            Err("`~` is not expanded here".into())
        } else {
            anchor(&self.folder.join(written)).map_err(|error| error.to_string())
        };
        place
            .map_err(|cause| {
                self.problems.at(path, InvalidValue, format!("this is no usable path: {cause}"))
            })
            .ok()
    }
}
