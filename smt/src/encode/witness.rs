//! From a satisfiable question to the simplest request that answers it.

use jiff::SignedDuration;
use jiff::civil::{DateTime, datetime};
use serde_json::{Map, Value, json};

use super::facts::Place;
use super::{Cells, Space};
use crate::book::Entry;
use crate::logic::Lit;
use crate::{Answer, Undecided};

/// When every witness happens. Only the ages of its history matter.
const NOW: DateTime = datetime(2026, 1, 5, 12, 0, 0, 0);

impl Space<'_> {
    /// The simplest request of which all of `given` holds, if there is one.
    pub fn find(&mut self, given: &[Lit]) -> Answer<Option<Value>> {
        self.solver.possible(given)?.then(|| self.settle(&mut given.to_vec())).transpose()
    }

    /// The simplest request under the satisfiable `given`, which is extended to fix every input.
    ///
    /// In order of importance it has the first action, role and area, the fewest and smallest facts, and the
    /// shortest history.
    pub fn settle(&mut self, given: &mut Vec<Lit>) -> Answer<Value> {
        let action = self.action.settle(&mut self.solver, given)?;
        let role = self.role.settle(&mut self.solver, given)?;
        let area = self.area.settle(&mut self.solver, given)?;
        let (facts, args) = self.settle_facts(given, action)?;
        let history = self.history.settle(&mut self.solver, given, area)?;

        let (words, names) = (self.books[0].words, &self.books[0].names);
        let (role, kind) = &names.roles[role];
        let mut request =
            json!({"participant": {"id": format!("{role}-1"), "kind": kind, "roleId": role}});
        if words.calls_tools {
            request["principal"] = json!({"id": "principal-1"});
        }
        request[words.action] = names.actions[action].as_str().into();
        request[words.area] = names.areas[area].as_str().into();
        if !args.is_empty() {
            request["args"] = args.into();
        }
        request["facts"] = facts.into();
        request["now"] = timestamp(0)?;
        let entry = |entry: &Entry| {
            let (action, area) = (&names.actions[entry.action], &names.areas[entry.area]);
            Ok(json!({words.action: action, words.area: area, "at": timestamp(entry.age)?}))
        };
        request["history"] = history.iter().map(entry).collect::<Answer<_>>()?;
        Ok(request)
    }

    fn settle_facts(
        &mut self,
        given: &mut Vec<Lit>,
        action: usize,
    ) -> Answer<(Map<String, Value>, Map<String, Value>)> {
        let (mut facts, mut args) = (Map::new(), Map::new());
        for (place, slot) in &self.slots.by_place {
            if let Some(datum) = slot.cells.value(slot.choice.settle(&mut self.solver, given)?) {
                match place {
                    Place::Fact(fact) => facts.insert(fact.clone(), datum.into()),
                    Place::Argument(field) => args.insert(field.clone(), datum.into()),
                };
            }
        }
        // Nothing at hand looks at a fact without a slot, so any valid value will do.
        let book = self.books[0];
        for (id, fact) in book.facts.iter().filter(|(id, _)| book.needs(action, id)) {
            if !self.slots.by_place.contains_key(&Place::Fact(id.clone())) {
                let cells = Cells::new(vec![&fact.domain], Vec::new(), false);
                facts.extend(cells.value(1).map(|datum| (id.clone(), datum.into())));
            }
        }
        if self.slots.rebound.is_none() {
            for (fact, argument) in &book.about[action].arguments {
                args.extend(facts.shift_remove(fact).map(|value| (argument.field.clone(), value)));
            }
        }
        Ok((facts, args))
    }
}

fn timestamp(age: i64) -> Answer<Value> {
    let at = NOW.checked_sub(SignedDuration::from_millis(age)).map_err(|_| Undecided)?;
    Ok(format!("{at}Z").into())
}
