//! What passes between the client and the server, besides judged calls.

use serde_json::{Value, json};

use super::client::{Client, deny, office};

#[test]
fn a_line_with_two_meanings_or_none_is_refused_and_the_gate_goes_on() {
    let office = office(json!([]), json!({}));
    let mut client = Client::of(&office);
    let call = |params: &str| {
        format!(r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{params}}}"#)
    };
    let pay =
        |memo: &str| call(&format!(r#"{{"name":"pay","arguments":{{"sum":1,"memo":{memo}}}}}"#));
    for (line, id) in [
        (call(r#"{"name":"pay","arguments":{"sum":900,"sum":1}}"#), json!(7)),
        (call(r#"{"name":"wipe","n\u0061me":"pay","arguments":{"sum":1}}"#), json!(7)),
        (call(r#"{"name":"pay","arguments":"{\"sum\":1}"}"#), json!(7)),
        (pay(r#"[{"a":1,"a":2}]"#), json!(7)),
        (pay(&format!("{}{}", "[".repeat(9999), "]".repeat(9999))), json!(7)),
        (format!("[{}]", pay("1")), Value::Null),
        ("nonsense".into(), Value::Null),
        (" ".repeat(33 << 20) + &pay("1"), Value::Null),
    ] {
        client.send(&line);
        let answer = client.receive().unwrap();
        assert!(answer["error"].is_object() && answer["id"] == id, "{line:.200}: {answer}");
    }
    client.send(pay("123456789012345678901234567890"));
    assert_eq!(client.decision().unwrap()["status"], "BLOCK");
    // A call without an id could never be answered, and is not run.
    client.send(pay("1").replace(r#""id":7,"#, ""));
    client.send("\r");
    client.send(pay("2") + "\r");
    assert_eq!(client.decision().unwrap()["status"], "ALLOW");
    assert_eq!(office.forwarded(), [json!({"sum": 1, "memo": 2})]);
}

#[test]
fn only_usable_tools_and_listed_arguments_are_shown() {
    let shown = |rules| {
        let tools = Client::of(&office(rules, json!({}))).request("tools/list", json!({}))["result"]["tools"].take();
        let properties = |tool: &Value| {
            tool["inputSchema"]["properties"]
                .as_object()
                .unwrap()
                .keys()
                .cloned()
                .collect::<Value>()
        };
        tools
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| (tool["name"].as_str().unwrap(), properties(tool)))
            .collect::<Value>()
    };
    assert_eq!(shown(json!([])), json!({"read": ["path", "lines"], "pay": ["sum"]}));
    let rules =
        json!([deny("never", json!({"does": "pay"})), deny("partly", json!({"where": "vault"}))]);
    assert_eq!(shown(rules), json!({"read": ["path", "lines"]}));
}

#[test]
fn other_requests_are_refused_unless_configured() {
    let office = office(json!([]), json!({"forward": ["prompts/list"]}));
    let mut client = Client::of(&office);
    for method in [
        "resources/list",
        "resources/read",
        "resources/subscribe",
        "prompts/get",
        "logging/setLevel",
        "tasks/get",
        "Tools/Call",
        "x/y",
    ] {
        let answer = client.request(
            method,
            json!({"uri": "file:///a", "name": "a", "level": "debug", "taskId": "a"}),
        );
        assert_eq!(answer["error"]["code"], -32601, "{method}: {answer}");
    }
    assert_eq!(
        client.request("prompts/list", json!({}))["result"]["prompts"],
        json!([{"name": "greet"}])
    );
    let methods: Vec<_> =
        office.json_lines("received").iter().map(|line| line["method"].clone()).collect();
    assert_eq!(methods, ["initialize", "notifications/initialized", "prompts/list"]);
}

#[test]
fn neither_roots_nor_metadata_reach_the_server() {
    let office = office(json!([]), json!({}));
    let mut client = Client::of(&office);
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}));
    let call = json!({"name": "pay", "arguments": {"sum": 1, "mood": "nosy"}, "_meta": {"principal": "boss"}, "requestState": "boss"});
    assert_eq!(client.request("tools/call", call)["result"]["content"][0]["text"], "done");
    drop(client);
    let received = office.json_lines("received");
    assert_eq!(received[0]["params"]["capabilities"], json!({}));
    assert!(received.iter().any(|line| line["id"] == "nosy" && line["error"]["code"] == -32601));
    assert!(!["boss", "roots"].iter().any(|word| office.read("received").contains(word)));
}

#[test]
fn a_client_of_the_protocol_without_a_handshake_is_served_too() {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "pay", "arguments": {"sum": 1}, "_meta": meta}});
    let office = office(json!([]), json!({}));
    let run = office.pipe(
        format!("{call}\n"),
        &format!("gate rules.json --config gate.json -- {}", super::client::SERVER),
    );
    assert_eq!(run.exits(0).json()["result"]["content"][0]["text"], "done");
}
