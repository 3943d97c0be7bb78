//! A bundle that passed every rule.

use foldhash::HashMap;

use super::fault::{Fault, Label, Place};
use super::read::Text;
use super::rules;
use super::scope::{Grant, Scope};
use super::shape::{Declarations, Name, Role, Route};

/// A valid bundle: its ids are unique, and every name in it refers to something.
#[derive(Debug)]
pub struct Bundle {
    pub(super) declared: Declarations,
    /// For a repeated id, the last role that has it.
    role_indices: HashMap<Name, usize>,
}

impl Bundle {
    /// Reads and checks a bundle.
    pub fn read(text: Text<'_>) -> Result<Self, Vec<Fault>> {
        let (bundle, verdict) = Self::check(text)?;
        verdict.map(|()| bundle)
    }

    /// A bundle of the right shape, and what the rules say of it.
    pub(super) fn check(text: Text<'_>) -> Result<(Self, rules::Verdict), Vec<Fault>> {
        let (declared, json): (Declarations, _) = text.read(Label::Bundle)?;
        let ids = declared.roles.iter().map(|role| role.contract.id.clone());
        let bundle = Self { role_indices: ids.zip(0..).collect(), declared };
        let verdict = rules::bundle(&bundle, &json);
        Ok((bundle, verdict))
    }

    pub(super) fn distinct_roles(&self) -> usize {
        self.role_indices.len()
    }

    pub(super) fn index_of(&self, id: &Name) -> Option<usize> {
        self.role_indices.get(id).copied()
    }

    pub(super) fn role(&self, id: &Name) -> Option<&Role> {
        self.index_of(id).map(|index| &self.declared.roles[index])
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = (Place, &Role)> {
        (0..).map(role_place).zip(&*self.declared.roles)
    }

    pub(super) fn routes(&self) -> impl Iterator<Item = (Place, &Route)> {
        (0..).map(|index| Label::Bundle.at(format!("/routes/{index}"))).zip(&*self.declared.routes)
    }

    pub(super) fn route(&self, task_type: &Name) -> Option<&Route> {
        self.declared.routes.iter().find(|route| route.task_type == *task_type)
    }

    /// Whether the role of that id is one that writes.
    pub(super) fn is_writer(&self, id: &Name) -> bool {
        self.role(id).is_some_and(|role| role.contract.authority.mode.writes())
    }

    /// Every write scope of every role.
    pub(super) fn grants(&self) -> impl Iterator<Item = Grant<'_>> {
        self.declared.roles.iter().enumerate().flat_map(|(role, declared)| {
            let scopes = declared.contract.authority.allowed_write_scopes.iter().enumerate();
            scopes.filter_map(move |(entry, it)| {
                Some(Grant { scope: Scope::parse(&it.0)?, role, entry })
            })
        })
    }
}

pub(super) fn role_place(index: usize) -> Place {
    Label::Bundle.at(format!("/roles/{index}"))
}
