//! The command line: one file for each command, and the few things that they share.

mod approve;
mod backtest;
mod check;
mod compile;
mod contracts;
mod eval;
mod exit;
mod fingerprint;
mod formats;
mod input;
mod keygen;
mod output;
mod plan;
mod sign;
mod validate;
mod verify;

use clap::{Parser, Subcommand};

use exit::{Error, Exit};

/// Tells whether a rulebook for AI agents or robots is safe to release, and shows the request that
/// breaks it when it is not.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 it passed; 1 a verdict against the input; 2 no verdict."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Compile(compile::Compile),
    Contracts(contracts::Contracts),
    Eval(eval::Eval),
    Fingerprint(fingerprint::Fingerprint),
    Keygen(keygen::Keygen),
    Plan(plan::Plan),
    Backtest(backtest::Backtest),
    Approve(approve::Approve),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Validate(validate::Validate),
}

pub fn run() -> Exit {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return contracts::refuse_usage(&error).unwrap_or_else(|| error.exit()),
    };
    let result = match cli.command {
        Command::Check(command) => command.run(),
        Command::Compile(command) => command.run(),
        Command::Contracts(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Fingerprint(command) => command.run(),
        Command::Keygen(command) => command.run(),
        Command::Plan(command) => command.run(),
        Command::Backtest(command) => command.run(),
        Command::Approve(command) => command.run(),
        Command::Sign(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Validate(command) => command.run(),
    };
    result.unwrap_or_else(Error::report)
}
