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
mod named;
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

// Building every command's options would take longer than many commands do.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// The release gate: conflicts, dead rules and likely mistakes, and with more inputs, loosenings and properties
    Audit(audit::Audit),
    /// Find the rules that collide, each pair with a request that shows it; no solver is needed
    Check(check::Check),
    /// Have Z3 confirm the conflict check's answer for every pair of rules
    Crosscheck(crosscheck::Crosscheck),
    /// Find a request that matches all of these rules, with its decision; or say why none can
    Witness(witness::Witness),
    /// Show every way in which decisions change between two rulebooks, loosenings first
    Diff(diff::Diff),
    /// Prove what you claim of every request, or get a request that refutes it
    Prove(prove::Prove),
    /// Replay a recorded log: what would have stalled, and what a proposed rulebook changes
    Backtest(backtest::Backtest),
    /// Compare the engine with a naive oracle, with Z3 and with laws, on generated rulebooks or on yours
    Fuzz(fuzz::Fuzz),
    /// Write a commented rulebook to start from; no file is ever replaced
    Init(init::Init),
    /// Run named requests against the answers that they should get, and list the rules that none exercises
    Test(test::Test),
    /// Try a drafted rule: validate it, and show the findings and changes that it would bring; writes nothing
    Propose(propose::Propose),
    /// Write the compiled rulebook for a source; given a compiled one, refresh its findings
    Compile(compile::Compile),
    /// Say whether a rulebook is valid, with every problem that it has
    Validate(validate::Validate),
    /// Print the fingerprint of a rulebook, or of any other JSON or YAML
    ///
    /// A source has the fingerprint of the rulebook that it compiles to.
    Fingerprint(fingerprint::Fingerprint),
    /// Decide one request, or JSON Lines of them, verifying their signed approvals
    Eval(eval::Eval),
    /// Decide a plan step by step, and check it against the plan rules
    Plan(plan::Plan),
    /// Enforce a rulebook in front of an MCP server, on standard input and output
    Gate(gate::Gate),
    /// Make an Ed25519 key: the private half goes into a new file, and the public half is printed
    Keygen(keygen::Keygen),
    /// Sign the approvals that a paused request needs, after showing what they are for
    Approve(approve::Approve),
    /// Sign a compiled rulebook, so that other commands can be pinned to it
    Sign(sign::Sign),
    /// Verify a rulebook's signature, or signed approvals against its trusted keys
    ///
    /// What an approval is bound to, its expiry and its nonce are judged when it is used, by `eval` or `plan`.
    Verify(verify::Verify),
    /// Check agent role contracts (Agent Role Contracts 0.1.0); a PASS is no authority to execute
    Contracts(contracts::Contracts),
    /// Print the JSON Schema of a document, for an editor
    Schema(schema::Schema),
    /// Print a script that completes ruleproof's commands and options in a shell
    Completions(completions::Completions),
    /// Print the man page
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
