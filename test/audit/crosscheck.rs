//! The cross-check passes on the truth, and fails on anything else.

use std::process::Command;

use itertools::Itertools;
use ruleproof::verify::{
    Budget, Claims, Crosscheck, CrosscheckOptions, Shard, Verdict, Verifier, crosscheck_verdict,
};
use serde_json::{Value, json};

use super::{paying, rule, wait};
use crate::support::{Scratch, desk, load};

fn source() -> Value {
    desk(json!([
        rule("pays", "allow", json!({"does": "pay"})),
        rule("large", "deny", paying(">", 500)),
        rule("huge", "deny", paying(">", 5000)),
        wait("tiny", "law", paying("<", 0.5)),
        rule("reads", "allow", json!({"does": "read"})),
    ]))
}

/// The rules of each disagreement, once `tamper` has been at what the conflict check says.
fn caught(tamper: impl FnOnce(&mut Claims)) -> Vec<String> {
    caught_in(&source(), tamper)
}

fn caught_in(source: &Value, tamper: impl FnOnce(&mut Claims)) -> Vec<String> {
    let result = crosschecked(source, Shard::default(), tamper);
    result.disagreements.iter().map(|it| it.rule_ids.join("+")).collect()
}

fn crosschecked(source: &Value, shard: Shard, tamper: impl FnOnce(&mut Claims)) -> Crosscheck {
    let rulebook = load(source);
    let verifier = Verifier::new(&rulebook, Budget::default()).unwrap();
    let mut claims = verifier.claims().unwrap();
    tamper(&mut claims);
    let result = verifier.crosscheck(&claims, &CrosscheckOptions { shard, ..Default::default() });
    assert_eq!(result.agreed + result.disagreed, result.pairs);
    assert_eq!(crosscheck_verdict(&result) == Verdict::Pass, result.disagreements.is_empty());
    result
}

#[test]
fn the_truth_is_agreed() {
    assert_eq!(caught(|_| ()), [""; 0]);
}

#[test]
fn a_lower_limit_inside_a_higher_one_is_agreed_to_be_no_finding() {
    let limit = |id, most, does| json!({"id": id, "does": does, "then": {"answer": "limit", "limits": {"maxRate": most}}});
    let source = desk(json!([limit("all", 9, "*"), limit("payments", 1, "pay")]));
    assert_eq!(caught_in(&source, |claims| assert_eq!(claims.findings, [])), [""; 0]);
}

#[test]
fn a_dropped_finding_is_caught() {
    assert_eq!(caught(|claims| drop(claims.findings.remove(0))), ["pays+large"]);
}

#[test]
fn a_finding_dropped_with_its_overlap_is_caught() {
    let tamper = |claims: &mut Claims| {
        claims.findings.remove(0);
        claims.overlaps.retain(|overlap| (overlap.first, overlap.second) != (0, 1));
    };
    assert_eq!(caught(tamper), ["pays+large"]);
}

#[test]
fn an_invented_finding_is_caught() {
    let tamper = |claims: &mut Claims| {
        let (mut finding, mut overlap) = (claims.findings[0].clone(), claims.overlaps[0]);
        finding.rule_ids = vec!["reads".into(), "large".into()];
        (overlap.first, overlap.second, overlap.first_inside, overlap.second_inside) =
            (1, 4, false, false);
        claims.findings.push(finding);
        claims.overlaps.push(overlap);
    };
    assert_eq!(caught(tamper), ["large+reads"]);
}

#[test]
fn a_wrong_kind_or_severity_is_caught() {
    assert_eq!(caught(|claims| claims.findings[0].kind = "tightening"), ["pays+large"]);
    assert_eq!(caught(|claims| claims.findings[0].severity = "info"), ["pays+large"]);
}

#[test]
fn a_wrong_inside_is_caught() {
    assert_eq!(caught(|claims| claims.overlaps[0].second_inside = false), ["pays+large"]);
}

#[test]
fn a_wrong_or_missing_witness_is_caught() {
    let on_the_line = |claims: &mut Claims| {
        let witness = claims.findings[0].witness.as_mut().unwrap();
        let mut request: Value = witness.parse().unwrap();
        request["args"]["sum"] = json!(500);
        *witness = request.to_string();
    };
    assert_eq!(caught(on_the_line), ["pays+large"]);
    assert_eq!(caught(|claims| claims.findings[0].witness = None), ["pays+large"]);
    assert_eq!(caught(|claims| claims.findings[0].witness = Some("{}".into())), ["pays+large"]);
}

#[test]
fn a_wrong_site_is_caught() {
    // These two overlap without a finding, and so without a witness.
    let source = desk(json!([
        rule("large", "deny", paying(">", 500)),
        wait("small", "law", paying("<", 600))
    ]));
    let moved = |site| caught_in(&source, |claims| claims.overlaps[0].site = site);
    assert_eq!(moved([0, 1, 1]), [""; 0]);
    for elsewhere in [[0, 0, 1], [1, 1, 1], [0, 1, 2], [0, 1, 3]] {
        assert_eq!(moved(elsewhere), ["large+small"]);
    }
}

#[test]
fn a_disagreement_says_what_is_wrong_in_just_one_shard() {
    let says = |tamper: fn(&mut Claims)| {
        let [own, other] =
            [0, 1].map(|index| crosschecked(&source(), Shard { index, count: 2 }, tamper));
        assert_eq!(other.disagreements, []);
        own.disagreements.into_iter().map(|it| it.message).join("\n")
    };
    assert_eq!(
        says(|claims| claims.findings[0].severity = "info"),
        "the finder does not report contradiction (conflict, certain, with a witness) of pays and large; \
         the finder reports contradiction (info, certain, with a witness) of pays and large, which does not follow"
    );
    assert_eq!(
        says(|claims| claims.findings[0].witness = Some("null".into())),
        "the witness is not a complete, valid request"
    );
    let withhold = |claims: &mut Claims| {
        claims.findings.remove(0);
        claims.overlaps.remove(0);
    };
    assert_eq!(says(withhold), "Z3 finds that they overlap, and the finder does not");
}

#[test]
fn a_finding_of_a_rule_with_itself_counts_as_no_pair() {
    let result = crosschecked(&source(), Shard::default(), |claims| {
        let mut finding = claims.findings[0].clone();
        finding.rule_ids = vec!["pays".into(); 2];
        claims.findings.push(finding);
    });
    assert_eq!((result.disagreed, result.disagreements.len()), (0, 1));
}

#[test]
fn every_script_has_a_name_of_its_own_and_says_what_it_asks() {
    let scratch = Scratch::new().with("book.json", source());
    scratch.run("crosscheck book.json --emit-smt out").exits(0);
    assert!(scratch.read("out/shard1-overlaps-0-1.smt2").contains("; both of pays and large\n"));
    assert!(
        scratch
            .read("out/shard1-inside-0-1.smt2")
            .contains("; the first without the second of large and pays")
    );
}

#[test]
fn a_starved_solver_gives_no_verdict() {
    let scratch = Scratch::new().with("book.json", source());
    let result = scratch.run("crosscheck book.json --budget 1 --format json").exits(2).json();
    assert!(result["undecided"].as_u64() > Some(0) && result["disagreed"] == 0, "{result}");
    scratch.run("crosscheck book.json --budget 1").exits(2).says("UNKNOWN");
    scratch.run("crosscheck book.json").exits(0).says("Z3 agreed on all 10 pairs");
}

#[test]
fn shards_share_out_the_pairs() {
    let scratch = Scratch::new().with("book.json", source());
    let agreed = |shard| {
        let result = scratch.run(&format!("crosscheck book.json --format json --shard {shard}/3"));
        result.exits(0).json()["agreed"].as_u64().unwrap()
    };
    assert_eq!([1, 2, 3].map(agreed), [5, 3, 2]);
    for shard in ["0/3", "4/3", "1/0", "1", "a/b"] {
        scratch.run(&format!("crosscheck book.json --shard {shard}")).exits(2).says("from 1 to N");
    }
}

#[test]
fn cvc5_gives_the_answers_that_the_scripts_expect() {
    let scratch = Scratch::new().with("book.json", source());
    scratch.run("crosscheck book.json --emit-smt out/queries").exits(0);
    let mut answers = Vec::new();
    for file in std::fs::read_dir(scratch.path("out/queries")).unwrap() {
        let path = file.unwrap().path();
        let script = std::fs::read_to_string(&path).unwrap();
        let statuses = script.lines().filter_map(|line| line.strip_prefix("(set-info :status "));
        let expected = statuses.map(|status| status.trim_end_matches(')').to_owned()).collect_vec();
        let output = Command::new("cvc5")
            .arg("--incremental")
            .arg(&path)
            .output()
            .expect("cvc5 is installed");
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().lines().collect_vec(),
            expected,
            "{script}"
        );
        answers.extend(expected);
    }
    assert_eq!(answers.into_iter().sorted().dedup().collect_vec(), ["sat", "unsat"]);
}

#[test]
fn scripts_that_cannot_be_written_are_an_error() {
    let scratch = Scratch::new().with("book.json", source());
    scratch.run("crosscheck book.json --emit-smt book.json").exits(2).says("book.json");
}
