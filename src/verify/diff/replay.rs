//! Having the engine decide each witness under both rulebooks.

use itertools::Itertools;
use ruleproof_smt::{Aspect as Found, Cause, Difference};

use super::{Aspect, Change, Direction, Ruling};
use crate::engine::{Decider, Decision, Status, request_in_words};
use crate::json::Node;
use crate::model::{Approver, Outcome, Vocabulary};
use crate::rulebook::Rulebook;
use crate::values::Number;
use crate::verify::{Error, verifier};
use crate::words::some_of;

/// The change that `difference` is, if the engine sees it too.
pub(super) fn confirm(sides: [&Rulebook; 2], difference: &Difference) -> Result<Change, Error> {
    let Difference { action, from, to, aspect, direction, causes, witness } = difference;
    let json = Node::from(&witness.request);
    let requests = sides.map(|side| side.read(&json));
    let decisions = requests.each_ref().map(|request| match witness.approved {
        true => request.decide_as_if_approved(),
        false => request.decide(),
    });
    let direction = Direction::from(*direction);
    let [strict, loose] = if direction == Direction::Looser { [0, 1] } else { [1, 0] };
    let blamed = causes.iter().filter_map(|cause| match cause {
        Cause::Rule(id) => Some(id.as_str()),
        Cause::Builtin(id) => Some(*id),
        _ => None,
    });
    let id = |decider: Decider| decider.id(sides[strict]);

    let (aspect, rule_ids, is_shown): (_, Vec<_>, _) = match aspect {
        Found::Status => (Aspect::Status, decisions[strict].reasons().map(id).collect(), true),
        Found::Limit => {
            let [tight, lax] = [strict, loose].map(|side| limits(sides[side], &decisions[side]));
            let is_lower = |(limit, value): &(&str, f64)| {
                !lax.iter().any(|(same, other)| same == limit && other <= value)
            };
            (Aspect::Limit, blamed.collect(), tight.iter().any(is_lower))
        }
        Found::Approvers => {
            let asking = decisions[strict].awaiting_approval().map(id).collect_vec();
            (
                Aspect::Approvers,
                blamed.clone().collect(),
                blamed.into_iter().all(|id| asking.contains(&id)),
            )
        }
    };
    let [before, after] = decisions.each_ref().map(Decision::status);
    let [from, to] = [from, to].map(|status| status.as_str());
    verifier::confirm(
        is_shown && (before.name(), after.name()) == (from, to),
        &witness.request,
        || format!("{from} becomes {to}, and the {aspect} {direction}"),
    )?;

    let in_words = |side: usize| decision_in_words(sides[side], &decisions[side]);
    let request = request_in_words(sides[loose], &witness.request);
    Ok(Change {
        direction,
        aspect,
        action: Some(action.clone()),
        from: Some(before),
        to: Some(after),
        rule_ids: rule_ids.into_iter().map(str::to_owned).collect(),
        witness: Some(witness.request.clone()),
        approved: witness.approved,
        ruling: Some(Ruling { request, before: in_words(0), after: in_words(1) }),
    })
}

fn limits<'r>(rulebook: &'r Rulebook, decision: &Decision) -> Vec<(&'r str, f64)> {
    let declared = &rulebook.vocabulary().limits;
    decision.limits().iter().map(|&(limit, value)| (declared[limit].id.as_str(), value)).collect()
}

/// "BLOCK by `cap`", "LIMIT, with maxRows = 100", "PAUSE by `large` (approval by the key `cfo`)".
fn decision_in_words(rulebook: &Rulebook, decision: &Decision) -> String {
    let status = decision.status();
    if status.may_run() {
        let limits = limits(rulebook, decision).into_iter();
        return match some_of(limits.map(|(limit, value)| format!("{limit} = {}", Number(value)))) {
            none if none.is_empty() => status.to_string(),
            limits => format!("{status}, with {limits}"),
        };
    }
    let explanation = decision.explain();
    let reasons = decision.reasons().zip(explanation.reasons()).map(|(decider, check)| {
        let detail = match decider {
            Decider::Rule(rule) => match &rulebook.rules()[rule].outcome {
                Outcome::Approval(by) => approval_in_words(by.as_ref(), rulebook.vocabulary()),
                _ => return format!("`{}`", check.rule_id),
            },
            Decider::Builtin(_) if status == Status::Pause => {
                approval_in_words(None, rulebook.vocabulary())
            }
            Decider::Builtin(_) => check.reason.trim_end_matches('.').to_owned(),
        };
        format!("`{}` ({detail})", check.rule_id)
    });
    format!("{status} by {}", some_of(reasons))
}

fn approval_in_words(by: Option<&Approver>, vocabulary: &Vocabulary) -> String {
    let keys = vocabulary.trusted_keys.items();
    let able = keys
        .iter()
        .filter(|key| by.is_none_or(|by| by.accepts(key.authority, key.role, vocabulary)));
    match (some_of(able.map(|key| format!("`{}`", key.id))), by) {
        (_, None) if keys.is_empty() => "anyone can approve".to_owned(),
        (_, Some(by)) if keys.is_empty() => {
            format!("anyone can approve as `{}`", by.name(vocabulary))
        }
        (none, _) if none.is_empty() => "no key can approve".to_owned(),
        (able, _) => format!("{able} can approve"),
    }
}
