//! A complete request that matches two rules.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Site;
use crate::engine::{Engine, witness_in_words};
use crate::json::serialize_members;
use crate::model::{Dialect, Fact, Id, Rule};
use crate::values::{Code, FactValue};

/// Any instant will do, since the history is empty.
const NOW: &str = "2026-01-05T12:00:00Z";

/// A request that matches two rules. It serializes in the rulebook's dialect, and displays as a sentence.
#[derive(Debug, Clone)]
pub struct Witness<'e> {
    engine: &'e Engine,
    rules: [Id<Rule>; 2],
    site: Site,
    facts: Vec<(Id<Fact>, Code)>,
}

impl<'e> Witness<'e> {
    pub(super) fn of(engine: &'e Engine, rules: [Id<Rule>; 2], site: Site) -> Self {
        let action = &engine.vocabulary().actions[site.action];
        let facts = engine.vocabulary().facts.iter().filter_map(|(id, fact)| {
            let code = match rules.map(|rule| engine.rules()[rule].selection.values_of(id)) {
                [Some(a), Some(b)] => fact.domain.pick(&a.intersection(b)),
                [Some(values), None] | [None, Some(values)] => fact.domain.pick(values),
                [None, None] => {
                    let needed = fact.required
                        || action.requires.contains(&id)
                        || action
                            .arguments
                            .iter()
                            .any(|argument| argument.required && argument.fact == id);
                    needed.then(|| fact.default.or_else(|| fact.domain.pick(fact.domain.all())))?
                }
            };
            Some((id, code?))
        });
        Self { engine, rules, site, facts: facts.collect() }
    }

    /// The facts that travel as arguments if `bound`, or else the others, each under its name there.
    fn values(&self, bound: bool) -> Values<'e> {
        let vocabulary = self.engine.vocabulary();
        let arguments = &vocabulary.actions[self.site.action].arguments;
        let values = self.facts.iter().filter_map(|&(id, code)| {
            let field = arguments
                .iter()
                .find(|argument| argument.fact == id)
                .map(|argument| &argument.field);
            let fact = &vocabulary.facts[id];
            (field.is_some() == bound)
                .then(|| (field.unwrap_or(&fact.id).as_str(), fact.domain.decode(code)))
        });
        Values(values.collect())
    }

    /// Whether some other rule here would refuse a request without `history`, and without `now`.
    fn needs_history_and_now(&self) -> (bool, bool) {
        let (index, Site { role, action, area }) = (self.engine.index(), self.site);
        let counting = (index.with_history.clone().and(index.roles.selecting(role)))
            .and(index.actions.selecting(action))
            .and(index.areas.selecting(area));
        let mut conditions =
            counting.iter().flat_map(|rule| &self.engine.rules()[rule].selection.history);
        (!counting.is_empty(), conditions.any(|condition| condition.window.is_some()))
    }
}

struct Values<'e>(Vec<(&'e str, FactValue<'e>)>);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
struct Principal {
    id: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Participant<'e> {
    id: String,
    kind: &'e str,
    role_id: &'e str,
}

impl Serialize for Witness<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let vocabulary = self.engine.vocabulary();
        let (words, role) = (vocabulary.dialect.words(), &vocabulary.roles[self.site.role]);
        let (args, (needs_history, needs_now)) = (self.values(true), self.needs_history_and_now());
        serialize_members!(serializer, {
            "principal" => Principal { id: "principal" }, if vocabulary.dialect == Dialect::Agents;
            "participant" => Participant { id: format!("{}-1", role.id), kind: &role.kind, role_id: &role.id };
            words.action => vocabulary.actions[self.site.action].id;
            words.area_id => vocabulary.areas[self.site.area].id;
            "args" => args, if !args.0.is_empty();
            "facts" => self.values(false);
            "history" => [(); 0], if needs_history;
            "now" => NOW, if needs_now;
        })
    }
}

/// "`clerk` does `pay` in `bank`, with amount = 501". Facts that neither rule looks at are left out.
impl fmt::Display for Witness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let request = serde_json::to_value(self).map_err(|_| fmt::Error)?;
        f.write_str(&witness_in_words(self.engine, &request, &self.rules))
    }
}
