//! Checks that what a compiled rulebook stores about itself is true.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;

use super::Rulebook;
use crate::conflicts::{Certainty, Finding, Subject, TooManyFindings};
use crate::json::Fingerprint;
use crate::model::read::items;
use crate::model::{Dialect, ProblemCode, Problems};
use crate::words::{counted, some_of};

pub(super) fn check_builtins<'d>(
    document: &'d Value,
    dialect: Dialect,
    problems: &mut Problems<'d>,
) {
    let expected = || dialect.builtins().iter().map(|check| check.id(dialect));
    let listed = items(document, "builtin").map(|check| check["id"].as_str().unwrap_or_default());
    if document["builtin"].is_array() && !listed.sorted().eq(expected().sorted()) {
        let message = format!("`builtin` must list exactly {}", expected().join(", "));
        problems
            .at(&document["builtin"], ProblemCode::WrongBuiltins, message)
            .help("compile the source again");
    }
}

pub(super) fn check_fingerprint<'d>(
    document: &'d Value,
    actual: &Fingerprint,
    problems: &mut Problems<'d>,
) {
    let problem = match document.get("fingerprint") {
        Some(stored) if *stored == **actual => return,
        Some(stored) => problems.at(
            stored,
            ProblemCode::WrongFingerprint,
            format!("the contents have the fingerprint {actual}"),
        ),
        None => problems.missing(document, "fingerprint"),
    };
    problem.help("a compiled rulebook is not for editing: change its source and compile that");
}

/// What makes two findings the same: kind, severity, certainty and rule ids.
type Key<'a> = ([&'a str; 3], Vec<&'a str>);

/// Gives the true findings in the stored order, which is whole unless a problem is added.
pub(super) fn check_findings<'d>(
    rulebook: &Rulebook,
    document: &'d Value,
    problems: &mut Problems<'d>,
) -> Result<Vec<Finding>, TooManyFindings> {
    const HELP: &str =
        "recompile with `ruleproof compile`: the fingerprint stays, and so do its approvals";
    let key_of = |finding: &Finding| -> Key<'_> {
        (
            [finding.kind.name(), finding.severity.name(), finding.certainty.name()],
            finding.described(rulebook).rule_ids(),
        )
    };
    let mut unseen: HashMap<Key<'_>, Finding> =
        rulebook.findings()?.iter().map(|finding| (key_of(finding), *finding)).collect();
    let Some(list) = document.get("findings").filter(|list| list.is_array()) else {
        let place = document.get("findings").unwrap_or(document);
        problems
            .at(
                place,
                ProblemCode::StaleFindings,
                "`findings` must list what the conflict check finds",
            )
            .help(HELP);
        return Ok(Vec::new());
    };

    let stored = items(document, "findings")
        .map(|json| (json, stored_key(json).and_then(|key| unseen.remove(&key))))
        .collect_vec();
    let faults: Vec<_> = stored
        .par_iter()
        .with_min_len(256)
        .filter_map(|&(json, finding)| fault(json, finding, rulebook))
        .collect();
    for (json, message) in faults {
        problems.at(json, ProblemCode::StaleFindings, message).help(HELP);
    }
    if !unseen.is_empty() {
        let missing =
            rulebook.findings()?.iter().map(key_of).filter(|key| unseen.contains_key(key));
        let named =
            some_of(missing.map(|([kind, ..], rules)| format!("{kind} ({})", rules.join(", "))));
        let message = format!(
            "the stored findings are stale, and lack {}: {named}",
            counted(unseen.len(), "finding")
        );
        problems.at(list, ProblemCode::StaleFindings, message).help(HELP);
    }
    Ok(stored.into_iter().filter_map(|(_, finding)| finding).collect())
}

fn stored_key(json: &Value) -> Option<Key<'_>> {
    let rules = json["ruleIds"].as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    Some(([json["kind"].as_str()?, json["severity"].as_str()?, json["certainty"].as_str()?], rules))
}

fn fault<'d>(
    json: &'d Value,
    finding: Option<Finding>,
    rulebook: &Rulebook,
) -> Option<(&'d Value, &'static str)> {
    let Some(finding) = finding else {
        return Some((json, "the conflict check does not find this"));
    };
    let needs_witness = matches!(
        finding,
        Finding { certainty: Certainty::Certain, subject: Subject::Pair(..), .. }
    );
    match json.get("witness") {
        _ if !json["message"].is_string() => Some((json, "this finding needs a `message`")),
        None => needs_witness.then_some((json, "this finding needs a `witness`")),
        Some(witness) if !needs_witness => {
            Some((witness, "only a certain finding between two rules has a witness"))
        }
        Some(witness) => {
            let request = rulebook.read(&witness.into());
            let matches_both = finding
                .rules()
                .iter()
                .all(|&rule| request.satisfies(&rulebook.rules()[rule].selection));
            (!matches_both).then_some((witness, "this witness does not match both rules"))
        }
    }
}
