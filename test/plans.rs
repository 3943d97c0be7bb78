//! Plans and missions.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use ruleproof::json::Node;
use ruleproof::rulebook::Error;
use serde_json::{Value, json, to_value};

use crate::approvals::{NOW, approval, key, payment, source};
use crate::support::{Scratch, call, desk, load, merged, seeded};

const WAREHOUSE: &str = include_str!("../examples/warehouse/rulebook.yaml");

fn in_warehouse(more: Value) -> Value {
    let participant = json!({"id": "f", "kind": "robot", "roleId": "forklift"});
    let plan = merged(
        json!({"participant": participant, "initialFacts": {"people": 0, "time": "12:00"}, "now": NOW}),
        more,
    );
    Scratch::new()
        .with("site.yaml", WAREHOUSE)
        .pipe(plan.to_string(), "plan site.yaml - --format json")
        .json()
}

fn at_desk(source: &Value, more: Value) -> Value {
    let plan =
        merged(merged(call("", "", json!({})), json!({"initialFacts": {}, "now": NOW})), more);
    to_value(load(source).evaluate_plan(&Node::from(&plan))).unwrap()
}

fn violation(result: &Value) -> String {
    let Value::Object(it) = &result["firstViolation"] else { return "none".into() };
    format!("{} {} {}", it["stepIndex"], it["ruleId"], it["from"]).replace('"', "")
}

#[test]
fn the_text_shows_each_step_and_the_first_violation() {
    let scratch = Scratch::new()
        .with("site.yaml", WAREHOUSE)
        .with("plan.yaml", include_str!("../examples/warehouse/plan.yaml"));
    let run = scratch
        .run("plan site.yaml plan.yaml")
        .exits(1)
        .says("First violation: at step 3, by end-on-charge");
    assert!(
        run.out
            .lines()
            .nth(2)
            .unwrap()
            .starts_with("step 2  drive in packing     LIMIT  creep-when-loaded")
    );
}

#[test]
fn the_earliest_of_steps_and_plan_rules_is_the_violation() {
    let (scan, home) =
        (json!({"action": "scan", "area": "racks"}), json!({"action": "drive", "area": "charger"}));
    let (lift, away) = (
        json!({"action": "lift", "facts": {"loadKg": 1}}),
        json!({"action": "drive", "area": "packing"}),
    );
    for (steps, expected, final_area) in [
        (json!([scan, lift, home]), "none", "charger"),
        (json!([scan, away, lift, home]), "2 look-first plan", "charger"),
        (json!([scan, scan, scan]), "2 scan-budget step", "racks"),
        (json!([home, scan]), "1 plan_area_continuity step", "charger"),
        (
            json!([scan, {"action": "drive", "area": "office"}, home]),
            "1 area_role_limits:office:deny step",
            "office",
        ),
    ] {
        let result = in_warehouse(json!({"steps": steps}));
        assert_eq!(
            (violation(&result).as_str(), &result["finalArea"]),
            (expected, &json!(final_area))
        );
    }
    let scanned = |area| json!({"history": [{"action": "scan", "areaId": area}], "steps": [merged(lift.clone(), json!({"area": "racks"})), home]});
    assert_eq!(
        ["racks", "packing"].map(|area| violation(&in_warehouse(scanned(area)))),
        ["none", "0 look-first plan"]
    );
}

#[test]
fn time_passes_for_the_clock_and_for_history_windows() {
    let scans = |seconds| {
        let steps = vec![json!({"action": "scan", "area": "charger"}); 3];
        in_warehouse(
            json!({"steps": steps, "clock": "time", "startTime": "23:30", "stepDurationSeconds": seconds}),
        )
    };
    assert_eq!(violation(&scans(1800.0)), "2 scan-budget step");
    assert_eq!(
        (violation(&scans(1800.5)).as_str(), &scans(1800.5)["finalFacts"]["time"]),
        ("none", &json!("00:30"))
    );
}

#[test]
fn a_malformed_plan_is_blocked_before_any_step() {
    let step = json!({"action": "scan", "area": "charger"});
    for fault in [
        json!({"steps": []}),
        json!({"steps": [{"action": "scan"}]}),
        json!({"steps": [step, {"action": "scan", "facts": null}]}),
        json!({"history": [null]}),
        json!({"clock": "people"}),
        json!({"now": "today"}),
        json!({"stepDurationSeconds": -1}),
        json!({"stepDurationSeconds": 1e300}),
    ] {
        let result = in_warehouse(merged(json!({"steps": [step, step]}), fault.clone()));
        assert_eq!(
            (violation(&result).as_str(), &result["steps"]),
            ("0 required_facts plan", &json!([])),
            "{fault}"
        );
    }
}

#[test]
fn effects_add_up_from_the_default_and_are_never_clamped() {
    let mut source = desk(json!([]));
    source["facts"][0] = json!({"id": "amount", "type": "number", "min": 0, "default": 3});
    source["tools"][0]["effects"] = json!([{"op": "subtract", "fact": "amount", "value": 2}]);
    let result =
        at_desk(&source, json!({"steps": vec![json!({"tool": "read", "scope": "files"}); 3]}));
    assert_eq!(
        (violation(&result).as_str(), &result["finalFacts"]),
        ("2 required_facts step", &json!({"amount": -1}))
    );
}

#[test]
fn one_approval_clears_one_step_and_each_sum_asks_for_its_own() {
    let source = source(key().public_key());
    let steps: Value = [5, 5, 5, 6]
        .iter()
        .map(|sum| json!({"tool": "pay", "scope": "bank", "args": {"sum": sum}}))
        .collect();
    let unapproved = at_desk(&source, json!({"steps": steps}));
    assert_eq!(unapproved["approvalRequests"].as_array().unwrap().len(), 2);

    let approved = at_desk(
        &source,
        json!({"steps": steps, "initialFacts": {"approvedBy": approval(&load(&source), &payment(5.0))}}),
    );
    let statuses = [0, 1, 2, 3].map(|step| approved["steps"][step]["decision"]["status"].clone());
    assert_eq!(statuses, ["ALLOW", "PAUSE", "PAUSE", "PAUSE"]);
    assert_eq!(approved["planDigest"], unapproved["planDigest"]);
}

fn mission(more: Value) -> Value {
    let permits = json!([{"tool": "read"}, {"tool": "pay"}]);
    merged(
        json!({"format": "neuroverse-governance-plan/1", "id": "m", "objective": "Settle.", "permits": permits}),
        more,
    )
}

#[test]
fn a_mission_is_compiled_in_and_bounds_plans() {
    let bounds = json!({"order": [{"first": "read", "then": "pay"}], "atMost": [{"tools": "pay", "count": 1}], "requires": [{"tools": "pay"}]});
    let scratch =
        Scratch::new().with("desk.json", desk(json!([]))).with("mission.json", mission(bounds));
    let compiled = scratch.run("compile desk.json --mission mission.json").exits(0).json();
    for (tools, expected) in [
        ("read pay", "none"),
        ("pay", "0 plan:before:pay step"),
        ("read pay pay", "2 plan:at_most:0 plan"),
        ("read read", "1 plan:requires:0 plan"),
    ] {
        let steps: Value =
            tools.split(' ').map(|tool| json!({"tool": tool, "scope": "bank"})).collect();
        assert_eq!(violation(&at_desk(&compiled, json!({"steps": steps}))), expected);
    }
    scratch
        .pipe(compiled.to_string(), "compile - --mission mission.json")
        .exits(1)
        .says("already has a mission");
}

#[test]
fn a_missions_problems_are_placed_in_the_mission() {
    let rulebook = load(&desk(json!([{"id": "taken", "then": {"answer": "allow"}}])));
    for (fault, path) in [
        (json!({"id": "two words"}), "/id"),
        (json!({"permit": []}), "/permit"),
        (json!({"permits": [{"tool": "pay"}, {"tool": "pay"}]}), "/permits/1/tool"),
        (json!({"permits": [{"tool": "pay", "scopes": ["vault"]}]}), "/permits/0/scopes/0"),
        (json!({"approvals": [{"tool": "pay", "by": "king"}]}), "/approvals/0/by"),
        (json!({"requires": [{"id": "taken", "tools": "pay"}]}), "/requires/0/id"),
    ] {
        let Err(Error::Invalid(problems)) = rulebook.with_mission(&mission(fault)) else {
            panic!("{path} passed")
        };
        assert_eq!(
            problems.iter().map(|problem| problem.path.as_str()).collect::<Vec<_>>(),
            [path]
        );
    }
}

#[test]
fn a_mission_cannot_turn_a_roles_approval_into_anyones() {
    let mut source =
        desk(json!([{"id": "ask", "then": {"answer": "wait", "for": "approval", "by": "plan"}}]));
    source["roles"][1]["id"] = json!("plan");
    assert!(
        load(&source)
            .with_mission(&mission(json!({})))
            .unwrap_err()
            .to_string()
            .contains("role `plan`")
    );
}

fn any_rule() -> impl Strategy<Value = Value> {
    let outcomes = vec![
        json!({"answer": "allow"}),
        json!({"answer": "limit", "limits": {"maxAmount": 4}}),
        json!({"answer": "wait", "for": "approval", "by": "team"}),
        json!({"answer": "deny"}),
    ];
    (select(&["*", "pay", "!pay"][..]), select(&["*", "bank"][..]), 0..9, select(outcomes)).prop_map(|(does, place, least, then)| {
        json!({"does": does, "where": place, "when": [{"fact": "amount", "op": ">=", "value": least}], "then": then})
    })
}

fn any_mission() -> impl Strategy<Value = Value> {
    let permits = subsequence(
        vec![json!({"tool": "read"}), json!({"tool": "pay", "scopes": ["bank"]})],
        0..=2,
    );
    let approvals = subsequence(
        vec![
            json!({"tool": "pay", "by": "team"}),
            json!({"tool": "read", "scopes": ["files"], "by": "clerk"}),
        ],
        0..=2,
    );
    let order = subsequence(vec![json!({"first": "read", "then": "pay"})], 0..=1);
    (permits, approvals, order).prop_map(|(permits, approvals, order)| {
        mission(json!({"permits": permits, "approvals": approvals, "order": order}))
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_mission_never_loosens_a_decision(rules in prop::collection::vec(any_rule(), 0..5), mission in any_mission()) {
        let rules = rules.into_iter().enumerate().map(|(n, rule)| merged(rule, json!({"id": format!("r{n}")})));
        let before = load(&merged(desk(rules.collect()), json!({"otherwise": "wait-for-approval"})));
        let after = before.with_mission(&mission).unwrap();
        let approvers = [json!({}), json!({"approvedBy": {"id": "lead", "authority": "team"}})];
        let histories = [json!([]), json!([{"tool": "read", "scope": "files"}])];
        for (tool, scope, amount, facts, history) in itertools::iproduct!(["read", "pay", "new"], ["files", "bank"], [0, 4, 8], &approvers, &histories) {
            let request = merged(call(tool, scope, merged(facts.clone(), json!({"amount": amount}))), json!({"history": history}));
            let [before, after] = [&before, &after].map(|rulebook| rulebook.evaluate(&Node::from(&request)));
            prop_assert!(after.status >= before.status, "{}", request);
            prop_assert!(!after.status.may_run() || after.limits == before.limits, "{}", request);
        }
    }
}
