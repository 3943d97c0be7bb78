//! Write scopes: a path, or the tree under one.

use std::cmp::Ordering;
use std::fmt;

/// A well-formed scope, such as `docs/index.md` or `src/**`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope<'a> {
    pub base: &'a str,
    pub is_tree: bool,
}

impl<'a> Scope<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let tree = text.strip_suffix("/**");
        let base = tree.unwrap_or(text);
        base.split('/').all(is_segment).then_some(Self { base, is_tree: tree.is_some() })
    }

    pub fn contains(self, other: Scope<'_>) -> bool {
        match other.base.strip_prefix(self.base) {
            Some(rest) if self.is_tree => rest.is_empty() || rest.starts_with('/'),
            Some("") => !other.is_tree,
            _ => false,
        }
    }
}

pub(super) fn is_segment(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

/// The order of a walk down the tree: a scope is followed at once by all that it contains.
impl Ord for Scope<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.base.split('/').cmp(other.base.split('/')).then(other.is_tree.cmp(&self.is_tree))
    }
}

impl PartialOrd for Scope<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.base, if self.is_tree { "/**" } else { "" })
    }
}

/// One entry of a role's `allowed_write_scopes`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grant<'a> {
    pub scope: Scope<'a>,
    /// The role's index in the bundle.
    pub role: usize,
    /// The entry's index in the role's list.
    pub entry: usize,
}

/// Visits each distinct scope, granted or among the `others`, with the widest grant of every role
/// that contains it. One pass in tree order does it, where comparing all pairs would be quadratic.
pub(super) fn sweep<'a>(
    grants: impl Iterator<Item = Grant<'a>>,
    others: impl Iterator<Item = Scope<'a>>,
    mut visit: impl FnMut(Scope<'a>, &[Grant<'a>]),
) {
    let granted = grants.map(|grant| (grant.scope, Some(grant)));
    let mut all: Vec<_> = granted.chain(others.map(|scope| (scope, None))).collect();
    all.sort_by_key(|(scope, _)| *scope);
    let mut open: Vec<Grant<'a>> = Vec::new();
    for same in all.chunk_by(|a, b| a.0 == b.0) {
        let scope = same[0].0;
        while open.pop_if(|grant| !grant.scope.contains(scope)).is_some() {}
        for grant in same.iter().filter_map(|(_, grant)| *grant) {
            if open.iter().all(|wider| wider.role != grant.role) {
                open.push(grant);
            }
        }
        visit(scope, &open);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_contains_its_base_and_what_is_under_it() {
        let contains = |a, b| Scope::parse(a).unwrap().contains(Scope::parse(b).unwrap());
        assert!(["src", "src/**", "src/a", "src/a/**"].iter().all(|it| contains("src/**", it)));
        assert!(!contains("src/**", "src2") && !contains("src/a/**", "src"));
        assert!(contains("src", "src") && !contains("src", "src/**") && !contains("src", "src/a"));
    }

    #[test]
    fn what_could_leave_a_tree_is_no_scope() {
        for text in ["", "**", "/**", "/src", "src/", "src/..", "src//a", "src/*", "a/**/**", "é"]
        {
            assert_eq!(Scope::parse(text), None, "{text}");
        }
    }
}
