//! The conflict check, by trying every triple and one value from each stretch of a fact's range.

use itertools::Itertools;
use serde_json::Value;

use super::book::{Answer, Book, Rule};
use crate::json::Node;

#[derive(Debug, PartialEq)]
pub struct Finding<'a> {
    pub kind: &'static str,
    pub severity: &'static str,
    pub rule_ids: Vec<&'a str>,
    pub certainty: &'static str,
    pub has_witness: bool,
}

/// A finding's kind and severity, and its two rules in order.
type Class<'a> = (&'static str, &'static str, &'a Rule, &'a Rule);

impl Book {
    /// In the formats' order: the findings among those `rules` that pass `test`, and among the plan rules.
    pub fn findings(&self, test: impl Fn(&Rule) -> bool) -> Vec<Finding<'_>> {
        let rules = self.rules.iter().filter(|rule| test(rule)).collect_vec();
        let plain = |kind, severity, rule_ids| Finding {
            kind,
            severity,
            rule_ids,
            certainty: "certain",
            has_witness: false,
        };
        let mut findings = Vec::new();
        for &rule in &rules {
            let selectors = [&rule.who, &rule.does, &rule.place];
            if selectors.iter().any(|it| it.has_idle_entry || it.members().next().is_none()) {
                findings.push(plain("unmatched_selector", "warning", vec![rule.id.as_str()]));
            }
        }
        let walls = self.walls();
        for (place, a) in rules.iter().enumerate() {
            let partners = rules[place + 1..].iter().filter(|b| self.overlap(a, b, &walls));
            for (kind, severity, a, b) in partners.filter_map(|b| self.classify(a, b)) {
                let is_certain = a.history.is_empty() && b.history.is_empty();
                findings.push(Finding {
                    certainty: if is_certain { "certain" } else { "possible" },
                    has_witness: is_certain,
                    ..plain(kind, severity, vec![&a.id, &b.id])
                });
            }
        }
        for (place, a) in self.plan_rules.iter().enumerate() {
            for b in self.plan_rules[place + 1..].iter().filter(|b| self.ask_the_same(a, b)) {
                let ids = [a, b].map(|rule| rule["id"].as_str().unwrap_or_default());
                findings.push(plain("duplicate", "info", ids.into()));
            }
        }
        findings
    }

    /// The unconditional never rules.
    pub fn walls(&self) -> Vec<&Rule> {
        let is_wall = |rule: &&Rule| {
            rule.never && rule.history.is_empty() && !self.some_value(rule, rule, |holds, _| !holds)
        };
        self.rules.iter().filter(is_wall).collect()
    }

    pub fn is_reachable(
        &self,
        [role, action, area]: [usize; 3],
        pair: [&Rule; 2],
        walls: &[&Rule],
    ) -> bool {
        let bars = |wall: &&Rule| {
            wall.who.has[role]
                && wall.does.has[action]
                && wall.place.has[area]
                && pair.iter().all(|rule| rule.id != wall.id)
        };
        self.lists(role, action) && !walls.iter().any(bars)
    }

    fn overlap(&self, a: &Rule, b: &Rule, walls: &[&Rule]) -> bool {
        let meet_somewhere = a.does.shared_with(&b.does).any(|action| {
            a.place.shared_with(&b.place).any(|area| {
                let mut roles = a.who.shared_with(&b.who);
                roles.any(|role| self.is_reachable([role, action, area], [a, b], walls))
            })
        });
        meet_somewhere
            && facts_of(a, b).all(|fact| self.trials(a, b, fact).any(|(in_a, in_b)| in_a && in_b))
    }

    fn is_inside(&self, inner: &Rule, outer: &Rule) -> bool {
        inner.who.is_within(&outer.who)
            && inner.does.is_within(&outer.does)
            && inner.place.is_within(&outer.place)
            && !self.some_value(inner, outer, |in_inner, in_outer| in_inner && !in_outer)
    }

    fn some_value(&self, a: &Rule, b: &Rule, test: impl Fn(bool, bool) -> bool) -> bool {
        facts_of(a, b).any(|fact| self.trials(a, b, fact).any(|(in_a, in_b)| test(in_a, in_b)))
    }

    /// For each sample of a fact, whether it is in the set of `a` and in that of `b`.
    fn trials(&self, a: &Rule, b: &Rule, fact: usize) -> impl Iterator<Item = (bool, bool)> {
        let conditions = a.when.iter().chain(&b.when).filter(|condition| condition.fact == fact);
        let samples =
            self.facts[fact].samples(conditions.flat_map(|condition| &condition.operands));
        samples.into_iter().map(move |it| (self.lets(a, fact, &it), self.lets(b, fact, &it)))
    }

    /// Whether a value passes all of a rule's conditions on its fact.
    pub fn lets(&self, rule: &Rule, fact: usize, value: &Node<'_>) -> bool {
        rule.when.iter().all(|it| it.fact != fact || it.holds(&self.facts[fact], value))
    }

    fn classify<'a>(&self, a: &'a Rule, b: &'a Rule) -> Option<Class<'a>> {
        let both_deny = matches!((&a.answer, &b.answer), (Answer::Deny(_), Answer::Deny(_)));
        if both_deny || a.answer == b.answer {
            let mut orders = [(a, b), (b, a)].into_iter().filter(|_| a.never == b.never);
            let (inner, outer) = orders.find(|(inner, outer)| self.is_inside(inner, outer))?;
            return Some(("duplicate", "info", inner, outer));
        }
        let a_is_looser = match (&a.answer, &b.answer) {
            (Answer::Limit(of_a), Answer::Limit(of_b)) => {
                let is_higher = |x: &[(String, f64)], y: &[(String, f64)]| {
                    x.iter().cartesian_product(y).any(|(x, y)| x.0 == y.0 && x.1 > y.1)
                };
                match (is_higher(of_a, of_b), is_higher(of_b, of_a)) {
                    (false, false) => return None,
                    (true, true) => return Some(("limit_disagreement", "info", a, b)),
                    (a_is_higher, _) => a_is_higher,
                }
            }
            (Answer::Approval(Some(_)), Answer::Approval(Some(_))) => return None,
            (Answer::Approval(by), Answer::Approval(_)) => by.is_none(),
            (of_a, of_b) => strictness(of_a) < strictness(of_b),
        };
        let (looser, stricter) = if a_is_looser { (a, b) } else { (b, a) };
        let (kind, severity) = self.judge(looser, stricter)?;
        Some((kind, severity, looser, stricter))
    }

    fn judge(&self, looser: &Rule, stricter: &Rule) -> Option<(&'static str, &'static str)> {
        let allows = looser.answer == Answer::Allow;
        let both_limit = [looser, stricter].iter().all(|it| matches!(it.answer, Answer::Limit(_)));
        let (looser_rank, stricter_rank) = (self.rank(&looser.set_by), self.rank(&stricter.set_by));
        if !allows && !both_limit {
            self.is_inside(looser, stricter).then_some(("shadowed", "warning"))
        } else if allows && stricter.never {
            Some(("never_vs_rule", "conflict"))
        } else if looser_rank > stricter_rank {
            Some(("authority-override", "conflict"))
        } else if looser_rank < stricter_rank {
            Some(("tightening", "info"))
        } else if allows {
            let denies = matches!(stricter.answer, Answer::Deny(_));
            Some(("contradiction", if denies { "conflict" } else { "warning" }))
        } else if self.is_inside(looser, stricter) {
            Some(("shadowed", "warning"))
        } else {
            (!self.is_inside(stricter, looser)).then_some(("limit_disagreement", "info"))
        }
    }

    fn ask_the_same(&self, a: &Value, b: &Value) -> bool {
        let words = self.words;
        let meaning = |check: &Value| {
            let actions = [words.actions, "first", "then"]
                .map(|key| check.get(key).map(|it| self.select_actions(it).has));
            let areas = check.get(words.areas).map(|it| self.select_areas(it).has);
            (actions, areas, check[words.same_area] == true, check["count"].as_f64())
        };
        a["check"]["kind"] == b["check"]["kind"]
            && meaning(&a["check"]) == meaning(&b["check"])
            && self
                .select_roles(&a["who"])
                .shared_with(&self.select_roles(&b["who"]))
                .next()
                .is_some()
    }
}

fn facts_of(a: &Rule, b: &Rule) -> impl Iterator<Item = usize> {
    a.when.iter().chain(&b.when).map(|condition| condition.fact).sorted().dedup()
}

fn strictness(answer: &Answer) -> u8 {
    match answer {
        Answer::Allow => 0,
        Answer::Limit(_) => 1,
        Answer::Approval(_) => 2,
        Answer::Condition => 3,
        Answer::Deny(_) => 4,
    }
}
