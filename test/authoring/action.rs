//! The script of the GitHub Action, on a repository of our own.

use ruleproof::document::Document;

use super::bash;
use crate::support::{Run, Scratch};

const LOOSEN: &str = "sed -i.old 's/value: 100/value: 500/' policy/*.yaml";

/// A shallow clone whose origin has the branch `released`, with a rulebook. `edit` is run in it.
fn repository(edit: &str) -> Scratch {
    let scratch = Scratch::new();
    let script = format!(
        "set -e; export GIT_CONFIG_GLOBAL=/dev/null
        commit() {{ git add .; git -c user.name=t -c user.email=t@example.org commit -qm \"$1\"; }}
        git init -q -b released origin; cd origin; mkdir policy
        ruleproof init -o policy/rules.yaml; ruleproof test policy/rules.yaml --generate -o 'all tests.yaml'
        commit first; git checkout -q -b change; touch other; {edit}; commit second; cd ..
        git clone -q --depth=1 \"file://$PWD/origin\" clone"
    );
    bash(&scratch, &script, &[]).exits(0);
    scratch
}

/// Runs the gate with these inputs, the others being empty or their defaults.
fn gate(scratch: &Scratch, inputs: &[(&str, &str)]) -> Run {
    let defaults = [("RULEBOOK", "policy/rules.yaml"), ("FAIL_ON", "conflict")];
    let empty = ["BASE", "PROPERTIES", "TESTS", "LOG", "ACCEPT"].map(|name| (name, ""));
    let script = format!(
        "export RUNNER_TEMP=$PWD GITHUB_OUTPUT=$PWD/outputs GITHUB_STEP_SUMMARY=$PWD/summary
        rm -f outputs; cd clone; '{}/action/gate.sh'",
        env!("CARGO_MANIFEST_DIR")
    );
    bash(scratch, &script, &[&defaults, &empty[..], inputs].concat())
}

#[test]
fn an_unchanged_rulebook_passes_and_leaves_reports() {
    let scratch = repository("true");
    gate(&scratch, &[("BASE", "released"), ("TESTS", "all tests.yaml\n\n")])
        .exits(0)
        .says("tests passed");
    let outputs = scratch.read("outputs");
    assert!(outputs.contains("verdict=pass"));
    let sarif = outputs.lines().find_map(|line| line.strip_prefix("sarif=")).unwrap();
    assert!(scratch.read(sarif).contains("2.1.0") && scratch.read("summary").contains("coverage"));
}

#[test]
fn a_loosening_fails_by_the_base_or_by_the_tests() {
    let scratch = repository(LOOSEN);
    gate(&scratch, &[]).exits(0);
    gate(&scratch, &[("TESTS", "all tests.yaml")]).exits(1).says("test-failed");
    gate(&scratch, &[("BASE", "released")]).exits(1).says("loosening");
    assert!(scratch.read("outputs").contains("verdict=fail"));
}

#[test]
fn a_rename_does_not_escape_the_comparison() {
    let scratch = repository(&format!(
        "mv policy/rules.yaml 'policy/new name.yaml'; {LOOSEN}; rm policy/*.old"
    ));
    gate(&scratch, &[("BASE", "released"), ("RULEBOOK", "./policy/new name.yaml")])
        .exits(1)
        .says("loosening");
}

#[test]
fn a_new_rulebook_is_audited_alone_and_a_missing_base_is_no_pass() {
    let scratch = repository("ruleproof init robots -o site.yaml");
    gate(&scratch, &[("BASE", "released"), ("RULEBOOK", "site.yaml")]).exits(0).says("::warning::");
    assert_ne!(gate(&scratch, &[("BASE", "absent")]).code, 0);
    assert_eq!(scratch.read("outputs"), "verdict=unknown\n");
}

#[test]
fn inputs_stay_data() {
    let scratch = repository("true");
    for input in ["RULEBOOK", "BASE", "PROPERTIES", "TESTS", "LOG", "ACCEPT", "FAIL_ON"] {
        for value in ["--help", "$(touch marker)"] {
            assert_ne!(gate(&scratch, &[(input, value)]).code, 0, "{input}={value}");
        }
    }
    assert!(!scratch.path("clone/marker").exists());
    let action = Document::parse("action.yml", include_bytes!("../../action.yml")).unwrap();
    for step in action.value()["runs"]["steps"].as_array().unwrap() {
        assert!(!step["run"].to_string().contains("${{"), "{step}");
    }
}
