//! Findings in words. *Inside* ignores history, approvals and undeclared actions, so a covered rule may
//! still matter: nothing here says that a rule can go unless deleting it changes no answer.

use itertools::Itertools;

use super::classify::{Strictness, compare};
use super::{Certainty, Described, Kind, Site, Subject};
use crate::model::{Id, Limit, Otherwise, Outcome, Rule, Selector};

impl Described<'_> {
    /// What was found and, for two rules, which wins: the stored `message`.
    pub fn message(&self) -> String {
        let mut message = self.headline();
        message.push('.');
        for sentence in [self.outcome(), self.caveat()].into_iter().flatten() {
            message.extend([" ", &sentence, "."]);
        }
        message
    }

    /// What was found, in one clause.
    pub fn headline(&self) -> String {
        let rules = self.engine.rules();
        let (first, second) = match self.finding.subject {
            Subject::Rule(rule) => return self.unmatched_selector(&rules[rule]),
            Subject::PlanRules(_) => {
                return format!(
                    "`{}` make the same check of a plan",
                    self.rule_ids().join("` and `")
                );
            }
            Subject::Pair([first, second], _) => (&rules[first], &rules[second]),
        };
        let (a, b) = (&first.id, &second.id);
        let [a_by, b_by] = [first, second]
            .map(|rule| &self.engine.vocabulary().authorities[rule.origin.set_by].id);
        match self.finding.kind {
            Kind::NeverVsRule => format!("`{a}` allows what the never rule `{b}` forbids"),
            Kind::AuthorityOverride => {
                format!("`{a}`, set by {a_by}, is looser than `{b}`, set by the higher {b_by}")
            }
            Kind::Tightening => {
                format!("`{b}`, set by {b_by}, tightens `{a}`, set by the higher {a_by}")
            }
            Kind::Contradiction => {
                format!("`{a}` allows what `{b}` restricts, and {a_by} set both")
            }
            Kind::Shadowed => format!("`{a}` lies inside the stricter `{b}`"),
            Kind::Duplicate => format!("`{a}` lies inside `{b}`, which gives the same answer"),
            Kind::LimitDisagreement | Kind::UnmatchedSelector => {
                format!("`{a}` and `{b}` set different ceilings")
            }
        }
    }

    /// What happens to a request that matches both rules.
    pub fn outcome(&self) -> Option<String> {
        let Subject::Pair([first, second], _) = self.finding.subject else { return None };
        let (first, second) = (&self.engine.rules()[first], &self.engine.rules()[second]);
        let (a, b, answer) =
            (&first.id, &second.id, second.outcome.in_words(self.engine.vocabulary()));
        Some(match (&first.outcome, &second.outcome, compare(&first.outcome, &second.outcome)) {
            (Outcome::Approval(_), Outcome::Approval(_), _) => {
                "Where both apply, each needs an approval of its own".into()
            }
            (.., Strictness::Same) => format!("Where both apply, they agree to {answer}"),
            (.., Strictness::Crossed) => {
                "Where both apply, each limit takes the lower of their ceilings".into()
            }
            (Outcome::Limit(_), Outcome::Approval(_), _) => {
                format!(
                    "Where both apply, `{b}` wins ({answer}), and the limits of `{a}` hold once it is approved"
                )
            }
            _ => format!("Where both apply, `{b}` wins: {answer}"),
        })
    }

    /// Why no real request may show the finding.
    pub fn caveat(&self) -> Option<String> {
        let Subject::Pair(_, Site { action, area, .. }) = self.finding.subject else { return None };
        if !self.engine.vocabulary().actions[action].is_offered_in(area) {
            return Some(
                "They meet only outside the tools' own scopes, so no real request gets there"
                    .into(),
            );
        }
        (self.finding.certainty == Certainty::Possible)
            .then(|| "Whether both can apply depends on history".into())
    }

    /// What to do about it.
    pub fn advice(&self) -> String {
        let (first, second) = match self.finding.subject {
            Subject::Rule(_) => {
                return "correct the selector, or give the tag to what it is meant for".into();
            }
            Subject::PlanRules(_) => {
                return "merge them into one rule for the roles of both".into();
            }
            Subject::Pair([first, second], _) => {
                (&self.engine.rules()[first], &self.engine.rules()[second])
            }
        };
        let (a, b) = (&first.id, &second.id);
        match self.finding.kind {
            Kind::Shadowed | Kind::Duplicate => match self.why_it_still_matters(first, second) {
                Some(cause) => format!("`{a}` may still matter: {cause}"),
                None => format!(
                    "while `{b}` stands, `{a}` changes no answer: delete it, or narrow `{b}`"
                ),
            },
            Kind::Tightening => "nothing, if it is meant: a lower authority may be stricter".into(),
            Kind::LimitDisagreement => {
                "nothing, if the lower ceiling is meant where they meet".into()
            }
            _ if first.outcome == Outcome::Allow => {
                format!(
                    "an allow makes no exception: narrow `{a}`, or if it is meant as one, write it into `{b}`"
                )
            }
            _ => format!("lower the ceiling of `{a}`, or narrow it so that the two do not meet"),
        }
    }

    fn why_it_still_matters(&self, inner: &Rule, outer: &Rule) -> Option<String> {
        let (vocabulary, b) = (self.engine.vocabulary(), &outer.id);
        let lacks =
            |ceilings: &[(Id<Limit>, f64)], limit| ceilings.iter().all(|&(set, _)| set != limit);
        Some(match (&inner.outcome, &outer.outcome) {
            (Outcome::Allow, _) => return None,
            _ if !outer.selection.history.is_empty() => {
                format!("`{b}` applies only when its history conditions hold")
            }
            (Outcome::Approval(_), Outcome::Approval(_) | Outcome::Wait) => {
                "it asks for an approval of its own".into()
            }
            (Outcome::Limit(_), Outcome::Approval(_)) => {
                format!("its limits hold once `{b}` is approved")
            }
            (Outcome::Limit(own), Outcome::Limit(theirs))
                if own.iter().any(|&(limit, _)| lacks(theirs, limit)) =>
            {
                format!("it sets a limit that `{b}` does not")
            }
            (Outcome::Deny(Some(instead)), _) => {
                format!("it may be the one that says what to do instead (`{instead}`)")
            }
            _ if inner.origin.derived => "it enforces a declaration".into(),
            // Under `deny`, only a never rule is reached by an undeclared action.
            _ if inner.selection.actions.open
                && (inner.never || vocabulary.otherwise != Otherwise::Deny) =>
            {
                let covered = outer.selection.actions.selects_all_undeclared();
                (!covered).then(|| {
                    format!("it also covers undeclared {}", vocabulary.dialect.words().actions)
                })?
            }
            _ => return None,
        })
    }

    fn unmatched_selector(&self, rule: &Rule) -> String {
        fn fault<T>(selector: &Selector<T>, member: &str, noun: &str) -> Option<String> {
            let Some(unmatched) = &selector.unmatched else {
                return selector
                    .members
                    .is_empty()
                    .then(|| format!("`{member}` selects no declared {noun}"));
            };
            let lookalike = unmatched
                .lookalike
                .iter()
                .map(|entry| format!(" (`{entry}` differs only in case)"))
                .join("");
            Some(format!("`{member}` names `{}`, which no {noun} has{lookalike}", unmatched.entry))
        }
        let (words, selection) = (self.engine.dialect().words(), &rule.selection);
        let faults = [
            fault(&selection.roles, "who", "role"),
            fault(&selection.actions, "does", words.action),
            fault(&selection.areas, "where", words.area),
        ];
        format!("in `{}`, {}", rule.id, faults.into_iter().flatten().join(", and "))
    }
}
