//! Missions: a rulebook narrowed to one job. The texts here are inside the fingerprint, and must never change.

use foldhash::HashSet;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Error, Rulebook};
use crate::json::Fingerprint;
use crate::model::read::{Reader, approver, entries, items, strings};
use crate::model::shape::Shape::{Name, OneOf, Selector, Text};
use crate::model::shape::{Member, Shape, UnknownMembers, optional, required};
use crate::model::{Dialect, Outcome, ProblemCode, Problems, Vocabulary, derived_rules};
use crate::values::{Number, is_white_space};

/// The lowest authority, which sets a mission's rules.
const AUTHORITY: &str = "plan";

/// The structure of a mission.
pub fn mission_shape() -> Shape {
    let entries = |members: Vec<Member>| {
        Shape::object(
            [optional("id", Name, "The id of the rule that it becomes.")]
                .into_iter()
                .chain(members),
        )
        .list()
    };
    let tool = || required("tool", Name, "A declared tool.");
    let scopes = || optional("scopes", Text.list().non_empty(), "Only in these scopes.");
    let tools = || required("tools", Selector, "The tools in question.");
    let order = vec![
        required("first", Selector, "One of these comes first."),
        required("then", Selector, "What needs it."),
    ];
    Shape::object([
        required("format", OneOf(&["neuroverse-governance-plan/1"]), "The format of missions."),
        required("id", Name, "A short name, without white space."),
        required("objective", Name, "What the mission is for. It decides nothing."),
        optional("permitsRuleId", Name, "The id of the rule that denies all other tools."),
        required("permits", entries(vec![tool(), scopes()]), "The only tools that may be used."),
        optional(
            "approvals",
            entries(vec![tool(), scopes(), required("by", Name, "Who approves.")]),
            "Tools that wait.",
        ),
        optional("order", entries(order), "Tools that must follow others."),
        optional(
            "atMost",
            entries(vec![tools(), required("count", Shape::COUNT, "How often.")]),
            "Caps on a plan's steps.",
        ),
        optional("requires", entries(vec![tools()]), "Tools that a plan must use."),
    ])
}

impl Rulebook {
    /// This rulebook with a mission compiled in, which only ever adds restrictions.
    ///
    /// The paths of the problems are in the mission.
    pub fn with_mission(&self, mission: &Value) -> Result<Self, Error> {
        let mut problems = Problems::of(mission);
        mission_shape().check(mission, &mut problems, UnknownMembers::Refuse);
        if let Some(obstacle) = self.obstacle_to_a_mission() {
            problems.at(mission, ProblemCode::InvalidMission, obstacle);
            return Err(Error::Invalid(problems.finish()));
        }
        let mut vocabulary = self.vocabulary().clone();
        let mut writer = Writer {
            reader: Reader { vocabulary: &mut vocabulary, problems: &mut problems },
            mission,
            taken: self
                .rules()
                .names()
                .chain(self.model().plan_rules.names())
                .map(String::from)
                .collect(),
        };
        let (rules, plan_rules) = (writer.rules(), writer.plan_rules());
        problems.or(()).map_err(Error::Invalid)?;

        let mut document = self.document.clone();
        let id = text(&mission["id"]);
        append(
            &mut document["authorities"],
            [json!({"id": AUTHORITY, "name": format!("Mission {id}")})],
        );
        document["mission"] = json!({"id": id, "objective": mission["objective"], "planDigest": Fingerprint::of(mission)});
        vocabulary.authorities.declare(crate::model::Authority { id: AUTHORITY.into() });
        let derived = derived_rules(&vocabulary).into_iter().map(|rule| rule.json);
        let authored = self
            .rules()
            .iter()
            .filter(|(_, rule)| !rule.origin.derived)
            .map(|(id, _)| self.rule_json(id).clone());
        document["rules"] = derived.chain(authored).chain(rules).collect();
        if !plan_rules.is_empty() {
            append(&mut document["planRules"], plan_rules);
        }
        document["fingerprint"] = json!(Fingerprint::of(&document));
        Self::recompile(&document)
    }

    fn obstacle_to_a_mission(&self) -> Option<&'static str> {
        let vocabulary = self.vocabulary();
        let asks_namesake = |outcome: &Outcome| matches!(outcome, Outcome::Approval(Some(by)) if by.name(vocabulary) == AUTHORITY);
        if self.dialect() != Dialect::Agents {
            Some("missions are for agents' rulebooks, and this one is a site's")
        } else if self.document.get("mission").is_some() {
            Some("the rulebook already has a mission")
        } else if vocabulary.authorities.find(AUTHORITY).is_some() {
            Some("the rulebook has an authority `plan`, which is the name of a mission's own")
        } else if self.rules().items().iter().any(|rule| asks_namesake(&rule.outcome)) {
            Some(
                "a rule waits for the role `plan`; under a mission that name is the lowest authority, and any could approve",
            )
        } else {
            None
        }
    }
}

/// Turns a mission's entries into rules, checking their names as it goes.
struct Writer<'r, 'd> {
    reader: Reader<'r, 'd>,
    mission: &'d Value,
    taken: HashSet<String>,
}

impl<'d> Writer<'_, 'd> {
    fn rules(&mut self) -> Vec<Value> {
        let mission = self.mission;
        if text(&mission["id"]).contains(is_white_space) {
            self.reader.problems.at(
                &mission["id"],
                ProblemCode::InvalidValue,
                "a mission's id has no white space",
            );
        }
        let mut rules = self.permits();
        for entry in items(mission, "approvals") {
            let (tool, by) = (self.tool_and_scopes(entry).0, &entry["by"]);
            approver(by, self.reader.vocabulary, self.reader.problems);
            let then = json!({"answer": "wait", "for": "approval", "by": by});
            let rule = json!({"does": tool, "where": entry.get("scopes").unwrap_or(&json!("*")), "then": then});
            let words = format!("{tool} waits for approval by {}", text(by));
            rules.push(self.finish(
                rule,
                entry,
                "id",
                [&format!("approve:{tool}"), &format!("approvals:{tool}"), &words],
            ));
        }
        for (index, entry) in items(mission, "order").enumerate() {
            let (first, then) = (self.tools(&entry["first"]), self.tools(&entry["then"]));
            let history = json!([{"tools": entry["first"], "op": "<", "value": 1}]);
            let rule = json!({"does": entry["then"], "where": "*", "history": history, "then": {"answer": "deny"}});
            let words = format!("{} must come before {}", first.join(" or "), then.join(" or "));
            rules.push(self.finish(
                rule,
                entry,
                "id",
                [&format!("before:{}", then.join("+")), &format!("order:{index}"), &words],
            ));
        }
        rules
    }

    fn permits(&mut self) -> Vec<Value> {
        let all_but = |names: &[&str]| {
            if names.is_empty() {
                json!("*")
            } else {
                names.iter().map(|it| format!("!{it}")).collect()
            }
        };
        let (mut permitted, mut scope_rules) = (Vec::new(), Vec::new());
        for entry in items(self.mission, "permits") {
            let (tool, scopes) = self.tool_and_scopes(entry);
            if permitted.contains(&tool) {
                self.reader.problems.at(
                    &entry["tool"],
                    ProblemCode::DuplicateId,
                    format!("`{tool}` is already permitted"),
                );
                continue;
            }
            permitted.push(tool);
            if !scopes.is_empty()
                && scopes.iter().unique().count() < self.reader.vocabulary.areas.len()
            {
                let rule =
                    json!({"does": tool, "where": all_but(&scopes), "then": {"answer": "deny"}});
                let words = format!("{tool} is for {} only", scopes.join(", "));
                scope_rules.push(self.finish(
                    rule,
                    entry,
                    "id",
                    [&format!("scope:{tool}"), &format!("permits:{tool}"), &words],
                ));
            }
        }
        let tool_rule = (permitted.len() < self.reader.vocabulary.actions.len()).then(|| {
            let rule =
                json!({"does": all_but(&permitted), "where": "*", "then": {"answer": "deny"}});
            self.finish(
                rule,
                self.mission,
                "permitsRuleId",
                ["tools", "permits", "only the permitted tools may be used"],
            )
        });
        tool_rule.into_iter().chain(scope_rules).collect()
    }

    fn plan_rules(&mut self) -> Vec<Value> {
        let mut rules = Vec::new();
        for (list, kind, default_id) in
            [("atMost", "at_most", "at_most"), ("requires", "at_least", "requires")]
        {
            for (index, entry) in items(self.mission, list).enumerate() {
                let (tools, count) =
                    (self.tools(&entry["tools"]), Number(entry["count"].as_f64().unwrap_or(1.0)));
                let rule =
                    json!({"check": {"kind": kind, "tools": entry["tools"], "count": count}});
                let words = format!(
                    "a plan has {} {count} of {}",
                    kind.replace('_', " "),
                    tools.join(" or ")
                );
                rules.push(self.finish(
                    rule,
                    entry,
                    "id",
                    [&format!("{default_id}:{index}"), &format!("{list}:{index}"), &words],
                ));
            }
        }
        rules
    }

    /// Adds the members that all of a mission's rules have. `entry[id_member]` replaces the default id.
    fn finish(
        &mut self,
        rule: Value,
        entry: &'d Value,
        id_member: &str,
        [default_id, tail, words]: [&str; 3],
    ) -> Value {
        let id = entry[id_member]
            .as_str()
            .map_or_else(|| format!("{AUTHORITY}:{default_id}"), String::from);
        if id.starts_with(Dialect::Agents.words().derived_prefix) || !self.taken.insert(id.clone())
        {
            let message = format!("the rule id `{id}` is already taken");
            let problem = self.reader.problems.at(
                entry.get(id_member).unwrap_or(entry),
                ProblemCode::DuplicateId,
                message,
            );
            problem.help(format!("give it another in `{id_member}`"));
        }
        let mission = text(&self.mission["id"]);
        let mut whole = json!({"id": id, "text": format!("Mission {mission}: {words}."), "setBy": AUTHORITY, "who": "*"});
        for (key, value) in rule.as_object().into_iter().flatten() {
            whole[key] = value.clone();
        }
        whole["source"] = json!({"kind": "system", "ref": format!("{AUTHORITY}:{mission}/{tail}")});
        whole
    }

    fn tool_and_scopes(&mut self, entry: &'d Value) -> (&'d str, Vec<&'d str>) {
        let Vocabulary { actions, areas, .. } = &*self.reader.vocabulary;
        actions.resolve(&entry["tool"], "tool", self.reader.problems);
        for scope in items(entry, "scopes") {
            areas.resolve(scope, "scope", self.reader.problems);
        }
        (text(&entry["tool"]), strings(entry, "scopes").collect())
    }

    fn tools(&mut self, selector: &'d Value) -> Vec<&'d str> {
        self.reader.actions(selector);
        entries(selector).map(|(_, entry)| entry).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn append(list: &mut Value, more: impl IntoIterator<Item = Value>) {
    *list = list.as_array().into_iter().flatten().cloned().chain(more).collect();
}
