//! Reads the `tools` of a configuration.

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;

use super::read::Reader;
use super::{Argument, Depth, Derivation, Period, Scope, Spending, Tool, members, text};
use crate::model::ProblemCode::InvalidValue;
use crate::model::read::items;
use crate::model::{self, Otherwise};
use crate::values::FactType;

impl<'d> Reader<'_, 'd> {
    pub(super) fn tool(&mut self, name: &str, json: &'d Value) -> Tool {
        let vocabulary = self.vocabulary;
        let action = vocabulary.actions.find(name).map(|action| &vocabulary.actions[action]);
        if action.is_none() && vocabulary.otherwise == Otherwise::Deny {
            self.problems.unknown_name(json, "tool", name, vocabulary.actions.names());
        }
        let bindings = action.map_or(&[][..], |action| &action.arguments);
        for model::Argument { field, .. } in bindings.iter().filter(|it| it.required) {
            if json["arguments"].get(field).is_none() {
                let message =
                    format!("the rulebook requires the argument `{field}`, which is not listed");
                self.problems.at(json, InvalidValue, message);
            }
        }

        let mut taken = Vec::new();
        for binding in bindings {
            let fact = vocabulary.facts[binding.fact].id.as_str();
            if let Some(argument) = json["arguments"].get(&binding.field)
                && self.general_facts.contains(&fact)
            {
                self.problems.at(
                    argument,
                    InvalidValue,
                    format!("something else gives `{fact}` already"),
                );
            }
            taken.push(fact);
        }
        let spends: Vec<_> =
            items(json, "spends").filter_map(|it| self.spending(it, json, &mut taken)).collect();
        let mut arguments = IndexMap::new();
        for (field, argument) in members(json, "arguments") {
            let bound = bindings.iter().any(|binding| binding.field == *field);
            arguments.insert(field.clone(), self.argument(argument, bound, &taken));
        }
        let mut limits = IndexMap::new();
        for (limit, argument) in members(json, "limits") {
            if vocabulary.limits.find(limit).is_none() {
                self.problems.unknown_name(argument, "limit", limit, vocabulary.limits.names());
            }
            limits.insert(limit.clone(), self.listed(argument, json));
        }
        let tool = Tool { scope: self.scope(json), arguments, limits, spends };
        if matches!(tool.scope, Scope::OfPaths) && !(tool.takes_paths() && self.tree.has_scopes()) {
            let message =
                "a scope from paths needs `directories`, and an argument with `use: path`";
            self.problems.at(&json["scope"], InvalidValue, message);
        }
        tool
    }

    fn scope(&mut self, tool: &'d Value) -> Scope {
        let json = &tool["scope"];
        let mut declared = |scope: &'d Value| {
            self.vocabulary.areas.resolve(scope, "scope", &mut self.problems);
            text(scope).to_owned()
        };
        match text(&json["from"]) {
            "paths" => Scope::OfPaths,
            "argument" => {
                let scopes =
                    members(json, "scopes").map(|(value, scope)| (value.clone(), declared(scope)));
                let scopes = scopes.collect();
                Scope::OfArgument(self.listed(&json["argument"], tool), scopes)
            }
            _ => Scope::Fixed(declared(&json["is"])),
        }
    }

    /// The argument of `tool` that `name` names.
    fn listed(&mut self, name: &'d Value, tool: &'d Value) -> String {
        if let Some(field) = name.as_str().filter(|field| tool["arguments"].get(field).is_none()) {
            let known: Vec<_> =
                members(tool, "arguments").map(|(field, _)| field.as_str()).collect();
            self.problems.unknown_name(name, "listed argument", field, known.into_iter());
        }
        text(name).into()
    }

    fn spending<'t>(
        &mut self,
        json: &'d Value,
        tool: &'d Value,
        taken: &mut Vec<&'t str>,
    ) -> Option<Spending>
    where
        'd: 't,
    {
        let argument = self.listed(&json["argument"], tool);
        let fact = self.fact(&json["fact"], &[FactType::Number], taken)?;
        let period = Period::named(text(&json["per"]))?;
        let first = *self.periods.entry(fact).or_insert(period);
        if first != period {
            let message =
                format!("another tool counts `{fact}` per {first}, and they must share one total");
            self.problems.at(&json["per"], InvalidValue, message);
        }
        taken.push(fact);
        Some(Spending { argument, fact: fact.into(), period })
    }

    /// `bound` is whether the rulebook binds it. If the two disagreed, rules on its fact would not see it.
    fn argument(&mut self, json: &'d Value, bound: bool, taken: &[&str]) -> Argument {
        let used = &json["use"];
        match (text(used), bound) {
            ("bound", false) => {
                let problem = self.problems.at(
                    used,
                    InvalidValue,
                    "the rulebook binds this argument to no fact",
                );
                problem.help("add it to the tool's `args` there, or make it `opaque` here");
            }
            ("source" | "opaque", true) => {
                let problem = self.problems.at(
                    used,
                    InvalidValue,
                    "the rulebook binds this argument to a fact",
                );
                problem.help("make it `bound`, or `path` if it is one");
            }
            _ => {}
        }
        let (mut derived, mut taken) = (Vec::new(), taken.to_vec());
        for json in items(json, "derive") {
            if let Some(derivation) = self.derivation(json)
                && let Some(fact) = self.fact(&json["fact"], derivation.fact_types(), &taken)
            {
                taken.push(fact);
                derived.push((fact.into(), derivation));
            }
        }
        let depth = if json["shallow"] == true { Depth::Shallow } else { Depth::Deep };
        Argument { bound, path: (used == "path").then_some(depth), derived }
    }

    fn derivation(&mut self, json: &'d Value) -> Option<Derivation> {
        match json["by"].as_str()? {
            "length" => Some(Derivation::Length),
            "domain" => Some(Derivation::MailDomain),
            "under" => {
                let directory = self.directory(&json["directory"])?;
                self.tree.add_landmark(directory.clone());
                Some(Derivation::Under(directory))
            }
            _ => {
                let pattern = &json["pattern"];
                let regex = Regex::new(pattern.as_str()?).map_err(|error| {
                    let text = error.to_string();
                    let cause = text.rsplit("error: ").next().unwrap_or_default();
                    self.problems.at(
                        pattern,
                        InvalidValue,
                        format!("this is no regular expression: {cause}"),
                    );
                });
                regex.ok().map(Derivation::Pattern)
            }
        }
    }
}
