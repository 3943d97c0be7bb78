//! The commands that help to write a rulebook.

mod action;
mod generating;
mod pages;
mod proposing;
mod starting;
mod testing;

use std::path::Path;
use std::process::Command;

use crate::support::{Run, Scratch};

/// Runs a script in the scratch folder, with `ruleproof` on its path.
fn bash(scratch: &Scratch, script: &str, variables: &[(&str, &str)]) -> Run {
    let folder = Path::new(env!("CARGO_BIN_EXE_ruleproof")).parent().unwrap();
    let output = Command::new("bash")
        .args(["-c", script])
        .current_dir(scratch.path(""))
        .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
        // Inside a Git hook, these would turn the script's Git commands on the project itself.
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .env_remove("GIT_WORK_TREE")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), out, err }
}
