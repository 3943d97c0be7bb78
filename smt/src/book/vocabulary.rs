//! What a rulebook declares.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fixedbitset::FixedBitSet as Set;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::json::{Words, each, list, members, optional_text, text, texts, unreadable};
use super::names::{Catalogue, role_name};
use super::{Fact, Names, Region};
use crate::Error;

/// What a rulebook says of an action. Of an undeclared one it says nothing, which is the default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Action {
    /// The roles that list it.
    pub roles: Set,
    /// The tool's own scopes, if it has any.
    pub areas: Option<Set>,
    pub requires: BTreeSet<String>,
    /// By the fact that they supply.
    pub arguments: BTreeMap<String, Argument>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Argument {
    pub field: String,
    pub required: bool,
}

#[derive(Debug)]
pub struct Key {
    pub public: String,
    pub authority: Option<String>,
    pub role: Option<String>,
}

#[derive(Debug)]
pub struct Vocabulary {
    pub words: &'static Words,
    pub names: Arc<Names>,
    pub roles: Catalogue,
    pub actions: Catalogue,
    pub areas: Catalogue,
    /// One for each of `names.actions`.
    pub about: Vec<Action>,
    pub facts: IndexMap<String, Fact>,
    /// Each with its requested fact.
    pub limits: IndexMap<String, Option<String>>,
    /// Highest first.
    pub authorities: IndexSet<String>,
    pub keys: Vec<Key>,
    /// Whether an undeclared action waits for approval instead of being refused.
    pub waits_on_unknown: bool,
}

impl Vocabulary {
    pub fn read(rulebook: &Value, words: &'static Words, names: Arc<Names>) -> Result<Self, Error> {
        let id = |thing: &Value| text(thing, "id").map(str::to_owned);
        let mut vocabulary = Self {
            words,
            roles: Catalogue::new(names.roles.len()),
            actions: Catalogue::new(names.actions.len()),
            areas: Catalogue::new(names.areas.len()),
            about: vec![Action::default(); names.actions.len()],
            names,
            facts: each(rulebook, "facts", |fact| Ok((id(fact)?, Fact::read(fact)?)))?,
            limits: each(rulebook, "limits", |limit| {
                Ok((id(limit)?, optional_text(limit, "requestedFact")))
            })?,
            authorities: each(rulebook, "authorities", id)?,
            keys: each(rulebook, "trustedKeys", |key| {
                let (authority, role) =
                    (optional_text(key, "authority"), optional_text(key, "roleId"));
                Ok(Key { public: text(key, "publicKey")?.to_owned(), authority, role })
            })?,
            waits_on_unknown: rulebook["otherwise"] == "wait-for-approval",
        };
        for area in list(rulebook, words.areas) {
            vocabulary.areas.declare(
                index_of(&vocabulary.names.areas, text(area, "id")?)?,
                area,
                None,
            );
        }
        list(rulebook, words.actions)
            .iter()
            .try_for_each(|action| vocabulary.declare_action(action))?;
        list(rulebook, "roles").iter().try_for_each(|role| vocabulary.declare_role(role))?;
        Ok(vocabulary)
    }

    fn declare_action(&mut self, action: &Value) -> Result<(), Error> {
        let index = index_of(&self.names.actions, text(action, "id")?)?;
        self.actions.declare(index, action, texts(action, "kinds"));
        let about = &mut self.about[index];
        about.roles.grow(self.names.roles.len());
        about.requires = texts(action, "requires").map(str::to_owned).collect();
        if self.words.calls_tools {
            about.areas = action.get("scopes").map(|_| self.areas.set_of(texts(action, "scopes")));
            for (field, binding) in members(action, "args") {
                let argument =
                    Argument { field: field.clone(), required: binding["required"] != false };
                about.arguments.insert(text(binding, "fact")?.to_owned(), argument);
            }
        }
        Ok(())
    }

    fn declare_role(&mut self, role: &Value) -> Result<(), Error> {
        let index =
            self.names.roles.get_index_of(&role_name(role)?).ok_or_else(|| unreadable("roles"))?;
        self.roles.declare(index, role, role["kind"].as_str());
        for action in texts(role, self.words.actions) {
            self.about[index_of(&self.names.actions, action)?].roles.grow_and_insert(index);
        }
        Ok(())
    }

    /// An authority's place: 0 is the highest.
    pub fn rank(&self, authority: &str) -> Result<usize, Error> {
        index_of(&self.authorities, authority)
    }

    /// Every declared role, action and area.
    pub fn declared(&self) -> Region {
        let [roles, actions, areas] =
            [&self.roles, &self.actions, &self.areas].map(|it| it.declared.clone());
        Region { roles, actions, areas }
    }

    /// Every declared role and area, with every action, declared or not.
    pub fn everything(&self) -> Region {
        let mut everything = self.declared();
        everything.actions.insert_range(..);
        everything
    }

    /// The first triple of `region` whose role lists its action, in one of the tool's own scopes.
    pub fn first_permitted(&self, region: &Region) -> Option<Region> {
        region.actions.ones().find_map(|action| {
            let about = &self.about[action];
            let role = region.roles.intersection(&about.roles).next()?;
            let area =
                region.areas.intersection(about.areas.as_ref().unwrap_or(&region.areas)).next()?;
            let mut triple = Region::nothing(&self.names);
            triple.admit([role, action, area]);
            Some(triple)
        })
    }

    /// The only arguments that a request for `action` may have, or `None` if they are not looked at.
    pub fn arguments(&self, action: usize) -> Option<&BTreeMap<String, Argument>> {
        (self.words.calls_tools && self.actions.declared.contains(action))
            .then(|| &self.about[action].arguments)
    }

    /// Whether a request for `action` is refused without `fact`.
    pub fn needs(&self, action: usize, fact: &str) -> bool {
        let about = &self.about[action];
        self.facts.get(fact).is_some_and(|fact| fact.required)
            || about.requires.contains(fact)
            || about.arguments.get(fact).is_some_and(|argument| argument.required)
    }

    /// Whether an approval of this authority and role is sufficient for a wait's `by`.
    pub fn suffices(&self, by: Option<&str>, authority: Option<&str>, role: Option<&str>) -> bool {
        let Some(by) = by else { return true };
        match self.authorities.get_index_of(by) {
            Some(needed) => authority
                .is_some_and(|authority| self.rank(authority).is_ok_and(|rank| rank <= needed)),
            None => {
                self.roles.carriers(by).any(|carrier| role == Some(&self.names.roles[carrier].0))
            }
        }
    }

    /// The trusted keys that can clear a wait with this `by`.
    pub fn keys_for(&self, by: Option<&str>) -> impl Iterator<Item = &Key> {
        self.keys
            .iter()
            .filter(move |key| self.suffices(by, key.authority.as_deref(), key.role.as_deref()))
    }
}

fn index_of(names: &IndexSet<String>, name: &str) -> Result<usize, Error> {
    names.get_index_of(name).ok_or_else(|| unreadable(name))
}
