//! Reads the part of a rule that says which requests it matches.

use serde_json::Value;

use super::{Reader, items};
use crate::model::{Constraint, Fact, HistoryCondition, Id, ProblemCode, Selection};
use crate::values::{Code, Comparison, FactType, MINUTES_A_DAY, TimeOfDay, ValueSet};

impl<'d> Reader<'_, 'd> {
    /// Reads the `who`, `does`, `where`, `when` and `history` of `json`.
    pub fn selection(&mut self, json: &'d Value) -> Selection {
        Selection {
            roles: self.roles(&json["who"]),
            actions: self.actions(&json["does"]),
            areas: self.areas(&json["where"]),
            when: self.constraints(json),
            history: items(json, "history")
                .filter_map(|condition| self.history_condition(condition))
                .collect(),
        }
    }

    fn constraints(&mut self, json: &'d Value) -> Vec<Constraint> {
        let mut constraints: Vec<Constraint> = Vec::new();
        for condition in items(json, "when") {
            let Some(fact) =
                self.vocabulary.facts.resolve(&condition["fact"], "fact", self.problems)
            else {
                continue;
            };
            let Some(passing) = self.passing_values(fact, condition) else { continue };
            let Fact { id, domain, .. } = &self.vocabulary.facts[fact];
            let index = constraints
                .binary_search_by_key(&fact, |constraint| constraint.fact)
                .unwrap_or_else(|index| {
                    constraints.insert(
                        index,
                        Constraint { fact, restricts: false, values: domain.all().clone() },
                    );
                    index
                });
            let constraint = &mut constraints[index];
            let values = constraint.values.intersection(&passing);
            if values.is_empty() && !constraint.values.is_empty() {
                let message = format!("no value of `{id}` passes all the conditions on it");
                self.problems
                    .at(condition, ProblemCode::ImpossibleCondition, message)
                    .help(format!("`{id}` is {domain}"));
            }
            *constraint = Constraint { fact, restricts: values != *domain.all(), values };
        }
        constraints
    }

    fn passing_values(&mut self, fact: Id<Fact>, condition: &'d Value) -> Option<ValueSet> {
        let fact = self.vocabulary.facts.get_mut(fact);
        let (op, fact_type) = (condition["op"].as_str()?, fact.domain.fact_type());
        let needs: &[FactType] = match op {
            "<" | "<=" | ">" | ">=" => &[FactType::Number, FactType::Time, FactType::Day],
            "between" => &[FactType::Time],
            "days" => &[FactType::Day],
            _ => FactType::ALL,
        };
        if !needs.contains(&fact_type) {
            let message =
                format!("`{op}` does not apply to `{}`, whose type is {fact_type}", fact.id);
            let types: Vec<_> = needs.iter().map(|needed| needed.name()).collect();
            let help = format!("it applies to facts of type {}", types.join(", "));
            self.problems.at(&condition["op"], ProblemCode::InvalidOperator, message).help(help);
            return None;
        }
        let listed: Vec<_> = match op {
            "between" => return self.time_span(condition),
            "in" => items(condition, "values")
                .map(|value| fact.read_value(value, self.problems))
                .collect(),
            // The shape check has reported any that is no day.
            "days" => items(condition, "days").map(|day| fact.domain.encode(&day.into())).collect(),
            _ => {
                let (comparison, code) =
                    (Comparison::named(op)?, fact.read_value(&condition["value"], self.problems)?);
                return Some(fact.domain.all().comparing(comparison, code));
            }
        };
        let codes: Vec<Code> = listed.into_iter().collect::<Option<_>>()?;
        (!codes.is_empty()).then(|| ValueSet::of(codes.into_iter().map(|code| (code, code))))
    }

    fn time_span(&mut self, condition: &'d Value) -> Option<ValueSet> {
        let minute = |key| Some(TimeOfDay::parse(condition[key].as_str()?)?.minutes());
        let (from, to) = (minute("from")?, minute("to")?);
        if from == to {
            let problem = self.problems.at(
                &condition["to"],
                ProblemCode::InvalidValue,
                "`from` and `to` are the same time",
            );
            problem.help("for the whole day, leave the condition out");
            return None;
        }
        Some(if from < to {
            ValueSet::of([(from, to - 1)])
        } else {
            ValueSet::of([(from, MINUTES_A_DAY - 1), (0, to - 1)])
        })
    }

    fn history_condition(&mut self, json: &'d Value) -> Option<HistoryCondition> {
        let words = self.vocabulary.dialect.words();
        if let Some(clock) = json.get("clock") {
            let problem =
                self.problems.at(clock, ProblemCode::UnknownMember, "`clock` means nothing here");
            problem.help("a window is measured back from the request's `now`");
        }
        let actions = self.actions(&json[words.actions]).members;
        let areas = json.get(words.areas).map(|areas| self.areas(areas).members);
        // The cast saturates, and no history is that long.
        let threshold = json["value"].as_f64()? as Code;
        Some(HistoryCondition {
            actions,
            areas,
            same_area: json[words.same_area] == true,
            window: json["withinMinutes"].as_f64().map(whole_milliseconds),
            counts: ValueSet::of([(0, Code::MAX)])
                .comparing(Comparison::named(json["op"].as_str()?)?, threshold),
            enough: threshold.unsigned_abs() + 1,
        })
    }
}

/// The greatest age that is within so many minutes. Multiplying alone would lose a millisecond of 2.05.
fn whole_milliseconds(minutes: f64) -> i64 {
    let nearest = (minutes * 60_000.0).round();
    (if nearest / 60_000.0 <= minutes { nearest } else { nearest - 1.0 }) as i64
}

#[test]
fn a_fractional_window_is_as_long_as_written() {
    assert_eq!(
        [1.0, 2.05, 1.00001, 1.000_02].map(whole_milliseconds),
        [60_000, 123_000, 60_000, 60_001]
    );
}
