//! Pauses, and the commands that end them.

use serde_json::json;

use super::client::{Client, ask, deny, office};
use crate::support::merged;

#[test]
fn an_approval_binds_every_argument_and_runs_one_call() {
    let office = office(json!([ask("ask", json!({"does": "pay"}))]), json!({}));
    let (mut client, call) =
        (Client::of(&office), json!({"sum": 5, "memo": ["rent\u{1b}[2K", ""]}));
    let paused = client.call("pay", call.clone());
    let advice = "PAUSE: The rule ask. (ask) Nothing ran. Once an operator has approved pending call 1, make the same call again.";
    assert_eq!(paused["text"], advice);
    assert_eq!(office.listed("pending")[0]["arguments"], call);
    office
        .run("gate pending --config gate.json")
        .exits(0)
        .says("1: pay")
        .says("law (ask, in bank): The rule ask.");

    office.run("gate approve rules.json 1 --config gate.json --key key").exits(2).says("--yes");
    office.run("keygen stranger").exits(0);
    office
        .run("gate approve rules.json 1 --config gate.json --key stranger --yes")
        .exits(1)
        .says("Not approved");
    office
        .run("gate approve rules.json 2 --config gate.json --key key --yes")
        .exits(2)
        .says("no call 2");
    office
        .run("gate approve rules.json 1 --config gate.json --key key --yes")
        .exits(0)
        .says(r"rent\u001b[2K");
    office.run("gate pending --config gate.json").exits(0).says("No call awaits approval.");

    assert_eq!(client.fate("pay", merged(call.clone(), json!({"memo": ["rent\u{1b}[2K"]}))), "ask");
    assert_eq!(client.fate("pay", call.clone()), "ran");
    assert_eq!(client.call("pay", call.clone())["rejected"], json!(["replayed"]));
    assert_eq!(office.forwarded(), [call]);
    assert_eq!(office.replayed(), ["PAUSE", "PAUSE", "ALLOW", "PAUSE"]);
}

#[test]
fn write_access_to_the_store_cannot_move_an_approval_to_other_arguments() {
    let office = office(json!([ask("ask", json!({"does": "pay"}))]), json!({}));
    let (mut client, other) = (Client::of(&office), json!({"sum": 5, "memo": "other"}));
    office.approve(&client.call("pay", json!({"sum": 5, "memo": "rent"}))["ticket"]);
    client.call("pay", other.clone());
    let store = rusqlite::Connection::open(office.path("gate.db")).unwrap();
    assert_eq!(
        store.execute("UPDATE approvals SET key = (SELECT key FROM pending)", []).unwrap(),
        1
    );
    assert_eq!(client.fate("pay", other.clone()), "ask");
    let digest = office.listed("pending")[0]["approvalRequests"][0]["callDigest"].take();
    store
        .execute(
            "UPDATE approvals SET approval = json_set(approval, '$.callDigest', ?)",
            [digest.as_str()],
        )
        .unwrap();
    assert_eq!(client.call("pay", other)["rejected"], json!(["unverified"]));
}

#[test]
fn an_expired_approval_clears_nothing() {
    let office = office(json!([ask("ask", json!({}))]), json!({}));
    let mut client = Client::of(&office);
    client.call("pay", json!({"sum": 5}));
    office.run("gate approve rules.json 1 --config gate.json --key key --yes --issued-at 2020-01-01T00:00Z").exits(0);
    assert_eq!(client.call("pay", json!({"sum": 5}))["rejected"], json!(["expired"]));
}

#[test]
fn a_fresh_sub_agent_inherits_the_history_and_the_log_still_replays() {
    let twice = json!({"history": [{"tools": "pay", "withinMinutes": 60, "op": ">=", "value": 2}]});
    let office = office(json!([deny("twice", twice)]), json!({}));
    let mut client = Client::of(&office);
    let fates = [json!({}), json!({"sum": 1}), json!({"sum": 1})]
        .map(|arguments| client.fate("pay", arguments));
    assert_eq!(fates, ["args_wellformed", "ran", "ran"]);
    let session = json!({
        "principal": {"id": "owner"}, "participant": {"id": "two", "roleId": "clerk"},
        "delegation": [{"id": "one", "roleId": "clerk"}],
    });
    for (history, fate) in [("principal", "twice"), ("participant", "ran")] {
        office.write(
            "gate.json",
            merged(super::client::config(), json!({"session": session, "history": history}))
                .to_string(),
        );
        assert_eq!(Client::of(&office).fate("pay", json!({"sum": 1})), fate);
    }
    assert_eq!(office.replayed(), ["BLOCK", "ALLOW", "ALLOW", "BLOCK", "ALLOW"]);
}

#[test]
fn the_operators_commands_make_no_store() {
    let office = office(json!([]), json!({}));
    office.run("gate pending --config gate.json").exits(2).says("no such store");
    assert!(!office.path("gate.db").exists());
}

#[test]
fn a_proposed_history_rule_is_tried_on_all_that_the_principals_agents_ran() {
    let cap =
        |value| deny("cap", json!({"history": [{"tools": "pay", "op": ">=", "value": value}]}));
    let office = office(json!([cap(100)]), json!({}));
    for agent in ["one", "two"] {
        let session =
            json!({"principal": {"id": "owner"}, "participant": {"id": agent, "roleId": "clerk"}});
        office.write(
            "gate.json",
            merged(super::client::config(), json!({"session": session})).to_string(),
        );
        let mut client = Client::of(&office);
        assert_eq!(client.fate("pay", json!({})), "args_wellformed");
        assert!((0..22).all(|_| client.fate("pay", json!({"sum": 1})) == "ran"));
    }
    office.write("tighter.json", super::client::source(json!([cap(40)])).to_string());
    let comparison =
        office.run("backtest rules.json gate.jsonl --proposed tighter.json --format json").json();
    assert_eq!(comparison["newlyBlocked"].as_array().unwrap().len(), 4);
}
