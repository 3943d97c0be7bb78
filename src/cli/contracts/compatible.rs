//! The three commands whose options, output and exit codes the format lays down.

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use ruleproof::contracts::refusal_line;

use super::files::Files;
use crate::cli::exit::{Error, Exit};
use crate::cli::formats::TextOrJson;
use crate::cli::output;

#[derive(clap::Args)]
pub struct Validate {
    /// The policy, roles, knowledge and routes
    #[arg(long, value_name = "FILE")]
    bundle: PathBuf,
    /// How to write the result
    #[arg(long, value_enum, default_value_t = TextOrJson::Json)]
    format: TextOrJson,
}

#[derive(clap::Args)]
pub struct Explain {
    #[command(flatten)]
    validate: Validate,
    /// The task
    #[arg(long, value_name = "FILE")]
    task: PathBuf,
}

#[derive(clap::Args)]
pub struct Handoff {
    #[command(flatten)]
    explain: Explain,
    /// The handoff
    #[arg(long, value_name = "FILE")]
    handoff: PathBuf,
}

impl Validate {
    pub fn run(&self) -> Exit {
        self.run_with(None, None)
    }

    fn run_with(&self, task: Option<&Path>, handoff: Option<&Path>) -> Exit {
        self.check(task, handoff).unwrap_or_else(|error| refuse(&error.to_string()))
    }

    fn check(&self, task: Option<&Path>, handoff: Option<&Path>) -> Result<Exit, Error> {
        let outcome = Files::read(&self.bundle, task, handoff)?.documents()?.check();
        let written = match self.format {
            TextOrJson::Json => outcome.to_json(),
            TextOrJson::Text => outcome.to_text(),
        };
        output::print_with(|out| out.write_all(written.as_bytes()))?;
        Ok(Exit::failed_if(!outcome.is_valid()))
    }
}

impl Explain {
    pub fn run(&self) -> Exit {
        self.validate.run_with(Some(&self.task), None)
    }
}

impl Handoff {
    pub fn run(&self) -> Exit {
        self.explain.validate.run_with(Some(&self.explain.task), Some(&self.handoff))
    }
}

/// Reports a usage error as the format asks, unless it is one of a command that is ours alone.
pub fn refuse_usage(error: &clap::Error) -> Option<Exit> {
    let mut words = std::env::args_os().skip(1);
    let is_the_formats = words.next()? == "contracts"
        && words.next().is_none_or(|command| command != "audit" && command != "rulebook");
    (is_the_formats && error.use_stderr()).then(|| {
        let rendered = error.render().to_string();
        let cause = rendered.lines().take_while(|line| !line.is_empty()).map(str::trim).join(" ");
        refuse(cause.trim_prefix("error: "))
    })
}

fn refuse(message: &str) -> Exit {
    output::eprint(refusal_line(message));
    Exit::NoVerdict
}
