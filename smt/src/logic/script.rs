//! Questions as SMT-LIB text, for another solver to answer.

use fixedbitset::FixedBitSet;

use super::solver::Statement;
use super::{Counter, Lit, Sum};

/// An SMT-LIB script. Each `check-sat-assuming` follows its expected answer, given as `:status`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    /// A file name, different for each script of a run and of its other shards.
    pub name: String,
    /// The script.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Transcript {
    lines: Vec<String>,
    variables: FixedBitSet,
    counters: FixedBitSet,
    statements_told: usize,
    has_question: bool,
}

impl Transcript {
    pub fn note(&mut self, purpose: &str) {
        // A line break in a rule's id would end the comment.
        self.lines.push(format!("; {}", purpose.escape_default()));
    }

    pub fn question(&mut self, statements: &[Statement], given: &[Lit], possible: bool) {
        for statement in &statements[self.statements_told..] {
            let formula = match statement {
                Statement::Clause(lits) => format!("(or false {})", self.lits(lits)),
                Statement::Means(lit, Sum { counters, at_most, bound }) => {
                    let terms: Vec<_> =
                        counters.iter().map(|&counter| self.counter(counter)).collect();
                    let op = if *at_most { "<=" } else { ">=" };
                    format!("(= {} ({op} (+ 0 {}) {bound}))", self.lits(&[*lit]), terms.join(" "))
                }
            };
            self.lines.push(format!("(assert {formula})"));
        }
        self.statements_told = statements.len();
        let given = self.lits(given);
        self.lines.push(format!("(set-info :status {})", if possible { "sat" } else { "unsat" }));
        self.lines.push(format!("(check-sat-assuming ({given}))"));
        self.has_question = true;
    }

    pub fn finish(self, name: String) -> Option<Script> {
        let preamble = "(set-logic QF_LIA)\n(define-fun b0 () Bool true)";
        self.has_question
            .then(|| Script { name, text: format!("{preamble}\n{}\n", self.lines.join("\n")) })
    }

    fn lits(&mut self, lits: &[Lit]) -> String {
        let names = lits.iter().map(|lit| {
            let node = lit.node();
            if node > 0 && !self.variables.contains(node) {
                self.variables.grow_and_insert(node);
                self.lines.push(format!("(declare-const b{node} Bool)"));
            }
            if lit.is_negated() { format!("(not b{node})") } else { format!("b{node}") }
        });
        names.collect::<Vec<_>>().join(" ")
    }

    fn counter(&mut self, Counter(counter): Counter) -> String {
        if !self.counters.contains(counter as usize) {
            self.counters.grow_and_insert(counter as usize);
            self.lines.push(format!("(declare-const n{counter} Int)\n(assert (>= n{counter} 0))"));
        }
        format!("n{counter}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;
    use crate::logic::Solver;

    #[test]
    fn a_script_declares_all_that_it_uses_once_and_keeps_notes_on_one_line() {
        let mut solver = Solver::new(Budget::default());
        solver.record();
        let counters = [solver.circuit.counter(), solver.circuit.counter()];
        let few = solver.circuit.sum(Sum::at_most(&counters, 1.0));
        let many = solver.circuit.sum(Sum::at_least(&counters[..1], 2.0));
        solver.note(|| "few\n(exit)".into());
        assert_eq!(solver.possible(&[!few]), Ok(true));
        assert_eq!(solver.possible(&[few, many]), Ok(false));
        let expected = [
            "(set-logic QF_LIA)",
            "(define-fun b0 () Bool true)",
            r"; few\n(exit)",
            "(declare-const n0 Int)",
            "(assert (>= n0 0))",
            "(declare-const n1 Int)",
            "(assert (>= n1 0))",
            "(declare-const b1 Bool)",
            "(assert (= b1 (<= (+ 0 n0 n1) 1)))",
            "(set-info :status sat)",
            "(check-sat-assuming ((not b1)))",
            "(declare-const b2 Bool)",
            "(assert (= b2 (>= (+ 0 n0) 2)))",
            "(set-info :status unsat)",
            "(check-sat-assuming (b1 b2))",
        ];
        let script = solver.into_script("sums".into()).unwrap();
        assert_eq!(script.text.lines().collect::<Vec<_>>(), expected);
    }
}
