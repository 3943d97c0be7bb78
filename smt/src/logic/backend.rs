//! The calls to Z3. All of them exist in every version from 4.8.12 on.

use std::cell::Cell;
use std::time::Duration;

use z3::ast::{Bool, Int};
use z3::{Params, SatResult};

use super::solver::Statement;
use super::{Lit, Sum};
use crate::{Answer, Budget, Undecided};

/// The steps after which a question moves to a solver with a clock. Setting one costs more than most questions do.
const QUICK_STEPS: u32 = 2_000_000;

/// Merely reading more statements than this takes most of those steps.
const QUICK_STATEMENTS: usize = 50_000;

/// A solver's tables never shrink, so one that has been told more than this is slow at small questions ever after.
const REUSABLE_STATEMENTS: usize = 4_000;

/// The name and version of the solver, such as `Z3 4.8.12`.
pub fn solver_version() -> String {
    // Builds differ in whether they put the name first, and in what follows the third number.
    let numbers = z3::full_version().trim_prefix("Z3 ").split('.').take(3);
    format!("Z3 {}", numbers.collect::<Vec<_>>().join("."))
}

/// A solver that only knows what it is told inside a scope, and the variables that were made for it.
struct Workbench {
    solver: z3::Solver,
    steps: u32,
    /// By `Lit::index`.
    variables: Vec<Bool>,
}

thread_local! {
    /// Making a solver takes as long as a hundred small questions, so each thread keeps its own.
    static IDLE: Cell<Option<Workbench>> = const { Cell::new(None) };
}

/// A new solver that gives up on a check after so many steps, or so much time.
pub fn new_solver(logic: &str, steps: u32, time: Option<Duration>) -> z3::Solver {
    let mut params = Params::new();
    params.set_u32("rlimit", steps.max(1));
    if let Some(time) = time {
        params.set_u32("timeout", u32::try_from(time.as_millis()).unwrap_or(u32::MAX).max(1));
    }
    // Ctrl-C is for the program to handle.
    params.set_bool("ctrl_c", false);
    let solver = z3::Solver::new_for_logic(logic).unwrap_or_default();
    solver.set_params(&params);
    solver
}

impl Workbench {
    fn new(steps: u32, time: Option<Duration>) -> Self {
        let variables = vec![Bool::from_bool(true), Bool::from_bool(false)];
        Self { solver: new_solver("QF_LIA", steps, time), steps, variables }
    }

    fn variable(&mut self, lit: Lit) -> Bool {
        while self.variables.len() <= lit.index() {
            let variable = Bool::new_const(self.variables.len() as u32);
            self.variables.extend([variable.clone(), variable.not()]);
        }
        self.variables[lit.index()].clone()
    }

    fn variables(&mut self, lits: &[Lit]) -> Vec<Bool> {
        lits.iter().map(|&lit| self.variable(lit)).collect()
    }

    fn assert(&mut self, statement: &Statement) -> Answer<()> {
        let formula = match statement {
            Statement::Clause(lits) => Bool::or(&self.variables(lits)),
            Statement::Means(lit, Sum { counters, at_most, bound }) => {
                let counters: Vec<_> = counters
                    .iter()
                    .map(|counter| Int::new_const(format!("n{}", counter.0)))
                    .collect();
                counters
                    .iter()
                    .for_each(|counter| self.solver.assert(counter.ge(Int::from_u64(0))));
                let (sum, bound) =
                    (Int::add(&counters), bound.parse::<Int>().map_err(|_| Undecided)?);
                self.variable(*lit).iff(if *at_most { sum.le(bound) } else { sum.ge(bound) })
            }
        };
        self.solver.assert(formula);
        Ok(())
    }
}

/// A scope of a Z3 solver.
pub struct Backend {
    /// Gone once it has failed to answer.
    workbench: Option<Workbench>,
    is_reusable: bool,
    statements_told: usize,
}

impl Backend {
    /// For questions that are probably easy, about so many statements.
    pub fn for_size(statements: usize, budget: Budget) -> Self {
        if statements > QUICK_STATEMENTS {
            return Self::patient(budget);
        }
        let steps = budget.steps.min(QUICK_STEPS);
        let idle = IDLE.take().filter(|workbench| workbench.steps == steps);
        Self::open(idle.unwrap_or_else(|| Workbench::new(steps, None)), true)
    }

    /// A new solver with the whole budget.
    pub fn patient(budget: Budget) -> Self {
        Self::open(Workbench::new(budget.steps, Some(budget.time)), false)
    }

    fn open(workbench: Workbench, is_reusable: bool) -> Self {
        workbench.solver.push();
        Self { workbench: Some(workbench), is_reusable, statements_told: 0 }
    }

    /// Whether `statements`, which only grow from call to call, are satisfiable together with `given`.
    pub(super) fn check(&mut self, statements: &[Statement], given: &[Lit]) -> Answer<bool> {
        let mut workbench = self.workbench.take().ok_or(Undecided)?;
        statements[self.statements_told..]
            .iter()
            .try_for_each(|statement| workbench.assert(statement))?;
        self.statements_told = statements.len();
        let assumptions = workbench.variables(given);
        let answer = decided(workbench.solver.check_assumptions(&assumptions))?;
        self.workbench = Some(workbench);
        Ok(answer)
    }

    /// The values of `outputs` in the model of the last check.
    pub fn values(&mut self, outputs: &[Lit]) -> Option<Vec<bool>> {
        let workbench = self.workbench.as_mut()?;
        let model = workbench.solver.get_model()?;
        outputs
            .iter()
            .map(|&output| model.eval(&workbench.variable(output), true)?.as_bool())
            .collect()
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        if let Some(workbench) = self
            .workbench
            .take()
            .filter(|_| self.is_reusable && self.statements_told <= REUSABLE_STATEMENTS)
        {
            workbench.solver.pop(1);
            IDLE.set(Some(workbench));
        }
    }
}

/// Whether a check was satisfiable.
pub fn decided(result: SatResult) -> Answer<bool> {
    match result {
        SatResult::Sat => Ok(true),
        SatResult::Unsat => Ok(false),
        SatResult::Unknown => Err(Undecided),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::logic::{Circuit, Solver};

    #[test]
    fn the_version_is_a_name_and_three_numbers() {
        let version = solver_version();
        let numbers = version.strip_prefix("Z3 ").unwrap().split('.');
        assert_eq!(
            numbers.map(|number| number.parse::<u32>().is_ok()).collect::<Vec<_>>(),
            [true; 3]
        );
    }

    #[test]
    fn a_hard_question_uses_up_a_small_budget() {
        let pigeons_fit = |steps| {
            let mut solver = Solver::new(Budget { steps, ..Budget::default() });
            let circuit = &mut solver.circuit;
            let seats: Vec<[Lit; 6]> = (0..7).map(|_| [(); 6].map(|()| circuit.input())).collect();
            let mut given: Vec<_> = seats.iter().map(|&holes| circuit.any(holes)).collect();
            for hole in 0..6 {
                let takers: Vec<_> = seats.iter().map(|holes| holes[hole]).collect();
                given.push(!circuit.tally(&takers, 2)[2]);
            }
            solver.possible(&given)
        };
        assert_eq!(pigeons_fit(Budget::default().steps), Ok(false));
        assert_eq!(pigeons_fit(5000), Err(Undecided));
    }

    #[test]
    fn only_a_solver_that_stayed_small_is_used_again() {
        let is_kept = |expected: usize, told: usize| {
            let input = Circuit::default().input();
            let statements = Vec::from_fn(told, |_| Statement::Clause(vec![input]));
            assert_eq!(
                Backend::for_size(expected, Budget::default()).check(&statements, &[]),
                Ok(true)
            );
            IDLE.take().is_some()
        };
        assert!(is_kept(1, 1) && is_kept(QUICK_STATEMENTS, REUSABLE_STATEMENTS));
        assert!(!is_kept(1, REUSABLE_STATEMENTS + 1) && !is_kept(QUICK_STATEMENTS + 1, 1));
    }
}
