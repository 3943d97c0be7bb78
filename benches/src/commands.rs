//! The commands, as whole processes.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::Result;
use crate::measure::{Bench, Job};
use crate::workload::{PLAN_STEPS, Workload};

pub fn on_a_rulebook(bench: &Bench, workload: &Workload) -> Result<()> {
    let (folder, rules) = (workload.folder.path(), workload.rulebook.rules());
    let (events, pairs) =
        (Some((workload.events, "events")), Some((rules.len() * (rules.len() - 1) / 2, "pairs")));
    let last_rule = &rules.items().last().ok_or("there is no rule")?.id;
    let authority = &workload.rulebook.vocabulary().authorities.items()[0].id;
    if bench.wants("validate, compiled") {
        bench.output(folder, &format!("compile {} -o compiled.json", workload.file))?;
    }
    if bench.wants("test") {
        fs::write(
            folder.join("tests.yaml"),
            bench.output(folder, &format!("test {} --generate", workload.file))?,
        )?;
    }
    for (name, arguments, handles) in [
        ("fingerprint", "fingerprint SOURCE", None),
        ("validate, source", "validate SOURCE", None),
        ("validate, compiled", "validate compiled.json", None),
        ("compile", "compile SOURCE", None),
        ("check", "check SOURCE", None),
        ("check, JSON", "check SOURCE --format json", None),
        (
            "eval",
            "eval SOURCE requests.jsonl --format json",
            Some((workload.requests.len(), "requests")),
        ),
        ("plan", "plan SOURCE plan.json --format json", Some((PLAN_STEPS, "steps"))),
        ("backtest", "backtest SOURCE events.jsonl", events),
        ("backtest, one thread", "backtest SOURCE events.jsonl", events),
        ("backtest, proposed", "backtest SOURCE events.jsonl --proposed edited.json", events),
        ("test, generate", "test SOURCE --generate", None),
        ("test", "test SOURCE tests.yaml", None),
        ("witness", &format!("witness SOURCE {last_rule}"), None),
        ("prove", "prove SOURCE properties.json", None),
        ("diff", "diff SOURCE edited.json", None),
        ("propose", &format!("propose edited.json draft.json --set-by {authority}"), None),
        ("crosscheck", "crosscheck SOURCE", pairs),
        ("crosscheck, one thread", "crosscheck SOURCE", pairs),
        ("audit", "audit SOURCE", None),
        ("audit, HTML", "audit SOURCE --format html", None),
    ] {
        let (arguments, threads) = (
            &arguments.replace("SOURCE", workload.file),
            name.ends_with("one thread").then_some(1),
        );
        bench.time(&workload.name, folder, &Job { name, arguments, handles, threads })?;
    }
    Ok(())
}

/// The commands that take no rulebook, or whose time does not hang on its size.
pub fn on_examples(bench: &Bench) -> Result<()> {
    let scratch = TempDir::new()?;
    let folder = scratch.path();
    std::os::unix::fs::symlink(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/contracts"),
        folder.join("team"),
    )?;
    write_paused_request(bench, folder)?;
    const FUZZ_CASES: usize = 300;
    let (fuzz, cases) =
        (&*format!("fuzz --seed 1 --cases {FUZZ_CASES}"), Some((FUZZ_CASES, "cases")));
    for (name, arguments, handles) in [
        ("init", "init -o new", None),
        ("schema", "schema properties", None),
        ("completions", "completions bash", None),
        ("keygen", "keygen new", None),
        ("approve", "approve book.json request.json --key key --yes", None),
        ("sign", "sign book.json --key key", None),
        ("verify", "verify book.json --signature signature.json --public-key public", None),
        ("contracts validate", "contracts validate --bundle team/bundle.json", None),
        (
            "contracts explain",
            "contracts explain --bundle team/bundle.json --task team/task.json",
            None,
        ),
        (
            "contracts handoff",
            "contracts handoff --bundle team/bundle.json --task team/task.json --handoff team/handoff.json",
            None,
        ),
        ("contracts audit", "contracts audit --bundle team/bundle.json", None),
        ("contracts rulebook", "contracts rulebook --bundle team/bundle.json", None),
        ("fuzz", fuzz, cases),
        ("fuzz, one thread", fuzz, cases),
    ] {
        bench.time(
            "examples",
            folder,
            &Job { name, arguments, handles, threads: name.ends_with("one thread").then_some(1) },
        )?;
    }
    Ok(())
}

/// A key, a signed rulebook that trusts it, and a request that waits for it.
fn write_paused_request(bench: &Bench, folder: &Path) -> Result<()> {
    let public_key = bench.output(folder, "keygen key")?;
    let source = json!({
        "site": {"id": "dock", "name": "Dock"}, "authorities": [{"id": "master"}], "otherwise": "wait-for-approval",
        "actions": [], "areas": [{"id": "quay", "name": "Quay"}],
        "roles": [{"id": "crane", "name": "Crane", "kind": "robot", "actions": []}],
        "trustedKeys": [{"keyId": "master", "publicKey": public_key.trim()}],
    });
    let request = json!({"participant": {"id": "c1", "kind": "robot", "roleId": "crane"}, "action": "swing", "areaId": "quay", "facts": {}});
    for (name, text) in [
        ("public", public_key),
        ("source.json", source.to_string()),
        ("request.json", request.to_string()),
    ] {
        fs::write(folder.join(name), text)?;
    }
    bench.output(folder, "compile source.json -o book.json")?;
    bench.output(folder, "sign book.json --key key -o signature.json").map(drop)
}
