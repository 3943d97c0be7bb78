//! The two formats, and the one table of what each calls things.

use crate::named::named_enum;

named_enum! {
    /// One of the two rulebook formats, by its `format` string.
    pub enum Dialect {
        /// Agents calling tools in scopes.
        Agents = "neuroverse-governance/1",
        /// Robots and people taking actions in the areas of a site.
        Robots = "neuroverse-domain-rules/3",
    }
}

/// Whether a document is what an author writes, or what `compile` makes of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// As written.
    Source,
    /// With `format`, derived rules, findings and fingerprint.
    Compiled,
}

/// What one dialect calls the things that both have.
#[derive(Debug)]
#[non_exhaustive]
pub struct Words {
    /// `tool` or `action`.
    pub action: &'static str,
    /// `tools` or `actions`.
    pub actions: &'static str,
    /// `scope` or `area`.
    pub area: &'static str,
    /// `scopes` or `areas`.
    pub areas: &'static str,
    /// A request's `scope` or `areaId`.
    pub area_id: &'static str,
    /// `sameScope` or `sameArea`.
    pub same_area: &'static str,
    /// A plan result's `finalScope` or `finalArea`.
    pub final_area: &'static str,
    /// A backtest's `byScope` or `byArea`.
    pub by_area: &'static str,
    /// How the ids of derived rules start.
    pub derived_prefix: &'static str,
    /// The `spec` of its approvals.
    pub approval_spec: &'static str,
}

impl Dialect {
    /// Its names for things.
    #[inline]
    pub const fn words(self) -> &'static Words {
        match self {
            Self::Agents => &Words {
                action: "tool",
                actions: "tools",
                area: "scope",
                areas: "scopes",
                area_id: "scope",
                same_area: "sameScope",
                final_area: "finalScope",
                by_area: "byScope",
                derived_prefix: "scope_role_limits:",
                approval_spec: "neuroverse-governance-approval/1",
            },
            Self::Robots => &Words {
                action: "action",
                actions: "actions",
                area: "area",
                areas: "areas",
                area_id: "areaId",
                same_area: "sameArea",
                final_area: "finalArea",
                by_area: "byArea",
                derived_prefix: "area_role_limits:",
                approval_spec: "robot-domain-rules-approval/3",
            },
        }
    }

    /// Its built-in checks, in the order of a rulebook's `builtin`.
    pub const fn builtins(self) -> &'static [Builtin] {
        use Builtin::*;
        match self {
            Self::Agents => &[
                RequiredFacts,
                ArgsWellformed,
                AreaDeclared,
                RoleDeclared,
                AreaPermitsAction,
                RolePermitsAction,
                UnknownAction,
                Delegation,
            ],
            Self::Robots => &[
                RequiredFacts,
                AreaDeclared,
                RoleDeclared,
                RolePermitsAction,
                UnknownAction,
                PlanAreaContinuity,
            ],
        }
    }
}

/// A check that the engine makes whatever the rules say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Builtin {
    /// The request is complete and its facts are valid.
    RequiredFacts,
    /// A tool's arguments are the declared ones.
    ArgsWellformed,
    /// The area is declared.
    AreaDeclared,
    /// The role is declared, with the participant's kind.
    RoleDeclared,
    /// The tool is called in one of its own scopes.
    AreaPermitsAction,
    /// The role lists the action.
    RolePermitsAction,
    /// The action is declared.
    UnknownAction,
    /// Every role in the delegation chain lists the tool.
    Delegation,
    /// A plan changes area only by moving.
    PlanAreaContinuity,
    /// The rulebook is in a format that this engine reads.
    RulebookVersion,
}

impl Builtin {
    /// The `setBy` of every built-in check.
    pub const SET_BY: &str = "builtin";

    /// Its `ruleId` in a decision.
    pub const fn id(self, dialect: Dialect) -> &'static str {
        match (self, dialect) {
            (Self::RequiredFacts, _) => "required_facts",
            (Self::ArgsWellformed, _) => "args_wellformed",
            (Self::AreaDeclared, Dialect::Agents) => "scope_declared",
            (Self::AreaDeclared, Dialect::Robots) => "area_declared",
            (Self::RoleDeclared, _) => "role_declared",
            (Self::AreaPermitsAction, _) => "scope_permits_tool",
            (Self::RolePermitsAction, Dialect::Agents) => "role_permits_tool",
            (Self::RolePermitsAction, Dialect::Robots) => "role_permits_action",
            (Self::UnknownAction, Dialect::Agents) => "unknown_tool",
            (Self::UnknownAction, Dialect::Robots) => "unknown_action",
            (Self::Delegation, _) => "delegation_exceeds_authority",
            (Self::PlanAreaContinuity, _) => "plan_area_continuity",
            (Self::RulebookVersion, _) => "rulebook_version",
        }
    }

    /// Its text in a compiled rulebook. These are inside the fingerprint: they must never change.
    pub fn text(self, dialect: Dialect) -> String {
        let Words { action, actions, area, .. } = dialect.words();
        match self {
            Self::RequiredFacts => {
                "A request that is incomplete, or has an invalid fact, is blocked.".into()
            }
            Self::ArgsWellformed => {
                "A call with an undeclared, missing or invalid argument is blocked.".into()
            }
            Self::AreaDeclared => format!("A request in an undeclared {area} is blocked."),
            Self::RoleDeclared => "A request from an undeclared role is blocked.".into(),
            Self::AreaPermitsAction => "A tool that lists scopes is blocked in all others.".into(),
            Self::RolePermitsAction => {
                format!("A role is blocked from the {actions} that it does not list.")
            }
            Self::UnknownAction => {
                format!("An undeclared {action} gets the answer in `otherwise`.")
            }
            Self::Delegation => {
                "A delegate is blocked from a tool that any of its delegators lacks.".into()
            }
            Self::PlanAreaContinuity => {
                "A plan step that changes area without moving is blocked.".into()
            }
            Self::RulebookVersion => "A rulebook in another format blocks everything.".into(),
        }
    }
}
