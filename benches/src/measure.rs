//! Takes times and prints them.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Result;

/// A job is repeated until it has taken this long.
const ENOUGH: Duration = Duration::from_millis(700);

pub struct Bench {
    pub binary: PathBuf,
    pub jobs: Vec<String>,
    pub patience: u64,
}

/// The median time of `job`.
pub fn median<T>(mut job: impl FnMut() -> T) -> Duration {
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.is_empty() || start.elapsed() < ENOUGH {
        let run = Instant::now();
        black_box(job());
        times.push(run.elapsed());
    }
    times.sort();
    times[times.len() / 2]
}

pub fn print(workload: &str, job: &str, time: Duration, memory: &str, note: &str) {
    println!("| {workload} | {job} | {time:.2?} | {memory} | {note} |");
}

/// A command line to time.
pub struct Job<'j> {
    pub name: &'j str,
    pub arguments: &'j str,
    /// How many things it gets through, and what they are.
    pub handles: Option<(usize, &'j str)>,
    pub threads: Option<usize>,
}

impl Bench {
    pub fn wants(&self, job: &str) -> bool {
        self.jobs.is_empty() || self.jobs.iter().any(|wanted| job.starts_with(wanted))
    }

    /// Runs the binary in `folder` for what it prints, untimed.
    pub fn output(&self, folder: &Path, arguments: &str) -> Result<String> {
        let output =
            Command::new(&self.binary).current_dir(folder).args(arguments.split(' ')).output()?;
        match output.status.code() {
            Some(0 | 1) => Ok(String::from_utf8(output.stdout)?),
            _ => Err(format!("ruleproof {arguments}: {}", String::from_utf8_lossy(&output.stderr))
                .into()),
        }
    }

    /// Times the binary in `folder`, from its start to its exit. A run without a verdict is shown as such.
    pub fn time(&self, workload: &str, folder: &Path, job: &Job<'_>) -> Result<()> {
        if !self.wants(job.name) {
            return Ok(());
        }
        let run = |command: &mut Command| {
            // Some commands refuse to replace a file.
            let _ = fs::remove_file(folder.join("new"));
            command.envs(job.threads.map(|threads| ("RAYON_NUM_THREADS", threads.to_string())));
            command
                .args(job.arguments.split(' '))
                .current_dir(folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
        };
        let start = Instant::now();
        let watched = ["-f", "%M", "-o", "peak", "timeout", &self.patience.to_string()];
        let status = run(Command::new("time").args(watched).arg(&self.binary))?;
        let first = start.elapsed();
        let kilobytes: u64 =
            fs::read_to_string(folder.join("peak"))?.lines().last().unwrap_or_default().parse()?;

        let (time, note) = match (status.code(), job.handles) {
            (Some(0 | 1), handles) => {
                let time = if first > 3 * ENOUGH {
                    first
                } else {
                    median(|| run(&mut Command::new(&self.binary)))
                };
                let rate = |(count, things)| {
                    format!("{:.0} {things} a second", count as f64 / time.as_secs_f64())
                };
                (time, handles.map_or_default(rate))
            }
            (Some(124), _) => (first, "gave up".into()),
            _ => (first, format!("no verdict: {status}")),
        };
        print(workload, job.name, time, &format!("{} MB", kilobytes.div_ceil(1024)), &note);
        Ok(())
    }
}
