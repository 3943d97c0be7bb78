//! Reads everything that a rulebook declares.

use itertools::Itertools;
use serde_json::Value;

use super::{Reader, facts, inheritance, items, owned, strings};
use crate::model::vocabulary::Groups;
use crate::model::{
    Action, Area, Argument, Authority, Dialect, Effect, Fact, Form, Id, Limit, Otherwise,
    ProblemCode, Problems, Role, Table, TrustedKey, Vocabulary,
};
use crate::values::FactType;

pub(crate) fn vocabulary<'d>(
    document: &'d Value,
    dialect: Dialect,
    form: Form,
    problems: &mut Problems<'d>,
) -> Vocabulary {
    let words = dialect.words();
    let kinds = strings(document, "kinds")
        .chain(items(document, words.actions).flat_map(|action| strings(action, "kinds")))
        .chain(items(document, "roles").filter_map(|role| role["kind"].as_str()));
    let mut vocabulary = Vocabulary {
        dialect,
        kinds: kinds.unique().map(String::from).collect(),
        authorities: Table::default(),
        actions: Table::default(),
        areas: Table::default(),
        roles: Table::default(),
        facts: Table::default(),
        limits: Table::default(),
        trusted_keys: Table::default(),
        otherwise: document["otherwise"]
            .as_str()
            .and_then(Otherwise::named)
            .unwrap_or(Otherwise::Deny),
        action_groups: Groups::new(),
        area_groups: Groups::new(),
        role_groups: Groups::new(),
    };
    Reader { vocabulary: &mut vocabulary, problems }.declarations(document, form);
    vocabulary
}

impl<'d> Reader<'_, 'd> {
    /// Each sort is read after those that it names.
    fn declarations(&mut self, document: &'d Value, form: Form) {
        let words = self.vocabulary.dialect.words();
        for json in items(document, "authorities") {
            self.vocabulary.authorities.declare_once(
                Authority { id: owned(json, "id") },
                &json["id"],
                self.problems,
            );
        }
        for json in items(document, "facts") {
            if let Some(fact) = facts::fact(json, self.problems) {
                self.vocabulary.facts.declare_once(fact, &json["id"], self.problems);
            }
        }
        let areas = items(document, words.areas)
            .filter_map(|json| Some((self.area(json)?, json)))
            .collect_vec();
        items(document, words.actions).for_each(|json| self.action(json));
        let roles = items(document, "roles")
            .filter_map(|json| Some((self.role(json, form)?, json)))
            .collect_vec();
        if form == Form::Source {
            inheritance::inherit(&roles, &mut self.vocabulary.roles, self.problems);
        }
        areas.into_iter().for_each(|(area, json)| self.role_limits(area, json));
        self.groups(&document["tags"]);
        items(document, "limits").for_each(|json| self.limit(json));
        items(document, "trustedKeys").for_each(|json| self.trusted_key(json));
    }

    fn area(&mut self, json: &'d Value) -> Option<Id<Area>> {
        let (id, name, tags) = (owned(json, "id"), owned(json, "name"), tags(json));
        let area = Area { id, name, tags, allow_roles: None, deny_roles: Vec::new() };
        self.vocabulary.areas.declare_once(area, &json["id"], self.problems)
    }

    fn role_limits(&mut self, area: Id<Area>, json: &'d Value) {
        let roles = &self.vocabulary.roles;
        let mut listed = |key| {
            items(json, key)
                .filter_map(|role| roles.resolve(role, "role", self.problems))
                .collect_vec()
        };
        let (allowed, denied) = (listed("allowRoles"), listed("denyRoles"));
        for role in
            roles.set_of(allowed.iter().copied()).and(&roles.set_of(denied.iter().copied())).iter()
        {
            let message = format!("`{}` is in both `allowRoles` and `denyRoles`", roles[role].id);
            self.problems.at(&json["denyRoles"], ProblemCode::InvalidValue, message);
        }
        let area = self.vocabulary.areas.get_mut(area);
        (area.allow_roles, area.deny_roles) =
            (json["allowRoles"].is_array().then_some(allowed), denied);
    }

    fn action(&mut self, json: &'d Value) {
        let Vocabulary { dialect, facts, areas, .. } = &*self.vocabulary;
        let is_tool = *dialect == Dialect::Agents;
        let action = Action {
            id: owned(json, "id"),
            kinds: strings(json, "kinds").map(String::from).collect(),
            tags: tags(json),
            requires: items(json, "requires")
                .filter_map(|fact| facts.resolve(fact, "fact", self.problems))
                .collect(),
            areas: (is_tool && json["scopes"].is_array()).then(|| {
                areas.set_of(
                    items(json, "scopes")
                        .filter_map(|area| areas.resolve(area, "scope", self.problems)),
                )
            }),
            arguments: if is_tool { self.arguments(&json["args"]) } else { Vec::new() },
            effects: items(json, "effects").filter_map(|effect| self.effect(effect)).collect(),
        };
        self.vocabulary.actions.declare_once(action, &json["id"], self.problems);
    }

    fn arguments(&mut self, json: &'d Value) -> Vec<Argument> {
        let facts = &self.vocabulary.facts;
        let mut bound = facts.none();
        let mut arguments = Vec::new();
        for (field, binding) in json.as_object().into_iter().flatten() {
            let Some(fact) = facts.resolve(&binding["fact"], "fact", self.problems) else {
                continue;
            };
            if bound.contains(fact) {
                let message = format!("another argument is already bound to `{}`", facts[fact].id);
                self.problems.at(&binding["fact"], ProblemCode::InvalidValue, message);
            }
            bound.insert(fact);
            arguments.push(Argument {
                field: field.clone(),
                fact,
                required: binding["required"] != false,
            });
        }
        arguments
    }

    fn effect(&mut self, json: &'d Value) -> Option<Effect> {
        let (op, value) = (json["op"].as_str()?, &json["value"]);
        if op == "move" {
            if json.as_object()?.len() > 1 {
                self.problems.at(
                    json,
                    ProblemCode::InvalidValue,
                    "a `move` effect has no other member",
                );
            }
            return Some(Effect::Move);
        }
        if op == "set" {
            let fact = self.vocabulary.facts.resolve(&json["fact"], "fact", self.problems)?;
            self.vocabulary.facts.get_mut(fact).read_value(value, self.problems)?;
            return Some(Effect::Set(fact, value.clone()));
        }
        let (fact, amount) = (self.number_fact(&json["fact"])?, value.as_f64()?);
        if self.vocabulary.facts[fact].domain.is_whole() && amount.fract() != 0.0 {
            self.problems.at(
                value,
                ProblemCode::InvalidValue,
                "a whole number can only change by a whole number",
            );
        }
        Some(Effect::Add(fact, if op == "subtract" { -amount } else { amount }))
    }

    fn number_fact(&mut self, name: &'d Value) -> Option<Id<Fact>> {
        let id = self.vocabulary.facts.resolve(name, "fact", self.problems)?;
        let fact = &self.vocabulary.facts[id];
        if fact.domain.fact_type() != FactType::Number {
            let message = format!("this needs a number fact, and `{}` is {}", fact.id, fact.domain);
            self.problems.at(name, ProblemCode::InvalidValue, message);
        }
        Some(id)
    }

    fn role(&mut self, json: &'d Value, form: Form) -> Option<Id<Role>> {
        let Vocabulary { dialect, actions, roles, .. } = &mut *self.vocabulary;
        let words = dialect.words();
        if form == Form::Source
            && json.is_object()
            && json.get(words.actions).or(json.get("inherits")).is_none()
        {
            self.problems
                .missing(json, words.actions)
                .help("List all that it may do, or name a role in `inherits`.");
        }
        let kind = owned(json, "kind");
        let listed = items(json, words.actions).filter_map(|name| {
            let id = actions.resolve(name, words.action, self.problems)?;
            let action = &actions[id];
            if !kind.is_empty() && !action.kinds.contains(&kind) {
                let message =
                    format!("this role's kind is `{kind}`, which `{}` is not for", action.id);
                self.problems
                    .at(name, ProblemCode::InvalidRole, message)
                    .help(format!("its `kinds` are {}", action.kinds.join(", ")));
            }
            Some(id)
        });
        let actions = actions.set_of(listed);
        let role = Role {
            id: owned(json, "id"),
            name: owned(json, "name"),
            kind,
            tags: tags(json),
            actions,
        };
        roles.declare_once(role, &json["id"], self.problems)
    }

    fn groups(&mut self, declared_tags: &Value) {
        let vocabulary = &mut *self.vocabulary;
        let (words, kinds) = (vocabulary.dialect.words(), &vocabulary.kinds);
        let declared = |key| strings(declared_tags, key);
        vocabulary.action_groups =
            groups(&vocabulary.actions, declared(words.actions), kinds, |it| (&it.tags, &it.kinds));
        vocabulary.area_groups =
            groups(&vocabulary.areas, declared(words.areas), &[], |it| (&it.tags, &[]));
        vocabulary.role_groups = groups(&vocabulary.roles, declared("roles"), kinds, |it| {
            (&it.tags, std::slice::from_ref(&it.kind))
        });
    }

    fn limit(&mut self, json: &'d Value) {
        self.actions(&json["appliesTo"]);
        let limit = Limit {
            id: owned(json, "id"),
            requested_fact: self.number_fact(&json["requestedFact"]),
        };
        self.vocabulary.limits.declare_once(limit, &json["id"], self.problems);
    }

    fn trusted_key(&mut self, json: &'d Value) {
        let key = TrustedKey {
            id: owned(json, "keyId"),
            public_key: owned(json, "publicKey"),
            authority: self.vocabulary.authorities.resolve(
                &json["authority"],
                "authority",
                self.problems,
            ),
            role: self.vocabulary.roles.resolve(&json["roleId"], "role", self.problems),
        };
        self.vocabulary.trusted_keys.declare_once(key, &json["keyId"], self.problems);
    }
}

fn tags(json: &Value) -> Vec<String> {
    strings(json, "tags").map(String::from).collect()
}

/// `carried` gives one declaration's tags and kinds.
fn groups<'a, T>(
    table: &'a Table<T>,
    declared_tags: impl Iterator<Item = &'a str>,
    kinds: &[String],
    carried: impl Fn(&'a T) -> (&'a [String], &'a [String]),
) -> Groups<T> {
    let (tag, kind) = (|tag: &str| format!("tag:{tag}"), |kind: &String| format!("kind:{kind}"));
    let mut groups: Groups<T> = declared_tags
        .map(tag)
        .chain(kinds.iter().map(kind))
        .map(|entry| (entry, Vec::new()))
        .collect();
    for (id, item) in table.iter() {
        let (tags, kinds) = carried(item);
        for entry in tags.iter().map(|name| tag(name)).chain(kinds.iter().map(kind)) {
            groups.entry(entry).or_default().push(id);
        }
    }
    groups
}
