//! Verified deciding of one request: steps 5 to 8.

use super::approvals::id_of;
use super::book::{Answer, Book, Rule};
use super::request::{Refusal, Situation};
use super::ruling::{Line, Note, Ruling, Status};
use crate::fuzz::nodes::{items, member, name};
use crate::json::Node;

const BUILTIN: &str = "builtin";

pub(super) fn builtin(id: &str, status: Status) -> Line<'_> {
    Line { id, set_by: BUILTIN, status, note: Note::None }
}

impl Book {
    pub fn decide<'a>(&'a self, request: &'a Node<'a>) -> Ruling<'a> {
        let mut ruling = Ruling::default();
        let refused = match self.situation(request) {
            Ok(situation) => {
                let matching = |&rule: &usize| situation.matches(&self.rules[rule]);
                ruling.matches = (0..self.rules.len()).filter(matching).collect();
                let spent = Vec::new();
                let steps = Steps { situation: &situation, ruling: &mut ruling, spent }.run();
                ruling.situation = Some(situation);
                steps.err()
            }
            Err(Refusal(check, missing)) => {
                ruling.missing = missing.map(|missing| vec![missing]);
                Some(check)
            }
        };
        ruling.trace.extend(refused.map(|check| builtin(check, Status::Block)));
        ruling
    }
}

struct Steps<'s, 'a> {
    situation: &'s Situation<'a>,
    ruling: &'s mut Ruling<'a>,
    /// The places of the approvals that have cleared a wait.
    spent: Vec<usize>,
}

impl<'a> Steps<'_, 'a> {
    /// The error is the built-in check that refuses.
    fn run(mut self) -> Result<(), &'static str> {
        let Situation { book, json, action, .. } = *self.situation;
        let mut lacks = [self.situation.lacks.clone(), self.situation.lacks_for_history()].concat();
        if !lacks.is_empty() {
            lacks.sort_unstable();
            lacks.dedup();
            self.ruling.missing = Some(lacks);
            return Err("required_facts");
        }

        let rules: Vec<&Rule> = self.ruling.matches.iter().map(|&rule| &book.rules[rule]).collect();
        if rules.iter().any(|rule| rule.never) {
            rules.iter().filter(|rule| rule.never).for_each(|rule| self.apply(rule));
            return Ok(());
        }

        let will_wait = (action.is_none() && book.waits_otherwise)
            || rules.iter().any(|rule| matches!(rule.answer, Answer::Approval(_)));
        if will_wait && name(member(json, "participant"), "id").is_none() {
            self.ruling.missing = Some(Vec::new());
            return Err("required_facts");
        }

        match action {
            Some(action) => self.permit(action)?,
            None if book.waits_otherwise => self.wait(book.words.unknown_action, BUILTIN, None),
            None => return Err(book.words.unknown_action),
        }

        for limit in &book.limits {
            let values = rules.iter().flat_map(|rule| match &rule.answer {
                Answer::Limit(limits) => limits.as_slice(),
                _ => &[],
            });
            let least = values.filter(|(id, _)| *id == limit.id).map(|it| it.1).reduce(f64::min);
            self.ruling.effective_limits.extend(least.map(|least| (limit.id.as_str(), least)));
        }
        rules.iter().for_each(|rule| self.apply(rule));
        Ok(())
    }

    fn permit(&mut self, action: usize) -> Result<(), &'static str> {
        let Situation { book, json, role, area, .. } = *self.situation;
        if !book.lists(role, action) {
            return Err(book.words.role_permits_action);
        }
        self.ruling.trace.push(builtin(book.words.role_permits_action, Status::Allow));
        let scopes = &book.actions[action].scopes;
        if !scopes.is_empty() && !scopes.contains(&book.areas[area].id) {
            return Err("scope_permits_tool");
        }
        let links = if book.words.agents { items(json, "delegation") } else { &[] };
        for link in links {
            let role =
                name(link, "roleId").and_then(|role| book.role(role)).ok_or("role_declared")?;
            if !book.lists(role, action) {
                return Err("delegation_exceeds_authority");
            }
        }
        if !links.is_empty() {
            self.ruling.trace.push(builtin("delegation_exceeds_authority", Status::Allow));
        }
        Ok(())
    }

    fn apply(&mut self, rule: &'a Rule) {
        let (status, note) = match &rule.answer {
            Answer::Approval(by) => return self.wait(&rule.id, &rule.set_by, by.as_deref()),
            Answer::Limit(limits) if limits.iter().any(|(id, value)| self.binds(id, *value)) => {
                (Status::Limit, Note::None)
            }
            Answer::Allow | Answer::Limit(_) => (Status::Allow, Note::None),
            Answer::Condition => (Status::Pause, Note::None),
            Answer::Deny(instead) => {
                (Status::Block, instead.as_deref().map_or(Note::None, Note::Instead))
            }
        };
        self.ruling.trace.push(Line { id: &rule.id, set_by: &rule.set_by, status, note });
    }

    fn binds(&self, limit: &str, value: f64) -> bool {
        let declared = self.situation.book.limits.iter().find(|declared| declared.id == limit);
        let requested = declared.and_then(|it| self.situation.facts[it.requested_fact?]?.as_f64());
        self.ruling.effective_limits.contains(&(limit, value))
            && requested.is_none_or(|requested| requested > value)
    }

    fn wait(&mut self, id: &'a str, set_by: &'a str, by: Option<&'a str>) {
        let mut rejected = Vec::new();
        for (place, approval) in self.situation.approvals.iter().enumerate() {
            let nonce = member(approval, "nonce").as_str();
            let spent = self.spent.contains(&place).then_some("spent");
            match spent.or_else(|| self.situation.rejection(approval, id, by)) {
                Some(code) if self.situation.book.words.agents => {
                    rejected.push((id_of(approval), nonce, code));
                }
                Some(_) => {}
                None => {
                    self.spent.push(place);
                    let note = nonce.map_or(Note::None, Note::UsedNonce);
                    return self.ruling.trace.push(Line {
                        id,
                        set_by,
                        status: Status::Allow,
                        note,
                    });
                }
            }
        }
        let note = Note::Unmet { by, rejected };
        self.ruling.trace.push(Line { id, set_by, status: Status::Pause, note });
    }
}
