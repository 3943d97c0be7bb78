//! The decision of a well-formed request.

use std::collections::BTreeMap;

use super::Space;
use crate::book::json::SCOPE_PERMITS;
use crate::book::{Book, Outcome, Vocabulary};
use crate::logic::Lit;
use crate::{Ground, Status};

/// Which rules and built-in checks are in force. Making these inputs asks what would happen without some.
#[derive(Debug, Clone)]
pub struct Switches {
    /// One for each rule of the slice.
    pub rules: Vec<Lit>,
    pub role_lists: Lit,
    pub tool_scopes: Lit,
    pub unknown_action: Lit,
}

impl Switches {
    pub fn all_on(rules: usize) -> Self {
        Self {
            rules: vec![Lit::TRUE; rules],
            role_lists: Lit::TRUE,
            tool_scopes: Lit::TRUE,
            unknown_action: Lit::TRUE,
        }
    }
}

/// A rule or built-in check, and that it has its say.
pub type Voice = (Ground, Lit);

/// The outputs of a circuit that decides a request. They mean something only if it is well formed.
#[derive(Debug, Default)]
pub struct Decision<'a> {
    /// What refuses the request, in the order in which it is looked at.
    pub refusals: Vec<Voice>,
    /// The waits for a condition.
    pub holds: Vec<Voice>,
    /// The waits for approval, each with its `by`.
    pub asks: Vec<(Voice, Option<&'a str>)>,
    /// The limit rules that give less than is asked for.
    pub cuts: Vec<Voice>,
    /// By limit, the rules that set it, lowest value first.
    pub ceilings: BTreeMap<&'a str, Vec<(f64, Voice)>>,
    /// By limit, for each of `ceilings`, that it or an earlier one applies.
    at_most: BTreeMap<&'a str, Vec<Lit>>,
    /// By text, that it is the first `instead` among the denying checks.
    pub instead: BTreeMap<&'a str, Lit>,
    /// Unapproved and then approved, by status.
    statuses: Vec<[Lit; 4]>,
}

impl<'a> Decision<'a> {
    /// `matches` has, in order, every rule that can match in `space`, with the condition that it does.
    pub fn new(
        space: &mut Space,
        book: &'a Book,
        matches: &[(usize, Lit)],
        switches: &Switches,
    ) -> Self {
        let mut decision = Self::default();
        let gates = decision.check_action(space, &book.vocabulary, switches);
        let (mut nevers, mut denies) = (Vec::new(), Vec::new());
        for (&(index, matches), &in_force) in matches.iter().zip(&switches.rules) {
            let voice = (Ground::Rule(index), space.all([matches, in_force]));
            match &book.rules[index].outcome {
                Outcome::Allow => {}
                Outcome::Limit(ceilings) => {
                    let mut respected = Vec::new();
                    for (limit, ceiling) in ceilings {
                        decision.ceilings.entry(limit).or_default().push((ceiling.value, voice));
                        let condition = ceiling.respected.as_ref();
                        respected.push(
                            condition
                                .map_or(Lit::FALSE, |asked| space.holds(&book.vocabulary, asked)),
                        );
                    }
                    // Whatever exceeds this rule's value also exceeds the effective one, which is no higher.
                    let respected = space.all(respected);
                    decision.cuts.push((voice.0, space.all([voice.1, !respected])));
                }
                Outcome::Approval { by } => decision.asks.push((voice, by.as_deref())),
                Outcome::Condition => decision.holds.push(voice),
                Outcome::Deny { never: true, instead } => nevers.push((voice, instead.as_deref())),
                Outcome::Deny { never: false, instead } => denies.push((voice, instead.as_deref())),
            }
        }
        // A never rule or a built-in check finishes the decision, so that no later `instead` is seen.
        let mut is_open = Lit::TRUE;
        for stage in [nevers, gates.into_iter().map(|gate| (gate, None)).collect(), denies] {
            decision.suggest(space, &stage, is_open);
            is_open = space.all(stage.iter().map(|&((_, refuses), _)| !refuses).chain([is_open]));
            decision.refusals.extend(stage.into_iter().map(|(voice, _)| voice));
        }
        decision.rank_ceilings(space);
        decision.sum_up(space, !is_open);
        decision
    }

    /// The built-in checks that refuse the action.
    fn check_action(
        &mut self,
        space: &mut Space,
        book: &Vocabulary,
        switches: &Switches,
    ) -> Vec<Voice> {
        let declared = space.action_in(&book.actions.declared);
        let (listed, in_own_scope) = (space.listed(book), space.in_own_scope(book));
        let unknown = (
            Ground::Builtin(book.words.unknown_action),
            space.all([switches.unknown_action, !declared]),
        );
        let mut gates = vec![
            (
                Ground::Builtin(book.words.role_permits),
                space.all([switches.role_lists, declared, !listed]),
            ),
            (Ground::Builtin(SCOPE_PERMITS), space.all([switches.tool_scopes, !in_own_scope])),
        ];
        match book.waits_on_unknown {
            true => self.asks.push((unknown, None)),
            false => gates.push(unknown),
        }
        gates
    }

    fn suggest(
        &mut self,
        space: &mut Space,
        stage: &[(Voice, Option<&'a str>)],
        mut is_first: Lit,
    ) {
        for &((_, refuses), instead) in stage {
            let Some(text) = instead else { continue };
            let suggests = space.all([is_first, refuses]);
            let known = self.instead.entry(text).or_insert(Lit::FALSE);
            *known = space.any([*known, suggests]);
            is_first = space.all([is_first, !refuses]);
        }
    }

    fn rank_ceilings(&mut self, space: &mut Space) {
        for (limit, ceilings) in &mut self.ceilings {
            ceilings.sort_by(|(left, _), (right, _)| left.total_cmp(right));
            let so_far = ceilings.iter().scan(Lit::FALSE, |applies, &(_, (_, this_applies))| {
                *applies = space.any([*applies, this_applies]);
                Some(*applies)
            });
            self.at_most.insert(limit, so_far.collect());
        }
    }

    fn sum_up(&mut self, space: &mut Space, blocked: Lit) {
        let held = space.any(self.holds.iter().map(|&(_, holds)| holds));
        let asked = space.any(self.asks.iter().map(|&((_, asks), _)| asks));
        let cut = space.any(self.cuts.iter().map(|&(_, cuts)| cuts));
        for waits in [space.any([held, asked]), held] {
            let runs = space.all([!blocked, !waits]);
            self.statuses.push([
                space.all([runs, !cut]),
                space.all([runs, cut]),
                space.all([!blocked, waits]),
                blocked,
            ]);
        }
    }

    pub fn is(&self, status: Status, approved: bool) -> Lit {
        self.statuses[usize::from(approved)][status as usize]
    }

    /// That the status is ALLOW or LIMIT.
    pub fn runs(&self, space: &mut Space, approved: bool) -> Lit {
        space.all([!self.is(Status::Block, approved), !self.is(Status::Pause, approved)])
    }

    /// That some matching rule sets `limit` to `value` or less.
    pub fn limits(&self, limit: &str, value: f64) -> Lit {
        let low_enough =
            self.ceilings.get(limit).map_or(0, |all| all.partition_point(|&(set, _)| set <= value));
        low_enough.checked_sub(1).map_or(Lit::FALSE, |last| self.at_most[limit][last])
    }

    /// For each limit of each rule, that it applies here and is lower than anything that applies in `other`.
    pub fn tighter_than(&self, space: &mut Space, other: &Decision) -> Vec<Voice> {
        let ceilings = self
            .ceilings
            .iter()
            .flat_map(|(limit, all)| all.iter().map(move |ceiling| (limit, ceiling)));
        ceilings
            .map(|(limit, &(value, (rule, applies)))| {
                (rule, space.all([applies, !other.limits(limit, value)]))
            })
            .collect()
    }
}
