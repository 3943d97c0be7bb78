//! Races between gates, gates that are killed, and servers that fail.

use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use ruleproof::enforce::{Session, SqliteStore, Store};
use ruleproof::engine::Terms;
use ruleproof::values::Timestamp;
use serde_json::{Value, json};

use super::client::{Client, ask, deny, office, source, when};
use crate::approvals::key;
use crate::support::{Scratch, load, seeded};

/// Eight gates start together, and then each gets the same payment `times` times at once. Gives how many ran.
fn race(office: &Scratch, times: usize, arguments: &Value) -> usize {
    let mut clients = thread::scope(|threads| {
        [(); 8].map(|()| threads.spawn(|| Client::of(office))).map(|it| it.join().unwrap())
    });
    for id in 0..times {
        clients.iter_mut().for_each(|client| client.send_call(id, "pay", arguments.clone()));
    }
    let decisions =
        clients.iter_mut().flat_map(|client| (0..times).map(|_| client.decision().unwrap()));
    let ran = decisions.filter(|decision| decision["outcome"] == "ran").count();
    assert_eq!(office.forwarded().len(), ran);
    ran
}

#[test]
fn eight_processes_racing_one_approval_run_the_tool_once() {
    let (office, call) = (office(json!([ask("ask", json!({}))]), json!({})), json!({"sum": 5}));
    office.approve(&Client::of(&office).call("pay", call.clone())["ticket"]);
    assert_eq!(race(&office, 2, &call), 1);
}

#[test]
fn racing_processes_never_pass_a_spend_cap_or_a_count() {
    let count = json!({"history": [{"tools": "pay", "withinMinutes": 60, "op": ">=", "value": 9}]});
    for (cap, fits) in [(when("spent", ">", 100), 14), (count, 9)] {
        let office = office(json!([deny("cap", cap)]), json!({}));
        assert_eq!(race(&office, 5, &json!({"sum": 7, "mood": "slow"})), fits);
        assert_eq!(office.replayed().len(), 40);
    }
}

/// Gives the nonce.
fn approve_directly(store: &SqliteStore, rules: &Value, ticket: &Value) -> String {
    let id = ticket.as_i64().unwrap();
    let [issued_at, expires_at] =
        ["2020-01-01T00:00", "9000-01-01T00:00"].map(|it| Timestamp::parse(it).unwrap());
    let wait = &store.pending().unwrap()[&id].waits()[0];
    let approval = load(&source(rules.clone())).issue_approval(
        wait,
        &key(),
        Terms { approver: None, issued_at, expires_at },
    );
    let approval = approval.unwrap();
    assert!(store.grant(id, std::slice::from_ref(&approval)).unwrap());
    approval["nonce"].as_str().unwrap().into()
}

#[test]
fn two_hundred_kills_lose_no_nonce_or_spend_and_run_nothing_twice() {
    const KILLS: usize = 200;
    let rules = json!([ask("ask", json!({}))]);
    let office = office(rules.clone(), json!({}));
    let payment = |n: usize| json!({"sum": 1, "memo": n, "mood": "slow"});
    let mut client = Client::of(&office);
    let store = SqliteStore::open(&office.path("gate.db")).unwrap();
    let nonces = (0..=KILLS)
        .map(|n| approve_directly(&store, &rules, &client.call("pay", payment(n))["ticket"]))
        .collect_vec();

    // The moments are spread over the time that a call takes on this machine, and adapt to its load.
    let started = Instant::now();
    assert_eq!(client.fate("pay", payment(KILLS)), "ran");
    let mut span = started.elapsed().min(Duration::from_millis(200));
    drop(client);
    let moments = prop::collection::vec(0.0..1.0, KILLS)
        .new_tree(&mut TestRunner::new(seeded(1)))
        .unwrap()
        .current();
    for (n, moment) in moments.into_iter().enumerate() {
        let mut client = Client::of(&office);
        client.send_call(1, "pay", payment(n));
        thread::sleep(span.mul_f64(moment));
        client.gate.kill().unwrap();
        let answered = client.decision().is_some();
        span = span.mul_f64(if answered { 0.8 } else { 1.03 });
    }

    // No gate is left, so this is what the kills left behind.
    let account = Session::new("owner", "one", "agent", "clerk").account("spent");
    let view = store.begin().unwrap();
    let consumed = (0..=KILLS).filter(|&n| view.is_consumed(&nonces[n]).unwrap()).collect_vec();
    assert_eq!(view.spent(&account).unwrap(), consumed.len() as f64);
    drop(view);
    let memos = |calls: Vec<Value>| {
        calls.iter().map(|call| call["memo"].as_u64().unwrap() as usize).collect_vec()
    };
    let ran = memos(office.forwarded());
    let uncertain = memos(
        store.uncertain().unwrap().into_iter().map(|call| call.intent.arguments.into()).collect(),
    );
    assert!(ran.iter().chain(&uncertain).all(|n| consumed.contains(n)));
    assert!(consumed.iter().all(|n| ran.contains(n) || uncertain.contains(n)));
    assert!(
        !uncertain.is_empty() && consumed.len() <= KILLS,
        "the kills must fall before and during calls"
    );

    let mut client = Client::of(&office);
    for n in 0..KILLS {
        assert_eq!(
            client.fate("pay", payment(n)),
            if consumed.contains(&n) { "ask" } else { "ran" }
        );
    }
    assert!(memos(office.forwarded()).iter().all_unique());
    assert_eq!(store.begin().unwrap().spent(&account).unwrap(), (KILLS + 1) as f64);
}

#[test]
fn a_server_that_hangs_fails_or_dies_leaves_an_uncertain_call() {
    for (mood, seconds, cause) in [
        ("hang", 0.2, "no answer"),
        ("fail", 60.0, "out of order"),
        ("stutter", 60.0, "repeated"),
        ("die", 60.0, "stopped"),
    ] {
        let office = office(
            json!([deny("cap", when("spent", ">", 100))]),
            json!({"timeoutSeconds": seconds}),
        );
        let mut client = Client::of(&office);
        let lost = client.call("pay", json!({"sum": 80, "mood": mood}));
        assert_eq!(lost["outcome"], "uncertain");
        assert_eq!(client.fate("pay", json!({"sum": 80})), "cap");
        office.run("gate uncertain --config gate.json").exits(0).says(cause);

        let reconcile =
            format!("gate reconcile {} did-not-happen --config gate.json", lost["ticket"]);
        office.run(&reconcile).exits(0);
        office.run(&reconcile).exits(2).says("is uncertain");
        let after = client.fate("pay", json!({"sum": 80}));
        assert!(
            if mood == "die" { after == "executor_refused" } else { after != "cap" },
            "{mood}: {after}"
        );
        assert_eq!(office.json_lines("gate.jsonl")[0]["outcome"], "unknown");
    }
}

/// Sends a call that is never answered, and returns once the server has it.
fn hang(client: &mut Client, office: &Scratch, tool: &str, arguments: Value) {
    client.send_call(9, tool, crate::support::merged(arguments, json!({"mood": "hang"})));
    while !office.read("received").contains("hang") {
        thread::sleep(Duration::from_millis(5));
    }
}

fn cancellation() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 9}})
}

#[test]
fn the_call_of_a_killed_gate_is_uncertain_and_reaches_the_log_when_reconciled() {
    let office = office(json!([]), json!({}));
    let mut client = Client::of(&office);
    hang(&mut client, &office, "pay", json!({"sum": 80}));
    assert!(office.listed("uncertain").is_empty());
    client.gate.kill().unwrap();
    drop(client);
    let restarted = Client::of(&office);
    assert_eq!(office.listed("uncertain")[0]["charges"][0]["amount"], 80.0);
    office.run("gate reconcile 1 happened --config gate.json").exits(0);
    assert_eq!((office.replayed(), office.listed("uncertain")), (vec![json!("ALLOW")], vec![]));
    drop(restarted);
}

#[test]
fn cancelling_a_call_gives_nothing_back() {
    let office = office(json!([deny("cap", when("spent", ">", 100))]), json!({}));
    let mut client = Client::of(&office);
    hang(&mut client, &office, "pay", json!({"sum": 80}));
    client.send(cancellation());
    assert_eq!(client.fate("pay", json!({"sum": 80})), "cap");
    drop(client);
    assert_eq!(office.listed("uncertain")[0]["cause"], "the client cancelled the call");
}

#[test]
fn a_call_with_paths_waits_for_the_one_before_even_if_that_is_cancelled() {
    let office = office(json!([]), json!({"timeoutSeconds": 0.5}));
    let mut client = Client::of(&office);
    hang(&mut client, &office, "read", json!({"path": "a"}));
    client.send(cancellation());
    client.call("read", json!({"path": "b"}));
    assert_eq!(office.json_lines("gate.jsonl")[0]["outcome"], "unknown");
    assert!(office.listed("uncertain")[0]["cause"].as_str().unwrap().contains("no answer"));
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_more_runs_once_the_log_cannot_be_written() {
    let office = office(json!([]), json!({"log": "/dev/full"}));
    let mut client = Client::of(&office);
    assert_eq!(
        [1, 2].map(|sum| client.fate("pay", json!({"sum": sum}))),
        ["ran", "harness_failed"]
    );
    assert_eq!(client.gate.wait().unwrap().code(), Some(2));
}
