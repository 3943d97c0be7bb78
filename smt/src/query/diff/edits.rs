//! Where two rulebooks can differ at all. A request that no edit touches is decided alike by both.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Cause;
use super::approvers::Approvers;
use crate::book::{Book, Outcome, Region, Rule};

pub struct Edits<'a> {
    books: [&'a Book; 2],
    /// The regions of the rules, of either side, that the other has not with the same meaning.
    rules: Vec<&'a Region>,
    /// The rules that both sides have with the same meaning, by id.
    kept: HashMap<&'a str, &'a Rule>,
    /// The facts that are declared differently, or by one side only.
    redeclared: Vec<&'a str>,
}

impl<'a> Edits<'a> {
    pub fn between(books: [&'a Book; 2]) -> Self {
        let (mut rules, mut kept, mut redeclared) = (Vec::new(), HashMap::default(), Vec::new());
        for [book, other] in [books, [books[1], books[0]]] {
            let twins: HashMap<_, _> = other.rules.iter().map(|rule| (&rule.id, rule)).collect();
            let is_kept = |rule: &Rule| {
                twins.get(&rule.id).is_some_and(|twin| {
                    (&rule.selection, &rule.outcome) == (&twin.selection, &twin.outcome)
                        && match &rule.outcome {
                            Outcome::Approval { by } => same_approvers(books, by.as_deref()),
                            _ => true,
                        }
                })
            };
            for rule in book.rules.iter().filter(|rule| rule.outcome != Outcome::Allow) {
                if is_kept(rule) {
                    kept.insert(rule.id.as_str(), rule);
                } else {
                    rules.push(&rule.selection.region);
                }
            }
            let facts = book
                .vocabulary
                .facts
                .iter()
                .filter(|&(id, fact)| other.vocabulary.facts.get(id) != Some(fact));
            redeclared.extend(facts.map(|(id, _)| id.as_str()));
        }
        Self { books, rules, kept, redeclared }
    }

    /// Whether two causes come down to the same edit: one new default can make a hundred untouched rules apply.
    pub fn are_akin(&self, a: &Cause, b: &Cause) -> bool {
        let edited_facts = |cause: &Cause| {
            let Cause::Rule(id) = cause else { return None };
            let facts =
                self.kept.get(id.as_str())?.conditions().map(|condition| condition.fact.as_str());
            Some(facts.filter(|fact| self.redeclared.contains(fact)).collect::<BTreeSet<_>>())
        };
        a == b || edited_facts(a).is_some_and(|facts| Some(facts) == edited_facts(b))
    }

    /// The facts about which the two sides may disagree for `action`, whatever their rules.
    pub fn facts(&self, action: usize) -> impl Iterator<Item = &'a str> {
        let [old, new] = self.books.map(|book| &book.vocabulary.about[action].requires);
        self.redeclared.iter().copied().chain(old.symmetric_difference(new).map(String::as_str))
    }

    /// Whether `rule` can change a decision by its own edit.
    pub fn is_edited(&self, rule: &Rule) -> bool {
        rule.outcome != Outcome::Allow && !self.kept.contains_key(rule.id.as_str())
    }

    /// Whether a request for `action` is decided alike by both sides unless an edited rule matches it.
    pub fn are_to_rules_only(&self, action: usize) -> bool {
        let [old, new] = self.books.map(|book| &book.vocabulary);
        let is_declared = old.actions.declared.contains(action);
        (&old.roles.declared, &old.areas.declared) == (&new.roles.declared, &new.areas.declared)
            && is_declared == new.actions.declared.contains(action)
            && (is_declared
                || (old.waits_on_unknown == new.waits_on_unknown
                    && same_approvers(self.books, None)))
            && old.about[action] == new.about[action]
            && self.redeclared.is_empty()
    }

    /// A region that holds every request for `action` that may be decided differently.
    pub fn region(&self, action: usize) -> Region {
        let [old, new] = self.books.map(|book| &book.vocabulary);
        let mut region = Region::nothing(&old.names);
        match self.are_to_rules_only(action) {
            true => self
                .rules
                .iter()
                .filter(|rule| rule.actions.contains(action))
                .for_each(|rule| region.widen_to(rule)),
            false => [old, new].iter().for_each(|book| region.widen_to(&book.everything())),
        }
        region.doing(action)
    }
}

fn same_approvers(books: [&Book; 2], by: Option<&str>) -> bool {
    let [old, new] = books.map(|book| Approvers::of(&book.vocabulary, by));
    old == new
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::book::tests::book;

    #[test]
    fn only_what_an_edited_rule_selects_is_searched() {
        let reading = json!({"does": "read"});
        let paying = |scope| json!({"who": "clerk", "does": "pay", "where": scope});
        let [old, new] = ["bank", "shop"].map(|scope| book([reading.clone(), paying(scope)]));
        let edits = Edits::between([&old, &new]);
        assert_eq!(
            old.rules.iter().map(|rule| edits.is_edited(rule)).collect::<Vec<_>>(),
            [false, true]
        );

        let [read, pay, undeclared] = [0, 1, 2].map(|action| edits.region(action));
        assert!(read.is_empty() && undeclared.is_empty());
        assert_eq!(pay.axes().map(|names| names.count_ones(..)), [1, 1, 2]);
    }
}
