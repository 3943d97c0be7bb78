//! Approvals: their shape, their signature, and whether one clears a wait.

use ed25519_dalek::{Signature, VerifyingKey};

use super::book::Book;
use super::request::Situation;
use super::time::millis;
use crate::fuzz::nodes::{items, member, name, object, remove};
use crate::json::{Fingerprint, Node, canonical};

const ALWAYS_SIGNED: [&str; 10] = [
    "spec",
    "id",
    "ruleId",
    "rulebookFingerprint",
    "participantId",
    "nonce",
    "issuedAt",
    "expiresAt",
    "keyId",
    "signature",
];
const SIGNED_BY_ROBOTS: &[&str] = &["action", "areaId"];
const SIGNED_BY_AGENTS: &[&str] = &["principalId", "tool", "scope", "argsDigest"];

fn lower_hex<const BYTES: usize>(text: &str) -> Option<[u8; BYTES]> {
    hex::decode(text).ok().filter(|bytes| hex::encode(bytes) == text)?.try_into().ok()
}

pub fn id_of<'a>(approval: &'a Node<'a>) -> &'a str {
    approval.as_str().or(name(approval, "id")).unwrap_or_default()
}

impl Book {
    pub(super) fn is_approval(&self, approval: &Node<'_>) -> bool {
        let if_given = |key: &str, test: &dyn Fn(&str) -> bool| {
            approval.get(key).is_none_or(|value| value.as_str().is_some_and(test))
        };
        let mut strings = ALWAYS_SIGNED.iter().chain(SIGNED_BY_ROBOTS).chain(SIGNED_BY_AGENTS);
        !id_of(approval).is_empty()
            && if_given("authority", &|authority| self.rank(authority).is_some())
            && if_given("roleId", &|role| self.role(role).is_some())
            && strings.all(|key| if_given(key, &|_| true))
            && (self.words.agents || if_given("requestDigest", &|_| true))
    }

    /// For an approval that has this dialect's `spec`.
    fn verify(&self, approval: &Node<'_>) -> Option<()> {
        let own = if self.words.agents { SIGNED_BY_AGENTS } else { SIGNED_BY_ROBOTS };
        ALWAYS_SIGNED.iter().chain(own).try_for_each(|key| name(approval, key).map(drop))?;
        lower_hex::<32>(name(approval, "rulebookFingerprint")?)?;
        if self.words.agents {
            lower_hex::<32>(name(approval, "argsDigest")?)?;
        }
        let key = self.keys.iter().find(|key| name(approval, "keyId") == Some(&key.id))?;
        for (claim, own) in [("authority", &key.authority), ("roleId", &key.role)] {
            if approval.get(claim).is_some_and(|claim| claim.as_str() != own.as_deref()) {
                return None;
            }
        }
        let mut signed = approval.clone();
        remove(&mut signed, "verified");
        let signature =
            Signature::from_bytes(&lower_hex(remove(&mut signed, "signature")?.as_str()?)?);
        let key = VerifyingKey::from_bytes(&lower_hex(&key.public_key)?).ok()?;
        key.verify_strict(canonical(&signed).as_bytes(), &signature).ok()
    }
}

impl Situation<'_> {
    pub fn args_digest(&self) -> String {
        Fingerprint::of(self.json.get("args").unwrap_or(&object([]))).to_string()
    }

    /// Why an approval that is not spent does not clear the wait of `rule`; `None` if it does.
    pub(super) fn rejection(
        &self,
        approval: &Node<'_>,
        rule: &str,
        by: Option<&str>,
    ) -> Option<&'static str> {
        if self.is_of_another_spec(approval) {
            return Some("spec");
        }
        let unbound = if self.book.keys.is_empty() { None } else { self.unbound(approval, rule) };
        unbound.or(by.filter(|by| !self.suffices(approval, by)).map(|_| "insufficient"))
    }

    fn is_of_another_spec(&self, approval: &Node<'_>) -> bool {
        let (words, has) = (self.book.words, |key| approval.get(key).is_some());
        let is_old = match words.agents {
            true => !has("spec") && (has("action") || has("areaId")),
            false => name(approval, "rulebookFingerprint").and_then(lower_hex::<8>).is_some(),
        };
        is_old
            || has("requestDigest")
            || approval.get("spec").is_some_and(|spec| spec.as_str() != Some(words.approval_spec))
    }

    fn unbound(&self, approval: &Node<'_>, rule: &str) -> Option<&'static str> {
        let (book, words) = (self.book, self.book.words);
        if approval.get("spec").is_none() {
            return Some("spec");
        }
        let differs = |key, own: &str| name(approval, key) != Some(own);
        let id = |of| name(member(self.json, of), "id").unwrap_or_default();
        let time = |key| name(approval, key).and_then(millis);
        let (issued, expires) = (time("issuedAt"), time("expiresAt"));
        let lines = [
            ("unverified", book.verify(approval).is_none()),
            ("rule", differs("ruleId", rule)),
            ("rulebook", differs("rulebookFingerprint", &book.fingerprint)),
            ("principal", words.agents && differs("principalId", id("principal"))),
            ("participant", differs("participantId", id("participant"))),
            ("tool", differs(words.action, self.action_name)),
            ("scope", differs(words.area, &book.areas[self.area].id)),
            ("args", words.agents && differs("argsDigest", &self.args_digest())),
            ("replayed", items(self.json, "consumedApprovals").contains(member(approval, "nonce"))),
            ("window_malformed", issued.is_none() || expires.is_none()),
            ("no_now", self.now.is_none()),
            ("not_yet_valid", self.now < issued),
            ("expired", self.now >= expires),
        ];
        lines.into_iter().find(|&(_, fails)| fails).map(|(code, _)| code)
    }

    fn suffices(&self, approval: &Node<'_>, by: &str) -> bool {
        let (book, role) = (self.book, name(approval, "roleId"));
        if let Some(needed) = book.rank(by) {
            name(approval, "authority")
                .and_then(|it| book.rank(it))
                .is_some_and(|rank| rank <= needed)
        } else if let Some(tag) = by.strip_prefix("tag:") {
            let role = role.and_then(|role| book.role(role));
            role.is_some_and(|role| book.roles[role].named.tags.iter().any(|own| own == tag))
        } else {
            role == Some(by)
        }
    }
}
