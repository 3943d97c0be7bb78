//! Approvals: bare, signed, and wrong in one way each.

use std::sync::LazyLock;

use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};

use super::maybe;
use crate::fuzz::Dice;
use crate::fuzz::nodes::{list, member, member_mut, name, object, remove, set, text};
use crate::fuzz::oracle::{AGENTS, Book, Key, ROBOTS, Ruling, Situation, timestamp};
use crate::json::{Node, canonical};

/// Keys that everyone knows, for generated rulebooks to trust.
static KEYS: LazyLock<[SigningKey; 3]> =
    LazyLock::new(|| [1, 2, 3].map(|seed| SigningKey::from_bytes(&[seed; 32])));

const NONCES: [&str; 4] = ["n1", "n2", "n3", "n4"];

pub fn public_key(place: usize) -> String {
    hex::encode(KEYS[place % KEYS.len()].verifying_key().as_bytes())
}

pub fn trusted_keys(dice: &mut Dice, authorities: &[&str], roles: &[&str]) -> Value {
    let key = |place| {
        let mut key = json!({"keyId": format!("k{place}"), "publicKey": public_key(place)});
        maybe(dice, 80, &mut key, "authority", |dice| json!(dice.pick(authorities)));
        maybe(dice, 60, &mut key, "roleId", |dice| json!(dice.pick(roles)));
        key
    };
    (0..KEYS.len()).map(key).collect()
}

/// Gives a request approvals for about the waits that it has.
pub fn approve<'a>(dice: &mut Dice, book: &'a Book, request: &mut Node<'a>) {
    let mut approvals = match book.keys.is_empty() {
        true => dice.several(1, 3, |dice| unsigned(dice, book)),
        false => for_each_wait(dice, book, &book.decide(request)),
    };
    if dice.chance(10) {
        approvals.push(dice.pick(&approvals).cloned().unwrap_or_else(|| unsigned(dice, book)));
    }
    if dice.chance(15) {
        set(request, "consumedApprovals", list(dice.draw(0, 2, NONCES.map(text))));
    }
    let given = match approvals.as_slice() {
        [] => return,
        [only] if dice.chance(50) => only.clone(),
        _ => list(approvals),
    };
    member_mut(request, "facts")
        .into_iter()
        .for_each(|facts| set(facts, "approvedBy", given.clone()));
}

fn unsigned<'a>(dice: &mut Dice, book: &'a Book) -> Node<'a> {
    let id = text(dice.one_of(["approver-1", "approver-2"]));
    if dice.chance(20) {
        return id;
    }
    let authority = dice.pick(&book.authorities).map(|authority| ("authority", text(authority)));
    let role = dice.pick(&book.roles).map(|role| ("roleId", text(&role.named.id)));
    let claims = authority.into_iter().chain(role).chain([("nonce", text(dice.one_of(NONCES)))]);
    let mut approval = object(dice.some(65, claims).into_iter().chain([("id", id)]));
    if dice.chance(15) {
        spoil(dice, book, &mut approval);
    }
    approval
}

fn for_each_wait<'a>(dice: &mut Dice, book: &'a Book, ruling: &Ruling<'_>) -> Vec<Node<'a>> {
    let Some(situation) = &ruling.situation else { return Vec::new() };
    let waits = ruling.unmet_waits().take(3);
    waits.filter_map(|rule| signed(dice, book, situation, rule)).collect()
}

fn signed<'a>(
    dice: &mut Dice,
    book: &'a Book,
    asked: &Situation<'_>,
    rule: &str,
) -> Option<Node<'a>> {
    let (words, place) = (book.words, dice.below(book.keys.len()));
    let Key { id: key_id, authority, role, .. } = book.keys.get(place)?;
    let id_of = |whom| text(name(member(asked.json, whom), "id").unwrap_or_default().to_owned());
    let time = |from_now| Some(text(timestamp(asked.now.unwrap_or(0) + from_now)?));
    let mut approval = object([
        ("spec", text(words.approval_spec)),
        ("id", text("approver-1")),
        ("ruleId", text(rule.to_owned())),
        ("rulebookFingerprint", text(&book.fingerprint)),
        ("participantId", id_of("participant")),
        (words.action, text(asked.action_name.to_owned())),
        (words.area, text(&book.areas[asked.area].id)),
        ("nonce", text(dice.one_of(NONCES))),
        ("issuedAt", time(dice.one_of([-60_000, -60_000, -60_000, -1, 0, 0, 0, 1]))?),
        ("expiresAt", time(dice.one_of([60_000, 60_000, 60_000, 60_000, 1, 1, 1, 0]))?),
        ("keyId", text(key_id)),
    ]);
    if words.agents {
        set(&mut approval, "principalId", id_of("principal"));
        set(&mut approval, "argsDigest", text(asked.args_digest()));
    }
    for (claim, own) in dice.some(90, [("authority", authority), ("roleId", role)]) {
        own.iter().for_each(|own| set(&mut approval, claim, text(own)));
    }
    if dice.chance(30) {
        spoil(dice, book, &mut approval);
    }
    let signature = KEYS[place % KEYS.len()].sign(canonical(&approval).as_bytes());
    set(&mut approval, "signature", text(hex::encode(signature.to_bytes())));
    if dice.chance(8) {
        spoil(dice, book, &mut approval);
    }
    Some(approval)
}

/// Changes, adds or removes one member.
fn spoil<'a>(dice: &mut Dice, book: &'a Book, approval: &mut Node<'a>) {
    let words = book.words;
    let (key, wrong) = match dice.below(8) {
        0 => ("spec", dice.one_of([AGENTS.approval_spec, ROBOTS.approval_spec, ""])),
        1 => ("authority", dice.pick(&book.authorities).map_or("", String::as_str)),
        2 => ("roleId", dice.pick(&book.roles).map_or("", |role| &role.named.id)),
        3 => dice.one_of([
            ("rulebookFingerprint", "0123456789abcdef"),
            ("keyId", "k0"),
            ("verified", "true"),
        ]),
        4 => (
            dice.one_of(["rulebookFingerprint", "argsDigest"]),
            "abababababababababababababababababababababababababababababababab",
        ),
        _ => {
            let bound = [
                "ruleId",
                "participantId",
                "principalId",
                words.action,
                words.area,
                "action",
                "areaId",
                "issuedAt",
                "expiresAt",
                "requestDigest",
                "argsDigest",
                "nonce",
                "note",
                "authority",
            ];
            (dice.one_of(bound), "other")
        }
    };
    match dice.chance(80) {
        true => set(approval, key, text(wrong)),
        false => drop(remove(approval, key)),
    }
}
