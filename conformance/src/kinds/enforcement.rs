//! Cases about the tool-call adapter.

use ruleproof::enforce::{
    self, Adapter, Ceiling, Cell, Charge, Harness, Intent, MemoryStore, Reading, Session, Spend,
    Store, ToolCall,
};
use ruleproof::rulebook::ForeignFormat;
use ruleproof::values::Timestamp;
use ruleproof::{Rulebook, Status};
use serde_json::{Map, Value, from_value, json, to_value};

use crate::case::{Case, Failure};
use crate::compare::{items, lacks_keys, same};

const LEDGER: &str = "ledger";

/// Besides the format's members, a case of ours may give `earlier` calls to govern first, and expect
/// `rejected`: the codes of the approvals that were not accepted.
pub fn govern(case: &Case, expected: &Value) -> Result<(), Failure> {
    let document = case.input("rulebook")?;
    if let Some(foreign) = ForeignFormat::of(&document) {
        let result = json!({"decision": foreign.decision(), "error": {"stage": "evaluate"}});
        return same(&summary(&result, None, expected), expected);
    }
    let (rulebook, session) = (Rulebook::load(&document)?, from_value(case["session"].clone())?);
    let harness = Scripted(&case["harness"]);
    let store = harness.store(&session)?;
    let adapter = Adapter { rulebook: &rulebook, session: &session, store: &store };
    for call in items(&case["earlier"]) {
        let _ = adapter
            .govern(call, &harness, |_: &ToolCall, _: &[Ceiling]| harness.fault("executor_throws"));
    }

    let mut received = None;
    let governed = adapter.govern(&case["call"], &harness, |_: &ToolCall, limits: &[Ceiling]| {
        received = Some(limits.iter().map(|it| (it.limit.clone(), json!(it.value))).collect());
        harness.fault("executor_throws")
    });
    if governed.executed() != received.is_some() {
        return Err("`executed` is not what happened".into());
    }
    let mut result = to_value(governed)?;
    result["request"].take();
    lacks_keys(&result, &case["forbidKeys"])?;
    same(&summary(&result, received, expected), expected)
}

/// `received` holds the limits that the executor got, if it ran.
fn summary(result: &Value, received: Option<Map<String, Value>>, expected: &Value) -> Value {
    let decision = &result["decision"];
    let all =
        |list: &str, key: &str| items(&decision[list]).map(|it| it[key].clone()).collect::<Value>();
    let members = [
        ("status", Some(decision["status"].clone())),
        ("executed", Some(received.is_some().into())),
        ("reasons", Some(all("reasons", "ruleId"))),
        ("limits", received.filter(|limits| !limits.is_empty()).map(Value::from)),
        ("error", result["error"].get("stage").cloned()),
        ("rejected", expected.get("rejected").map(|_| all("approvalsRejected", "code"))),
    ];
    members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A case's `harness`.
struct Scripted<'c>(&'c Value);

impl Scripted<'_> {
    fn fault(&self, name: &str) -> Result<(), enforce::Failure> {
        if self.0["fault"] == name { Err(name.into()) } else { Ok(()) }
    }

    /// A store in which the case's nonces, spend and history are those of earlier calls.
    fn store(&self, session: &Session) -> Result<MemoryStore, Failure> {
        let now = self.now().map_err(|error| error.to_string())?;
        let nothing = Intent {
            at: now,
            request: Value::Null,
            status: Status::Allow,
            arguments: Map::new(),
            entries: Vec::new(),
            charges: Vec::new(),
            nonces: Vec::new(),
            answers: String::new(),
        };
        let amount = self.0["ledger"]["spent"].as_f64().unwrap_or_default();
        let balance = Intent {
            charges: vec![Charge { account: session.account(LEDGER), amount }],
            nonces: items(&self.0["consumed"]).map(text).collect(),
            ..nothing.clone()
        };
        let history = items(&self.0["history"]).map(|entry| {
            let (tool, scope) = (text(&entry["tool"]), text(&entry["scope"]));
            Intent {
                at: entry["at"].as_str().and_then(Timestamp::parse).unwrap_or(now),
                entries: vec![Cell { owner: session.history_owner(), tool, scope }],
                ..nothing.clone()
            }
        });
        let store = MemoryStore::default();
        for intent in history.chain([balance]) {
            let id = store.begin()?.start(&intent)?;
            store.settle(id, None)?;
        }
        Ok(store)
    }
}

impl Harness for Scripted<'_> {
    fn readings(&self, _: &ToolCall) -> Result<Vec<Reading>, enforce::Failure> {
        // The types allow no scope that is not a string; an empty one is the nearest thing.
        let scope = match self.fault("scope_not_string") {
            Ok(()) => self.0["scope"].as_str().unwrap_or("files"),
            Err(_) => "",
        };
        self.fault("scope_throws").and(self.fault("facts_throws"))?;
        let facts = self.0["facts"].as_object().cloned().unwrap_or_default();
        Ok(vec![Reading { facts, ..Reading::in_scope(scope) }])
    }

    fn spends(&self, call: &ToolCall) -> Result<Vec<Spend>, enforce::Failure> {
        self.fault("reserve_throws")?;
        let ledger = &self.0["ledger"];
        let amount = call.arguments().get(&text(&ledger["amountArg"])).and_then(Value::as_f64);
        let spend = |amount| Spend { ledger: LEDGER.into(), fact: text(&ledger["fact"]), amount };
        Ok(amount.filter(|&amount| amount >= 0.0).map(spend).into_iter().collect())
    }

    fn approvals(&self, _: &ToolCall) -> Result<Vec<Value>, enforce::Failure> {
        Ok(items(&self.0["approvals"]).cloned().collect())
    }

    fn now(&self) -> Result<Timestamp, enforce::Failure> {
        let now = self.0["now"].as_str().unwrap_or("2026-10-16T09:00:00Z");
        Ok(Timestamp::parse(now).ok_or("`now` is no timestamp")?)
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
