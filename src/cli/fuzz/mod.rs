//! `ruleproof fuzz`.

mod words;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ruleproof::fuzz::{self, Campaign, Failure, ReplayError, Summary};
use ruleproof::report::visible;
use ruleproof::verify::{Progress, Shard};
use ruleproof::words::counted;
use serde_json::{Value, json};

use self::words::{coverage_in_words, summary_in_words};
use super::exit::{About, Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, Opened, Pin};
use super::output;
use super::progress::Bar;

const DEFAULT_CASES: u64 = 200;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Fuzz {
    /// A source or a compiled rulebook to fuzz, with its mutants; without one, rulebooks are generated
    #[arg(value_name = "RULEBOOK")]
    rulebook: Option<Input>,
    /// Fixes every case, whatever the number of threads [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases to run, over all shards [default: 200, unless --time is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Begin no case after this long, such as 30s, 10m or 1h
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time: Option<Duration>,
    /// Run only the Ith of N shares of the cases, with I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = super::crosscheck::shard)]
    shard: Shard,
    /// The number of the first case
    #[arg(long, value_name = "N", default_value_t = 0)]
    start: u64,
    /// How many requests to decide for each rulebook
    #[arg(long, value_name = "N", default_value_t = Campaign::REQUESTS_A_CASE)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    requests: usize,
    /// Stop at this many failures
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_failures: usize,
    /// The folder in which failures are saved; it is made only if there is one
    #[arg(long, value_name = "DIR", default_value = "fuzz-failures")]
    out: PathBuf,
    /// Instead of fuzzing, run the failures saved in this file again
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rulebook", "seed", "cases", "time"])]
    replay: Option<Input>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    pin: Pin,
}

fn duration(given: &str) -> Result<Duration, &'static str> {
    let duration = given.parse::<jiff::SignedDuration>().ok().filter(|it| it.is_positive());
    duration
        .map(|it| it.unsigned_abs())
        .ok_or("expected a time with its unit, such as 30s, 10m or 1h")
}

impl Fuzz {
    pub fn run(self) -> Result<Exit, Error> {
        match &self.replay {
            Some(file) => self.replay(file),
            None => self.fuzz().or_else(|error| match error {
                Error::Invalid(invalid) if self.format == TextOrJson::Json => {
                    output::print_json(&invalid.json())?;
                    Err(Error::Invalid(invalid))
                }
                error => Err(error),
            }),
        }
    }

    fn fuzz(&self) -> Result<Exit, Error> {
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })
        .about("Ctrl-C")?;
        let (campaign, started) = (self.campaign()?, Instant::now());
        let summary = self.watch(campaign, started)?;
        let mut json = serde_json::to_value(&summary).about("the summary")?;
        let mut text = String::new();
        let mut saved = Ok(());
        for (place, failure) in summary.failures.iter().enumerate() {
            let (file, command) =
                (self.file_for(summary.seed, failure), self.command_for(summary.seed, failure));
            saved = saved.and(save(failure, &file, &command));
            json["failures"][place]["file"] = json!(file.display().to_string());
            json["failures"][place]["replay"] = json!(command);
            let (said, file) = (visible(&failure.message), file.display().to_string());
            let _ = writeln!(text, "case {} fails `{}`: {said}", failure.case, failure.check);
            let _ =
                writeln!(text, "  saved:  {}\n  replay: {}\n", visible(&file), visible(&command));
        }
        text += &summary.coverage.as_ref().map_or_default(coverage_in_words);
        self.show(&json, text + &summary_in_words(&summary, started.elapsed()))?;
        // A file that cannot be written does not hide the failure.
        if let Err(error) = saved {
            error.report();
        }
        Ok(match (summary.failures.is_empty(), summary.counts.undecided) {
            (false, _) => Exit::Failed,
            (true, 0) => Exit::Passed,
            (true, _) => Exit::NoVerdict,
        })
    }

    fn campaign(&self) -> Result<Campaign, Error> {
        let open = |input: &Input| {
            Opened::from(self.pin.check(input.document()?)?, ruleproof::Rulebook::load)
        };
        let rulebook = self.rulebook.as_ref().map(open).transpose()?;
        if rulebook.is_none() && self.pin.public_key.is_some() {
            return Err(Error::Usage("--public-key is given, but no rulebook".into()));
        }
        let seed = self.seed.map_or_else(|| getrandom::u32().map(u64::from), Ok);
        let cases =
            self.cases.unwrap_or(if self.time.is_some() { u64::MAX } else { DEFAULT_CASES });
        Ok(Campaign {
            seed: seed.map_err(|error| error.to_string()).about("a random seed")?,
            cases: self.start..self.start.saturating_add(cases),
            shard: self.shard,
            rulebook: rulebook.map(|opened| opened.document.into_value()),
            requests_a_case: self.requests,
            most_failures: self.max_failures,
        })
    }

    /// Runs it with a progress bar, until its cases, the time or the user's patience run out.
    fn watch(&self, campaign: Campaign, started: Instant) -> Result<Summary, Error> {
        const STEPS: f64 = 1000.0;
        let cases = (campaign.cases.end - campaign.cases.start) as f64 / self.shard.count as f64;
        let (bar, mut shown) = (Bar::new(), 0);
        bar.stage(&format!("seed {}", campaign.seed), STEPS as u64);
        let go_on = |summary: &Summary| {
            let of_time = self.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
            let step = (of_time.max(summary.cases as f64 / cases) * STEPS) as u64;
            bar.advance(step - std::mem::replace(&mut shown, step));
            of_time < 1.0 && !INTERRUPTED.load(Ordering::Relaxed)
        };
        campaign.run(go_on).about("fuzz")
    }

    /// Its content is in its name, so that no other failure ever replaces it.
    fn file_for(&self, seed: u64, failure: &Failure) -> PathBuf {
        let digest = ruleproof::json::Fingerprint::of(&failure.saved);
        self.out.join(format!("{}-{seed}-{}-{}.json", failure.check, failure.case, digest.short()))
    }

    fn command_for(&self, seed: u64, failure: &Failure) -> String {
        let mut command = String::from("ruleproof fuzz");
        if let Some(Input(path)) = &self.rulebook {
            let _ = write!(command, " '{}'", path.display().to_string().replace('\'', r"'\''"));
        }
        let _ = write!(command, " --seed {seed} --start {} --cases 1", failure.case);
        if self.requests != Campaign::REQUESTS_A_CASE {
            let _ = write!(command, " --requests {}", self.requests);
        }
        command
    }

    fn replay(&self, file: &Input) -> Result<Exit, Error> {
        let document = file.document()?;
        let cases = document.value().as_array().filter(|cases| !cases.is_empty());
        let cases = cases.ok_or("it is not a list of saved failures").about(file)?;
        let (mut failures, mut text, mut undecided) = (Vec::new(), String::new(), 0);
        for case in cases {
            match fuzz::replay(case) {
                Ok(counts) => undecided += counts.undecided,
                Err(ReplayError::Fails(check, message)) => {
                    let _ = writeln!(text, "{} fails `{check}`: {}", case["id"], visible(&message));
                    failures.push(json!({"id": case["id"], "check": check, "message": message}));
                }
                Err(error) => return Err(error).about(file),
            }
        }
        let _ = writeln!(
            text,
            "{}, {}",
            counted(cases.len(), "case"),
            counted(failures.len(), "failure")
        );
        self.show(
            &json!({"cases": cases.len(), "undecided": undecided, "failures": failures}),
            text,
        )?;
        Ok(if failures.is_empty() && undecided > 0 {
            Exit::NoVerdict
        } else {
            Exit::failed_if(!failures.is_empty())
        })
    }

    fn show(&self, json: &Value, text: String) -> Result<(), Error> {
        match self.format {
            TextOrJson::Json => output::print_json(json),
            TextOrJson::Text => output::print(text),
        }
    }
}

fn save(failure: &Failure, file: &Path, command: &str) -> Result<(), Error> {
    let id = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut case = json!({"id": id, "description": failure.message, "replay": command});
    for (key, value) in failure.saved.as_object().into_iter().flatten() {
        case[key] = value.clone();
    }
    file.parent().map_or(Ok(()), fs::create_dir_all).about(file.display())?;
    output::replace_file(file, |out| output::write_json(out, &[case]))
}
