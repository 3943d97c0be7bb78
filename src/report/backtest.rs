//! A backtest as text that answers an operator's questions.

use std::cmp::Reverse;

use anstyle::Style;
use itertools::Itertools;

use super::{Shown, status_text, visible};
use crate::backtest::{Change, Comparison, Counts, Occurrences, Recorded, Report};
use crate::engine::Status;
use crate::rulebook::Rulebook;
use crate::words::counted;

/// "189 events: 129 ALLOW, 18 LIMIT, 10 PAUSE, 28 BLOCK, 4 with missing facts", with no styles.
pub fn totals_text(totals: &Counts) -> String {
    let by_status = Status::ALL.iter().map(|&status| format!("{} {status}", totals.of(status)));
    format!(
        "{}: {}, {} with missing facts",
        counted(totals.events, "event"),
        by_status.format(", "),
        totals.missing_facts
    )
}

/// What would have stalled, never fired, was missing, collided, or went otherwise. It has ANSI styles.
pub fn backtest_text(report: &Report<'_>, rulebook: &Rulebook, shown: Shown) -> String {
    let text_of = |id| {
        rulebook
            .rules()
            .find(id)
            .map_or_default(|rule| format!(": {}", rulebook.rules()[rule].origin.text))
    };
    let stalls = report.would_stall.iter().map(|stall| {
        let words = format!("{} ({}){}", stall.rule_id, stall.set_by, text_of(stall.rule_id));
        occurring(&stall.occurrences, format!("{}  {}", status_text(stall.status), visible(&words)))
    });
    let never_fired = report
        .never_fired()
        .into_iter()
        .map(|rule| visible(&format!("{rule}{}", text_of(rule))).into_owned());
    let missing =
        report.missing_facts.iter().map(|it| occurring(&it.occurrences, visible(&it.fact).into()));
    let gaps =
        report.gaps.iter().map(|gap| occurring(&gap.occurrences, visible(&gap.action).into()));
    let conflicts = report
        .conflicts_occurred
        .iter()
        .sorted_by_key(|it| Reverse((it.severity, it.occurrences.count)))
        .map(|it| {
            occurring(
                &it.occurrences,
                format!("{} ({}): {}", it.kind, it.severity, visible(&it.rule_ids.join(" and "))),
            )
        });
    let differences =
        grouped(&report.differences, |it| (it.outcome, it.status, &it.rule_ids), |it| &it.at).map(
            |(it, occurrences)| {
                let recorded =
                    if it.outcome == Recorded::Happened { "happened" } else { "did not happen" };
                occurring(
                    &occurrences,
                    format!(
                        "{recorded}, but is {} by {}",
                        status_text(it.status),
                        visible(&it.rule_ids.join(", "))
                    ),
                )
            },
        );
    [
        format!("{}\n", totals_text(&report.totals)),
        section("Would have stalled", stalls, shown),
        section("Rules that never fired", never_fired, shown),
        section("Missing or invalid facts", missing, shown),
        section(&format!("Undeclared {}", report.dialect.words().actions), gaps, shown),
        section("Conflicts that occurred", conflicts, shown),
        section("Where rule and record differ", differences, shown),
    ]
    .join("\n")
}

/// What a proposed rulebook changes. It has ANSI styles.
pub fn comparison_text(comparison: &Comparison<'_>, shown: Shown) -> String {
    let changes = |title: &str, changes: &[Change<'_>]| {
        let groups = grouped(
            changes,
            |it| (it.from, it.to, &it.before, &it.after, it.only_by_binding),
            |it| &it.at,
        );
        let lines = groups.map(|(change, occurrences)| {
            let [before, after] = [&change.before, &change.after]
                .map(|rules| visible(&rules.join(", ")).into_owned());
            let mark = if change.only_by_binding {
                "; only because its approval is bound to the old fingerprint"
            } else {
                ""
            };
            occurring(
                &occurrences,
                format!(
                    "{} ({before}) becomes {} ({after}){mark}",
                    status_text(change.from),
                    status_text(change.to)
                ),
            )
        });
        section(title, lines, shown)
    };
    let (blocked, allowed) = (comparison.newly_blocked.len(), comparison.newly_allowed.len());
    let changed = counted(comparison.changed(), "event");
    [
        format!("With the proposed rulebook, {}\n", totals_text(&comparison.totals[1])),
        changes("Newly allowed", &comparison.newly_allowed),
        changes("Newly blocked", &comparison.newly_blocked),
        changes("Other changes", &comparison.other_changes),
        format!(
            "{changed} changed: {allowed} newly allowed, {blocked} newly blocked, {} other\n",
            comparison.other_changes.len()
        ),
    ]
    .join("\n")
}

/// One event for each distinct `key`, with how often that occurs; the most frequent first.
fn grouped<'e, E, K: std::hash::Hash + Eq>(
    events: &'e [E],
    key: impl Fn(&'e E) -> K,
    at: impl Fn(&E) -> &str,
) -> impl ExactSizeIterator<Item = (&'e E, Occurrences)> {
    let mut groups = indexmap::IndexMap::<_, _, foldhash::fast::RandomState>::default();
    for event in events {
        groups
            .entry(key(event))
            .or_insert_with(|| (event, Occurrences { count: 0, examples: vec![at(event).into()] }))
            .1
            .count += 1;
    }
    groups.into_values().sorted_by_key(|(_, occurrences)| Reverse(occurrences.count))
}

fn occurring(occurrences: &Occurrences, what: String) -> String {
    let dim = Style::new().dimmed();
    let when = if occurrences.examples.is_empty() {
        String::new()
    } else {
        format!("\n{:11}{dim}first at {}{dim:#}", "", occurrences.examples.join(", "))
    };
    format!("{:>7}  {what}{when}", occurrences.count)
}

fn section(title: &str, lines: impl ExactSizeIterator<Item = String>, shown: Shown) -> String {
    const MOST: usize = 12;
    let (bold, total) = (Style::new().bold(), lines.len());
    let limit = if shown == Shown::All { total } else { total.min(MOST) };
    let rest = (total > limit).then(|| format!("… and {} more; --all shows them", total - limit));
    let body = lines.take(limit).chain(rest).map(|line| format!("  {line}\n")).join("");
    format!("{bold}{title}{bold:#}{}\n{body}", if total == 0 { ": none" } else { "" })
}
