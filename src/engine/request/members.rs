//! A request's members by meaning, whichever dialect names them, and the check of their shape.

use std::borrow::Cow;

use super::{Names, Refusal};
use crate::json::{Node, Object};
use crate::model::{Dialect, Vocabulary};

/// Those that the dialect does not have stay `None`.
#[derive(Clone, Copy, Default)]
pub(in crate::engine) struct Members<'n, 'a> {
    pub participant: Option<&'n Node<'a>>,
    pub principal: Option<&'n Node<'a>>,
    pub delegation: Option<&'n Node<'a>>,
    pub action: Option<&'n Node<'a>>,
    pub area: Option<&'n Node<'a>>,
    pub args: Option<&'n Node<'a>>,
    pub facts: Option<&'n Node<'a>>,
    pub target_robot: Option<&'n Node<'a>>,
    pub history: Option<&'n Node<'a>>,
    pub now: Option<&'n Node<'a>>,
    pub consumed: Option<&'n Node<'a>>,
}

impl<'n, 'a> Members<'n, 'a> {
    /// The one fact that a robot's request may give outside `facts`.
    pub const TARGET_ROBOT: &'static str = "targetRobotId";

    #[inline]
    pub fn of(json: &'n Node<'a>, dialect: Dialect) -> Self {
        let words = dialect.words();
        let (mut members, mut zone) = (Self::default(), None);
        for (key, value) in json.as_object().unwrap_or_default() {
            let slot = match (key.as_ref(), dialect) {
                ("participant", _) => &mut members.participant,
                ("facts", _) => &mut members.facts,
                ("history", _) => &mut members.history,
                ("now", _) => &mut members.now,
                ("consumedApprovals", _) => &mut members.consumed,
                ("principal", Dialect::Agents) => &mut members.principal,
                ("delegation", Dialect::Agents) => &mut members.delegation,
                ("args", Dialect::Agents) => &mut members.args,
                (Self::TARGET_ROBOT, Dialect::Robots) => &mut members.target_robot,
                ("zoneId", Dialect::Robots) => &mut zone,
                (key, _) if key == words.action => &mut members.action,
                (key, _) if key == words.area_id => &mut members.area,
                _ => continue,
            };
            *slot = Some(value);
        }
        Self { area: members.area.or(zone), ..members }
    }

    #[inline]
    pub fn names(&self) -> Names<'a> {
        let name =
            |json: Option<&Node<'a>>| json.and_then(Node::as_name).cloned().unwrap_or_default();
        let of_participant =
            |key| name(self.participant.and_then(|participant| participant.get(key)));
        Names {
            principal: name(self.principal.and_then(|principal| principal.get("id"))),
            participant: of_participant("id"),
            kind: of_participant("kind"),
            role: of_participant("roleId"),
            action: name(self.action),
            area: name(self.area),
        }
    }

    /// Step 1. Gives the members of `facts`, and the roles of the delegation chain.
    #[inline]
    pub(super) fn check_shape(
        &self,
        names: &Names<'_>,
        vocabulary: &Vocabulary,
    ) -> Result<(Object<'n, 'a>, Vec<Cow<'a, str>>), Refusal> {
        let need = |met: bool, need| met.ok_or(Refusal::Malformed(need));
        let is_call = vocabulary.dialect == Dialect::Agents;
        let kind = self.participant.and_then(|participant| participant.get("kind")?.as_str());
        need(
            kind.is_some_and(|kind| vocabulary.kinds.iter().any(|it| it == kind)),
            "`participant.kind`, one of the rulebook's kinds",
        )?;
        need(!names.role.is_empty(), "`participant.roleId`")?;
        need(!names.action.is_empty(), if is_call { "a `tool`" } else { "an `action`" })?;
        need(!names.area.is_empty(), if is_call { "a `scope`" } else { "an `areaId`" })?;
        need(!is_call || !names.principal.is_empty(), "`principal.id`")?;
        let facts =
            self.facts.and_then(Node::as_object).ok_or(Refusal::Malformed("`facts`, an object"))?;
        let delegation = if is_call { self.delegation_roles() } else { Some(Vec::new()) };
        let chain = "a `delegation` list of `{id, roleId}` that ends with `participant.delegatedBy`, or neither";
        Ok((facts, delegation.ok_or(Refusal::Malformed(chain))?))
    }

    fn delegation_roles(&self) -> Option<Vec<Cow<'a, str>>> {
        match (self.participant?.get("delegatedBy"), self.delegation) {
            (None, None) => Some(Vec::new()),
            (delegator, chain) => {
                let links = chain?.as_array()?;
                let id = |link: &'n Node<'a>| link.get("id")?.as_name();
                let roles =
                    links.iter().map(|link| id(link).and(link.get("roleId")?.as_name().cloned()));
                (id(links.last()?)? == delegator?.as_name()?).then(|| roles.collect())?
            }
        }
    }
}
