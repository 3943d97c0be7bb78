//! The names in which the two dialects differ.

#[derive(Debug)]
pub struct Words {
    /// Whether the steps that only the agents' format has apply.
    pub agents: bool,
    pub actions: &'static str,
    pub areas: &'static str,
    pub action: &'static str,
    pub area: &'static str,
    pub step_area: &'static str,
    pub same_area: &'static str,
    pub final_area: &'static str,
    pub by_area: &'static str,
    pub derived_prefix: &'static str,
    pub approval_spec: &'static str,
    pub area_declared: &'static str,
    pub role_permits_action: &'static str,
    pub unknown_action: &'static str,
}

pub const ROBOTS: Words = Words {
    agents: false,
    actions: "actions",
    areas: "areas",
    action: "action",
    area: "areaId",
    step_area: "area",
    same_area: "sameArea",
    final_area: "finalArea",
    by_area: "byArea",
    derived_prefix: "area_role_limits:",
    approval_spec: "robot-domain-rules-approval/3",
    area_declared: "area_declared",
    role_permits_action: "role_permits_action",
    unknown_action: "unknown_action",
};

pub const AGENTS: Words = Words {
    agents: true,
    actions: "tools",
    areas: "scopes",
    action: "tool",
    area: "scope",
    step_area: "scope",
    same_area: "sameScope",
    final_area: "finalScope",
    by_area: "byScope",
    derived_prefix: "scope_role_limits:",
    approval_spec: "neuroverse-governance-approval/1",
    area_declared: "scope_declared",
    role_permits_action: "role_permits_tool",
    unknown_action: "unknown_tool",
};

impl Words {
    /// The words of a valid source or compiled rulebook.
    pub fn of(document: &serde_json::Value) -> &'static Self {
        let agents = match document["format"].as_str() {
            Some(format) => format == "neuroverse-governance/1",
            None => document.get("tools").is_some(),
        };
        if agents { &AGENTS } else { &ROBOTS }
    }
}
