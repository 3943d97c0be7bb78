//! Every request that some small rulebooks can tell apart, found without the solver.

use std::collections::{BTreeMap, VecDeque};

use itertools::{Itertools, iproduct};
use ruleproof::Rulebook;
use ruleproof::model::{Action, Dialect, HistoryCondition, Outcome, Rule, Selection};
use ruleproof::values::{Code, Timestamp};
use serde_json::{Value, json};

const MOST_REQUESTS: usize = 1500;
const NOW: i64 = 1_800_000_000_000;
const UNDECLARED: &str = "undeclared-in-every-rulebook";

/// One request of each class that is well formed under any of `rulebooks`, or `None` if there are too
/// many. Where leaving a fact out makes no difference, it is left out.
pub fn requests(rulebooks: &[&Rulebook]) -> Option<Vec<Value>> {
    let vocabularies = || rulebooks.iter().map(|rulebook| rulebook.vocabulary());
    let roles =
        vocabularies().flat_map(|it| it.roles.items()).map(|it| (&it.id, &it.kind)).unique();
    let actions = vocabularies().flat_map(|it| it.actions.names()).chain([UNDECLARED]).unique();
    let areas = vocabularies().flat_map(|it| it.areas.names()).unique().collect_vec();
    let (actions, facts) =
        (actions.collect_vec(), vocabularies().flat_map(|it| it.facts.names()).unique());

    let mut all = Vec::new();
    for ((role, kind), &action, &area) in iproduct!(roles, &actions, &areas) {
        let site = Site::new(rulebooks, role, action, area);
        let values =
            facts.clone().map(|fact| site.values(fact).into_iter().map(move |it| (fact, it)));
        let histories = site.histories(&actions, &areas);
        for (values, history) in iproduct!(values.multi_cartesian_product(), &histories) {
            all.push(site.request(
                json!({"id": "p", "kind": kind, "roleId": role}),
                values,
                history,
            ));
            if all.len() > MOST_REQUESTS {
                return None;
            }
        }
    }
    Some(all)
}

/// One role, action and area, and for each rulebook the rules that bear on them.
struct Site<'r> {
    action: &'r str,
    area: &'r str,
    sides: Vec<(&'r Rulebook, Vec<&'r Rule>)>,
}

impl<'r> Site<'r> {
    fn new(rulebooks: &[&'r Rulebook], role: &str, action: &'r str, area: &'r str) -> Self {
        let side = |&rulebook: &&'r Rulebook| {
            let vocabulary = rulebook.vocabulary();
            let (role, area) = (vocabulary.roles.find(role), vocabulary.areas.find(area));
            let action = vocabulary.actions.find(action);
            let selects = |Rule { selection, outcome, .. }: &&Rule| {
                let Selection { roles, actions, areas, .. } = selection;
                // A deny for another role tells which requests get round it by delegation.
                let is_deny = matches!(outcome, Outcome::Deny(_));
                role.is_some_and(|role| is_deny || roles.members.contains(role))
                    && area.is_some_and(|area| areas.members.contains(area))
                    && action.map_or(actions.open, |action| actions.members.contains(action))
            };
            (rulebook, rulebook.rules().items().iter().filter(selects).collect())
        };
        Self { action, area, sides: rulebooks.iter().map(side).collect() }
    }

    fn declared(&self, rulebook: &'r Rulebook) -> Option<&'r Action> {
        let actions = &rulebook.vocabulary().actions;
        actions.find(self.action).map(|action| &actions[action])
    }

    /// One value of a fact, or its absence, for each way in which the rulebooks can take it here.
    fn values(&self, fact: &str) -> Vec<Option<Value>> {
        let mut candidates = vec![None, Some(json!(UNDECLARED))];
        for (rulebook, rules) in &self.sides {
            let Some(id) = rulebook.vocabulary().facts.find(fact) else { continue };
            let domain = &rulebook.vocabulary().facts[id].domain;
            let sets =
                rules.iter().filter_map(|rule| rule.selection.values_of(id)).chain([domain.all()]);
            let ends = sets.flat_map(|set| set.intervals()).flat_map(|&(low, high)| [low, high]);
            let ceilings = ceilings(rulebook, rules, fact).flat_map(|most| [most, most.floor()]);
            let ceilings = ceilings.filter_map(|most| domain.encode(&(&json!(most)).into()));
            let codes = ends.chain(ceilings).flat_map(|code| code - 1..=code + 1);
            let codes = codes.chain(0..domain.words().count() as Code);
            candidates.extend(
                codes
                    .filter(|&it| domain.all().contains(it))
                    .map(|it| Some(json!(domain.decode(it)))),
            );
        }
        let readings = |value: &Option<Value>| {
            self.sides.iter().map(|side| self.reading(side, fact, value.as_ref())).collect_vec()
        };
        let valid = |value: &Option<Value>| readings(value).iter().any(Option::is_some);
        candidates.into_iter().filter(valid).unique_by(readings).collect()
    }

    /// Which conditions a value passes and which ceilings it is under, unless it is refused.
    fn reading(
        &self,
        (rulebook, rules): &(&'r Rulebook, Vec<&Rule>),
        name: &str,
        value: Option<&Value>,
    ) -> Option<Vec<bool>> {
        let Some(id) = rulebook.vocabulary().facts.find(name) else { return Some(Vec::new()) };
        let fact = &rulebook.vocabulary().facts[id];
        let needs = |Action { requires, arguments, .. }: &Action| {
            requires.contains(&id) || arguments.iter().any(|it| it.required && it.fact == id)
        };
        let code = match value {
            Some(value) => Some(fact.domain.encode(&value.into())?),
            None if fact.required || self.declared(rulebook).is_some_and(needs) => return None,
            None => fact.default,
        };
        let sets = rules.iter().filter_map(|rule| rule.selection.values_of(id));
        let passes = sets.map(|set| code.is_some_and(|code| set.contains(code)));
        let under = ceilings(rulebook, rules, name)
            .map(|most| code.is_some_and(|it| fact.domain.number(it) <= most));
        Some(passes.chain(under).collect())
    }

    /// A shortest history for each combination of answers that the history conditions here can give.
    fn histories(&self, actions: &[&str], areas: &[&str]) -> Vec<Vec<Value>> {
        let conditions = self.sides.iter().flat_map(|(rulebook, rules)| {
            rules.iter().flat_map(|rule| &rule.selection.history).map(move |it| (*rulebook, it))
        });
        let conditions = conditions.collect_vec();
        let ages = conditions
            .iter()
            .filter_map(|(_, it)| it.window)
            .map(|it| it + 1)
            .chain([0])
            .collect_vec();
        let counted = |&(action, area, age): &(&str, &str, i64)| {
            conditions
                .iter()
                .map(|(rulebook, it)| self.counts(rulebook, it, action, area, age))
                .collect_vec()
        };
        let areas = areas.iter().copied().chain([UNDECLARED]);
        let entries =
            iproduct!(actions.iter().copied(), areas, ages).unique_by(counted).collect_vec();

        let words = self.sides[0].0.dialect().words();
        let mut shortest = BTreeMap::from([(vec![0; conditions.len()], Vec::new())]);
        let mut queue = VecDeque::from_iter(shortest.keys().cloned());
        while let Some(counts) = queue.pop_front() {
            for entry @ &(action, area, age) in &entries {
                let next = counts.iter().zip(counted(entry)).zip(&conditions);
                let next = next
                    .map(|((count, adds), (_, it))| it.enough.min(count + u64::from(adds)))
                    .collect_vec();
                if !shortest.contains_key(&next) {
                    let entry =
                        json!({words.action: action, words.area_id: area, "at": at(NOW - age)});
                    shortest
                        .insert(next.clone(), [shortest[&counts].clone(), vec![entry]].concat());
                    queue.push_back(next);
                }
            }
        }
        let answers = |(counts, _): &(Vec<u64>, _)| {
            counts
                .iter()
                .zip(&conditions)
                .map(|(&count, (_, it))| it.counts.contains(count as Code))
                .collect_vec()
        };
        shortest.into_iter().unique_by(answers).map(|(_, history)| history).collect()
    }

    fn counts(
        &self,
        rulebook: &Rulebook,
        condition: &HistoryCondition,
        action: &str,
        area: &str,
        age: i64,
    ) -> bool {
        let vocabulary = rulebook.vocabulary();
        vocabulary.actions.find(action).is_some_and(|action| condition.actions.contains(action))
            && condition
                .counts_area(vocabulary.areas.find(area), vocabulary.areas.find(self.area).unwrap())
            && condition.window.is_none_or(|window| age <= window)
    }

    fn request(
        &self,
        participant: Value,
        values: Vec<(&str, Option<Value>)>,
        history: &[Value],
    ) -> Value {
        let dialect = self.sides[0].0.dialect();
        let words = dialect.words();
        let mut request = json!({
            "participant": participant, words.action: self.action, words.area_id: self.area,
            "facts": {}, "history": history, "now": at(NOW),
        });
        if dialect == Dialect::Agents {
            request["principal"] = json!({"id": "owner"});
        }
        for (fact, value) in values.into_iter().filter_map(|(fact, value)| Some((fact, value?))) {
            let field = self.sides.iter().find_map(|&(rulebook, _)| {
                let id = rulebook.vocabulary().facts.find(fact)?;
                self.declared(rulebook)?.arguments.iter().find(|argument| argument.fact == id)
            });
            match field {
                Some(argument) => request["args"][&argument.field] = value,
                None => request["facts"][fact] = value,
            }
        }
        request
    }
}

/// The ceilings that `rules` set on the limits that `fact` asks for.
fn ceilings(rulebook: &Rulebook, rules: &[&Rule], fact: &str) -> impl Iterator<Item = f64> {
    let vocabulary = rulebook.vocabulary();
    let set = rules.iter().flat_map(|rule| match &rule.outcome {
        Outcome::Limit(ceilings) => ceilings.as_slice(),
        _ => &[],
    });
    let fact = vocabulary.facts.find(fact);
    set.filter(move |(limit, _)| vocabulary.limits[*limit].requested_fact == fact)
        .map(|&(_, most)| most)
}

fn at(millis: i64) -> String {
    Timestamp::from_millis(millis).unwrap().to_string()
}
