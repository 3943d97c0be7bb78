//! The command, on the example releases.

use serde_json::json;

use crate::support::{Scratch, desk};

fn releases() -> Scratch {
    Scratch::new()
        .with("v1.yaml", include_str!("../../examples/releases/v1.yaml"))
        .with("v2.yaml", include_str!("../../examples/releases/v2.yaml"))
        .with("v3.yaml", include_str!("../../examples/releases/v3.yaml"))
}

#[test]
fn the_second_release_hides_a_loosening_from_check_but_not_from_an_audit() {
    let releases = releases();
    let findings = |file| {
        releases.run(&format!("check {file} --format json")).exits(0).json()["findings"].clone()
    };
    assert_eq!(findings("v1.yaml"), findings("v2.yaml"));
    releases.run("audit v2.yaml --fail-on warning").exits(0);
    releases
        .run("audit v2.yaml --against v1.yaml")
        .exits(1)
        .says("tool `issue_voucher` lost the tag `pays-out`");
    releases.run("audit v3.yaml --against v1.yaml --fail-on warning").exits(0);
}

#[test]
fn text_reads_like_a_plan_of_changes() {
    insta::assert_snapshot!(releases().run("diff v1.yaml v2.yaml").exits(1).out);
}

#[test]
fn a_witness_in_json_can_be_replayed() {
    let releases = releases();
    let diff = releases.run("diff v1.yaml v2.yaml --format json").exits(1).json();
    let change = &diff["changes"][0];
    assert_eq!(diff["verdict"], "mixed");
    assert_eq!(
        ["direction", "action", "from", "to", "ruleIds"].map(|member| change[member].clone()),
        [
            json!("looser"),
            json!("issue_voucher"),
            json!("PAUSE"),
            json!("ALLOW"),
            json!(["large-payouts"])
        ]
    );
    for (file, status) in [("v1.yaml", "PAUSE"), ("v2.yaml", "ALLOW")] {
        let decision =
            releases.pipe(change["witness"].to_string(), &format!("eval {file} - --format json"));
        assert_eq!(decision.json()["status"], status);
    }
}

#[test]
fn what_is_undecided_is_never_a_pass() {
    for new in ["v1.yaml", "v3.yaml"] {
        let run = releases().run(&format!("diff v1.yaml {new} --budget 0 --format json")).exits(2);
        assert_eq!(run.json()["verdict"], "unknown");
    }
}

#[test]
fn the_verdict_does_not_depend_on_how_much_is_shown() {
    let deny = |id: &str, amount: u32| json!({"id": id, "when": [{"fact": "amount", "op": "==", "value": amount}], "then": {"answer": "deny"}});
    let many = (1..=60).map(|amount| deny(&format!("no-{amount}"), amount)).collect();
    let files = Scratch::new()
        .with("old.json", desk(json!([deny("last", 99)])))
        .with("new.json", desk(many));
    files.run("diff old.json new.json").exits(1).says("rule `last` was removed").says("mixed");
}

#[test]
fn inputs_that_cannot_be_compared_are_refused() {
    let site = json!({
        "site": {"id": "s", "name": "S"}, "authorities": [{"id": "owner"}], "actions": [],
        "areas": [{"id": "a", "name": "A"}], "roles": [{"id": "r", "name": "R", "kind": "robot", "actions": []}],
    });
    let files = releases().with("site.json", site).with("broken.json", json!({"tools": 1}));
    files.run("diff v1.yaml site.json").exits(2).says("different formats");
    files.run("diff - -").exits(2).says("only one");
    assert_eq!(files.run("diff broken.json v1.yaml --format json").exits(1).json()["valid"], false);
}
