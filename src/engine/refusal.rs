//! The ways in which a built-in check refuses a request.

use itertools::Itertools;

use super::Request;
use crate::model::{Builtin, Fact, Id, Vocabulary, Words};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Refusal {
    /// Says what the request needs.
    Malformed(&'static str),
    UndeclaredArea,
    UndeclaredRole,
    /// Says what is wrong with them.
    Arguments(String),
    Lacks(Vec<Lack>),
    Anonymous,
    UnknownAction,
    NotListed,
    NotOffered,
    /// With the link's role.
    UndeclaredDelegator(String),
    DelegatorLacksAction(String),
    BrokenContinuity,
}

/// Something that a decision needs, and that is absent or invalid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lack {
    AbsentFact(Id<Fact>),
    InvalidFact(Id<Fact>),
    Now,
    ConsumedApprovals,
    ApprovedBy,
    History,
}

impl Refusal {
    pub fn check(&self) -> Builtin {
        match self {
            Self::Malformed(_) | Self::Lacks(_) | Self::Anonymous => Builtin::RequiredFacts,
            Self::UndeclaredArea => Builtin::AreaDeclared,
            Self::UndeclaredRole | Self::UndeclaredDelegator(_) => Builtin::RoleDeclared,
            Self::Arguments(_) => Builtin::ArgsWellformed,
            Self::UnknownAction => Builtin::UnknownAction,
            Self::NotListed => Builtin::RolePermitsAction,
            Self::NotOffered => Builtin::AreaPermitsAction,
            Self::DelegatorLacksAction(_) => Builtin::Delegation,
            Self::BrokenContinuity => Builtin::PlanAreaContinuity,
        }
    }

    pub fn reason(&self, request: &Request<'_>) -> String {
        let vocabulary = request.engine.vocabulary();
        let Words { action: an_action, area: an_area, .. } = vocabulary.dialect.words();
        let super::Names { kind, role, action, area, .. } = request.names();
        match self {
            Self::Malformed(need) => format!("The request needs {need}."),
            Self::UndeclaredArea => format!("The rulebook has no {an_area} `{area}`."),
            Self::UndeclaredRole => format!("The rulebook has no role `{role}` of kind `{kind}`."),
            Self::Arguments(fault) => fault.clone(),
            Self::Lacks(lacks) => lacks.iter().map(|lack| lack.sentence(vocabulary)).join(" "),
            Self::Anonymous => {
                "This needs an approval, and an approval needs `participant.id`.".into()
            }
            Self::UnknownAction => format!("The rulebook has no {an_action} `{action}`."),
            Self::NotListed => format!("The role `{role}` does not list `{action}`."),
            Self::NotOffered => format!("`{action}` does not list the scope `{area}`."),
            Self::UndeclaredDelegator(role) => {
                format!("The rulebook has no role `{role}`, which the delegation names.")
            }
            Self::DelegatorLacksAction(role) => {
                format!("The delegating role `{role}` does not list `{action}`.")
            }
            Self::BrokenContinuity => format!(
                "The participant is not in `{area}`, and `{action}` does not move it there."
            ),
        }
    }
}

impl Lack {
    /// The fact or member in question.
    pub fn name(self, vocabulary: &Vocabulary) -> &str {
        match self {
            Self::AbsentFact(fact) | Self::InvalidFact(fact) => &vocabulary.facts[fact].id,
            Self::Now => "now",
            Self::ConsumedApprovals => "consumedApprovals",
            Self::ApprovedBy => Fact::APPROVED_BY,
            Self::History => "history",
        }
    }

    fn sentence(self, vocabulary: &Vocabulary) -> String {
        let name = self.name(vocabulary);
        let Words { action, area_id, .. } = vocabulary.dialect.words();
        match self {
            Self::AbsentFact(_) => format!("The fact `{name}` is missing."),
            Self::InvalidFact(fact) => {
                format!("The fact `{name}` must be {}.", vocabulary.facts[fact].domain)
            }
            Self::Now => "`now` must be a timestamp.".into(),
            Self::ConsumedApprovals => "`consumedApprovals` must be a list of strings.".into(),
            Self::ApprovedBy => {
                "`approvedBy` must be one or more approvals whose authority and role are declared."
                    .into()
            }
            Self::History => format!(
                "A rule here counts `history`, which must list entries with `{action}`, `{area_id}` and, for a window, `at`."
            ),
        }
    }
}
