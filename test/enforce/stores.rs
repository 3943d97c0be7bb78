//! One suite for both stores, and what only the durable one does.

use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use ruleproof::Status;
use ruleproof::enforce::{
    Cell, Charge, Intent, MemoryStore, Pending, SqliteStore, Store, StoreError, ToolCall,
};
use ruleproof::values::Timestamp;
use serde_json::{Map, Value, json};

use crate::support::{Scratch, seeded};

/// Runs `test` on an empty store of each kind.
pub fn on_each_store(test: impl Fn(&dyn Store)) {
    test(&MemoryStore::default());
    let scratch = Scratch::new();
    test(&SqliteStore::open(&scratch.path("store.db")).unwrap());
}

fn cell() -> Cell {
    Cell { owner: "owner".into(), tool: "pay".into(), scope: "bank".into() }
}

fn intent(at: i64, nonce: &str) -> Intent {
    Intent {
        at: Timestamp::from_millis(at).unwrap(),
        request: json!({"tool": "pay"}),
        status: Status::Allow,
        arguments: Map::new(),
        entries: vec![cell()],
        charges: vec![Charge { account: "sums".into(), amount: 2.5 }],
        nonces: vec![nonce.into()],
        answers: "key".into(),
    }
}

fn start(store: &dyn Store, intent: &Intent) -> i64 {
    store.begin().unwrap().start(intent).unwrap()
}

/// The total, the number of entries, and whether the nonce `n` is used.
fn used(store: &dyn Store) -> (f64, u64, bool) {
    let view = store.begin().unwrap();
    let count = view.count(&cell(), &(i64::MIN..=i64::MAX)).unwrap();
    (view.spent("sums").unwrap(), count, view.is_consumed("n").unwrap())
}

fn wait(rule: &str) -> Value {
    json!({"ruleId": rule, "scope": "bank", "argsDigest": "0"})
}

fn pause(store: &dyn Store, key: &str, principal: &str) -> i64 {
    let pending = Pending {
        at: Timestamp::EPOCH,
        principal: principal.into(),
        participant: "one".into(),
        call: ToolCall::parse(&json!({"name": "pay", "args": {"to": ["'; --", ""]}})).unwrap(),
        requests: vec![wait("first"), wait("second")],
    };
    let id = store.begin().unwrap().pause(key, &pending, &[]).unwrap();
    assert_eq!(store.pending().unwrap()[&id], pending);
    id
}

#[test]
fn a_running_call_holds_what_it_uses_and_cannot_be_reconciled() {
    on_each_store(|store| {
        assert_eq!(used(store), (0.0, 0, false));
        let id = start(store, &intent(5, "n"));
        assert_eq!(used(store), (2.5, 1, true));
        assert_eq!(
            (store.uncertain().unwrap(), store.reconcile(id, false).unwrap()),
            (vec![], None)
        );
        store.settle(id, None).unwrap();
        assert_eq!((used(store), store.reconcile(id, false).unwrap()), ((2.5, 1, true), None));
    });
}

#[test]
fn only_a_call_that_did_not_happen_gives_back_and_only_once() {
    for (happened, after) in [(true, (5.0, 2, true)), (false, (2.5, 1, false))] {
        on_each_store(|store| {
            let id = start(store, &intent(5, "n"));
            start(store, &intent(6, "other"));
            store.settle(id, Some("no answer")).unwrap();
            let [call] = store.uncertain().unwrap().try_into().unwrap();
            assert_eq!((&call.intent, call.cause.as_deref()), (&intent(5, "n"), Some("no answer")));
            assert_eq!(used(store), (5.0, 2, true));
            assert_eq!(store.reconcile(id, happened).unwrap(), Some(call));
            assert_eq!((store.reconcile(id, false).unwrap(), used(store)), (None, after));
        });
    }
}

#[test]
fn a_call_is_pending_under_one_number_until_every_wait_is_answered() {
    on_each_store(|store| {
        let id = pause(store, "key", "owner");
        assert_eq!(pause(store, "key", "owner"), id);
        assert!(store.grant(id, &[wait("first")]).unwrap());
        assert_eq!(store.pending().unwrap()[&id].requests, [wait("second")]);
        assert!(store.grant(id, &[wait("first"), wait("second")]).unwrap());
        assert!(!store.grant(id, &[wait("third")]).unwrap());
        assert_eq!(
            store.begin().unwrap().approvals("key").unwrap(),
            [wait("first"), wait("second")]
        );

        assert_ne!(pause(store, "key", "owner"), id);
        start(store, &intent(5, "n"));
        assert!(store.pending().unwrap().is_empty());
    });
}

#[test]
fn a_flood_of_pending_calls_pushes_out_only_its_principals_own() {
    on_each_store(|store| {
        let (other, first) = (pause(store, "other", "stranger"), pause(store, "first", "owner"));
        let pending = store.pending().unwrap().remove(&first).unwrap();
        for key in 0..256 {
            store.begin().unwrap().pause(&key.to_string(), &pending, &[]).unwrap();
        }
        let left = store.pending().unwrap();
        assert_eq!(
            (left.len(), left.contains_key(&other), left.contains_key(&first)),
            (257, true, false)
        );
    });
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn counts_are_exact_in_any_order_of_time(calls in prop::collection::vec((0..12_i64, any::<bool>()), 0..16)) {
        on_each_store(|store| {
            let ids: Vec<_> = calls.iter().enumerate().map(|(n, &(at, _))| start(store, &intent(at, &n.to_string()))).collect();
            for (id, (_, happened)) in ids.into_iter().zip(&calls) {
                store.settle(id, Some("lost")).unwrap();
                store.reconcile(id, *happened).unwrap();
            }
            let view = store.begin().unwrap();
            for span in (0..12).flat_map(|from| (from..12).map(move |to| from..=to)) {
                let mut times: Vec<_> = calls.iter().filter(|(at, kept)| *kept && span.contains(at)).map(|call| call.0).collect();
                times.sort_by_key(|&at| -at);
                assert_eq!(view.count(&cell(), &span).unwrap(), times.len() as u64);
                times.truncate(3);
                assert_eq!(view.latest(&cell(), &span, 3).unwrap(), times);
            }
        });
    }
}

#[test]
fn a_call_becomes_uncertain_when_its_store_is_gone_and_not_before() {
    let scratch = Scratch::new();
    let open = || SqliteStore::open(&scratch.path("store.db")).unwrap();
    let (worker, operator) = (open(), open());
    let id = start(&worker, &intent(5, "n"));
    assert_eq!(operator.uncertain().unwrap(), []);
    drop(worker);
    // A child that another test has just forked shares the lock until it has started.
    let gone = std::iter::repeat_with(|| operator.uncertain().unwrap())
        .take(10_000)
        .find(|it| !it.is_empty());
    assert_eq!(
        gone.unwrap().iter().map(|call| (call.id, &call.cause)).collect::<Vec<_>>(),
        [(id, &None)]
    );
    assert_eq!(used(&open()), (2.5, 1, true));
    for file in ["store.db", "store.db-wal", "store.db-locks"] {
        assert_eq!(
            scratch.path(file).metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{file}"
        );
    }
}

fn open_made_by(sql: &str) -> (Scratch, Result<SqliteStore, StoreError>) {
    let scratch = Scratch::new();
    rusqlite::Connection::open(scratch.path("store.db")).unwrap().execute_batch(sql).unwrap();
    let store = SqliteStore::open(&scratch.path("store.db"));
    (scratch, store)
}

#[test]
fn another_programs_file_and_a_later_schema_are_refused() {
    std::assert_matches!(open_made_by("CREATE TABLE people (name)").1, Err(StoreError::Foreign));
    let later = format!("{} PRAGMA user_version = 2;", include_str!("store-v1.sql"));
    std::assert_matches!(open_made_by(&later).1, Err(StoreError::Newer(2)));
    let scratch = Scratch::new().with("notes.txt", "Notes, at some length. ".repeat(9));
    assert!(SqliteStore::open(&scratch.path("notes.txt")).is_err());
    assert_eq!(scratch.read("notes.txt"), "Notes, at some length. ".repeat(9));
}

/// Never change this sample: users have such files.
#[test]
fn a_store_of_version_1_still_opens() {
    let (_scratch, store) = open_made_by(include_str!("store-v1.sql"));
    let (store, session) =
        (store.unwrap(), ruleproof::enforce::Session::new("sam", "one", "agent", "clerk"));
    let [call] = store.uncertain().unwrap().try_into().unwrap();
    assert_eq!(call.intent.arguments["sum"], 60);
    let [pending] = store.pending().unwrap().into_values().collect::<Vec<_>>().try_into().unwrap();
    assert_eq!(pending.call.arguments()["sum"], 55);

    let view = store.begin().unwrap();
    assert!(view.is_consumed(&call.intent.nonces[0]).unwrap());
    assert_eq!(view.approvals(&call.intent.answers).unwrap().len(), 1);
    assert_eq!(view.spent(&session.account("spent")).unwrap(), 65.0);
    let [cell] = view.cells(&session.history_owner()).unwrap().try_into().unwrap();
    assert_eq!(view.count(&cell, &(i64::MIN..=i64::MAX)).unwrap(), 2);
}
