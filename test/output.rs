//! A file is written whole or not at all.

use std::process::Command;
use std::{fs, thread};

use itertools::Itertools;
use serde_json::json;

use crate::support::{Scratch, desk};

/// A folder with an earlier result, and a source whose compiled form grows with the square of `rules`.
fn folder(rules: usize) -> Scratch {
    let rule = |n| json!({"id": format!("r{n}"), "then": {"answer": "deny"}});
    Scratch::new()
        .with("book.json", desk((0..rules).map(rule).collect()))
        .with("out.json", "earlier")
}

fn files(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
}

/// Runs the binary where no file can grow past 512 bytes.
#[track_caller]
fn run_out_of_room(scratch: &Scratch, arguments: &str) {
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_ruleproof")]).current_dir(scratch.path(""));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("File too large"));
}

#[test]
fn a_write_that_runs_out_of_room_leaves_what_was_there() {
    let scratch = folder(3);
    for arguments in [
        "compile book.json -o out.json",
        "check book.json --report html=out.json",
        "init -o new.yaml",
    ] {
        run_out_of_room(&scratch, arguments);
        assert_eq!(files(&scratch, ""), ["book.json", "out.json"], "{arguments}");
        assert_eq!(scratch.read("out.json"), "earlier");
    }
}

#[test]
fn no_file_of_many_is_left_cut_short() {
    let scratch = folder(20);
    for arguments in ["crosscheck book.json --emit-smt many", "man --out many"] {
        run_out_of_room(&scratch, arguments);
        for file in files(&scratch, "many") {
            let text = scratch.read(&format!("many/{file}"));
            assert!(text.len() < 512 && text.ends_with('\n'), "{file}: {text}");
        }
    }
}

#[test]
fn an_interrupted_write_leaves_what_was_there() {
    let scratch = folder(500);
    let mut child = scratch.command("compile book.json -o out.json").spawn().unwrap();
    while files(&scratch, "").len() == 2 {
        assert_eq!(child.try_wait().unwrap(), None, "it ended without a draft");
        thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(files(&scratch, ""), ["book.json", "out.json"]);
    assert_eq!(scratch.read("out.json"), "earlier");
}

#[test]
fn compile_says_when_its_result_is_too_large_to_read_back() {
    assert_eq!(folder(3).run("compile book.json -o out.json").exits(0).err, "");

    // Each finding names its two rules, twice.
    let rule = |n| json!({"id": format!("{}{n}", "r".repeat(400_000)), "text": "R.", "then": {"answer": "deny"}});
    let scratch = Scratch::new().with("book.json", desk((0..20).map(rule).collect()));
    let warning = scratch.run("compile book.json -o out.json").exits(0).err;
    assert!(warning.contains("190 findings make the file larger than the 256 MiB"), "{warning}");
}
