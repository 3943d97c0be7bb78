//! Rules, with their selectors resolved and their conditions turned into sets.

use super::{Action, Area, Authority, Fact, Id, IdSet, Limit, Role, Vocabulary};
use crate::values::ValueSet;

/// A rule about single requests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rule {
    /// Its id.
    pub id: String,
    /// The requests that it matches.
    pub selection: Selection,
    /// Its answer to them.
    pub outcome: Outcome,
    /// Whether it denies before anything else is looked at.
    pub never: bool,
    /// Its words, and who set it.
    pub origin: Origin,
}

/// What a rule or plan rule says of itself.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Origin {
    /// The rule in its author's words.
    pub text: String,
    /// The authority behind it.
    pub set_by: Id<Authority>,
    /// Whether it comes from an area's `allowRoles` or `denyRoles`.
    pub derived: bool,
    pub(super) reason: Option<String>,
}

impl Origin {
    /// What a decision says on the rule's behalf.
    pub fn reason(&self) -> &str {
        self.reason.as_ref().unwrap_or(&self.text)
    }
}

/// A set of requests: who does what where, when, and after what.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection {
    /// From `who`.
    pub roles: Selector<Role>,
    /// From `does`.
    pub actions: Selector<Action>,
    /// From `where`.
    pub areas: Selector<Area>,
    /// From `when`: one for each fact that it names, in the facts' order.
    pub when: Vec<Constraint>,
    /// From `history`.
    pub history: Vec<HistoryCondition>,
}

impl Selection {
    /// Whether one of its selectors resolves to nothing.
    pub fn is_empty(&self) -> bool {
        self.roles.members.is_empty()
            || self.actions.members.is_empty()
            || self.areas.members.is_empty()
    }

    /// Whether it holds whatever the facts and the history.
    pub fn is_unconditional(&self) -> bool {
        self.history.is_empty() && self.when.iter().all(|constraint| !constraint.restricts)
    }

    /// The values of `fact` that it accepts, if it has a condition on it.
    pub fn values_of(&self, fact: Id<Fact>) -> Option<&ValueSet> {
        let index = self.when.binary_search_by_key(&fact, |constraint| constraint.fact).ok()?;
        Some(&self.when[index].values)
    }
}

/// A resolved selector.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selector<T> {
    /// The declared things that it selects.
    pub members: IdSet<T>,
    /// Whether it has a plain `*`, or no plain entry.
    pub open: bool,
    /// Its first `tag:` or `kind:` entry that nothing carries.
    pub unmatched: Option<Box<Unmatched>>,
    /// The text behind each `!` that is no declared id.
    pub(super) excluded_text: Vec<String>,
}

impl<T> Selector<T> {
    /// Whether, as a rule's `does`, it selects an undeclared action of this name.
    pub fn selects_undeclared(&self, name: &str) -> bool {
        self.open && !self.excluded_text.iter().any(|excluded| excluded == name)
    }

    /// Whether it does so whatever the name.
    pub fn selects_all_undeclared(&self) -> bool {
        self.open && self.excluded_text.is_empty()
    }
}

/// A `tag:` or `kind:` entry that nothing carries.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Unmatched {
    /// The entry, less any `!`.
    pub entry: String,
    /// An entry that differs only in case and is carried.
    pub lookalike: Option<String>,
}

/// All of a rule's conditions on one fact.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Constraint {
    /// The fact.
    pub fact: Id<Fact>,
    /// Whether some valid value fails them.
    pub restricts: bool,
    /// The valid values that pass them.
    pub values: ValueSet,
}

/// A condition on how often something happened before.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct HistoryCondition {
    /// The actions that count.
    pub actions: IdSet<Action>,
    /// The areas that count. Without a list, undeclared ones count too.
    pub areas: Option<IdSet<Area>>,
    /// Whether only the request's own area counts.
    pub same_area: bool,
    /// How old an entry may be, in milliseconds.
    pub window: Option<i64>,
    /// The counts for which it holds.
    pub counts: ValueSet,
    /// Every count from here up gives the same answer, so counting may stop.
    pub enough: u64,
}

/// A rule's answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// No objection. It overrides nothing.
    Allow,
    /// Go ahead under these ceilings, which are in the limits' order.
    Limit(Vec<(Id<Limit>, f64)>),
    /// Wait for an approval, perhaps by someone in particular.
    Approval(Option<Approver>),
    /// Wait until the rule no longer matches.
    Wait,
    /// No, perhaps with something to do instead.
    Deny(Option<String>),
}

/// Whose approval a wait asks for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Approver {
    /// This authority's, or a higher one's.
    Authority(Id<Authority>),
    /// That of a role with this tag.
    Tagged(String),
    /// This role's.
    Role(Id<Role>),
}

impl Approver {
    /// Whether an approval that claims this authority and role will do.
    pub fn accepts(
        &self,
        authority: Option<Id<Authority>>,
        role: Option<Id<Role>>,
        vocabulary: &Vocabulary,
    ) -> bool {
        match self {
            Self::Authority(lowest) => authority.is_some_and(|authority| authority <= *lowest),
            Self::Tagged(tag) => role.is_some_and(|role| vocabulary.roles[role].tags.contains(tag)),
            Self::Role(wanted) => role == Some(*wanted),
        }
    }

    /// As written in `by`.
    pub fn name(&self, vocabulary: &Vocabulary) -> String {
        match self {
            Self::Authority(authority) => vocabulary.authorities[*authority].id.clone(),
            Self::Tagged(tag) => format!("tag:{tag}"),
            Self::Role(role) => vocabulary.roles[*role].id.clone(),
        }
    }
}

/// A rule about a whole plan.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlanRule {
    /// Its id.
    pub id: String,
    /// The roles whose plans it checks.
    pub roles: IdSet<Role>,
    /// What it asks of them.
    pub check: PlanCheck,
    /// Its words, and who set it.
    pub origin: Origin,
}

/// What a plan rule asks of a plan.
#[derive(Debug, Clone, PartialEq)]
pub enum PlanCheck {
    /// It ends in one of these areas.
    EndsIn(IdSet<Area>),
    /// Its last step is one of these actions.
    EndsWith(IdSet<Action>),
    /// Some actions come before others.
    Before {
        /// One of these must have happened
        first: IdSet<Action>,
        /// before any of these,
        then: IdSet<Action>,
        /// in the same area if this is set.
        same_area: bool,
    },
    /// It has at most so many steps with these actions.
    AtMost(IdSet<Action>, f64),
    /// It has at least so many steps with these actions.
    AtLeast(IdSet<Action>, f64),
}
