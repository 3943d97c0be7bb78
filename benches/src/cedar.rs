//! The same rules and requests for Cedar, arranged as favourably as we know how.
//!
//! Each rule is one `permit`, so a response's reasons are the rules that match. Tags are entity groups,
//! numbers are hundredths and times are minutes. Policies are split beforehand by action, or by area
//! where there are more of those, and requests are built beforehand.

use std::collections::HashSet;

use cedar_policy::{
    Authorizer, Context, Entities, Entity, EntityUid, Policy, PolicyId, PolicySet, Response,
};
use itertools::Itertools;
use ruleproof::Rulebook;
use ruleproof::engine::Request;
use ruleproof::values::TimeOfDay;
use serde_json::{Map, Value, json, to_value};

use crate::Result;

pub struct Peer<'r> {
    rulebook: &'r Rulebook,
    splits_by_action: bool,
    policy_sets: Vec<PolicySet>,
    entities: Entities,
    authorizer: Authorizer,
}

/// A request, and which policy set is for it.
pub struct Built(cedar_policy::Request, usize);

impl<'r> Peer<'r> {
    pub fn new(rulebook: &'r Rulebook) -> Result<Self> {
        let vocabulary = rulebook.vocabulary();
        let splits_by_action = vocabulary.actions.len() >= vocabulary.areas.len();
        let mut policy_sets =
            vec![PolicySet::new(); vocabulary.actions.len().max(vocabulary.areas.len())];
        for (id, rule) in rulebook.rules().iter() {
            let (json, selection) = (rulebook.rule_json(id), &rule.selection);
            // The split has settled one of the selectors already.
            let (unsettled, sets) = match splits_by_action {
                true => (
                    selector("resource", "Area", &json["where"]),
                    selection.actions.members.iter().map(|it| it.index()).collect_vec(),
                ),
                false => (
                    selector("action", "Action", &json["does"]),
                    selection.areas.members.iter().map(|it| it.index()).collect_vec(),
                ),
            };
            let tests = [selector("principal", "Role", &json["who"]), unsettled]
                .into_iter()
                .chain(list(&json["when"]).map(condition));
            let text = format!(
                "permit(principal, action, resource) when {{ {} }};",
                tests.filter(|test| test != "true").pad_using(1, |_| "true".into()).join(" && ")
            );
            let policy = Policy::parse(Some(PolicyId::new(id.index().to_string())), text)?;
            for set in sets {
                policy_sets[set].add(policy.clone())?;
            }
        }
        let entities = (vocabulary.roles.items().iter().map(|it| entity("Role", &it.id, &it.tags)))
            .chain(vocabulary.actions.items().iter().map(|it| entity("Action", &it.id, &it.tags)))
            .chain(vocabulary.areas.items().iter().map(|it| entity("Area", &it.id, &it.tags)));
        let entities = Entities::from_entities(entities.collect::<Result<Vec<_>>>()?, None)?;
        Ok(Self {
            rulebook,
            splits_by_action,
            policy_sets,
            entities,
            authorizer: Authorizer::new(),
        })
    }

    pub fn request(&self, ours: &Request<'_>) -> Result<Built> {
        let (vocabulary, names) = (self.rulebook.vocabulary(), ours.names());
        let mut context = Map::new();
        for (fact, code) in
            vocabulary.facts.iter().filter_map(|(id, fact)| Some((fact, ours.fact(id)?)))
        {
            context.insert(fact.id.clone(), literal(&to_value(fact.domain.decode(code))?));
        }
        let set = match self.splits_by_action {
            true => vocabulary.actions.find(&names.action).map(|it| it.index()),
            false => vocabulary.areas.find(&names.area).map(|it| it.index()),
        };
        let (role, action, area) =
            (uid("Role", &names.role)?, uid("Action", &names.action)?, uid("Area", &names.area)?);
        let request = cedar_policy::Request::new(
            role,
            action,
            area,
            Context::from_json_value(context.into(), None)?,
            None,
        )?;
        Ok(Built(request, set.ok_or("a request names something undeclared")?))
    }

    pub fn decide(&self, Built(request, set): &Built) -> Response {
        self.authorizer.is_authorized(request, &self.policy_sets[*set], &self.entities)
    }

    /// The places of the rules that match, in order.
    pub fn matches(&self, request: &Built) -> Result<Vec<usize>> {
        let places: Vec<usize> = self
            .decide(request)
            .diagnostics()
            .reason()
            .map(|id| id.to_string().parse())
            .try_collect()?;
        Ok(places.into_iter().sorted().collect())
    }
}

fn uid(sort: &str, name: &str) -> Result<EntityUid> {
    Ok(format!("{sort}::{name:?}").parse()?)
}

fn entity(sort: &str, name: &str, tags: &[String]) -> Result<Entity> {
    let groups =
        tags.iter().map(|tag| uid(sort, &format!("tag:{tag}"))).collect::<Result<HashSet<_>>>()?;
    Ok(Entity::new_no_attrs(uid(sort, name)?, groups))
}

fn list(value: &Value) -> std::slice::Iter<'_, Value> {
    if value.is_null() {
        [].iter()
    } else {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter()
    }
}

fn selector(variable: &str, sort: &str, selector: &Value) -> String {
    let test = |name: &str| {
        format!(
            "{variable} {} {sort}::{name:?}",
            if name.starts_with("tag:") { "in" } else { "==" }
        )
    };
    let (excluded, plain): (Vec<_>, Vec<_>) =
        list(selector).filter_map(Value::as_str).partition(|entry| entry.starts_with('!'));
    let included = (!plain.is_empty() && !plain.contains(&"*"))
        .then(|| format!("({})", plain.into_iter().map(test).join(" || ")));
    included
        .into_iter()
        .chain(excluded.iter().map(|entry| format!("!({})", test(&entry[1..]))))
        .pad_using(1, |_| "true".into())
        .join(" && ")
}

fn condition(condition: &Value) -> String {
    let fact = format!("context[{}]", condition["fact"]);
    match condition["op"].as_str().unwrap_or_default() {
        "in" | "days" => format!(
            "[{}].contains({fact})",
            list(&condition["values"]).chain(list(&condition["days"])).map(literal).join(", ")
        ),
        "between" => {
            let (from, to) = (literal(&condition["from"]), literal(&condition["to"]));
            format!(
                "({fact} >= {from} {} {fact} < {to})",
                if from.as_i64() < to.as_i64() { "&&" } else { "||" }
            )
        }
        op => format!("{fact} {op} {}", literal(&condition["value"])),
    }
}

fn literal(value: &Value) -> Value {
    let hundredths = value.as_f64().map(|number| (number * 100.0).round() as i64);
    hundredths
        .or(value.as_str().and_then(TimeOfDay::parse).map(TimeOfDay::minutes))
        .map_or_else(|| value.clone(), |whole| json!(whole))
}
