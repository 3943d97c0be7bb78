//! Asking whether some outputs of a circuit can hold together.

use fixedbitset::FixedBitSet;

use super::backend::Backend;
use super::circuit::Node;
use super::script::Transcript;
use super::{Circuit, Lit, Script, Sum};
use crate::{Answer, Budget, Undecided};

/// What Z3 is told. The variable of a node stands for that node.
#[derive(Debug)]
pub(super) enum Statement {
    Clause(Vec<Lit>),
    /// The variable holds exactly when the sum does.
    Means(Lit, Sum),
}

/// A circuit, and a conversation with Z3 about it.
pub struct Solver {
    pub circuit: Circuit,
    budget: Budget,
    /// The literals whose variable is known by Z3 to imply what they mean. Most gates are needed one way only.
    explained: FixedBitSet,
    statements: Vec<Statement>,
    backend: Option<Backend>,
    transcript: Option<Transcript>,
}

impl Solver {
    pub fn new(budget: Budget) -> Self {
        let (circuit, explained) = Default::default();
        Self { circuit, budget, explained, statements: Vec::new(), backend: None, transcript: None }
    }

    /// Starts to write down every question.
    pub fn record(&mut self) {
        self.transcript = Some(Transcript::default());
    }

    /// Says in the transcript what the next questions are for.
    pub fn note(&mut self, purpose: impl FnOnce() -> String) {
        if let Some(transcript) = &mut self.transcript {
            transcript.note(&purpose());
        }
    }

    /// The questions that were recorded and answered, if any.
    pub fn into_script(self, name: String) -> Option<Script> {
        self.transcript?.finish(name)
    }

    /// Readies `lits` for use in questions. Z3 takes one large batch of news much faster than many small ones.
    pub fn prepare(&mut self, lits: &[Lit]) {
        self.explained.grow(self.circuit.nodes.len() * 2);
        let mut pending = lits.to_vec();
        while let Some(lit) = pending.pop() {
            if self.explained.put(lit.index()) {
                continue;
            }
            match &self.circuit.nodes[lit.node()] {
                Node::Input(_) => {}
                Node::All(parts) if lit.is_negated() => {
                    pending.extend(parts.iter().map(|&part| !part));
                    self.statements.push(Statement::Clause(
                        parts.iter().map(|&part| !part).chain([!lit]).collect(),
                    ));
                }
                Node::All(parts) => {
                    pending.extend(parts);
                    self.statements
                        .extend(parts.iter().map(|&part| Statement::Clause(vec![!lit, part])));
                }
                Node::Sum(sum) => {
                    self.explained.insert((!lit).index());
                    self.statements
                        .push(Statement::Means(lit.is(!lit.is_negated()), Sum::clone(sum)));
                }
            }
        }
    }

    /// Whether some inputs make all of `given` hold.
    pub fn possible(&mut self, given: &[Lit]) -> Answer<bool> {
        if self.budget.steps == 0 {
            return Err(Undecided);
        }
        self.prepare(given);
        let backend = self
            .backend
            .get_or_insert_with(|| Backend::for_size(self.statements.len(), self.budget));
        let mut answer = backend.check(&self.statements, given);
        if answer.is_err() {
            answer =
                self.backend.insert(Backend::patient(self.budget)).check(&self.statements, given);
        }
        match (answer, &mut self.transcript) {
            // A solver that gave up is not to be trusted with another question.
            (Err(Undecided), _) => self.backend = None,
            (Ok(possible), Some(transcript)) => {
                transcript.question(&self.statements, given, possible)
            }
            (Ok(_), None) => {}
        }
        answer
    }

    /// Whether the satisfiable `given` stays so with `wishes`. A bit that nothing wants the other way needs no question.
    pub fn allows(&mut self, given: &[Lit], wishes: &[Lit]) -> Answer<bool> {
        self.prepare(given);
        let is_free = |&wish: &Lit| {
            matches!(self.circuit.nodes[wish.node()], Node::Input(_))
                && !self.explained.contains((!wish).index())
        };
        Ok(wishes.iter().all(is_free) || self.possible(&[given, wishes].concat())?)
    }

    /// The values of `outputs` for some inputs that make all of `given` hold, if there are any.
    pub fn values(&mut self, given: &[Lit], outputs: &[Lit]) -> Answer<Option<Vec<bool>>> {
        self.prepare(&outputs.iter().flat_map(|&output| [output, !output]).collect::<Vec<_>>());
        if !self.possible(given)? {
            return Ok(None);
        }
        self.backend.as_mut().and_then(|backend| backend.values(outputs)).map(Some).ok_or(Undecided)
    }
}
