//! The adapter, on each store.

use std::sync::Barrier;
use std::thread;

use proptest::prelude::*;
use ruleproof::enforce::{
    Adapter, Ceiling, Failure, Harness, HistoryOf, MemoryStore, Reading, RunOutcome, Session,
    Spend, Stage, Store, ToolCall, Uncertain,
};
use ruleproof::json::Node;
use ruleproof::values::Timestamp;
use ruleproof::{Rulebook, Status};
use serde_json::{Value, json};

use super::stores::on_each_store;
use crate::approvals::{self, NOW, key};
use crate::support::{desk, load, seeded};

/// Every call is in `scope`, and its `sum` is spent.
#[derive(Default)]
struct Teller {
    scope: Option<&'static str>,
    minute: i64,
    approvals: Vec<Value>,
    told: std::sync::Mutex<Vec<i64>>,
}

impl Harness for Teller {
    fn readings(&self, call: &ToolCall) -> Result<Vec<Reading>, Failure> {
        assert_ne!(call.name(), "crash");
        Ok(vec![Reading::in_scope(self.scope.unwrap_or("bank"))])
    }

    fn spends(&self, call: &ToolCall) -> Result<Vec<Spend>, Failure> {
        let spend = |amount| Spend { ledger: "sums".into(), fact: "spent".into(), amount };
        Ok(call.arguments().get("sum").and_then(Value::as_f64).map(spend).into_iter().collect())
    }

    fn approvals(&self, _: &ToolCall) -> Result<Vec<Value>, Failure> {
        Ok(self.approvals.clone())
    }

    fn now(&self) -> Result<Timestamp, Failure> {
        Ok(Timestamp::from_millis(Timestamp::parse(NOW).unwrap().millis() + self.minute * 60_000)
            .unwrap())
    }

    fn reconcile(&self, uncertain: &Uncertain) {
        self.told.lock().unwrap().push(uncertain.id);
    }
}

fn succeed(_: &ToolCall, _: &[Ceiling]) -> Result<(), Failure> {
    Ok(())
}

fn clerk(id: &str) -> Session {
    Session::new("owner", id, "agent", "clerk")
}

fn pay(sum: f64) -> Value {
    json!({"name": "pay", "args": {"sum": sum}})
}

/// A desk with one rule against payments, and a fact for what has been spent.
fn denying(condition: Value) -> Rulebook {
    let rule = json!({"id": "cap", "does": "pay", "then": {"answer": "deny"}});
    let mut source = desk(json!([crate::support::merged(rule, condition)]));
    source["facts"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "spent", "type": "number", "default": 0}));
    load(&source)
}

/// How many of 8 threads' 5 payments of 10 run.
fn race(rulebook: &Rulebook, store: &dyn Store, harness: &Teller) -> usize {
    let (session, start) = (clerk("clerk-1"), Barrier::new(8));
    let adapter = Adapter { rulebook, session: &session, store };
    let racer = || {
        start.wait();
        (0..5).filter(|_| adapter.govern(&pay(10.0), harness, succeed).executed()).count()
    };
    thread::scope(|threads| {
        [(); 8].map(|()| threads.spawn(racer)).map(|it| it.join().unwrap()).iter().sum()
    })
}

#[test]
fn racing_threads_never_pass_a_cap_or_share_an_approval() {
    let spend = denying(json!({"when": [{"fact": "spent", "op": ">", "value": 75}]}));
    on_each_store(|store| assert_eq!(race(&spend, store, &Teller::default()), 7));
    let count =
        denying(json!({"history": [{"tools": "pay", "withinMinutes": 5, "op": ">=", "value": 3}]}));
    on_each_store(|store| assert_eq!(race(&count, store, &Teller::default()), 3));
    let waits = load(&approvals::source(key().public_key()));
    let approvals = vec![approvals::approval(&waits, &approvals::payment(10.0))];
    on_each_store(|store| {
        assert_eq!(
            race(&waits, store, &Teller { approvals: approvals.clone(), ..Teller::default() }),
            1
        )
    });
}

#[test]
fn an_executor_that_panics_leaves_an_uncertain_call_that_keeps_its_spend() {
    let (rulebook, session) =
        (denying(json!({"when": [{"fact": "spent", "op": ">", "value": 75}]})), clerk("one"));
    on_each_store(|store| {
        let (adapter, harness) =
            (Adapter { rulebook: &rulebook, session: &session, store }, Teller::default());
        let lost =
            adapter.govern(&pay(50.0), &harness, |_: &ToolCall, _: &[Ceiling]| -> Result<(), _> {
                panic!("fire")
            });
        let json = serde_json::to_value(&lost).unwrap();
        assert_eq!((&json["outcome"], &json["executed"]), (&json!("uncertain"), &json!(true)));
        assert_eq!(json["error"], json!({"stage": "executor", "message": "it panicked: fire"}));
        assert_eq!(*harness.told.lock().unwrap(), [lost.ticket.unwrap()]);

        assert_eq!(adapter.govern(&pay(50.0), &harness, succeed).status(), Status::Block);
        store.reconcile(lost.ticket.unwrap(), false).unwrap().unwrap();
        assert_eq!(adapter.govern(&pay(50.0), &harness, succeed).outcome, RunOutcome::Ran);
    });
}

#[test]
fn a_harness_that_panics_or_would_credit_a_total_blocks_the_call() {
    let (rulebook, session, store) = (load(&desk(json!([]))), clerk("one"), MemoryStore::default());
    let adapter = Adapter { rulebook: &rulebook, session: &session, store: &store };
    for call in [json!({"name": "crash"}), pay(-1.0)] {
        let governed = adapter.govern(&call, &Teller::default(), succeed);
        assert_eq!((governed.executed(), governed.error.unwrap().stage), (false, Stage::Harness));
    }
}

#[test]
fn a_principals_agents_share_a_history_unless_told_otherwise() {
    let rulebook = denying(json!({"history": [{"tools": "pay", "op": ">=", "value": 1}]}));
    on_each_store(|store| {
        let runs = |session| {
            Adapter { rulebook: &rulebook, session: &session, store }
                .govern(&pay(1.0), &Teller::default(), succeed)
                .executed()
        };
        let apart = |id| Session { history: HistoryOf::Participant, ..clerk(id) };
        let stranger = Session::new("other", "one", "agent", "clerk");
        assert_eq!(
            [apart("one"), apart("one"), clerk("fresh"), apart("two"), stranger].map(runs),
            [true, false, false, true, true]
        );
    });
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The request carries only some of the history, and must still be decided as the whole of it was.
    #[test]
    fn the_judged_request_is_decided_alike_by_itself(
        conditions in prop::collection::vec((prop::sample::select(&["<", "<=", "==", "!=", ">=", ">"]), 0..45, 1..90, any::<bool>()), 1..4),
        calls in prop::collection::vec((any::<bool>(), 0..2_i64), 70),
    ) {
        let rules = conditions.iter().enumerate().map(|(n, (op, value, minutes, same))| json!({
            "id": format!("r{n}"), "then": {"answer": "limit", "limits": {"maxRate": n}},
            "history": [{"tools": "pay", "op": op, "value": value, "withinMinutes": minutes, "sameScope": same}],
        }));
        let (rulebook, session, store) = (load(&desk(rules.collect())), clerk("one"), MemoryStore::default());
        let adapter = Adapter { rulebook: &rulebook, session: &session, store: &store };
        let (mut whole, mut minute) = (Vec::new(), 0);
        for (in_files, step) in calls {
            minute += step;
            let harness = Teller { scope: in_files.then_some("files"), minute, ..Teller::default() };
            let governed = adapter.govern(&pay(1.0), &harness, succeed);
            let mut request = governed.judged.unwrap().request;
            let decide = |request: &Value| json!(rulebook.evaluate(&Node::from(request)));
            prop_assert_eq!(decide(&request), json!(governed.decision));
            request["history"] = json!(whole);
            prop_assert_eq!(decide(&request), json!(governed.decision));
            whole.push(json!({"tool": "pay", "scope": request["scope"], "at": request["now"]}));
        }
    }
}
