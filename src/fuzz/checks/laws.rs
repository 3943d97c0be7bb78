//! Laws that hold whatever the right answer is, so that they need no oracle.

use serde_json::{Value, json};

use super::{Checked, Counts, Fault, Subject};
use crate::fuzz::Dice;
use crate::fuzz::generate::{source_of, twin_request, twin_source};
use crate::fuzz::nodes::{items, member, member_mut, name, remove, to_value};
use crate::json::Node;
use crate::{Rulebook, Status};

fn status(rulebook: &Rulebook, request: &Node<'_>) -> Status {
    rulebook.read(request).verified().decide().status()
}

fn load(source: &Value) -> Result<Rulebook, Fault> {
    Rulebook::load(source).map_err(Fault::refused)
}

/// Tries a law on each request that it applies to, for which `statuses` gives those before and after.
fn law<'a>(
    requests: &'a [Node<'a>],
    holds: fn(&Status, &Status) -> bool,
    statuses: impl FnMut(&'a Node<'a>) -> Option<(Status, Status)>,
) -> Checked {
    let mut counts = Counts::default();
    for (before, after) in requests.iter().filter_map(statuses) {
        if !holds(&before, &after) {
            return Err(Fault::new(format!("{before} becomes {after}")));
        }
        counts.laws += 1;
    }
    Ok(counts)
}

fn is_no_looser(subject: &Subject, edited: &Rulebook, requests: &[Node<'_>]) -> Checked {
    law(requests, Status::le, |it| Some((status(&subject.rulebook, it), status(edited, it))))
}

/// Each wait takes the first approval that will do, and a signed one names its rulebook and dialect.
fn has_approvals(request: &Node<'_>) -> bool {
    member(request, "facts").get("approvedBy").is_some()
}

fn with_rules(subject: &Subject, edit: impl FnOnce(&mut Vec<Value>)) -> Result<Rulebook, Fault> {
    let mut source = source_of(&subject.rulebook);
    source["rules"].as_array_mut().map(edit);
    load(&source)
}

pub fn added_rule(subject: &Subject, rule: &Node<'_>, requests: &[Node<'_>]) -> Checked {
    let edited = with_rules(subject, |rules| rules.insert(rules.len() / 2, to_value(rule)))?;
    is_no_looser(subject, &edited, requests)
}

pub fn mission(subject: &Subject, mission: &Node<'_>, requests: &[Node<'_>]) -> Checked {
    let edited = subject.rulebook.with_mission(&to_value(mission)).map_err(Fault::refused)?;
    is_no_looser(subject, &edited, requests)
}

/// Reversing turns every pair of rules around.
pub fn rule_order(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let reversed = with_rules(subject, |rules| rules.reverse())?;
    law(requests, Status::eq, |it| {
        (!has_approvals(it)).then(|| (status(&subject.rulebook, it), status(&reversed, it)))
    })
}

pub fn twin(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let twin = load(&twin_source(&source_of(&subject.rulebook)))?;
    let kinds = |rulebook: &Rulebook| -> Result<Value, Fault> {
        Ok(rulebook
            .findings()?
            .iter()
            .map(|it| json!([it.kind, it.severity, it.certainty]))
            .collect())
    };
    if kinds(&subject.rulebook)? != kinds(&twin)? {
        return Err(Fault::new("the twin has other findings"));
    }
    law(requests, Status::eq, |it| {
        (!has_approvals(it))
            .then(|| (status(&subject.rulebook, it), status(&twin, &twin_request(it))))
    })
}

pub fn missing_fact(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let (book, mut counts) = (subject.oracle(), Counts::default());
    for (place, fact) in book.facts.iter().enumerate() {
        counts += law(
            requests,
            |_, after| *after == Status::Block,
            |request| {
                let action = name(request, book.words.action)
                    .and_then(|it| book.actions.get(book.action(it)?));
                if !fact.required
                    && !action.is_some_and(|action| action.requires.contains(&fact.id))
                {
                    return None;
                }
                let bound =
                    action.and_then(|action| action.args.iter().find(|it| it.fact == place));
                let mut without = request.clone();
                member_mut(&mut without, "facts").and_then(|facts| remove(facts, &fact.id));
                member_mut(&mut without, "args").and_then(|args| remove(args, &bound?.field));
                if fact.id == "targetRobotId" {
                    remove(&mut without, &fact.id);
                }
                Some((status(&subject.rulebook, request), status(&subject.rulebook, &without)))
            },
        )?;
    }
    Ok(counts)
}

pub fn delegation(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    law(requests, Status::le, |request| {
        // A link could mend a chain that is malformed.
        let is_direct = request
            .get("delegation")
            .or(member(request, "participant").get("delegatedBy"))
            .is_none();
        (is_direct || !items(request, "delegation").is_empty()).then(|| {
            let before = status(&subject.rulebook, request);
            let delegated = (0..3).map(|attempt| {
                let mut delegated = request.clone();
                subject.requests.delegate(&mut Dice::new(0, attempt), &mut delegated);
                status(&subject.rulebook, &delegated)
            });
            (before, delegated.min().unwrap_or(before))
        })
    })
}
