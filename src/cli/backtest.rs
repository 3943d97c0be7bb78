use std::io::{BufRead, BufReader, Read};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use flate2::bufread::MultiGzDecoder;
use ruleproof::Rulebook;
use ruleproof::backtest::{self, Comparison, HistoryOf, Replayed};
use ruleproof::report::{Shown, backtest_text, comparison_text};

use super::exit::{About, Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, Opened, PINNING, RulebookArg};
use super::output;

/// Replay a recorded log: what would have stalled, and what a proposed rulebook changes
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
    #[arg(value_parser = PossibleValuesParser::new(HistoryOf::NAMES).try_map(|name| HistoryOf::named(&name).ok_or("no such history")))]
    history: HistoryOf,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Show every line of each list in text
    #[arg(long)]
    all: bool,
}

impl Backtest {
    pub fn run(self) -> Result<Exit, Error> {
        let rulebook = self.input.open()?.rulebook;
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
        backtest.rows = self.rows && self.format == TextOrJson::Json && proposed.is_none();
        let Replayed { report, comparison, .. } =
            backtest.run(open_log(&self.events)?).about(&self.events)?;

        let excesses =
            comparison.as_ref().map(|comparison| self.excesses(comparison)).unwrap_or_default();
        let shown = if self.all { Shown::All } else { Shown::Worst };
        match (self.format, &comparison) {
            (TextOrJson::Json, Some(comparison)) => output::print_json(comparison)?,
            (TextOrJson::Json, None) => output::print_json(&report)?,
            (TextOrJson::Text, _) => {
                let changes = comparison
                    .map(|comparison| format!("\n{}", comparison_text(&comparison, shown)));
                output::print(
                    backtest_text(&report, &rulebook, shown) + &changes.unwrap_or_default(),
                )?;
            }
        }
        output::eprint(excesses.concat());
        Ok(Exit::failed_if(!excesses.is_empty()))
    }

    /// A line for each `--max` that is exceeded.
    fn excesses(&self, comparison: &Comparison<'_>) -> Vec<String> {
        [
            ("blocked", &comparison.newly_blocked, self.max_newly_blocked),
            ("allowed", &comparison.newly_allowed, self.max_newly_allowed),
        ]
        .into_iter()
        .filter_map(|(how, changes, most)| {
            Some((how, changes.len(), most.filter(|&most| changes.len() > most)?))
        })
        .map(|(how, count, most)| {
            format!("FAIL: {count} newly {how}, and --max-newly-{how} is {most}\n")
        })
        .collect()
    }
}

/// A log's text, whether or not it is compressed.
pub fn open_log(log: &Input) -> Result<Box<dyn Read + Send>, Error> {
    // No JSON text starts with the first byte of gzip's header.
    const GZIP: u8 = 0x1f;
    let mut bytes = BufReader::new(log.open()?);
    let is_gzip = bytes.fill_buf().about(log)?.first() == Some(&GZIP);
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
}
