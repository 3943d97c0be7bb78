//! Limits on a rulebook's size, checked before anything is built from it.

use serde_json::Value;

use super::Error;
use crate::model::Dialect;
use crate::model::read::items;

/// Each rule, role and area holds bit sets over the declarations. This is 500 MB of them with the index.
const MAX_BITS: u64 = 2_000_000_000;

/// Compiling spells out the roles that `allowRoles` leaves out, and the actions that a role inherits.
const MAX_SPELT_OUT: u64 = 10_000_000;

pub(super) fn check(document: &Value, dialect: Dialect) -> Result<(), Error> {
    let words = dialect.words();
    let count = |key| items(document, key).len() as u64;
    let having =
        |key, member| items(document, key).filter(|item| item.get(member).is_some()).count() as u64;
    let declared = count("roles") + count(words.actions) + count(words.areas);
    let bits = (count("rules") + count("planRules") + count("limits") + declared)
        * (declared + count("facts"));
    let spelt_out = having(words.areas, "allowRoles") * count("roles")
        + having("roles", "inherits") * count(words.actions);
    [
        ("its rules and declarations, times its declarations,", bits, MAX_BITS),
        ("the names that `allowRoles` and `inherits` can stand for", spelt_out, MAX_SPELT_OUT),
    ]
    .into_iter()
    .find(|(_, size, limit)| size > limit)
    .map_or(Ok(()), |(what, size, limit)| Err(Error::TooLarge { what, size, limit }))
}
