//! Steps 5 to 8 of deciding.

use smallvec::SmallVec;

use super::approval::Wait;
use super::decision::Matches;
use super::refusal::Refusal;
use super::request::Situation;
use super::{Check, Decider, Decision, History, Request, Status};
use crate::json::Fingerprint;
use crate::model::{Builtin, Id, Limit, Otherwise, Outcome, Rule};

/// What the caller knows beyond the request.
#[derive(Clone, Copy, Default)]
pub struct Given<'g> {
    /// The history to use if the request carries none.
    pub history: Option<&'g dyn History>,
    /// Whether a nonce has been used, beyond those in the request's `consumedApprovals`.
    pub is_consumed: Option<&'g dyn Fn(&str) -> bool>,
    /// The fingerprint that approvals must be bound to, in place of the rulebook's own. This is for
    /// asking what a changed rulebook would say had its approvals been issued again.
    pub approvals_bound_to: Option<&'g Fingerprint>,
}

impl<'a> Request<'a> {
    /// Decides it.
    #[inline]
    pub fn decide(&self) -> Decision<'_, 'a> {
        self.decide_given(Given::default())
    }

    /// Decides it, with what the caller knows besides.
    #[inline]
    pub fn decide_given(&self, given: Given<'_>) -> Decision<'_, 'a> {
        self.decide_assuming(given, false)
    }

    /// What the decision would be with every approval wait cleared. This is for asking about a
    /// rulebook, never for enforcing one.
    pub fn decide_as_if_approved(&self) -> Decision<'_, 'a> {
        self.decide_assuming(Given::default(), true)
    }

    #[inline]
    fn decide_assuming(&self, given: Given<'_>, approved: bool) -> Decision<'_, 'a> {
        let (mut decision, mut matches) = (Decision::new(self), Matches::new());
        let outcome = match &self.situation {
            Ok(situation) => {
                Deciding { decision: &mut decision, situation, given, approved }.run(&mut matches)
            }
            Err(refusal) => Err(refusal.clone()),
        };
        if let Err(refusal) = outcome {
            decision.refuse(refusal);
        }
        decision.matches = matches;
        decision
    }
}

impl<'r, 'a> Decision<'r, 'a> {
    #[inline]
    pub(super) fn new(request: &'r Request<'a>) -> Self {
        let (trace, matches, limits) = (SmallVec::new(), SmallVec::new(), SmallVec::new());
        Self {
            request,
            status: Status::Allow,
            trace,
            matches,
            limits,
            refusal: None,
            hearings: Vec::new(),
        }
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.add(Decider::Builtin(refusal.check()), Status::Block);
        self.refusal = Some(refusal);
    }

    #[inline]
    fn add(&mut self, by: Decider, status: Status) {
        self.status = self.status.max(status);
        self.trace.push(Check { by, status });
    }
}

/// A decision under way.
struct Deciding<'d, 'r, 'a> {
    decision: &'d mut Decision<'r, 'a>,
    situation: &'r Situation<'a>,
    given: Given<'d>,
    approved: bool,
}

impl Deciding<'_, '_, '_> {
    fn run(mut self, matches: &mut Matches) -> Result<(), Refusal> {
        self.find_matches(matches)?;
        let request = self.decision.request;
        let rules = request.engine.rules();

        for &rule in matches.iter().filter(|&&rule| rules[rule].never) {
            self.decision.add(Decider::Rule(rule), Status::Block);
        }
        if self.decision.status == Status::Block {
            return Ok(());
        }

        let awaits_unknown = self.situation.action.is_none()
            && request.engine.vocabulary().otherwise != Otherwise::Deny;
        if request.names().participant.is_empty()
            && (awaits_unknown
                || matches.iter().any(|&rule| matches!(rules[rule].outcome, Outcome::Approval(_))))
        {
            return Err(Refusal::Anonymous);
        }
        if awaits_unknown {
            let by = Decider::Builtin(Builtin::UnknownAction);
            let status = self.wait_for_approval(by);
            self.decision.add(by, status);
        } else {
            self.check_action()?;
        }

        for &rule in matches.iter() {
            if let Outcome::Limit(ceilings) = &rules[rule].outcome {
                ceilings.iter().for_each(|&(limit, ceiling)| self.lower_limit(limit, ceiling));
            }
        }
        for &rule in matches.iter() {
            let status = match &rules[rule].outcome {
                Outcome::Limit(ceilings) if ceilings.iter().any(|&ceiling| self.bites(ceiling)) => {
                    Status::Limit
                }
                Outcome::Allow | Outcome::Limit(_) => Status::Allow,
                Outcome::Approval(_) => self.wait_for_approval(Decider::Rule(rule)),
                Outcome::Wait => Status::Pause,
                Outcome::Deny(_) => Status::Block,
            };
            self.decision.add(Decider::Rule(rule), status);
        }
        Ok(())
    }

    /// *Matching*, and the end of step 4: whether history is needed depends on the rules.
    fn find_matches(&self, matches: &mut Matches) -> Result<(), Refusal> {
        let (situation, request) = (self.situation, self.decision.request);
        let history = situation.history(self.given.history);
        let mut lacks = Vec::new();
        let screens = &request.engine.index().screens;
        request.each_selecting_rule(situation, |id, Rule { selection, .. }| {
            if !screens[id.index()].admits(&situation.facts) {
                return;
            }
            if !selection.history.is_empty() {
                for lack in situation.history_lacks(selection, history) {
                    if !situation.lacks.contains(&lack) && !lacks.contains(&lack) {
                        lacks.push(lack);
                    }
                }
            }
            if situation.lacks.is_empty() && situation.meets(selection, history) {
                matches.push(id);
            }
        });
        (situation.lacks.is_empty() && lacks.is_empty())
            .ok_or_else(|| Refusal::Lacks([&situation.lacks[..], &lacks].concat()))
    }

    fn check_action(&mut self) -> Result<(), Refusal> {
        let vocabulary = self.decision.request.engine.vocabulary();
        let action = self.situation.action.ok_or(Refusal::UnknownAction)?;
        if !vocabulary.roles[self.situation.role].actions.contains(action) {
            return Err(Refusal::NotListed);
        }
        self.decision.add(Decider::Builtin(Builtin::RolePermitsAction), Status::Allow);
        if !vocabulary.actions[action].is_offered_in(self.situation.area) {
            return Err(Refusal::NotOffered);
        }
        let Some(extras) =
            self.situation.extras.as_ref().filter(|extras| !extras.delegation.is_empty())
        else {
            return Ok(());
        };
        for name in &extras.delegation {
            let role = vocabulary
                .roles
                .find(name)
                .ok_or_else(|| Refusal::UndeclaredDelegator(name.to_string()))?;
            if !vocabulary.roles[role].actions.contains(action) {
                return Err(Refusal::DelegatorLacksAction(name.to_string()));
            }
        }
        self.decision.add(Decider::Builtin(Builtin::Delegation), Status::Allow);
        Ok(())
    }

    fn lower_limit(&mut self, limit: Id<Limit>, ceiling: f64) {
        let limits = &mut self.decision.limits;
        match limits.binary_search_by_key(&limit, |&(limit, _)| limit) {
            Ok(place) => limits[place].1 = limits[place].1.min(ceiling),
            Err(place) => limits.insert(place, (limit, ceiling)),
        }
    }

    /// Whether a ceiling is the effective one, and the request is not known to stay under it.
    fn bites(&self, (limit, ceiling): (Id<Limit>, f64)) -> bool {
        let vocabulary = self.decision.request.engine.vocabulary();
        let amount =
            |fact| Some(vocabulary.facts[fact].domain.number(self.situation.facts.get(fact)?));
        self.decision.limits.contains(&(limit, ceiling))
            && vocabulary.limits[limit]
                .requested_fact
                .and_then(amount)
                .is_none_or(|requested| requested > ceiling)
    }

    fn wait_for_approval(&mut self, by: Decider) -> Status {
        if self.approved {
            return Status::Allow;
        }
        let Some(extras) =
            self.situation.extras.as_ref().filter(|extras| !extras.approvals.is_empty())
        else {
            return Status::Pause;
        };
        let request = self.decision.request;
        let is_consumed = |nonce: &str| {
            extras.consumed.iter().any(|consumed| consumed == nonce)
                || self.given.is_consumed.is_some_and(|is| is(nonce))
        };
        let wait = Wait {
            request,
            situation: self.situation,
            rule_id: by.id(request.engine),
            by: by.approver(request.engine).flatten(),
            fingerprint: self.given.approvals_bound_to.unwrap_or(request.engine.fingerprint()),
            is_consumed: &is_consumed,
        };
        let hearings = &mut self.decision.hearings;
        let heard = wait.cleared_by(&extras.approvals, |place| {
            hearings.iter().any(|(_, heard)| *heard == Ok(place))
        });
        let status = if heard.is_ok() { Status::Allow } else { Status::Pause };
        hearings.push((by, heard));
        status
    }
}
