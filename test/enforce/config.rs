//! What keeps a gate from starting, and the configuration that `init` writes.

use serde_json::{Value, json};

use super::client::{SERVER, ask, config, deny, office, source, when};
use crate::support::{Scratch, merged};

const CHECK: &str = "gate rules.json --config gate.json --check";

#[test]
fn a_configuration_that_does_not_fit_is_refused_at_its_place() {
    let office = office(json!([]), json!({}));
    office.run(CHECK).exits(0);
    for (pointer, value, message) in [
        ("/version", json!(2), "expected"),
        ("/log", json!("gate.db"), "cannot be the store's file"),
        ("/session/participant/roleId", json!("clark"), "did you mean `clerk`?"),
        ("/directories/1/path", json!("files/."), "listed already"),
        ("/directories/1/path", json!("~/vault"), "`~` is not expanded"),
        ("/directories", json!([]), "needs `directories`"),
        (
            "/tools",
            json!({"reed": {"scope": {"from": "fixed", "is": "bank"}}}),
            "there is no tool `reed`",
        ),
        ("/tools/pay/scope/is", json!("banks"), "there is no scope `banks`"),
        ("/tools/pay/arguments", json!({}), "requires the argument `sum`"),
        ("/tools/pay/arguments/sum/use", json!("opaque"), "binds this argument to a fact"),
        ("/tools/pay/arguments/memo/use", json!("bound"), "binds this argument to no fact"),
        (
            "/tools/pay/arguments/memo",
            json!({"use": "opaque", "derve": []}),
            "`derve` means nothing here",
        ),
        ("/tools/pay/spends/0/fact", json!("amount"), "something else gives `amount`"),
        ("/tools/read/limits/maxLines", json!("line"), "no listed argument `line`"),
        ("/tools/read/arguments/path/derive/0/fact", json!("bytes"), "gives a boolean fact"),
        ("/tools/read/arguments/path/derive/1/pattern", json!("("), "unclosed group"),
    ] {
        let mut config = config();
        *config.pointer_mut(pointer).unwrap() = value;
        office.write("gate.json", format!("{config:#}"));
        office.run(CHECK).exits(2).says(message).says("gate.json:");
    }
}

#[test]
fn a_rulebook_that_cannot_be_enforced_does_not_start() {
    let office = office(json!([]), json!({}));
    let start = |rulebook: Value| {
        office.write("rules.json", rulebook.to_string());
        office.run(&format!("gate rules.json --config gate.json -- {SERVER}"))
    };
    let keyless = |rules, more| merged(merged(source(rules), json!({"trustedKeys": []})), more);
    start(keyless(json!([ask("ask", json!({}))]), json!({}))).exits(2).says("no `trustedKeys`");
    start(keyless(json!([]), json!({"otherwise": "wait-for-approval"})))
        .exits(2)
        .says("no `trustedKeys`");
    let plan_rule = json!({"id": "few", "text": "Few.", "setBy": "team", "who": "*", "check": {"kind": "at_most", "tools": "pay", "count": 1}});
    let planned = keyless(json!([]), json!({"planRules": [plan_rule]}));
    start(planned.clone()).exits(2).says("`few`").says("planRules: ignore");
    assert!(!office.path("received").exists());

    office.write("gate.json", merged(config(), json!({"planRules": "ignore"})).to_string());
    start(planned).exits(0);
    office
        .run("gate rules.json --config gate.json -- ./nowhere")
        .exits(2)
        .says("the server `./nowhere`");
    office
        .run("gate rules.json --config gate.json -- true")
        .exits(2)
        .says("did not answer as an MCP server");
}

#[test]
fn a_log_that_others_can_read_is_not_used() {
    use std::os::unix::fs::PermissionsExt;
    let office = office(json!([]), json!({})).with("gate.jsonl", "");
    std::fs::set_permissions(office.path("gate.jsonl"), PermissionsExt::from_mode(0o644)).unwrap();
    office
        .run(&format!("gate rules.json --config gate.json -- {SERVER}"))
        .exits(2)
        .says("chmod 600");
}

#[test]
fn a_rule_on_a_fact_that_nothing_gives_is_pointed_out() {
    let rule = deny("big", merged(json!({"does": "pay"}), when("bytes", ">", 9)));
    office(json!([rule]), json!({}))
        .run(CHECK)
        .exits(0)
        .says("`big` will only see the default of `bytes`");
}

#[test]
fn init_gives_the_role_only_what_is_marked_read_only_and_replaces_nothing() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("data")).unwrap();
    let init = format!("init --from-mcp -- {SERVER} data");
    scratch.run(&init).exits(0).says("left out of the role: pay, wipe").says("cannot be ids: a:b");
    let compiled = scratch.run("compile rulebook.yaml").exits(0).json();
    assert_eq!(
        (&compiled["roles"][0]["tools"], compiled["tools"].as_array().unwrap().len()),
        (&json!(["read"]), 3)
    );
    scratch.run("gate rulebook.yaml --config gate.yaml --check").exits(0);
    let config = scratch.run("fingerprint gate.yaml --canonical").json();
    let opaque = json!({"use": "opaque"});
    let arguments = json!({"path": {"use": "path"}, "lines": opaque, "on": opaque});
    assert_eq!(
        config["tools"]["read"],
        json!({"scope": {"from": "paths"}, "arguments": arguments})
    );

    std::fs::remove_file(scratch.path("rulebook.yaml")).unwrap();
    scratch.run(&init).exits(2).says("gate.yaml: it exists already");
    assert!(!scratch.path("rulebook.yaml").exists());
}

#[test]
fn the_schema_accepts_a_real_configuration_and_no_misspelt_one() {
    let schema = Scratch::new().run("schema gate").exits(0).json();
    assert!(jsonschema::is_valid(&schema, &config()));
    assert!(!jsonschema::is_valid(&schema, &merged(config(), json!({"timeout": 5}))));
}
