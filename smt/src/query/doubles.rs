//! Checking the cells of number facts against Z3's own theory of floating point.

use z3::ast::{Bool, Float, RoundingMode};

use crate::Answer;
use crate::book::{Book, Datum, Domain, Op, Rule, Test};
use crate::encode::Cells;
use crate::logic::{decided, new_solver};

impl Book {
    /// Checks that the encoding neither loses a double nor misjudges one, and describes each fault.
    ///
    /// The encoding lets a few doubles stand for all values of a number fact. Here Z3 reasons about all IEEE
    /// doubles instead: each stand-in must be valid and pass the conditions that the encoding says it passes, and no
    /// valid double may pass another combination of them.
    pub fn check_doubles(&self) -> Answer<Vec<String>> {
        let mut faults = Vec::new();
        for (id, fact) in &self.vocabulary.facts {
            let tests = self.tests_of(id);
            let cells = Cells::new(vec![&fact.domain], tests.clone(), false);
            let stand_ins: Vec<_> = cells.values().collect();
            faults.extend(
                self.misjudged(&fact.domain, &tests, &stand_ins)?
                    .map(|fault| format!("`{id}`: {fault}")),
            );
        }
        Ok(faults)
    }

    /// All that deciding asks of a fact.
    pub(super) fn tests_of(&self, fact: &str) -> Vec<&Test> {
        let conditions = self.rules.iter().flat_map(Rule::conditions);
        conditions.filter(|when| when.fact == fact).map(|when| &when.test).collect()
    }

    fn misjudged(
        &self,
        domain: &Domain,
        tests: &[&Test],
        stand_ins: &[&Datum],
    ) -> Answer<Option<&'static str>> {
        let &Domain::Number { min, max, whole } = domain else { return Ok(None) };
        let is_valid = |x: &Float| {
            let rounded =
                x.round_to_integral_with_rounding_mode(&RoundingMode::round_towards_zero());
            let is_whole = if whole { x.eq_fpa(rounded) } else { Bool::from_bool(true) };
            Bool::and(&[x.ge(min), x.le(max), is_whole])
        };
        let behaves_like = |x: &Float, stand_in: &Datum| {
            let alike = tests
                .iter()
                .map(|test| passes(test, x).iff(Bool::from_bool(test.passes(stand_in))));
            Bool::and(&alike.collect::<Vec<_>>())
        };
        let possible = |formula: Bool| {
            let solver = new_solver("QF_FP", self.budget.steps, Some(self.budget.time));
            solver.assert(formula);
            decided(solver.check())
        };

        let right = stand_ins.iter().flat_map(|&stand_in| {
            let x = double(stand_in);
            [is_valid(&x), behaves_like(&x, stand_in)]
        });
        if possible(Bool::and(&right.collect::<Vec<_>>()).not())? {
            return Ok(Some("a value that stands for others is invalid or misjudged"));
        }
        let x = Float::new_const_double("x");
        let unlike_all =
            stand_ins.iter().map(|stand_in| behaves_like(&x, stand_in).not()).chain([is_valid(&x)]);
        Ok(possible(Bool::and(&unlike_all.collect::<Vec<_>>()))?
            .then_some("no value stands for some valid double"))
    }
}

fn double(datum: &Datum) -> Float {
    match datum {
        Datum::Number(number) => Float::from_f64(*number),
        _ => Float::nan64(),
    }
}

fn passes(test: &Test, x: &Float) -> Bool {
    let Test::Compare(op, bound) = test else {
        return Bool::or(
            &test.constants().map(|value| x.eq_fpa(double(value))).collect::<Vec<_>>(),
        );
    };
    let bound = double(bound);
    match op {
        Op::Less => x.lt(bound),
        Op::AtMost => x.le(bound),
        Op::Equal => x.eq_fpa(bound),
        Op::Unequal => x.eq_fpa(bound).not(),
        Op::AtLeast => x.ge(bound),
        Op::Greater => x.gt(bound),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::book::tests::book;

    #[test]
    fn a_lost_or_invalid_double_is_noticed() {
        let book = book([]);
        let domain = Domain::Number { min: 0.0, max: 1.0, whole: false };
        let tests = [
            &Test::Compare(Op::Greater, Datum::Number(0.0)),
            &Test::Compare(Op::Less, Datum::Number(1e-323)),
        ];
        let judge = |numbers: &[f64]| {
            let data: Vec<_> = numbers.iter().copied().map(Datum::Number).collect();
            book.misjudged(&domain, &tests, &data.iter().collect::<Vec<_>>()).unwrap()
        };
        assert_eq!(judge(&[0.0, 5e-324, 1.0]), None);
        assert_eq!(judge(&[0.0, 1.0]), Some("no value stands for some valid double"));
        assert_eq!(
            judge(&[0.0, 5e-324, 2.0]),
            Some("a value that stands for others is invalid or misjudged")
        );
    }

    #[test]
    fn a_fact_is_held_to_its_own_tests() {
        let when = json!([{"fact": "payee", "op": "==", "value": "x"}, {"fact": "amount", "op": "<", "value": 5}]);
        assert_eq!(
            book([json!({"when": when})]).tests_of("amount"),
            [&Test::Compare(Op::Less, Datum::Number(5.0))]
        );
    }
}
