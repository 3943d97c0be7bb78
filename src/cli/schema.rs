//! `ruleproof schema`.

use ruleproof::authoring::{event_shape, plan_shape, request_shape, suite_shape};
use ruleproof::contracts::{self, Label};
use ruleproof::enforce::gate::config_shape;
use ruleproof::model::{Dialect, Form, rule_shape, rulebook_shape};
use ruleproof::rulebook::mission_shape;
use ruleproof::verify::{acceptance_shape, properties_shape};
use serde_json::{Value, json};

use super::exit::{Error, Exit};
use super::output;

#[derive(clap::Args)]
pub struct Schema {
    /// The document
    #[arg(value_enum, default_value_t = Kind::Source)]
    document: Kind,
    /// For one dialect alone, which gives an editor better messages
    #[arg(long = "for", value_enum, value_name = "DIALECT")]
    governed: Option<super::init::Governed>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A rulebook as an author writes it
    Source,
    /// A compiled rulebook
    Rulebook,
    /// One rule
    Rule,
    /// A mission, for `compile --mission`
    Mission,
    /// A request, for `eval`
    Request,
    /// A plan, for `plan`
    Plan,
    /// One event of a log, for `backtest`
    Event,
    /// A file of tests, for `test`
    Tests,
    /// A file of properties, for `prove`
    Properties,
    /// An acceptance file, for `audit --accept`
    Acceptance,
    /// A configuration, for `gate`
    Gate,
    /// A bundle of role contracts
    ContractsBundle,
    /// A task for such a bundle
    ContractsTask,
    /// A handoff of such a task
    ContractsHandoff,
}

impl Schema {
    pub fn run(self) -> Result<Exit, Error> {
        let dialects =
            Dialect::ALL.iter().filter(|&&it| self.governed.is_none_or(|only| it == only.into()));
        let mut variants: Vec<_> = dialects.map(|&dialect| self.document.schema(dialect)).collect();
        variants.dedup();
        let mut schema = match <[Value; 1]>::try_from(variants) {
            Ok([only]) => only,
            Err(variants) => json!({ "anyOf": variants }),
        };
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        output::print_json(&schema)?;
        Ok(Exit::Passed)
    }
}

impl Kind {
    fn schema(self, dialect: Dialect) -> Value {
        let shape = match self {
            Self::Source => rulebook_shape(dialect, Form::Source),
            Self::Rulebook => rulebook_shape(dialect, Form::Compiled),
            Self::Rule => rule_shape(dialect, Form::Source),
            Self::Mission => mission_shape(),
            Self::Request => request_shape(dialect),
            Self::Plan => plan_shape(dialect),
            Self::Event => event_shape(dialect),
            Self::Tests => suite_shape(),
            Self::Properties => properties_shape(dialect),
            Self::Acceptance => acceptance_shape(),
            Self::Gate => config_shape(),
            Self::ContractsBundle => return contracts::schema(Label::Bundle),
            Self::ContractsTask => return contracts::schema(Label::Task),
            Self::ContractsHandoff => return contracts::schema(Label::Handoff),
        };
        shape.json_schema()
    }
}
