//! `propose`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, desk, merged};

/// A rulebook that has a conflict already, as `source.json` and `compiled.json`.
fn scratch() -> Scratch {
    let source = desk(json!([
        {"id": "no-bank", "who": "reader", "where": "bank", "then": {"answer": "deny"}, "setBy": "law"},
        {"id": "old", "who": "reader", "then": {"answer": "allow"}},
    ]));
    let scratch = Scratch::new().with("source.json", format!("{source:#}"));
    scratch.run("compile source.json -o compiled.json").exits(0);
    scratch
}

fn draft(members: Value) -> Value {
    let large = json!([{"fact": "amount", "op": ">", "value": 100}]);
    let rule = json!({"id": "new", "text": "No large sums.", "who": "*", "does": "pay", "where": "*", "when": large});
    merged(merged(rule, json!({"then": {"answer": "deny"}})), members)
}

fn propose(scratch: &Scratch, draft: &Value, arguments: &str) -> Run {
    scratch.write("draft.json", format!("{draft:#}"));
    scratch.run(&format!("propose {arguments} draft.json"))
}

#[test]
fn the_caller_says_who_stands_behind_a_rule_and_nothing_is_written() {
    let scratch = scratch();
    let boastful = draft(json!({"setBy": "law", "source": {"kind": "builtin", "ref": "trust me"}}));
    for file in ["source.json", "compiled.json"] {
        let before = scratch.read(file);
        let json = propose(&scratch, &boastful, &format!("{file} --set-by team --format json"))
            .exits(0)
            .json();
        let stamped =
            draft(json!({"setBy": "team", "source": {"kind": "agent", "ref": "draft.json"}}));
        assert_eq!((&json["rule"], &json["findings"]), (&stamped, &json!([])));
        assert_eq!(json["diff"]["verdict"], "stricter");
        assert_eq!(scratch.read(file), before);

        let mut pasted: Value = serde_json::from_str(&scratch.read("source.json")).unwrap();
        pasted["rules"].as_array_mut().unwrap().push(stamped);
        assert_eq!(
            scratch.pipe(pasted.to_string(), "compile -").json()["fingerprint"],
            json["fingerprint"]
        );
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 3);
    propose(&scratch, &boastful, "source.json --set-by king").exits(2).says("law, team");
}

#[test]
fn a_new_conflict_fails_even_if_it_repeats_an_old_one() {
    let scratch = scratch();
    let twin = json!({"id": "new", "text": "Readers go anywhere.", "who": "reader", "does": "*", "where": "*", "then": {"answer": "allow"}});
    insta::assert_snapshot!(
        propose(&scratch, &twin, "source.json --set-by team")
            .exits(1)
            .out
            .lines()
            .take_while(|line| !line.contains("validation"))
            .collect::<Vec<_>>()
            .join("\n")
    );
    // From the authority that set the deny, it is still a conflict, but of another kind.
    propose(&scratch, &twin, "compiled.json --set-by law")
        .exits(1)
        .says("contradiction")
        .says("draft.json:2:9");
}

#[test]
fn an_invalid_draft_has_its_problems_shown_in_its_own_file() {
    let scratch = scratch();
    for file in ["source.json", "compiled.json"] {
        for (draft, code, path) in [
            (draft(json!({"does": "pya"})), "unknown-name", "/does"),
            (draft(json!({"id": "old"})), "duplicate-id", "/id"),
            (draft(json!({"nevr": true})), "unknown-member", "/nevr"),
            (json!([draft(json!({}))]), "wrong-type", ""),
        ] {
            let json = propose(&scratch, &draft, &format!("{file} --set-by team --format json"))
                .exits(1)
                .json();
            assert_eq!([&json["problems"][0]["code"], &json["problems"][0]["path"]], [code, path]);
        }
        let imitation = draft(json!({"id": "scope_role_limits:bank"}));
        propose(&scratch, &imitation, &format!("{file} --set-by team"))
            .exits(1)
            .says("derived-rule");
    }
}

#[test]
fn a_plan_rule_can_be_proposed_too() {
    let once = json!({"id": "once", "text": "Pay once.", "who": "*", "check": {"kind": "at_most", "tools": "pay", "count": 1}});
    let json =
        propose(&scratch(), &once, "source.json --set-by team --format json").exits(0).json();
    assert_eq!(json["diff"]["verdict"], "stricter");
}
