//! Proving what an author claims of all the requests that a property selects.

use serde_json::Value;

use crate::book::json::{members, texts, unreadable};
use crate::book::{Book, Selection, Vocabulary};
use crate::encode::{Decision, Outline, Prefer, Slice, Space, Switches};
use crate::logic::Lit;
use crate::{Answer, Error, Ground, Status, Witness};

/// Whether a property holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Proof {
    /// It does.
    Proved {
        /// A minimal set of rules and built-in checks under which it does. Empty for `sometimes`.
        rests_on: Vec<Ground>,
        /// Whether it holds only because no selected role lists a selected action.
        only_unlisted: bool,
        /// For `sometimes`, a request that shows it.
        example: Option<Witness>,
    },
    /// It does not.
    Refuted {
        /// A request that breaks it. No single one can for `sometimes`.
        witness: Option<Witness>,
    },
    /// It selects no well-formed request, or is about limits while nothing that it selects may run.
    Vacuous,
}

enum Claim<'a> {
    Always(Vec<Status>),
    Sometimes(Vec<Status>),
    LimitAtMost(Vec<(&'a str, f64)>),
    /// The authority's rank.
    ApprovalBy(usize),
}

struct Property<'a> {
    selection: Selection,
    absent: Vec<&'a str>,
    approved: bool,
    claim: Claim<'a>,
}

impl<'a> Property<'a> {
    fn read(book: &Vocabulary, property: &'a Value) -> Result<Self, Error> {
        let statuses = |member| {
            let status = |word| {
                Status::ALL
                    .into_iter()
                    .find(|status| status.as_str() == word)
                    .ok_or(unreadable(word))
            };
            texts(property, member).map(status).collect::<Result<_, _>>()
        };
        let claim = if property.get("always").is_some() {
            Claim::Always(statuses("always")?)
        } else if property.get("sometimes").is_some() {
            Claim::Sometimes(statuses("sometimes")?)
        } else if property.get("limitAtMost").is_some() {
            let bound = |(limit, most): (&'a String, &Value)| {
                Ok((limit.as_str(), most.as_f64().ok_or(unreadable(limit))?))
            };
            Claim::LimitAtMost(
                members(property, "limitAtMost").map(bound).collect::<Result<_, Error>>()?,
            )
        } else {
            Claim::ApprovalBy(
                book.rank(property["approvalBy"].as_str().ok_or(unreadable("approvalBy"))?)?,
            )
        };
        let (absent, approved) =
            (texts(property, "absent").collect(), property["approved"] == true);
        Ok(Self { selection: book.read_selection(property)?, absent, approved, claim })
    }

    /// The ways in which a request can settle the claim, each with whether it is approved. The most general is last.
    fn evidence(
        &self,
        book: &Vocabulary,
        space: &mut Space,
        decision: &Decision,
    ) -> Vec<(Lit, bool)> {
        let mut among = |statuses: &[Status]| {
            space.any(statuses.iter().map(|&status| decision.is(status, self.approved)))
        };
        let is_guarded = match &self.claim {
            Claim::Always(statuses) => return vec![(!among(statuses), self.approved)],
            Claim::Sometimes(statuses) => return vec![(among(statuses), self.approved)],
            Claim::LimitAtMost(bounds) => {
                space.all(bounds.iter().map(|&(limit, most)| decision.limits(limit, most)))
            }
            Claim::ApprovalBy(rank) => {
                let reserved =
                    decision.asks.iter().filter(|&&(_, by)| book.is_reserved_for(by, *rank));
                space.any(reserved.map(|&((_, asks), _)| asks))
            }
        };
        let runs_unguarded = |approved| {
            let runs = decision.runs(space, approved);
            (space.all([runs, !is_guarded]), approved)
        };
        [false, true].map(runs_unguarded).into()
    }
}

impl Vocabulary {
    /// Whether only approvals of the authority with this rank, or of a higher one, clear a wait with this `by`.
    fn is_reserved_for(&self, by: Option<&str>, rank: usize) -> bool {
        let is_high = |authority: Option<&str>| {
            authority.is_some_and(|id| self.rank(id).is_ok_and(|own| own <= rank))
        };
        match self.keys.is_empty() {
            true => is_high(by),
            false => self.keys_for(by).all(|key| is_high(key.authority.as_deref())),
        }
    }
}

impl Book {
    /// Proves or refutes one member of a properties file, which has passed validation against this rulebook.
    pub fn prove(&self, property: &Value) -> Result<Answer<Proof>, Error> {
        Ok(self.judge(&Property::read(&self.vocabulary, property)?))
    }

    fn judge(&self, property: &Property) -> Answer<Proof> {
        let book = &self.vocabulary;
        let mut outline = Outline::new(self);
        outline.selection(&property.selection);
        property.absent.iter().for_each(|fact| outline.fact(fact));
        let mut slice = Slice::outlined(self, &property.selection.region, outline);
        let mut selected = vec![slice.well_formed, slice.space.selected(book, &property.selection)];
        selected.extend(
            property
                .absent
                .iter()
                .map(|fact| slice.space.reads(book, fact, |datum| datum.is_none())),
        );
        let selected = slice.space.all(selected);
        if !slice.space.solver.possible(&[selected])? {
            return Ok(Proof::Vacuous);
        }

        let decision = slice.decide(&slice.all_on());
        let mut witness = None;
        for (evidence, approved) in property.evidence(book, &mut slice.space, &decision) {
            if witness.is_none() {
                witness = slice
                    .space
                    .find(&[selected, evidence])?
                    .map(|request| Witness { request, approved });
            }
        }
        match (&property.claim, witness) {
            (Claim::Sometimes(_), None) => return Ok(Proof::Refuted { witness: None }),
            (Claim::Sometimes(_), example) => {
                return Ok(Proof::Proved { rests_on: Vec::new(), only_unlisted: false, example });
            }
            (_, witness @ Some(_)) => return Ok(Proof::Refuted { witness }),
            (_, None) => {}
        }
        let runs = decision.runs(&mut slice.space, true);
        if matches!(property.claim, Claim::LimitAtMost(_))
            && !slice.space.solver.possible(&[selected, runs])?
        {
            return Ok(Proof::Vacuous);
        }

        let broken_under = |slice: &mut Slice, switches: &Switches| {
            let decision = slice.decide(switches);
            let evidence = property.evidence(book, &mut slice.space, &decision);
            [selected, slice.space.any(evidence.last().map(|&(broken, _)| broken))]
        };
        let switches = slice.switches();
        let broken = broken_under(&mut slice, &switches);
        let rests_on = slice.explain(&switches, &broken, Prefer::Rules)?;
        let listed = slice.space.listed(book);
        let only_unlisted = !slice.space.solver.possible(&[selected, listed])? && {
            let without_lists = Switches { role_lists: Lit::FALSE, ..slice.all_on() };
            let broken = broken_under(&mut slice, &without_lists);
            slice.space.solver.possible(&broken)?
        };
        Ok(Proof::Proved { rests_on, only_unlisted, example: None })
    }
}
