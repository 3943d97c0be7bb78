//! The `ruleproof` command.

mod cli;

use std::process::ExitCode;

// Reading JSON is mostly small allocations, on every core at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run().into()
}
