//! The command line: one file for each command, and the few things that they share.

mod accept;
mod approve;
mod audit;
mod backtest;
mod check;
mod compile;
mod completions;
mod contracts;
mod crosscheck;
mod diff;
mod draft;
mod eval;
mod exit;
mod fingerprint;
mod formats;
mod fuzz;
mod gate;
mod init;
mod input;
mod keygen;
mod man;
mod output;
mod plan;
mod progress;
mod propose;
mod prove;
mod schema;
mod sign;
mod solver;
mod test;
mod validate;
mod verify;
mod witness;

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
    Audit(audit::Audit),
    Check(check::Check),
    Crosscheck(crosscheck::Crosscheck),
    Witness(witness::Witness),
    Diff(diff::Diff),
    Prove(prove::Prove),
    Backtest(backtest::Backtest),
    Fuzz(fuzz::Fuzz),
    Init(init::Init),
    Test(test::Test),
    Propose(propose::Propose),
    Compile(compile::Compile),
    Validate(validate::Validate),
    Fingerprint(fingerprint::Fingerprint),
    Eval(eval::Eval),
    Plan(plan::Plan),
    Gate(gate::Gate),
    Keygen(keygen::Keygen),
    Approve(approve::Approve),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Contracts(contracts::Contracts),
    Schema(schema::Schema),
    Completions(completions::Completions),
    Man(man::Man),
}

pub fn run() -> Exit {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return contracts::refuse_usage(&error).unwrap_or_else(|| error.exit()),
    };
    let result = match cli.command {
        Command::Audit(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Crosscheck(command) => command.run(),
        Command::Witness(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Backtest(command) => command.run(),
        Command::Fuzz(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Propose(command) => command.run(),
        Command::Compile(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Fingerprint(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Plan(command) => command.run(),
        Command::Gate(command) => command.run(),
        Command::Keygen(command) => command.run(),
        Command::Approve(command) => command.run(),
        Command::Sign(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Contracts(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    result.unwrap_or_else(Error::report)
}
