//! A request, read against one rulebook: steps 1 to 4 of deciding, as far as they need no rule.

mod facts;
mod members;

use std::borrow::Cow;

pub(super) use facts::Facts;
pub(super) use members::Members;

use super::approval::Approval;
use super::history::CarriedHistory;
use super::refusal::{Lack, Refusal};
use super::{Engine, HistoryEntry};
use crate::json::{Fingerprint, Node};
use crate::model::{Action, Area, Fact, Id, Role};
use crate::values::{Code, Timestamp};

/// A request whose names and values have been looked up in a rulebook. It borrows from both.
#[derive(Debug, Clone)]
pub struct Request<'a> {
    pub(super) engine: &'a Engine,
    names: Names<'a>,
    pub(super) situation: Result<Situation<'a>, Refusal>,
}

/// What a request calls things, valid or not. Each is empty where the request has no such string.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Names<'a> {
    /// `principal.id`.
    pub principal: Cow<'a, str>,
    /// `participant.id`.
    pub participant: Cow<'a, str>,
    /// `participant.kind`.
    pub kind: Cow<'a, str>,
    /// `participant.roleId`.
    pub role: Cow<'a, str>,
    /// The action or tool.
    pub action: Cow<'a, str>,
    /// The area or scope.
    pub area: Cow<'a, str>,
}

/// A request that has passed steps 1 to 3.
#[derive(Debug, Clone)]
pub(super) struct Situation<'a> {
    pub role: Id<Role>,
    /// `None` if it is undeclared.
    pub action: Option<Id<Action>>,
    pub area: Id<Area>,
    pub facts: Facts,
    pub now: Option<Timestamp>,
    /// What step 4 refuses, history aside.
    pub lacks: Vec<Lack>,
    /// Boxed because most requests have none of it, and small requests are quick to move.
    pub extras: Option<Box<Extras<'a>>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Extras<'a> {
    pub args: Option<Node<'a>>,
    /// The role of each link.
    pub delegation: Vec<Cow<'a, str>>,
    pub approvals: Vec<Approval<'a>>,
    pub consumed: Vec<Cow<'a, str>>,
    pub history: Option<CarriedHistory>,
}

impl<'a> Request<'a> {
    /// Like [`Engine::read`], but `now` stands in if the request has none.
    pub fn read(engine: &'a Engine, json: &Node<'a>, now: Option<Timestamp>) -> Self {
        Self::from_members(engine, &Members::of(json, engine.dialect()), now)
    }

    pub(super) fn from_members(
        engine: &'a Engine,
        members: &Members<'_, 'a>,
        now: Option<Timestamp>,
    ) -> Self {
        let names = members.names();
        Self { engine, situation: Situation::read(engine, members, &names, now), names }
    }

    /// Verifies each signed approval against the rulebook's trusted keys. Under such keys, an approval
    /// clears no wait without this.
    #[must_use]
    #[inline]
    pub fn verified(mut self) -> Self {
        if let Ok(Situation { extras: Some(extras), .. }) = &mut self.situation {
            extras
                .approvals
                .iter_mut()
                .for_each(|approval| approval.verify(self.engine.vocabulary()));
        }
        self
    }

    /// What it calls things.
    pub fn names(&self) -> &Names<'a> {
        &self.names
    }

    /// Its role and area, if both are declared and its shape and arguments are valid.
    pub fn role_and_area(&self) -> Option<(Id<Role>, Id<Area>)> {
        self.situation.as_ref().ok().map(|situation| (situation.role, situation.area))
    }

    /// The code of a fact's value, after arguments and defaults, if it has a valid one.
    pub fn fact(&self, fact: Id<Fact>) -> Option<Code> {
        self.situation.as_ref().ok()?.facts.get(fact)
    }

    /// This request as a later one's history has it.
    pub fn as_history(&self, at: Option<Timestamp>) -> Option<HistoryEntry> {
        match &self.situation {
            Ok(situation) => {
                Some(HistoryEntry { action: situation.action, area: Some(situation.area), at })
            }
            Err(_) => HistoryEntry::named(
                self.engine.vocabulary(),
                &self.names.action,
                &self.names.area,
                at,
            ),
        }
    }

    /// The fingerprint of its arguments, which an approval is bound to.
    pub(super) fn args_digest(&self) -> Fingerprint {
        let args = self
            .situation
            .as_ref()
            .ok()
            .and_then(|situation| situation.extras.as_ref()?.args.as_ref());
        args.map_or_else(|| Fingerprint::of_text("{}"), Fingerprint::of)
    }
}

impl<'a> Situation<'a> {
    fn read(
        engine: &Engine,
        members: &Members<'_, 'a>,
        names: &Names<'_>,
        now: Option<Timestamp>,
    ) -> Result<Self, Refusal> {
        let vocabulary = engine.vocabulary();
        let (supplied, delegation) = members.check_shape(names, vocabulary)?;
        let area = vocabulary.areas.find(&names.area).ok_or(Refusal::UndeclaredArea)?;
        let role =
            vocabulary.role_of_kind(&names.role, &names.kind).ok_or(Refusal::UndeclaredRole)?;
        let action = vocabulary.actions.find(&names.action);

        let mut lacks = Vec::new();
        let (facts, approved_by) = Facts::read(vocabulary, supplied, members, action, &mut lacks)?;
        let now = members.now.map_or(now, |now| Timestamp::parse(now.as_str()?));
        let consumed = members.consumed.map_or(Some(Vec::new()), nonces);
        let approvals =
            approved_by.map_or(Some(Vec::new()), |json| Approval::read_all(json, vocabulary));
        let has_window = !vocabulary.trusted_keys.is_empty()
            && approvals.iter().flatten().any(Approval::is_object);
        for (lacking, lack) in [
            (now.is_none() && (members.now.is_some() || has_window), Lack::Now),
            (consumed.is_none(), Lack::ConsumedApprovals),
            (approvals.is_none(), Lack::ApprovedBy),
        ] {
            if lacking {
                lacks.push(lack);
            }
        }

        let any_extra =
            members.args.or(members.delegation).or(approved_by).or(members.history).is_some();
        let extras = any_extra.then(|| Extras {
            args: members.args.cloned(),
            delegation,
            approvals: approvals.unwrap_or_default(),
            consumed: consumed.unwrap_or_default(),
            history: members.history.map(|json| CarriedHistory::read(json, vocabulary)),
        });
        Ok(Self { role, action, area, facts, now, lacks, extras: extras.map(Box::new) })
    }
}

/// The strings of a `consumedApprovals`, if it is a list of nothing else.
pub(super) fn nonces<'a>(json: &Node<'a>) -> Option<Vec<Cow<'a, str>>> {
    json.as_array()?
        .iter()
        .map(|nonce| if let Node::String(nonce) = nonce { Some(nonce.clone()) } else { None })
        .collect()
}
