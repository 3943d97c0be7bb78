//! Requests at a rulebook's own boundaries.

use itertools::Itertools;

use super::approvals::approve;
use super::damage::damage;
use super::history::{Moment, member_or_any};
use crate::Rulebook;
use crate::fuzz::Dice;
use crate::fuzz::nodes::{borrowed, list, member_mut, object, remove, set, text};
use crate::fuzz::oracle::{Action, Book, Rule};
use crate::json::Node;

/// Makes requests, plans and logs for one rulebook.
#[derive(Debug)]
pub struct Requests {
    pub(in crate::fuzz) book: Book,
    /// For each fact, a value from each stretch that the rules can tell apart.
    samples: Vec<Vec<Node<'static>>>,
    /// For each rule, the facts that it tests.
    edges: Vec<Vec<Edge>>,
    moments: [Moment; 5],
    /// Whether any rule looks at the history.
    looks_back: bool,
}

/// The values at the edges of one rule's conditions on one fact.
#[derive(Debug)]
struct Edge {
    fact: usize,
    inside: Vec<Node<'static>>,
    outside: Vec<Node<'static>>,
}

/// Who does what where, as places in the declarations. One past the last action is an undeclared one.
type Triple = [usize; 3];

impl Requests {
    /// Studies a rulebook's boundaries.
    pub fn of(rulebook: &Rulebook) -> Self {
        let book = Book::read(rulebook.document());
        let edge = |rule: &Rule, fact: usize| {
            let conditions = rule.when.iter().filter(|condition| condition.fact == fact);
            let samples = book.facts[fact].samples(conditions.flat_map(|it| &it.operands));
            let (inside, outside) = samples.into_iter().partition(|it| book.lets(rule, fact, it));
            Edge { fact, inside, outside }
        };
        let edges = |rule: &Rule| {
            rule.when.iter().map(|it| it.fact).unique().map(|it| edge(rule, it)).collect()
        };
        Self {
            samples: book
                .facts
                .iter()
                .enumerate()
                .map(|(place, fact)| fact.samples(book.constants(place)))
                .collect(),
            edges: book.rules.iter().map(edges).collect(),
            moments: Moment::all(&book),
            looks_back: book.rules.iter().any(|rule| !rule.history.is_empty()),
            book,
        }
    }

    /// A well-formed request, without approvals, that just matches some rule or just fails to.
    pub fn well_formed(&self, dice: &mut Dice) -> Node<'_> {
        self.aimed(dice, true)
    }

    /// Any request: some have approvals or a delegation chain, and about one in six is malformed.
    pub fn any(&self, dice: &mut Dice) -> Node<'_> {
        let mut request = self.sound(dice);
        while dice.chance(16) {
            damage(dice, &mut request);
        }
        request
    }

    /// Like [`any`](Self::any), but never damaged.
    pub(super) fn sound(&self, dice: &mut Dice) -> Node<'_> {
        let is_dated = self.looks_back || !self.book.keys.is_empty() || dice.chance(10);
        let mut request = self.aimed(dice, is_dated);
        if self.book.words.agents {
            while dice.chance(15) {
                self.delegate(dice, &mut request);
            }
        } else {
            if dice.chance(4) {
                remove(&mut request, "areaId")
                    .into_iter()
                    .for_each(|it| set(&mut request, "zoneId", it));
            }
            let facts = member_mut(&mut request, "facts").filter(|_| dice.chance(30));
            if let Some(target) = facts.and_then(|facts| remove(facts, "targetRobotId")) {
                set(&mut request, "targetRobotId", target);
            }
        }
        // Signing and verifying cost as much as fifty decisions.
        if dice.chance(if self.book.keys.is_empty() { 35 } else { 10 }) {
            approve(dice, &self.book, &mut request);
        }
        request
    }

    /// Puts one more link at the head of a request's delegation chain.
    pub(in crate::fuzz) fn delegate<'a>(&'a self, dice: &mut Dice, request: &mut Node<'a>) {
        let role = dice.pick(&self.book.roles).filter(|_| dice.chance(92));
        let link = |id| {
            object([("id", text(id)), ("roleId", text(role.map_or("ghost", |it| &it.named.id)))])
        };
        if let Some(Node::Array(links)) = member_mut(request, "delegation") {
            links.insert(0, link("chief"));
        } else {
            set(request, "delegation", list([link("boss")]));
            member_mut(request, "participant")
                .into_iter()
                .for_each(|it| set(it, "delegatedBy", text("boss")));
        }
    }

    fn aimed(&self, dice: &mut Dice, is_dated: bool) -> Node<'_> {
        let (book, place) = (&self.book, dice.below(self.book.rules.len()));
        let aim = book.rules.get(place).filter(|_| dice.chance(85));
        let triple @ [_, action, area] = self.triple(dice, aim);
        let value = |(place, samples)| {
            let may_lack = !self.is_needed(place, book.actions.get(action));
            if may_lack && dice.chance(25) { None } else { dice.pick::<Node<'_>>(samples) }
        };
        let mut facts: Vec<_> =
            self.samples.iter().map(Vec::as_slice).enumerate().map(value).collect();
        for edge in aim.map_or(&[][..], |_| &self.edges[place]) {
            let side = if edge.outside.is_empty() || dice.chance(80) {
                &edge.inside
            } else {
                &edge.outside
            };
            facts[edge.fact] = dice.pick(side);
        }
        let who = dice.one_of(["first", "second", "troisième"]);
        let mut request = self.assemble(who, triple, facts, || dice.chance(70));
        if let Some(moment) = dice.pick(&self.moments).filter(|_| is_dated) {
            let history = moment.history(dice, book, aim.map_or(&[], |rule| &rule.history), area);
            set(&mut request, "now", text(moment.now));
            set(&mut request, "history", list(history));
        }
        request
    }

    fn triple(&self, dice: &mut Dice, aim: Option<&Rule>) -> Triple {
        let book = &self.book;
        let mut choose = || {
            let triple @ [role, action, _] = [
                member_or_any(dice, aim.map(|rule| &rule.who), book.roles.len()),
                member_or_any(dice, aim.map(|rule| &rule.does), book.actions.len() + 1),
                member_or_any(dice, aim.map(|rule| &rule.place), book.areas.len()),
            ];
            (triple, action == book.actions.len() || book.lists(role, action))
        };
        // A second try, since most of a rulebook lies behind the role's list.
        let [role, action, area] = match choose() {
            (triple, true) => triple,
            _ => choose().0,
        };
        [role, if dice.chance(4) { book.actions.len() } else { action }, area]
    }

    fn is_needed(&self, place: usize, action: Option<&Action>) -> bool {
        let fact = &self.book.facts[place];
        fact.required
            || action.is_some_and(|action| {
                action.requires.contains(&fact.id)
                    || action.args.iter().any(|it| it.fact == place && it.required)
            })
    }

    /// `as_argument` says where a fact goes that may be either an argument or not.
    fn assemble<'a>(
        &'a self,
        who: &'a str,
        [role, action, area]: Triple,
        mut facts: Vec<Option<&'a Node<'a>>>,
        mut as_argument: impl FnMut() -> bool,
    ) -> Node<'a> {
        let book = &self.book;
        let (role, action) = (&book.roles[role], book.actions.get(action));
        let bound =
            action.iter().flat_map(|action| &action.args).filter(|it| it.required || as_argument());
        let args = object(
            bound.filter_map(|it| Some((it.field.as_str(), borrowed(facts[it.fact].take()?)))),
        );
        let facts = book
            .facts
            .iter()
            .zip(facts)
            .filter_map(|(fact, value)| Some((fact.id.as_str(), borrowed(value?))));
        let mut request = Node::Object(Vec::with_capacity(10));
        let participant = object([
            ("id", text(who)),
            ("kind", text(&role.kind)),
            ("roleId", text(&role.named.id)),
        ]);
        set(&mut request, "participant", participant);
        set(&mut request, book.words.action, text(action.map_or("ghost", |it| &it.named.id)));
        set(&mut request, book.words.area, text(&book.areas[area].id));
        set(&mut request, "facts", object(facts));
        if book.words.agents {
            set(&mut request, "principal", object([("id", text("owner"))]));
            if args.as_object().is_some_and(|args| !args.is_empty()) || as_argument() {
                set(&mut request, "args", args);
            }
        }
        request
    }

    /// Every role, action (an undeclared one too) and area, with every combination of the facts' samples
    /// and absences, and an empty history. In an [enumerable](super::Recipe::enumerable) rulebook the
    /// samples are all the values there are.
    pub fn all(&self) -> impl Iterator<Item = Node<'_>> {
        let book = &self.book;
        let triples =
            itertools::iproduct!(0..book.roles.len(), 0..=book.actions.len(), 0..book.areas.len());
        triples.flat_map(move |(role, action, area)| {
            let choices = self.samples.iter().enumerate().map(|(place, samples)| {
                let absence = (!self.is_needed(place, book.actions.get(action))).then_some(None);
                samples.iter().map(Some).chain(absence).collect_vec()
            });
            choices.multi_cartesian_product().map(move |facts| {
                let mut request = self.assemble("first", [role, action, area], facts, || true);
                set(&mut request, "now", text(self.moments[0].now));
                set(&mut request, "history", list([]));
                request
            })
        })
    }
}
