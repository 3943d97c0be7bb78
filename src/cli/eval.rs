//! `ruleproof eval`.

use std::io::{self, Write};

use ruleproof::engine::Explanation;
use ruleproof::json::{self, Batch, Node, Records, StreamError};
use ruleproof::report::decision_text;
use ruleproof::rulebook::{ForeignFormat, Rulebook};
use serde::Serialize;

use super::exit::{About, Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, RulebookArg};
use super::output::Pipe;

#[derive(clap::Args)]
pub struct Eval {
    #[command(flatten)]
    input: RulebookArg,
    /// The requests; `-` is standard input
    requests: Input,
    /// Also list every rule that matches, whether or not it got a say
    #[arg(long)]
    matches: bool,
    /// How to write the decisions; JSON is one a line
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    decision: Explanation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matches: Option<Vec<&'a str>>,
}

/// What has been printed so far.
struct Printed {
    out: Pipe<Box<dyn Write + Send>>,
    decisions: usize,
    refused: bool,
}

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error(transparent)]
    Input(#[from] StreamError),
    #[error(transparent)]
    Output(#[from] io::Error),
    #[error("nobody reads on, and the verdict is certain")]
    Settled,
}

impl Eval {
    pub fn run(self) -> Result<Exit, Error> {
        let rulebook = self.input.open_any_format()?;
        let out: Box<dyn Write + Send> = match self.format {
            TextOrJson::Text => Box::new(anstream::stdout()),
            TextOrJson::Json => Box::new(io::stdout()),
        };
        let printed = Printed { out: Pipe::new(out), decisions: 0, refused: false };
        let outcome =
            json::in_order(Records::new(self.requests.open()?), printed, |batch, turn| {
                let (mut text, mut refused) = (Vec::new(), false);
                let read = self.answer_all(&rulebook, batch, &mut text, &mut refused);
                turn.take(|printed| {
                    printed.out.write_all(&text)?;
                    printed.out.flush()?;
                    printed.decisions += batch.records().len();
                    printed.refused |= refused;
                    read?;
                    if printed.refused && printed.out.is_closed() {
                        Err(Stop::Settled)
                    } else {
                        Ok(())
                    }
                })
            });
        match outcome {
            Ok(Printed { decisions: 0, .. }) => Err("it holds no request").about(&self.requests),
            Ok(printed) => Ok(Exit::failed_if(printed.refused)),
            Err(Stop::Settled) => Ok(Exit::Failed),
            Err(Stop::Input(error)) => Err(error).about(&self.requests),
            Err(Stop::Output(error)) => Err(error).about("standard output"),
        }
    }

    /// Writes the answers to `text`, up to the first record that is not JSON.
    fn answer_all(
        &self,
        rulebook: &Result<Rulebook, ForeignFormat>,
        batch: &Batch,
        text: &mut Vec<u8>,
        refused: &mut bool,
    ) -> Result<(), Stop> {
        for record in batch.records() {
            let answer = self.answer(rulebook, &record.parse().map_err(StreamError::from)?);
            *refused |= !answer.decision.status.may_run();
            match (self.format, &answer.matches) {
                (TextOrJson::Text, matches) => {
                    text.extend(decision_text(&answer.decision, matches.as_deref()).bytes())
                }
                (TextOrJson::Json, _) => {
                    serde_json::to_writer(&mut *text, &answer).map_err(io::Error::from)?
                }
            }
            text.push(b'\n');
        }
        Ok(())
    }

    fn answer<'a>(
        &self,
        rulebook: &'a Result<Rulebook, ForeignFormat>,
        request: &Node<'a>,
    ) -> Answer<'a> {
        match rulebook {
            Ok(rulebook) => {
                let request = rulebook.read(request).verified();
                let decision = request.decide();
                let ids = || {
                    decision
                        .matches()
                        .iter()
                        .map(|&rule| rulebook.rules()[rule].id.as_str())
                        .collect()
                };
                Answer { decision: decision.explain(), matches: self.matches.then(ids) }
            }
            Err(foreign) => {
                Answer { decision: foreign.decision(), matches: self.matches.then(Vec::new) }
            }
        }
    }
}
