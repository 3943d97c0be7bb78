//! A backtest, by deciding each event alone with its whole history written out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::book::Book;
use super::ruling::{Ruling, Status};
use crate::fuzz::nodes::{list, member, name, object, set, text};
use crate::json::Node;

const EXAMPLES: usize = 3;

struct Row<'a> {
    index: usize,
    at: &'a str,
    outcome: Option<&'a str>,
    request: &'a Node<'a>,
    ruling: Ruling<'a>,
}

fn participant<'a>(request: &'a Node<'a>, key: &str) -> Option<&'a str> {
    name(member(request, "participant"), key)
}

impl Book {
    /// The formats' report, rows included. `None` if the log has an input error.
    pub fn backtest(&self, events: &[Node<'_>]) -> Option<Value> {
        let requests: Vec<_> =
            (0..events.len()).map(|index| self.completed(events, index)).collect::<Option<_>>()?;
        let rows = events.iter().zip(&requests).enumerate().map(|(index, (event, request))| Row {
            index,
            at: name(event, "at").unwrap_or_default(),
            outcome: name(event, "outcome"),
            request,
            ruling: self.decide(request),
        });
        Some(self.report(&rows.collect_vec()))
    }

    /// An event's request, with the `now` and the `history` that the log gives it.
    fn completed<'a>(&self, events: &'a [Node<'a>], index: usize) -> Option<Node<'a>> {
        let event = &events[index];
        let at = name(event, "at").filter(|at| super::time::millis(at).is_some())?;
        if let Some(outcome) = event.get("outcome") {
            ["happened", "did_not_happen", "unknown"]
                .iter()
                .find(|&&it| outcome.as_str() == Some(it))?;
        }
        let mut request = event.get("request")?.clone();
        if request.get("now").is_none() {
            set(&mut request, "now", text(at));
        }
        let who = participant(member(event, "request"), "id");
        if request.get("history").is_none() && who.is_some() {
            let entry = |earlier: &'a Node<'a>| {
                let request =
                    Some(member(earlier, "request")).filter(|it| participant(it, "id") == who)?;
                Some(object([
                    (self.words.action, text(name(request, self.words.action)?)),
                    (self.words.area, text(self.area_of(request).unwrap_or_default())),
                    ("at", member(earlier, "at").clone()),
                ]))
            };
            set(&mut request, "history", list(events[..index].iter().filter_map(entry)));
        }
        Some(request)
    }

    fn report<'a>(&'a self, rows: &'a [Row<'a>]) -> Value {
        let words = self.words;
        let action = |row: &Row<'a>| name(row.request, words.action).unwrap_or_default();
        let totals_by = |key: &dyn Fn(&Row<'a>) -> Option<&'a str>| -> Value {
            let groups = group(rows, |row| vec![key(row).unwrap_or("(none)")]);
            groups.into_iter().map(|(key, rows)| (key, totals(&rows))).collect()
        };
        let matches = group(rows, |row| {
            row.ruling.matches.iter().map(|&it| self.rules[it].id.as_str()).collect()
        });
        let matched = |id: &str| matches.get(id).cloned().unwrap_or_default();
        let reasons = group(rows, Row::reason_ids);
        let decided = |id: &str| reasons.get(id).map_or(0, Vec::len);
        let by_rule = self.rules.iter().map(|rule| {
            (&rule.id, json!({"matched": matched(&rule.id).len(), "decided": decided(&rule.id)}))
        });
        let stalls = group(rows, |row| {
            let stalls = row.ruling.status() >= Status::Pause && row.ruling.missing.is_none();
            let reasons = row.ruling.reasons().filter(|_| stalls);
            reasons.map(|line| (line.id, line.set_by, line.status.name())).collect()
        });
        let stalls = stalls.into_iter().sorted_by_key(|(_, rows)| Reverse(rows.len())).map(
            |((id, set_by, status), rows)| {
                counted(json!({"ruleId": id, "setBy": set_by, "status": status}), &rows)
            },
        );
        let occurred = self
            .findings(|rule| matches.contains_key(rule.id.as_str()))
            .into_iter()
            .filter_map(|finding| {
                let mut each_rule = finding.rule_ids.iter().map(|id| matched(id));
                let mut rows = each_rule.next()?;
                each_rule.for_each(|also| {
                    rows.retain(|row| also.iter().any(|it| it.index == row.index))
                });
                let head = json!({
                    "kind": finding.kind, "severity": finding.severity, "ruleIds": finding.rule_ids,
                    "firstAt": rows.first()?.at,
                });
                Some(counted(head, &rows))
            });
        let gaps = group(rows, |row| {
            Vec::from_iter(row.reason_ids().contains(&words.unknown_action).then(|| action(row)))
        });
        let differs = |row: &&Row<'_>| {
            row.outcome
                == Some(if row.ruling.status() >= Status::Pause {
                    "happened"
                } else {
                    "did_not_happen"
                })
        };
        let in_full = |row: &Row<'a>| {
            let mut json = row.json();
            for (key, given) in [("participantId", "id"), ("kind", "kind"), ("roleId", "roleId")] {
                json[key] = json!(participant(row.request, given).unwrap_or_default());
            }
            json[words.action] = json!(action(row));
            json[words.area] = json!(self.area_of(row.request).unwrap_or_default());
            json["missingFacts"] = json!(row.ruling.missing.is_some());
            json
        };
        json!({
            "fingerprint": self.fingerprint,
            "events": rows.len(),
            "totals": totals(&rows.iter().collect_vec()),
            words.by_area: totals_by(&|row| self.area_of(row.request)),
            "byRole": totals_by(&|row| participant(row.request, "roleId")),
            "byRule": by_rule.collect::<BTreeMap<_, _>>(),
            "neverFired": self.rules.iter().map(|it| &it.id).filter(|id| matched(id).is_empty()).collect_vec(),
            "wouldStall": stalls.collect_vec(),
            "conflictsOccurred": occurred.collect_vec(),
            "gaps": ranked(words.action, gaps),
            "missingFacts": ranked("fact", group(rows, |row| row.ruling.missing.clone().unwrap_or_default())),
            "differences": rows.iter().filter(differs).map(Row::json).collect_vec(),
            "rows": rows.iter().map(in_full).collect_vec(),
        })
    }
}

impl Row<'_> {
    fn reason_ids(&self) -> Vec<&str> {
        self.ruling.reasons().map(|line| line.id).collect()
    }

    fn json(&self) -> Value {
        let status = self.ruling.status().name();
        let mut json = json!({"index": self.index, "at": self.at, "status": status, "ruleIds": self.reason_ids()});
        if let Some(outcome) = self.outcome {
            json["outcome"] = json!(outcome);
        }
        json
    }
}

/// The rows under each of their keys, in the order first seen.
fn group<'a, K: Eq + std::hash::Hash>(
    rows: &'a [Row<'a>],
    keys: impl Fn(&'a Row<'a>) -> Vec<K>,
) -> IndexMap<K, Vec<&'a Row<'a>>> {
    let mut groups = IndexMap::<K, Vec<_>>::new();
    for row in rows {
        keys(row).into_iter().for_each(|key| groups.entry(key).or_default().push(row));
    }
    groups
}

fn totals(rows: &[&Row<'_>]) -> Value {
    let column = |row: &Row<'_>| match row.ruling.missing {
        Some(_) => "missingFacts",
        None => row.ruling.status().name(),
    };
    let columns = ["ALLOW", "LIMIT", "PAUSE", "BLOCK", "missingFacts"];
    let counts = columns.map(|key| (key, rows.iter().filter(|row| column(row) == key).count()));
    counts.into_iter().chain([("events", rows.len())]).collect()
}

fn counted(mut head: Value, rows: &[&Row<'_>]) -> Value {
    head["count"] = json!(rows.len());
    head["examples"] = rows.iter().take(EXAMPLES).map(|row| row.at).collect();
    head
}

fn ranked(key: &str, groups: IndexMap<&str, Vec<&Row<'_>>>) -> Value {
    let order =
        |(name, rows): &(&str, Vec<_>)| (Reverse(rows.len()), name.encode_utf16().collect_vec());
    groups
        .into_iter()
        .sorted_by_key(order)
        .map(|(name, rows)| counted(json!({key: name}), &rows))
        .collect()
}
