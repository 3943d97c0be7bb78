//! Times ruleproof's commands as whole processes, and its library beside Cedar and plain Z3.
//!
//! Run it through `scripts/bench`, which builds both.

mod cedar;
mod commands;
mod gate;
mod generate;
mod library;
mod measure;
mod shapes;
mod workload;

use std::path::PathBuf;

use clap::Parser;

use measure::Bench;
use workload::Workload;

// The binary's allocator, for Cedar too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prints a Markdown table of times and peak memory.
#[derive(Parser)]
struct Options {
    /// The ruleproof binary
    #[arg(long)]
    binary: PathBuf,
    /// Only the workloads whose name has one of these
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<String>,
    /// Only the jobs whose name starts with one of these
    #[arg(long, value_delimiter = ',')]
    jobs: Vec<String>,
    /// In place of the built-in workloads: folders with a source.json and an events.jsonl
    #[arg(long, num_args = 1..)]
    workload: Vec<PathBuf>,
    /// The seed of the built-in workloads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Give up on a command after this many seconds
    #[arg(long, default_value_t = 60)]
    patience: u64,
}

fn main() -> Result<()> {
    if std::env::args().nth(1).is_some_and(|argument| argument == gate::SERVE) {
        return gate::serve();
    }
    let Options { binary, shapes, jobs, workload: folders, seed, patience } = Options::parse();
    let bench = Bench { binary: binary.canonicalize()?, jobs, patience };
    let is_wanted =
        |name: &str| shapes.is_empty() || shapes.iter().any(|wanted| name.contains(wanted));
    let run = |workload: Workload| {
        commands::on_a_rulebook(&bench, &workload)?;
        library::calls(&bench, &workload)
    };

    println!(
        "{}, {} cores\n",
        ruleproof_smt::solver_version(),
        std::thread::available_parallelism()?
    );
    println!("| workload | job | time | peak memory | |\n|---|---|--:|--:|---|");
    if !folders.is_empty() {
        return folders.iter().try_for_each(|folder| run(Workload::from_folder(folder)?));
    }
    if is_wanted("examples") {
        commands::on_examples(&bench)?;
        if bench.wants("gate") {
            gate::calls(&bench)?;
        }
    }
    shapes::all()
        .iter()
        .filter(|shape| is_wanted(&shape.name))
        .try_for_each(|shape| run(Workload::generate(shape, seed)?))
}
