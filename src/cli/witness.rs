//! `ruleproof witness`.

use ruleproof::Rulebook;
use ruleproof::engine::request_in_words;
use ruleproof::model::{Id, Rule};
use ruleproof::report::{Shown, decision_text, visible};
use ruleproof::verify::Meeting;
use ruleproof::words::closest;
use serde_json::{Value, json};

use super::exit::{About, Error, Exit};
use super::formats::TextOrJson;
use super::input::RulebookArg;
use super::output;
use super::solver::Solver;

#[derive(clap::Args)]
pub struct Witness {
    #[command(flatten)]
    input: RulebookArg,
    /// The ids of the rules
    #[arg(value_name = "RULE", required = true)]
    rules: Vec<String>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    solver: Solver,
}

impl Witness {
    pub fn run(self) -> Result<Exit, Error> {
        let rulebook = match self.input.open() {
            Ok(opened) => opened.rulebook,
            Err(Error::Invalid(invalid)) => {
                let text = || invalid.report("witness").text(Shown::All);
                return self.print(&invalid.json(), text).map(|()| Exit::Failed);
            }
            Err(error) => return Err(error),
        };
        let rules: Result<Vec<_>, _> = self.rules.iter().map(|id| find(id, &rulebook)).collect();
        match self.solver.verifier(&rulebook)?.meet(&rules?)? {
            Ok(Meeting::Occurs(witness)) => self.show(&witness, &rulebook).map(|()| Exit::Passed),
            Ok(apart) => {
                let why = apart.why_not(&rulebook).unwrap_or_default();
                let text = || format!("No witness: {}.\n", visible(&why));
                self.print(&json!({"witness": null, "why": why}), text).map(|()| Exit::Failed)
            }
            Err(undecided) => {
                let json =
                    json!({"witness": null, "result": "unknown", "why": undecided.to_string()});
                self.print(&json, || format!("Unknown: {undecided}.\n")).map(|()| Exit::NoVerdict)
            }
        }
    }

    fn show(&self, witness: &Value, rulebook: &Rulebook) -> Result<(), Error> {
        let decision = rulebook.evaluate(&witness.into());
        let json = json!({"witness": witness, "decision": serde_json::to_value(&decision).about("the decision")?});
        self.print(&json, || {
            let (words, request) = (request_in_words(rulebook, witness), witness.to_string());
            format!(
                "{}\n{}\n\n{}\n",
                visible(&words),
                decision_text(&decision, None),
                visible(&request)
            )
        })
    }

    fn print(&self, json: &Value, text: impl FnOnce() -> String) -> Result<(), Error> {
        match self.format {
            TextOrJson::Json => output::print_json(json),
            TextOrJson::Text => output::print(text()),
        }
    }
}

fn find(id: &str, rulebook: &Rulebook) -> Result<Id<Rule>, Error> {
    rulebook.rules().find(id).ok_or_else(|| {
        Error::Usage(match closest(id, rulebook.rules().names()) {
            _ if rulebook.model().plan_rules.find(id).is_some() => {
                format!("`{id}` is a plan rule, which no single request matches")
            }
            Some(meant) => format!("there is no rule `{id}`; did you mean `{meant}`?"),
            None => format!("there is no rule `{id}`"),
        })
    })
}
