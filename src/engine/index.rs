//! For each role, action and area, the set of rules that select it.

use super::screen::Screen;
use crate::model::{Action, Area, Id, IdSet, Model, Role, Rule, Selection, Table};

#[derive(Debug, Clone)]
pub(crate) struct Index {
    pub roles: Rows<Role>,
    pub actions: Rows<Action>,
    pub areas: Rows<Area>,
    /// The rules that can select an undeclared action.
    pub open: IdSet<Rule>,
    /// The rules that have history conditions.
    pub with_history: IdSet<Rule>,
    /// By rule.
    pub(super) screens: Vec<Screen>,
}

impl Index {
    pub fn of(Model { vocabulary, rules, .. }: &Model) -> Self {
        Self {
            roles: Rows::of(&vocabulary.roles, rules, |selection| &selection.roles.members),
            actions: Rows::of(&vocabulary.actions, rules, |selection| &selection.actions.members),
            areas: Rows::of(&vocabulary.areas, rules, |selection| &selection.areas.members),
            with_history: rules.those(|rule| !rule.selection.history.is_empty()),
            open: rules.those(|rule| rule.selection.actions.open),
            screens: rules.items().iter().map(|rule| Screen::of(&rule.selection)).collect(),
        }
    }
}

/// A set of rules for each `T`.
#[derive(Debug, Clone)]
pub(crate) struct Rows<T> {
    rows: Vec<IdSet<Rule>>,
    /// The rules that select any `T`.
    any: IdSet<Rule>,
    /// The rules that select every `T`.
    every: IdSet<Rule>,
    of: std::marker::PhantomData<T>,
}

impl<T> Rows<T> {
    fn of(
        table: &Table<T>,
        rules: &Table<Rule>,
        members: impl Fn(&Selection) -> &IdSet<T>,
    ) -> Self {
        let every = rules.those(|rule| members(&rule.selection).is_full());
        let mut rows = vec![every.clone(); table.len()];
        for (id, rule) in rules.iter().filter(|&(id, _)| !every.contains(id)) {
            members(&rule.selection).iter().for_each(|member| rows[member.index()].insert(id));
        }
        let any = rules.those(|rule| !members(&rule.selection).is_empty());
        Self { rows, any, every, of: std::marker::PhantomData }
    }

    /// The rules that select `member`.
    #[inline]
    pub fn selecting(&self, member: Id<T>) -> &IdSet<Rule> {
        &self.rows[member.index()]
    }

    /// The rules that select at least one of `members`, which is not empty.
    pub fn selecting_any(&self, members: &IdSet<T>) -> IdSet<Rule> {
        if members.is_full() {
            return self.any.clone();
        }
        let mut rules = self.every.clone();
        members.iter().for_each(|member| rules.add(self.selecting(member)));
        rules
    }
}
