//! The plain ways to ask Z3, against the fast ones.

use itertools::Itertools;
use ruleproof::fuzz::{Dice, Recipe};
use ruleproof::verify::{Budget, CrosscheckOptions, Shard, Verifier};
use ruleproof_smt::{Book, Claims};

use serde_json::json;

use crate::support::{call, desk, load, merged};

/// Enough rules for several blocks, so that some pairs are far apart and are asked about by the later rule.
const RULES: usize = 150;

#[test]
fn the_cross_check_catches_withheld_overlaps_and_agrees_with_one_question_a_pair() {
    for case in 0..2 {
        let dice = &mut Dice::new(2, case);
        let rulebook = load(&Recipe { rules: RULES, ..Recipe::any(dice) }.source(dice));
        let book = Book::new(rulebook.document()).unwrap();
        let claims = Verifier::new(&rulebook, Budget::default()).unwrap().claims().unwrap();
        let claimed = claims.overlaps.iter().map(|it| (it.first, it.second)).sorted().collect_vec();
        assert_eq!(book.one_query_a_pair(Shard::default()).unwrap(), claimed);

        // Every tenth overlap is withheld, and each must be caught in exactly one shard.
        let overlaps = claims.overlaps.iter().enumerate().filter(|(place, _)| place % 10 != 0);
        let partial = Claims { overlaps: overlaps.map(|(_, it)| *it).collect(), ..claims.clone() };
        let shards = [0, 1].map(|index| {
            book.crosscheck(
                &partial,
                &CrosscheckOptions { shard: Shard { index, count: 2 }, ..Default::default() },
            )
        });
        let missed = shards
            .iter()
            .flat_map(|it| &it.disagreements)
            .filter(|it| it.message.contains("they overlap"));
        let ids = |rules: [usize; 2]| {
            rules.map(|rule| rulebook.rules().items()[rule].id.clone()).to_vec()
        };
        let withheld = claims.overlaps.iter().step_by(10).map(|it| ids([it.first, it.second]));
        assert!(!claimed.is_empty());
        assert_eq!(
            missed.map(|it| it.rule_ids.clone()).sorted().collect_vec(),
            withheld.sorted().collect_vec()
        );
    }
}

#[test]
fn far_pairs_are_covered_too() {
    let rules = (0..RULES).map(|rule| {
        json!({"id": format!("r{rule}"), "where": format!("s{}", rule * 7 % 100), "then": {"answer": "deny"}})
    });
    let mut source = desk(rules.collect());
    source["scopes"] =
        (0..100).map(|scope| json!({"id": format!("s{scope}"), "name": "S"})).collect();
    let rulebook = load(&source);
    let claims = Verifier::new(&rulebook, Budget::default()).unwrap().claims().unwrap();
    let book = Book::new(rulebook.document()).unwrap();
    let done = std::sync::atomic::AtomicU64::new(0);
    let count = |pairs| _ = done.fetch_add(pairs, std::sync::atomic::Ordering::Relaxed);
    let all = book
        .crosscheck(&claims, &CrosscheckOptions { progress: Some(&count), ..Default::default() });
    assert_eq!((all.agreed, done.into_inner()), (all.pairs, all.pairs));

    // Were any pair passed over, it would count as agreed even with no solver at all.
    let starved = book.with_budget(Budget { steps: 0, ..Budget::default() });
    assert_eq!(starved.crosscheck(&claims, &CrosscheckOptions::default()).undecided, all.pairs);
}

#[test]
fn with_no_solver_even_the_never_rules_leave_every_pair_open() {
    let never = |n| json!({"id": format!("r{n}"), "never": true, "then": {"answer": "deny"}, "when": [{"fact": "amount", "op": ">", "value": n}]});
    let rulebook = load(&desk((0..4).map(never).collect()));
    let starved = Verifier::new(&rulebook, Budget { steps: 0, ..Budget::default() }).unwrap();
    let result = starved.crosscheck(&starved.claims().unwrap(), &CrosscheckOptions::default());
    assert_eq!((result.agreed, result.undecided), (0, 6));
}

#[test]
fn the_encoding_refuses_the_requests_that_the_engine_does() {
    let mut source = desk(json!([]));
    source["tools"][1]["args"]["sum"]["required"] = json!(true);
    source["facts"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "urgent", "type": "boolean", "required": true}));
    let rulebook = load(&source);
    let request = |facts, args| {
        merged(
            call("pay", "bank", facts),
            json!({"args": args, "history": [], "now": "2026-10-05T12:00Z"}),
        )
    };
    let requests = [
        request(json!({"urgent": true}), json!({"sum": 1})),
        request(json!({"urgent": true, "amount": 1}), json!({})),
        request(json!({"urgent": true}), json!({"sum": -1})),
        request(json!({"urgent": "yes"}), json!({"sum": 1})),
        request(json!({}), json!({"sum": 1})),
    ];
    let pinned = Book::new(rulebook.document()).unwrap().pin(&requests);
    assert_eq!(
        pinned.iter().map(|it| it.as_ref().unwrap().is_some()).collect_vec(),
        [true, false, false, false, false]
    );
    assert_eq!(
        Verifier::new(&rulebook, Budget::default()).unwrap().pin(&requests).unwrap().agreed,
        5
    );
}

#[test]
fn a_robots_target_may_stand_beside_its_facts() {
    let rulebook = load(&json!({
        "site": {"id": "dock", "name": "Dock"}, "authorities": [{"id": "master"}],
        "actions": [{"id": "tow", "kinds": ["robot"]}], "areas": [{"id": "quay", "name": "Quay"}],
        "roles": [{"id": "tug", "name": "Tug", "kind": "robot", "actions": ["tow"]}],
        "facts": [{"id": "targetRobotId", "type": "string", "required": true}],
    }));
    let request = json!({
        "participant": {"id": "t1", "kind": "robot", "roleId": "tug"}, "action": "tow", "areaId": "quay",
        "facts": {}, "targetRobotId": "t2", "history": [], "now": "2026-10-05T12:00Z",
    });
    std::assert_matches!(
        Book::new(rulebook.document()).unwrap().pin(&[request])[..],
        [Ok(Some(_))]
    );
}
