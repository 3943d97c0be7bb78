//! Accepting lets pass what was looked at, and nothing else.

use serde_json::{Value, json};

use super::{audited, each, paying, rule};
use crate::support::{Scratch, desk, merged};

fn source() -> Value {
    let allow = json!({"does": "tag:money", "who": ["clerk"]});
    desk(json!([rule("pays", "allow", allow), rule("large", "deny", paying(">", 500))]))
}

fn accepted(options: &str) -> Scratch {
    let scratch = Scratch::new().with("book.json", source());
    scratch.run(&format!("audit book.json --write-accept ok.json {options}")).exits(0);
    scratch
}

fn entries(scratch: &Scratch) -> Value {
    ruleproof::json::parse(scratch.read("ok.json").as_bytes()).unwrap()["accepted"].take()
}

/// Whether the conflict between `pays` and `large` keeps its id through an edit.
fn keeps_its_id(edit: impl FnOnce(&mut Value)) -> bool {
    let ids = |source: &Value| {
        let scratch = Scratch::new().with("book.json", source);
        each(&scratch.run("audit book.json --format json").json()["findings"], "id")
    };
    let mut edited = source();
    edit(&mut edited);
    ids(&edited).as_array().unwrap().contains(&ids(&source())[0])
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

#[test]
fn one_command_turns_the_gate_green_until_the_next_mistake() {
    let scratch = accepted("");
    scratch.run("audit book.json").exits(1);
    scratch
        .run("audit book.json --accept ok.json")
        .exits(0)
        .says("allows what")
        .says("without a reason");
    scratch.run("audit book.json --accept ok.json --fail-on info").exits(0);

    let mut copied = source();
    let copy = merged(copied["rules"][0].clone(), json!({"id": "pays-too"}));
    push(&mut copied["rules"], copy);
    scratch.write("book.json", copied.to_string());
    let audit = scratch.run("audit book.json --accept ok.json --format json").exits(1).json();
    assert_eq!(each(&audit["findings"], "accepted"), json!([true, null, null]));
}

#[test]
fn an_id_stays_while_the_meaning_does() {
    assert!(keeps_its_id(|it| it["rules"][0]["text"] = json!("In other words.")));
    assert!(keeps_its_id(|it| it["rules"][0]["id"] = json!("renamed")));
    assert!(keeps_its_id(|it| it["rules"][0]["does"] = json!([" pay"])));
    assert!(keeps_its_id(|it| push(
        &mut it["rules"][1]["when"],
        json!({"fact": "amount", "op": ">", "value": 7})
    )));
    assert!(keeps_its_id(|it| push(&mut it["scopes"], json!({"id": "new", "name": "New"}))));
    assert!(keeps_its_id(|it| it["facts"][0]["max"] = json!(1e6)));
    for list in ["rules", "tools", "roles"] {
        assert!(keeps_its_id(|it| it[list].as_array_mut().unwrap().reverse()));
    }
}

#[test]
fn an_id_changes_when_the_meaning_does() {
    assert!(!keeps_its_id(|it| it["rules"][1]["when"][0]["op"] = json!(">=")));
    assert!(!keeps_its_id(|it| it["rules"][1]["where"] = json!("bank")));
    assert!(!keeps_its_id(|it| it["rules"][1]["then"]["instead"] = json!("ask")));
    assert!(!keeps_its_id(
        |it| it["rules"][1]["history"] = json!([{"tools": "read", "op": ">", "value": 0}])
    ));
    assert!(!keeps_its_id(|it| it["rules"][0]["who"] = json!("*")));
    assert!(!keeps_its_id(|it| it["tools"][0]["tags"] = json!(["money"])));
    assert!(!keeps_its_id(|it| it["facts"][0]["default"] = json!(501)));
}

#[test]
fn a_file_from_the_first_release_still_applies() {
    let scratch = Scratch::new().with("book.json", include_str!("stored/rulebook.json"));
    let scratch = scratch.with("ok.json", include_str!("stored/accepted.json"));
    let audit = scratch
        .run("audit book.json --accept ok.json --fail-on info --format json")
        .exits(0)
        .json();
    assert_eq!(audit["acceptance"]["applied"], entries(&scratch).as_array().unwrap().len());
}

#[test]
fn an_entry_counts_until_the_end_of_its_last_day() {
    let scratch = accepted("--expires 2030-01-31 --now 2030-01-01");
    scratch.run("audit book.json --accept ok.json --now 2030-01-31T23:59:59Z").exits(0);
    scratch
        .run("audit book.json --accept ok.json --now 2030-02-01T00:00Z")
        .exits(1)
        .says("only until 2030-01-31");
    scratch.run("audit book.json --write-accept ok.json --now 2030-02-01").exits(1);
    scratch
        .run("audit book.json --write-accept ok.json --now 2030-02-01 --expires 2030-03-01")
        .exits(0);

    scratch.write("ok.json", scratch.read("ok.json").replace("2030-03-01", "2020-03-01"));
    scratch.run("audit book.json --accept ok.json").exits(1);
}

#[test]
fn writing_keeps_every_reason_until_told_to_prune() {
    let scratch = accepted("--reason first");
    scratch.write("book.json", source().to_string().replace("500", "600"));
    scratch.run("audit book.json --accept ok.json").exits(1).says("stale-acceptance");
    let audit = scratch
        .run("audit book.json --write-accept ok.json --reason second --format json")
        .exits(0)
        .json();
    assert_eq!(each(&audit["acceptance"]["stale"], "reason"), json!(["first"]));
    scratch
        .run("audit book.json --write-accept ok.json --reason third --prune --budget 0")
        .exits(2);
    assert_eq!(each(&entries(&scratch), "reason"), json!(["first", "second"]));
    scratch.run("audit book.json --write-accept ok.json --prune").exits(0);
    assert_eq!(each(&entries(&scratch), "reason"), json!(["second"]));
}

#[test]
fn a_file_that_cannot_be_rewritten_whole_is_left_alone() {
    let id = audited(&source(), "", 1)["findings"][0]["id"].clone();
    let yaml = format!("accepted:\n  # Agreed in March.\n  - id: {id}\n    reason:\n");
    let broken = json!({"accepted": [{"id": id, "expires": "soon", "reasn": "x"}]}).to_string();
    let scratch =
        Scratch::new().with("book.json", source()).with("ok.yaml", &yaml).with("bad.json", &broken);
    scratch.run("audit book.json --accept ok.yaml").exits(0);
    scratch.run("audit book.json --write-accept ok.yaml").exits(2).says("comments");
    scratch
        .run("audit book.json --write-accept bad.json")
        .exits(2)
        .says("a date such as")
        .says("`reason`");
    scratch.run("audit book.json --write-accept book.json").exits(2);
    scratch.run("audit book.json --accept absent.json").exits(2);
    let unchanged = [yaml, broken, source().to_string()];
    assert_eq!(["ok.yaml", "bad.json", "book.json"].map(|file| scratch.read(file)), unchanged);
}

#[test]
fn a_refuted_property_is_accepted_for_one_rulebook_only() {
    let scratch = Scratch::new().with("book.json", desk(json!([])));
    let scratch =
        scratch.with("claims.json", json!({"properties": [{"id": "p", "always": ["BLOCK"]}]}));
    scratch.run("audit book.json --properties claims.json --write-accept ok.json").exits(0);
    let without = scratch.run("audit book.json --accept ok.json --format json").exits(0).json();
    assert_eq!(without["acceptance"]["stale"], json!([]));
    scratch.write("book.json", desk(json!([rule("a", "deny", paying(">", 5))])).to_string());
    scratch.run("audit book.json --properties claims.json --accept ok.json").exits(1);
}

#[test]
fn a_loosening_is_accepted_for_one_pair_of_releases() {
    let capped = |most| desk(json!([rule("large", "deny", paying(">", most))]));
    let scratch = Scratch::new()
        .with("1.json", capped(500))
        .with("2.json", capped(600))
        .with("3.json", capped(700));
    scratch.run("audit 1.json --against 2.json").exits(0).says("stricter");
    let audit = scratch.run("audit 2.json --against 1.json --format json").exits(1).json();
    let diff = scratch.run("diff 1.json 2.json --format json").json();
    let id =
        format!("loosening:{}..{}", diff["old"].as_str().unwrap(), diff["new"].as_str().unwrap());
    assert_eq!(audit["diff"], merged(diff, json!({"acceptId": id, "fails": true})));

    scratch
        .run("audit 2.json --against 1.json --write-accept ok.json")
        .exits(0)
        .says("accepted[loosening]");
    scratch.run("audit 3.json --against 1.json --accept ok.json").exits(1).says("stale-acceptance");
    scratch.run("audit 3.json --against 2.json --accept ok.json").exits(1).says("error[loosening]");
    scratch.run("audit 2.json --write-accept ok.json --prune").exits(0);
    assert_eq!(each(&entries(&scratch), "id"), json!([id]));
}
