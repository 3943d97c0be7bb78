//! Asking about many goals in few questions.

use super::{Lit, Solver};
use crate::Answer;

/// A name, and some literals that are to hold together.
type Goal<T, const N: usize> = (T, [Lit; N]);

impl Solver {
    /// That one of `goals` holds.
    pub fn any_of<T, const N: usize>(&mut self, goals: &[Goal<T, N>]) -> Lit {
        let each: Vec<_> = goals.iter().map(|&(_, lits)| self.circuit.all(lits)).collect();
        self.circuit.any(each)
    }

    /// Those of `goals` that can hold together with `given`. It takes one question if there is none.
    pub fn possible_among<T: Copy, const N: usize>(
        &mut self,
        given: &[Lit],
        goals: &[Goal<T, N>],
    ) -> Answer<Vec<T>> {
        suspects(goals, &mut |goals| {
            let any = self.any_of(goals);
            self.possible(&[given, &[any]].concat())
        })
    }

    /// Those of `goals` that cannot hold together with `given`. It takes one question if all can at once.
    pub fn impossible_among<T: Copy, const N: usize>(
        &mut self,
        given: &[Lit],
        goals: &[Goal<T, N>],
    ) -> Answer<Vec<T>> {
        suspects(goals, &mut |goals| {
            let mut all: Vec<_> = goals.iter().flat_map(|&(_, lits)| lits).collect();
            all.sort_unstable();
            all.dedup();
            Ok(!self.possible(&[given, &all].concat())?)
        })
    }
}

/// The goals that are suspect by themselves, found by halving: a group that is not suspect clears its members.
fn suspects<T: Copy, const N: usize>(
    goals: &[Goal<T, N>],
    is_suspect: &mut impl FnMut(&[Goal<T, N>]) -> Answer<bool>,
) -> Answer<Vec<T>> {
    if goals.is_empty() || !is_suspect(goals)? {
        return Ok(Vec::new());
    }
    if let [(only, _)] = goals {
        return Ok(vec![*only]);
    }
    let (earlier, later) = goals.split_at(goals.len() / 2);
    Ok([suspects(earlier, is_suspect)?, suspects(later, is_suspect)?].concat())
}
