//! What authors get wrong without any two rules colliding.

use rayon::prelude::*;
use ruleproof_smt::{Answer, Listing, Undecided};
use serde_json::Value;

use super::verifier::confirm;
use super::{Error, Progress, Sweep, Verifier, listed};
use crate::engine::{Decider, Engine};
use crate::model::{Approver, Builtin, Id, Otherwise, Outcome, Problem, Rule, Vocabulary};
use crate::rulebook::Rulebook;

/// Something that is valid, and probably not what its author meant.
#[derive(Debug, Clone, PartialEq)]
pub enum Warning {
    /// These wait for approval, but there are no trusted keys: anyone can claim one.
    UnsignedApprovals(Vec<Decider>),
    /// Nobody can give the approval that this rule waits for.
    UnclearableWait(Id<Rule>),
    /// Nothing that this allow matches may run unapproved, because of these.
    FutileAllow(Id<Rule>, Vec<Decider>),
    /// This request runs, though the rule denies it to the role that delegated it.
    DelegationBypass(Id<Rule>, Value),
    /// A role lists an action that these always block.
    UnusableAction(Listing, Vec<Decider>),
    /// A compiled rulebook has a member that means nothing.
    UnknownMember(Problem),
}

impl Verifier<'_> {
    /// Every warning, in the order of [`Warning`]'s variants and then the rulebook's.
    pub fn warnings(&self, progress: &dyn Progress) -> Result<Sweep<Warning>, Error> {
        let (rules, advance) = (self.rulebook.rules(), |steps| progress.advance(steps));
        let actions = self.rulebook.vocabulary().actions.len();
        progress.stage("warnings", (2 * rules.len() + actions) as u64);
        let (mut found, mut undecided) = (approval_warnings(self.rulebook), Vec::new());

        for (rule, answer) in self.book.thwarted_allows(&advance) {
            let id = &rules.items()[rule].id;
            match answer {
                Ok(by) => found.push(Warning::FutileAllow(Id::at(rule), self.deciders(&by)?)),
                Err(Undecided) => undecided.push(format!("whether `{id}` ever gets its way")),
            }
        }
        let bypasses = (0..rules.len()).into_par_iter().map(|rule| self.bypass(Id::at(rule)));
        let bypasses: Vec<_> = bypasses.inspect(|_| advance(1)).collect::<Result<_, _>>()?;
        for ((rule, Rule { id, .. }), answer) in rules.iter().zip(bypasses) {
            match answer {
                Ok(request) => found.extend(request.map(|it| Warning::DelegationBypass(rule, it))),
                Err(Undecided) => undecided.push(format!("whether a delegate gets round `{id}`")),
            }
        }
        for (listing, answer) in self.book.unusable_actions(&advance) {
            let Listing { role, action } = &listing;
            match answer {
                Ok(by) => found.push(Warning::UnusableAction(listing, self.deciders(&by)?)),
                Err(Undecided) => undecided.push(format!("whether `{role}` can use `{action}`")),
            }
        }
        found.extend(self.rulebook.unknown_members().iter().cloned().map(Warning::UnknownMember));
        Ok(Sweep { found, undecided })
    }

    fn bypass(&self, rule: Id<Rule>) -> Result<Answer<Option<Value>>, Error> {
        let answer = self.book.bypass(rule.index());
        if let Ok(Some(request)) = &answer {
            let Rule { id, selection, .. } = &self.rulebook.rules()[rule];
            let is_denied =
                |direct: Value| self.rulebook.read(&(&direct).into()).satisfies(selection);
            let agrees = self.rulebook.read(&request.into()).decide().status().may_run()
                && by_its_delegator(request, self.rulebook.vocabulary()).is_some_and(is_denied);
            confirm(agrees, request, || format!("this gets round `{id}`"))?;
        }
        Ok(answer)
    }
}

/// The same request, made by the role that delegated it.
fn by_its_delegator(request: &Value, Vocabulary { roles, .. }: &Vocabulary) -> Option<Value> {
    let mut direct = request.as_object()?.clone();
    let role = &roles[roles.find(direct.remove("delegation")?[0]["roleId"].as_str()?)?];
    direct.insert("participant".into(), super::sampler::participant(role));
    Some(direct.into())
}

fn approval_warnings(engine: &Engine) -> Vec<Warning> {
    let vocabulary = engine.vocabulary();
    let waits = || {
        engine.rules().iter().filter_map(|(id, rule)| match &rule.outcome {
            Outcome::Approval(by) => Some((id, by.as_ref())),
            _ => None,
        })
    };
    let unknown_waits = vocabulary.otherwise == Otherwise::WaitForApproval;
    let all: Vec<_> = (waits().map(|(rule, _)| Decider::Rule(rule)))
        .chain(unknown_waits.then_some(Decider::Builtin(Builtin::UnknownAction)))
        .collect();
    let unsigned = (vocabulary.trusted_keys.is_empty() && !all.is_empty())
        .then_some(Warning::UnsignedApprovals(all));
    let unclearable = waits().filter(|(_, by)| by.is_some_and(|by| !can_approve(by, vocabulary)));
    unsigned
        .into_iter()
        .chain(unclearable.map(|(rule, _)| Warning::UnclearableWait(rule)))
        .collect()
}

fn can_approve(by: &Approver, vocabulary: &Vocabulary) -> bool {
    match (vocabulary.trusted_keys.items(), by) {
        ([], Approver::Authority(_)) => true,
        ([], _) => {
            vocabulary.roles.iter().any(|(role, _)| by.accepts(None, Some(role), vocabulary))
        }
        (keys, _) => keys.iter().any(|key| by.accepts(key.authority, key.role, vocabulary)),
    }
}

impl Warning {
    /// The stable name of its kind.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnsignedApprovals(_) => "unsigned-approvals",
            Self::UnclearableWait(_) => "unclearable-wait",
            Self::FutileAllow(..) => "futile-allow",
            Self::DelegationBypass(..) => "delegation-bypass",
            Self::UnusableAction(..) => "unusable-action",
            Self::UnknownMember(problem) => problem.code.name(),
        }
    }

    /// The rule that it is about, if it is about one.
    pub fn rule(&self) -> Option<&Id<Rule>> {
        match self {
            Self::UnclearableWait(rule)
            | Self::FutileAllow(rule, _)
            | Self::DelegationBypass(rule, _) => Some(rule),
            _ => None,
        }
    }

    /// What was found, in one clause.
    pub fn headline(&self, rulebook: &Rulebook) -> String {
        let id = |rule: &Id<Rule>| &rulebook.rules()[*rule].id;
        let list = |deciders: &[Decider]| listed(deciders.iter().copied(), rulebook);
        match self {
            Self::UnsignedApprovals(waits) => format!(
                "there are no `trustedKeys`, so anyone can claim an approval for {}",
                list(waits)
            ),
            Self::UnclearableWait(rule) => {
                let signed = !rulebook.vocabulary().trusted_keys.is_empty();
                let nobody = if signed { "no trusted key" } else { "no role" };
                format!("`{}` waits for an approval that {nobody} can give", id(rule))
            }
            Self::FutileAllow(rule, by) if by.is_empty() => {
                format!("the allow `{}` matches no well-formed request", id(rule))
            }
            Self::FutileAllow(rule, by) => {
                format!("the allow `{}` never gets its way, given {}", id(rule), list(by))
            }
            Self::DelegationBypass(rule, request) => {
                let [denied, delegate] = [&request["delegation"][0], &request["participant"]]
                    .map(|participant| participant["roleId"].as_str().unwrap_or_default());
                format!("`{denied}` gets round `{}` by delegating to `{delegate}`", id(rule))
            }
            Self::UnusableAction(Listing { role, action }, by) => {
                format!("`{role}` lists `{action}` but can never use it, given {}", list(by))
            }
            Self::UnknownMember(problem) => problem.message.clone(),
        }
    }

    /// What to do about it.
    pub fn advice(&self) -> &str {
        match self {
            Self::UnsignedApprovals(_) => {
                "make a key with `ruleproof keygen` and list it under `trustedKeys`"
            }
            Self::UnclearableWait(_) => {
                "as it stands it is a deny: correct `by`, or declare someone whom it names"
            }
            Self::FutileAllow(..) => {
                "an allow overrides nothing: write the exception into what stops it, or delete it"
            }
            Self::DelegationBypass(..) => {
                "rules look only at the delegate's role: take the tool off the denied role's list, \
                 which binds its delegates too, or add the delegate to `who`"
            }
            Self::UnusableAction(..) => "take it off the role's list, or narrow what blocks it",
            Self::UnknownMember(problem) => {
                problem.help.as_deref().unwrap_or("it decides nothing: delete it")
            }
        }
    }
}
