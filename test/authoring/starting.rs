//! `init`, `schema`, `completions` and `man`.

use ruleproof::document::Document;
use serde_json::{Value, json};

use crate::support::{Scratch, call, merged};

#[test]
fn a_starter_is_clean_and_means_the_same_in_json() {
    for governed in ["agents", "robots"] {
        let scratch = Scratch::new();
        scratch.run(&format!("init {governed}")).exits(0).says("rulebook.yaml");
        scratch.run(&format!("init {governed} -o rulebook.json")).exits(0);
        let check = |file| scratch.run(&format!("check {file} --format json")).exits(0).json();
        let audit = scratch.run("audit rulebook.yaml --fail-on info").exits(0);
        assert!(audit.out.starts_with(" passed"), "{}", audit.out);
        assert_eq!(check("rulebook.yaml"), check("rulebook.json"));
        assert_eq!(
            scratch.run(&format!("init {governed} -o -")).out,
            scratch.read("rulebook.yaml")
        );
    }
}

#[test]
fn init_replaces_nothing() {
    let scratch = Scratch::new().with("rulebook.yaml", "mine");
    scratch.run("init").exits(2).says("rulebook.yaml").says("exists");
    assert_eq!(scratch.read("rulebook.yaml"), "mine");
}

#[test]
fn each_schema_admits_its_document_and_no_misspelt_member() {
    let scratch = Scratch::new();
    let starter = |governed| {
        let yaml = scratch.run(&format!("init {governed} -o -")).out;
        Document::parse("starter.yaml", yaml.as_bytes()).unwrap().into_value()
    };
    let example = |name| -> Value {
        serde_json::from_slice(&std::fs::read(format!("examples/contracts/{name}.json")).unwrap())
            .unwrap()
    };
    let request = call("pay", "bank", json!({"amount": 1}));
    let plan = json!({
        "participant": {"kind": "robot", "roleId": "carrier"},
        "initialFacts": {}, "steps": [{"action": "drive", "area": "dock"}],
    });
    for (arguments, document) in [
        ("", starter("agents")),
        ("source", starter("robots")),
        ("source --for robots", starter("robots")),
        ("rulebook", scratch.pipe(starter("agents").to_string(), "compile -").json()),
        ("rule", starter("agents")["rules"][2].clone()),
        (
            "mission",
            json!({"format": "neuroverse-governance-plan/1", "id": "m", "objective": "Pay.", "permits": []}),
        ),
        ("request", request.clone()),
        ("plan", plan),
        ("event", json!({"at": "2027-01-04T09:00Z", "request": request})),
        (
            "tests",
            json!({"tests": [{"name": "n", "request": request, "expect": {"status": "ALLOW"}}]}),
        ),
        ("properties", json!({"properties": [{"id": "p", "always": ["BLOCK"]}]})),
        ("acceptance", json!({"format": "ruleproof-acceptance/1", "accepted": []})),
        ("contracts-bundle", example("bundle")),
        ("contracts-task", example("task")),
        ("contracts-handoff", example("handoff")),
    ] {
        let schema = scratch.run(&format!("schema {arguments}")).exits(0).json();
        let validator = jsonschema::validator_for(&schema).unwrap();
        assert!(validator.is_valid(&document), "{arguments}");
        assert!(!validator.is_valid(&merged(document, json!({"mispelt": 1}))), "{arguments}");
    }
    let for_robots = scratch.run("schema source --for robots").json();
    assert!(!jsonschema::is_valid(&for_robots, &starter("agents")));
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        scratch.run(&format!("completions {shell}")).exits(0).says("scopes-of");
    }
    scratch.run("man").exits(0).says(".TH ruleproof 1");
    scratch.run("man --out man1").exits(0);
    assert!(scratch.read("man1/ruleproof-contracts-audit.1").contains(r"\-\-handoff"));
}

#[test]
fn a_commands_help_starts_as_the_list_of_commands_sums_it_up() {
    let scratch = Scratch::new();
    let help = scratch.run("--help").exits(0).out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 20, "{help}");
    for (command, summary) in commands {
        let own = scratch.run(&format!("help {command}")).exits(0).out;
        assert_eq!(own.lines().next(), Some(summary.trim()));
    }
}
