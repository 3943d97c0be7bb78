//! Runs folders of conformance cases: `ruleproof-conformance FOLDER…`.
//!
//! It exits 0 only if there is a case and every case passes. One of a kind that it cannot run does not.

mod case;
mod compare;
mod kinds;

use std::path::PathBuf;
use std::process::ExitCode;

use case::Failure;

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        eprintln!("usage: ruleproof-conformance FOLDER_OR_FILE…");
        return ExitCode::from(2);
    }
    match run(&paths) {
        Ok((passed, failed)) => {
            println!("{passed} passed, {failed} failed");
            ExitCode::from(u8::from(failed > 0 || passed == 0))
        }
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::from(2)
        }
    }
}

fn run(paths: &[PathBuf]) -> Result<(usize, usize), Failure> {
    let (mut passed, mut failed) = (0, 0);
    for path in paths {
        for file in case::files_under(path)? {
            let cases = case::read_all(&file)?;
            let failures: Vec<_> = cases
                .iter()
                .filter_map(|case| Some((case.id(), kinds::run(case).err()?)))
                .collect();
            if !cases.is_empty() {
                println!("{}: {} of {}", file.display(), cases.len() - failures.len(), cases.len());
            }
            for (id, failure) in &failures {
                println!("  FAILED {id}: {failure}");
            }
            passed += cases.len() - failures.len();
            failed += failures.len();
        }
    }
    Ok((passed, failed))
}
