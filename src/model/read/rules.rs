//! Reads rules and plan rules.

use foldhash::HashMap;
use serde_json::Value;

use super::{Reader, items, owned};
use crate::json::canonical;
use crate::model::{
    Approver, Form, Id, Origin, Outcome, PlanCheck, PlanRule, ProblemCode, Problems, Rule,
    Selection, Table, Vocabulary, derived_rules,
};

impl<'d> Reader<'_, 'd> {
    pub(super) fn all_rules(
        &mut self,
        document: &'d Value,
        form: Form,
    ) -> (Table<Rule>, Table<PlanRule>) {
        let mut rules = Table::default();
        if form == Form::Source {
            self.add_derived_rules(&mut rules);
        }
        self.check_derived_rules(document, form);
        for json in items(document, "rules") {
            let rule = self.rule(json);
            rules.declare_once(rule, &json["id"], self.problems);
        }

        let mut plan_rules = Table::default();
        for json in items(document, "planRules") {
            if let Some(id) = json["id"].as_str().filter(|id| rules.find(id).is_some()) {
                self.problems.at(
                    &json["id"],
                    ProblemCode::DuplicateId,
                    format!("the id `{id}` is already taken by a rule"),
                );
            }
            let (roles, origin) = (self.roles(&json["who"]).members, self.origin(json));
            if let Some(check) = self.plan_check(&json["check"]) {
                plan_rules.declare_once(
                    PlanRule { id: owned(json, "id"), roles, check, origin },
                    &json["id"],
                    self.problems,
                );
            }
        }
        (rules, plan_rules)
    }

    fn add_derived_rules(&mut self, rules: &mut Table<Rule>) {
        for derived in derived_rules(self.vocabulary) {
            // Only a declaration that has been reported can make one of these invalid.
            let problems = &mut Problems::of(&derived.json);
            rules.declare(Reader { vocabulary: self.vocabulary, problems }.rule(&derived.json));
        }
    }

    /// A compiled rulebook has exactly the derived rules that its areas call for. A source has none.
    fn check_derived_rules(&mut self, document: &'d Value, form: Form) {
        let words = self.vocabulary.dialect.words();
        let expected =
            if form == Form::Compiled { derived_rules(self.vocabulary) } else { Vec::new() };
        let mut unseen: HashMap<_, _> =
            expected.iter().map(|rule| (rule.json["id"].as_str(), &rule.json)).collect();
        let mut report = |value, message: String| {
            let help = format!(
                "these rules come from `allowRoles` and `denyRoles`: change the {} and compile again",
                words.area
            );
            self.problems.at(value, ProblemCode::DerivedRule, message).help(help);
        };
        for json in items(document, "rules") {
            let Some(id) = json["id"].as_str().filter(|id| id.starts_with(words.derived_prefix))
            else {
                continue;
            };
            match unseen.remove(&Some(id)) {
                Some(expected) if canonical(expected) == canonical(json) => {}
                Some(_) => report(json, format!("`{id}` is not what its {} declares", words.area)),
                None => report(
                    &json["id"],
                    format!("only derived rules may start with `{}`", words.derived_prefix),
                ),
            }
        }
        for rule in expected.iter().filter(|rule| unseen.contains_key(&rule.json["id"].as_str())) {
            let declaration = &document[words.areas][rule.area.index()][rule.member];
            report(
                declaration,
                format!("the rule `{}` that enforces this is missing", owned(&rule.json, "id")),
            );
        }
    }

    fn rule(&mut self, json: &'d Value) -> Rule {
        let selection = self.selection(json);
        self.check_facts_are_present(json, &selection);
        let never = json["never"] == true;
        let outcome = self.outcome(&json["then"]).unwrap_or(Outcome::Deny(None));
        if never && !matches!(outcome, Outcome::Deny(_)) {
            self.problems.at(
                &json["never"],
                ProblemCode::InvalidOutcome,
                "only a rule that denies can be a never rule",
            );
        }
        Rule { id: owned(json, "id"), selection, outcome, never, origin: self.origin(json) }
    }

    fn origin(&mut self, json: &'d Value) -> Origin {
        let Vocabulary { authorities, dialect, .. } = &*self.vocabulary;
        Origin {
            text: owned(json, "text"),
            set_by: authorities
                .resolve(&json["setBy"], "authority", self.problems)
                .unwrap_or(Id::at(0)),
            derived: json["id"]
                .as_str()
                .is_some_and(|id| id.starts_with(dialect.words().derived_prefix)),
            reason: json["reason"].as_str().map(String::from),
        }
    }

    /// Otherwise leaving a fact out would slip past the rule.
    fn check_facts_are_present(&mut self, json: &'d Value, selection: &Selection) {
        let Vocabulary { facts, actions, dialect, .. } = &*self.vocabulary;
        let does = &selection.actions;
        for id in selection.when.iter().map(|constraint| constraint.fact) {
            let fact = &facts[id];
            let required_by_actions = || {
                !does.open
                    && !does.members.is_empty()
                    && does.members.iter().all(|it| actions[it].requires.contains(&id))
            };
            if !fact.required && fact.default.is_none() && !required_by_actions() {
                let named = items(json, "when")
                    .map(|condition| &condition["fact"])
                    .find(|name| **name == *fact.id);
                let message =
                    format!("a request may leave out `{}`, and so slip past this rule", fact.id);
                self.problems.at(named.unwrap_or(json), ProblemCode::OptionalFact, message).help(format!(
                    "make the fact required, give it a default, or have `does` name only {} that list it in `requires`",
                    dialect.words().actions
                ));
            }
        }
    }

    fn outcome(&mut self, json: &'d Value) -> Option<Outcome> {
        let outcome = match (json["answer"].as_str()?, json["for"].as_str()) {
            ("allow", _) => Outcome::Allow,
            ("limit", _) => self.limits(&json["limits"]),
            ("wait", Some("approval")) => {
                Outcome::Approval(approver(&json["by"], self.vocabulary, self.problems))
            }
            ("wait", Some("condition")) => Outcome::Wait,
            ("deny", _) => Outcome::Deny(json["instead"].as_str().map(String::from)),
            _ => return None,
        };
        if let Some(by) = json.get("by").filter(|_| !matches!(outcome, Outcome::Approval(_))) {
            self.problems.at(
                by,
                ProblemCode::InvalidOutcome,
                "`by` is only for a wait for approval",
            );
        }
        Some(outcome)
    }

    fn limits(&mut self, json: &'d Value) -> Outcome {
        let declared = &self.vocabulary.limits;
        let mut ceilings = Vec::new();
        for (name, value) in json.as_object().into_iter().flatten() {
            match declared.find(name) {
                Some(limit) => ceilings.extend(value.as_f64().map(|ceiling| (limit, ceiling))),
                None => self.problems.unknown_name(value, "limit", name, declared.names()),
            }
        }
        ceilings.sort_by_key(|&(limit, _)| limit);
        Outcome::Limit(ceilings)
    }

    fn plan_check(&mut self, json: &'d Value) -> Option<PlanCheck> {
        let words = self.vocabulary.dialect.words();
        let mut actions = |key| self.actions(&json[key]).members;
        Some(match json["kind"].as_str()? {
            "ends_with" => PlanCheck::EndsWith(actions(words.actions)),
            "before" => PlanCheck::Before {
                first: actions("first"),
                then: actions("then"),
                same_area: json[words.same_area] == true,
            },
            "at_most" => PlanCheck::AtMost(actions(words.actions), json["count"].as_f64()?),
            "at_least" => PlanCheck::AtLeast(actions(words.actions), json["count"].as_f64()?),
            "ends_in" => PlanCheck::EndsIn(self.areas(&json[words.areas]).members),
            _ => return None,
        })
    }
}

/// Whom the string `by` names. An authority comes before a role of the same name.
pub(crate) fn approver<'d>(
    by: &'d Value,
    vocabulary: &Vocabulary,
    problems: &mut Problems<'d>,
) -> Option<Approver> {
    let Vocabulary { authorities, roles, role_groups, .. } = vocabulary;
    let name = by.as_str().filter(|name| !name.is_empty())?;
    let tagged = || {
        name.strip_prefix("tag:")
            .filter(|_| role_groups.contains_key(name))
            .map(|tag| Approver::Tagged(tag.into()))
    };
    let found = authorities
        .find(name)
        .map(Approver::Authority)
        .or_else(tagged)
        .or(roles.find(name).map(Approver::Role));
    if found.is_none() {
        let tags = role_groups.keys().map(String::as_str).filter(|entry| entry.starts_with("tag:"));
        problems.unknown_name(
            by,
            "authority, role or role tag",
            name,
            authorities.names().chain(roles.names()).chain(tags),
        );
    }
    found
}
