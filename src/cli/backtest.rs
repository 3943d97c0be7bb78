//! `ruleproof backtest`.

use std::io::{BufRead, BufReader, Read, Write};

use flate2::bufread::MultiGzDecoder;
use ruleproof::Rulebook;
use ruleproof::backtest::{self, Comparison, HistoryOf, Replayed};
use ruleproof::report::{
    Check, Outcome, Shown, Timeline, backtest_text, comparison_text, replay_page,
};

use super::exit::{About, Error, Exit};
use super::input::{Input, Opened, PINNING, RulebookArg};
use super::named::one_of;
use super::output;
use super::progress::Bar;

#[derive(clap::Args)]
pub struct Backtest {
    #[command(flatten)]
    input: RulebookArg,
    /// The log: JSON Lines or a JSON list, plain or gzip; `-` is standard input
    events: Input,
    /// Compare with this rulebook
    #[arg(long, value_name = "RULEBOOK")]
    proposed: Option<Input>,
    /// The proposed rulebook's signature
    #[arg(long, value_name = "FILE", requires_all = ["proposed", "public_key"], help_heading = PINNING)]
    proposed_signature: Option<Input>,
    /// Fail if the proposed rulebook blocks more events than this that were not blocked
    #[arg(long, value_name = "N", requires = "proposed")]
    max_newly_blocked: Option<usize>,
    /// Fail if it lets more events than this run that could not
    #[arg(long, value_name = "N", requires = "proposed")]
    max_newly_allowed: Option<usize>,
    /// Add a row for every event to the JSON report
    #[arg(long)]
    rows: bool,
    /// How many times to give as examples of each thing counted
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    /// Whether a participant's history has all that it asked for, or only what the rulebook lets run
    #[arg(long, default_value_t = HistoryOf::Asked)]
    #[arg(value_parser = one_of(HistoryOf::NAMES, HistoryOf::named))]
    history: HistoryOf,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show every line of each list in text
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a person
    #[default]
    Text,
    /// For a program
    Json,
    /// One page that works offline
    Html,
}

impl Backtest {
    pub fn run(self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = self.input.open()?;
        let proposed = self.proposed.as_ref().map(|input| {
            Opened::from(
                self.input
                    .pin
                    .check_against(self.proposed_signature.as_ref(), input.document()?)?,
                Rulebook::load,
            )
        });
        let proposed = proposed.transpose()?;

        let mut backtest = backtest::Backtest::of(&rulebook);
        backtest.proposed = proposed.as_ref().map(|opened| &opened.rulebook);
        (backtest.examples, backtest.history) = (self.examples, self.history);
        backtest.rows = self.rows && self.format == Format::Json && proposed.is_none();
        let mut timeline = Timeline::default();
        let watcher = |moment| {
            if self.format == Format::Html {
                timeline.record(moment);
            }
        };
        let replayed = backtest.watch(open_log(&self.events)?, watcher).about(&self.events)?;
        let Replayed { report, comparison, .. } = &replayed;

        let limits = comparison.as_ref().map_or_default(|it| self.limits(it));
        if report.totals.events == 0 {
            // A failed export leaves an empty file, which must not pass a gate.
            if self.max_newly_blocked.or(self.max_newly_allowed).is_some() {
                return Err("it has no event to hold against a --max option").about(&self.events);
            }
            output::eprint("warning: the log has no events\n");
        }
        let shown = if self.all { Shown::All } else { Shown::Worst };
        match (self.format, comparison) {
            (Format::Json, Some(comparison)) => output::print_json(comparison)?,
            (Format::Json, None) => output::print_json(report)?,
            (Format::Text, _) => {
                let changes =
                    comparison.as_ref().map(|it| format!("\n{}", comparison_text(it, shown)));
                output::print(
                    backtest_text(report, &rulebook, shown) + &changes.unwrap_or_default(),
                )?;
            }
            (Format::Html, _) => {
                let page = replay_page(&rulebook, document.name(), (&replayed, &timeline), &limits);
                output::print_with(|out| out.write_all(page?.as_bytes()))?;
            }
        }
        let exceeded = limits.iter().filter(|limit| limit.outcome == Outcome::Failed);
        let excesses: String = exceeded.map(|limit| format!("FAIL: {}\n", limit.detail)).collect();
        output::eprint(&excesses);
        Ok(Exit::failed_if(!excesses.is_empty()))
    }

    /// How the comparison fares against each `--max`.
    fn limits(&self, comparison: &Comparison<'_>) -> Vec<Check> {
        let limit = |how: &str, count: usize, most: Option<usize>| {
            let (outcome, most) = match most {
                Some(most) if count > most => (Outcome::Failed, most.to_string()),
                Some(most) => (Outcome::Passed, most.to_string()),
                None => (Outcome::Skipped, "not given".into()),
            };
            let detail = format!("{count} newly {how}, and --max-newly-{how} is {most}");
            Check::new(format!("newly {how}"), outcome, detail)
        };
        vec![
            limit("blocked", comparison.newly_blocked.len(), self.max_newly_blocked),
            limit("allowed", comparison.newly_allowed.len(), self.max_newly_allowed),
        ]
    }
}

/// A log's text, whether or not it is compressed.
pub fn open_log(log: &Input) -> Result<Box<dyn Read + Send>, Error> {
    // No JSON text starts with the first byte of gzip's header.
    const GZIP: u8 = 0x1f;
    let size =
        log.0.metadata().ok().filter(|it| it.is_file() && !log.is_stdin()).map(|it| it.len());
    let mut bytes = BufReader::new(Bar::reading(log.open()?, size));
    let is_gzip = bytes.fill_buf().about(log)?.first() == Some(&GZIP);
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
}
