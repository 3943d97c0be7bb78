//! Seeded well-formed requests, most of them on the edges of rules, where two readings would differ.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Map, Value, json};

use crate::engine::Engine;
use crate::model::{
    Action, Area, Dialect, Fact, HistoryCondition, Id, IdSet, Outcome, Role, Selection, Table,
};
use crate::values::{Code, Timestamp};

/// 2026-01-05T12:00:00Z. Only ages matter.
const NOW_MILLIS: i64 = 1_767_614_400_000;

/// The most entries that one history condition adds to a request.
const MOST_ENTRIES: u64 = 64;

/// How often each choice stays with the selection that a request is aimed at.
const ON_TARGET: f64 = 0.9;

/// Makes well-formed requests for one rulebook. The same seed gives the same ones.
pub struct Sampler<'e> {
    engine: &'e Engine,
    random: Pcg64Mcg,
    undeclared_action: String,
}

impl<'e> Sampler<'e> {
    /// For the rulebook of `engine`.
    pub fn new(engine: &'e Engine, seed: u64) -> Self {
        let mut undeclared_action = String::from("undeclared");
        while engine.vocabulary().actions.find(&undeclared_action).is_some() {
            undeclared_action.push('_');
        }
        Self { engine, random: Pcg64Mcg::seed_from_u64(seed), undeclared_action }
    }

    /// Each release of a rulebook gets a sample of its own.
    pub(super) fn by_fingerprint(engine: &'e Engine) -> Self {
        Self::new(engine, u64::from_str_radix(engine.fingerprint().short(), 16).unwrap_or_default())
    }

    /// A request that some rule matches, or only just does not.
    pub fn request(&mut self) -> Value {
        let rule = self.engine.rules().items().choose(&mut self.random);
        self.aimed_at(rule.map(|rule| &rule.selection))
    }

    /// A request that satisfies `selection`, or only just does not.
    pub fn near(&mut self, selection: &Selection) -> Value {
        self.aimed_at(Some(selection))
    }

    fn aimed_at(&mut self, target: Option<&Selection>) -> Value {
        let (vocabulary, index) = (self.engine.vocabulary(), self.engine.index());
        // A valid rulebook has a role and an area, but perhaps no action.
        let role = self.among(&vocabulary.roles, target.map(|it| &it.roles.members));
        let area = self.among(&vocabulary.areas, target.map(|it| &it.areas.members));
        let (role, area) = (role.unwrap_or(Id::at(0)), area.unwrap_or(Id::at(0)));
        let listed =
            target.map(|it| it.actions.members.clone().and(&vocabulary.roles[role].actions));
        let action = self.among(&vocabulary.actions, listed.as_ref()).filter(|_| self.on_target());

        let mut here = Vec::new();
        let by_action = action.map_or(&index.open, |action| index.actions.selecting(action));
        let rows = [index.roles.selecting(role), by_action, index.areas.selecting(area)];
        IdSet::common(rows, |rule| here.push(&self.engine.rules()[rule]));
        let neighbour = here.choose(&mut self.random);
        let targets: Vec<_> = target.into_iter().chain(neighbour.map(|it| &it.selection)).collect();
        let ceilings = match neighbour.map(|rule| &rule.outcome) {
            Some(Outcome::Limit(ceilings)) => ceilings.as_slice(),
            _ => &[],
        };

        let action = action.map(|action| &vocabulary.actions[action]);
        let values = vocabulary.facts.iter().filter_map(|(id, fact)| {
            let is_requested = |limit| vocabulary.limits[limit].requested_fact == Some(id);
            let ceiling = ceilings.iter().find(|&&(limit, _)| is_requested(limit));
            let ceiling = ceiling.and_then(|&(_, most)| fact.domain.encode(&(&json!(most)).into()));
            let is_given = is_needed(id, fact, action) || self.random.random_bool(0.75);
            Some((id, self.value(id, &targets, ceiling).filter(|_| is_given)?))
        });
        let values = values.collect();
        let conditions = targets.iter().flat_map(|target| &target.history);
        let history = conditions.flat_map(|condition| self.entries(condition, area)).collect();
        self.written(role, action, area, values, history)
    }

    fn on_target(&mut self) -> bool {
        self.random.random_bool(ON_TARGET)
    }

    fn among<T>(&mut self, table: &Table<T>, preferred: Option<&IdSet<T>>) -> Option<Id<T>> {
        let preferred = preferred.filter(|_| self.on_target());
        let chosen = preferred.and_then(|members| members.iter().choose(&mut self.random));
        chosen.or_else(|| (0..table.len()).choose(&mut self.random).map(Id::at))
    }

    /// The end of an interval that a target accepts, a limit's `ceiling`, or the value next to either.
    fn value(
        &mut self,
        id: Id<Fact>,
        targets: &[&Selection],
        ceiling: Option<Code>,
    ) -> Option<Code> {
        let domain = &self.engine.vocabulary().facts[id].domain;
        let accepted = targets.iter().find_map(|target| target.values_of(id));
        let &(low, high) = accepted.unwrap_or(domain.all()).intervals().choose(&mut self.random)?;
        let plain = domain.pick(accepted.unwrap_or(domain.all()))?;
        let choices = match ceiling.filter(|_| accepted.is_none()) {
            Some(ceiling) => [ceiling - 1, ceiling, ceiling + 1],
            None if self.random.random_bool(0.75) => [low, high, plain],
            None => [low - 1, high + 1, self.random.random_range(low..=high)],
        };
        let chosen = choices.choose(&mut self.random).copied();
        chosen.filter(|&code| domain.all().contains(code)).or(Some(plain))
    }

    /// About as many entries as make `condition` change its answer, about as old as its window.
    fn entries(&mut self, condition: &HistoryCondition, here: Id<Area>) -> Vec<Value> {
        let vocabulary = self.engine.vocabulary();
        let (words, window) = (vocabulary.dialect.words(), condition.window.unwrap_or(0));
        let count =
            condition.enough.min(MOST_ENTRIES).saturating_sub(self.random.random_range(0..3));
        let entry = |_| {
            let action = self.among(&vocabulary.actions, Some(&condition.actions))?;
            let area = match condition.same_area && self.on_target() {
                true => here,
                false => self.among(&vocabulary.areas, condition.areas.as_ref())?,
            };
            let ages = if self.on_target() { [0, window] } else { [-1, window + 1] };
            let at = Timestamp::from_millis(NOW_MILLIS - ages.choose(&mut self.random)?)?;
            Some(json!({
                words.action: vocabulary.actions[action].id,
                words.area_id: vocabulary.areas[area].id,
                "at": at.to_string(),
            }))
        };
        (0..count).filter_map(entry).collect()
    }

    fn written(
        &self,
        role: Id<Role>,
        action: Option<&Action>,
        area: Id<Area>,
        values: Vec<(Id<Fact>, Code)>,
        history: Vec<Value>,
    ) -> Value {
        let vocabulary = self.engine.vocabulary();
        let (mut facts, mut args) = (Map::new(), Map::new());
        for (id, code) in values {
            let Fact { id: name, domain, .. } = &vocabulary.facts[id];
            match action.and_then(|action| action.arguments.iter().find(|it| it.fact == id)) {
                Some(argument) => args.insert(argument.field.clone(), json!(domain.decode(code))),
                None => facts.insert(name.clone(), json!(domain.decode(code))),
            };
        }
        let words = vocabulary.dialect.words();
        let mut request = json!({
            "participant": participant(&vocabulary.roles[role]),
            words.action: action.map_or(&self.undeclared_action, |action| &action.id),
            words.area_id: vocabulary.areas[area].id,
            "facts": facts,
            "history": history,
        });
        if vocabulary.dialect == Dialect::Agents {
            request["principal"] = json!({"id": "principal"});
            request["args"] = args.into();
        }
        dated(request)
    }
}

fn is_needed(id: Id<Fact>, fact: &Fact, action: Option<&Action>) -> bool {
    fact.required
        || action.is_some_and(|Action { requires, arguments, .. }| {
            requires.contains(&id) || arguments.iter().any(|it| it.required && it.fact == id)
        })
}

/// A request's `participant`.
pub(super) fn participant(role: &Role) -> Value {
    json!({"id": format!("{}-1", role.id), "kind": role.kind, "roleId": role.id})
}

/// `request` with the `history` and `now` that make it well formed, where it lacks them.
pub(super) fn dated(mut request: Value) -> Value {
    if let Some(members) = request.as_object_mut() {
        let now = || Timestamp::from_millis(NOW_MILLIS).map(|now| now.to_string()).into();
        members.entry("history").or_insert(json!([]));
        members.entry("now").or_insert_with(now);
    }
    request
}
