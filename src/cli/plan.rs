//! `ruleproof plan`.

use ruleproof::json::Node;
use ruleproof::report::plan_text;

use super::exit::{Error, Exit};
use super::formats::TextOrJson;
use super::input::{Input, RulebookArg};
use super::output;

#[derive(clap::Args)]
pub struct Plan {
    #[command(flatten)]
    input: RulebookArg,
    /// The plan, in JSON or YAML; `-` is standard input
    plan: Input,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Plan {
    pub fn run(self) -> Result<Exit, Error> {
        let rulebook = self.input.open_any_format()?;
        let document = self.plan.document()?;
        let plan = Node::from(document.value());
        let result = match &rulebook {
            Ok(rulebook) => rulebook.evaluate_plan(&plan),
            Err(foreign) => foreign.plan_result(&plan),
        };
        match self.format {
            TextOrJson::Text => output::print(plan_text(&result))?,
            TextOrJson::Json => output::print_json(&result)?,
        }
        Ok(Exit::failed_if(!result.status.may_run()))
    }
}
