//! Finding the differences of one action.

use std::collections::BTreeSet;

use super::approvers::Waits;
use super::edits::Edits;
use super::{Aspect, Cause, Difference, Direction};
use crate::book::Book;
use crate::encode::{Decision, Outline, Place, Space, Switches, Voice};
use crate::logic::Lit;
use crate::{Answer, Status, Undecided, Witness};

/// The most edits that are shown to cause one kind of difference of one action. The first settles the verdict.
const WITNESSES: usize = 16;

/// What one rulebook makes of a request that need not be well formed under it.
struct Side<'a> {
    book: &'a Book,
    matches: Vec<(usize, Lit)>,
    decision: Decision<'a>,
    well_formed: Lit,
    /// The ways in which it may not be.
    faults: Vec<(Cause, Lit)>,
}

impl<'a> Side<'a> {
    fn new(space: &mut Space, book: &'a Book, rules: &[usize]) -> Self {
        let vocabulary = &book.vocabulary;
        let matches = space.matches(book, rules);
        let mut faults = vec![
            (Cause::Area, !space.area_in(&vocabulary.areas.declared)),
            (Cause::Role, !space.role_in(&vocabulary.roles.declared)),
        ];
        faults.extend(space.faults(vocabulary).into_iter().map(|(place, fault)| match place {
            Place::Fact(fact) => (Cause::Fact(fact), fault),
            Place::Argument(field) => (Cause::Argument(field), fault),
        }));
        let decision = Decision::new(space, book, &matches, &Switches::all_on(rules.len()));
        Self { book, matches, decision, well_formed: space.well_formed(vocabulary), faults }
    }

    fn is(&self, space: &mut Space, status: Status, approved: bool) -> Lit {
        match status {
            Status::Block => space.any([!self.well_formed, self.decision.is(status, approved)]),
            _ => space.all([self.well_formed, self.decision.is(status, approved)]),
        }
    }

    fn causes(&self, voices: impl IntoIterator<Item = Voice>) -> Vec<(Cause, Lit)> {
        voices.into_iter().map(|(ground, applies)| (self.book.cause(ground), applies)).collect()
    }

    /// What gives a request this status. None of it applies on a side that gives a looser one.
    fn reasons(&self, space: &mut Space, status: Status, approved: bool) -> Vec<(Cause, Lit)> {
        let decision = &self.decision;
        match status {
            Status::Allow => Vec::new(),
            Status::Limit => self.causes(decision.cuts.iter().copied()),
            Status::Pause => {
                let asks = decision.asks.iter().map(|&(voice, _)| voice).filter(|_| !approved);
                self.causes(asks.chain(decision.holds.iter().copied()))
            }
            Status::Block => {
                let refusals = decision
                    .refusals
                    .iter()
                    .map(|&(by, refuses)| (by, space.all([self.well_formed, refuses])));
                [self.faults.clone(), self.causes(refusals)].concat()
            }
        }
    }
}

/// One kind of difference: the requests for which `given` and one of `causes` hold.
struct Target {
    /// Of the stricter side, then of the other.
    statuses: [Status; 2],
    approved: bool,
    aspect: Aspect,
    given: Lit,
    causes: Vec<(Cause, Lit)>,
}

/// Every way in which `strict` can be stricter than `loose`.
fn targets(space: &mut Space, strict: &Side, loose: &Side) -> Vec<Target> {
    let tighter_limits = strict.causes(strict.decision.tighter_than(space, &loose.decision));
    let [strict_waits, loose_waits] =
        [strict, loose].map(|side| Waits::of(side.book, &side.decision));
    let harder_waits = strict_waits.harder_than(space, &loose_waits);
    // Where only one side also waits for a condition, the approved status shows which is stricter.
    let [strict_holds, loose_holds] =
        [strict, loose].map(|side| side.decision.is(Status::Pause, true));
    let hold_alike = !space.solver.circuit.differ(strict_holds, loose_holds);

    let mut targets = Vec::new();
    for approved in [false, true] {
        for statuses @ [ours, theirs] in
            Status::ALL.into_iter().flat_map(|ours| Status::ALL.map(|theirs| [ours, theirs]))
        {
            let (aspect, also, causes) = match statuses {
                _ if ours > theirs => {
                    (Aspect::Status, Lit::TRUE, strict.reasons(space, ours, approved))
                }
                [Status::Pause, Status::Pause] if !approved => {
                    (Aspect::Approvers, hold_alike, harder_waits.clone())
                }
                // Even where the status moves the other way: one limit may go while another comes.
                [_, Status::Allow | Status::Limit] => {
                    (Aspect::Limit, Lit::TRUE, tighter_limits.clone())
                }
                _ => continue,
            };
            let given = [strict.is(space, ours, approved), loose.is(space, theirs, approved), also];
            targets.push(Target { statuses, approved, aspect, given: space.all(given), causes });
        }
    }
    targets
}

/// Adds the differences of `action` to `found`, as far as Z3 gets.
pub fn run(
    books: [&Book; 2],
    edits: &Edits,
    action: usize,
    found: &mut Vec<Difference>,
) -> Answer<()> {
    let focus = edits.region(action);
    if focus.is_empty() {
        return Ok(());
    }
    let rules = books.map(|book| book.rules_meeting(&focus));
    let mut outline = Outline::comparing(books[0], books[1], action);
    edits.facts(action).for_each(|fact| outline.fact(fact));
    for (book, rules) in books.iter().zip(&rules) {
        rules.iter().for_each(|&rule| outline.rule(&book.rules[rule]));
    }
    let mut space = outline.within(&focus);
    let [old, new] = [0, 1].map(|side| Side::new(&mut space, books[side], &rules[side]));

    // This follows from any difference, but Z3 would have to find that out again for each question.
    let edited = [&old, &new].into_iter().flat_map(|side| {
        side.matches
            .iter()
            .filter(|&&(rule, _)| edits.is_edited(&side.book.rules[rule]))
            .map(|&(_, matches)| matches)
    });
    let is_touched = if edits.are_to_rules_only(action) { space.any(edited) } else { Lit::TRUE };
    let name = &books[0].vocabulary.names.actions[action];
    for (direction, strict, loose) in
        [(Direction::Looser, &old, &new), (Direction::Stricter, &new, &old)]
    {
        for Target { statuses, approved, aspect, given, causes } in
            targets(&mut space, strict, loose)
        {
            let [from, to] =
                if direction == Direction::Looser { statuses } else { [statuses[1], statuses[0]] };
            let applies: Vec<_> = causes.iter().map(|&(_, applies)| applies).collect();
            let mut unexplained = vec![is_touched, given, space.any(applies.iter().copied())];
            for _ in 0..WITNESSES {
                if !space.solver.possible(&unexplained)? {
                    break;
                }
                let mut fixed = unexplained.clone();
                let witness = Witness { request: space.settle(&mut fixed)?, approved };
                let values = space.solver.values(&fixed, &applies)?.ok_or(Undecided)?;
                let at_work = causes.iter().zip(values).filter(|&(_, applies)| applies);
                let at_work: BTreeSet<_> = at_work.map(|((cause, _), _)| cause.clone()).collect();
                let explained = causes
                    .iter()
                    .filter(|(cause, _)| at_work.iter().any(|shown| edits.are_akin(shown, cause)));
                unexplained.push(!space.any(explained.map(|&(_, applies)| applies)));
                let causes = at_work.into_iter().collect();
                let action = name.clone();
                found.push(Difference { action, from, to, aspect, direction, causes, witness });
            }
        }
    }
    Ok(())
}
