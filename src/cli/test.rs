//! `ruleproof test`.

use std::path::PathBuf;

use ruleproof::authoring::{Run, Suite, generate};
use ruleproof::conflicts::Severity;
use ruleproof::document::Document;
use ruleproof::report::{tests_report, visible};
use ruleproof::words::counted;

use super::check::FailOn;
use super::exit::{About, Error, Exit};
use super::formats::Formats;
use super::input::{Input, Opened, RulebookArg};
use super::{draft, output};

#[derive(clap::Args)]
pub struct Test {
    /// Write boundary tests for those rules instead, with today's answers, for you to review
    #[arg(long, conflicts_with = "Formats")]
    generate: bool,
    /// The file to create for them; standard output if absent
    #[arg(short, long, value_name = "FILE", requires = "generate")]
    output: Option<PathBuf>,
    #[command(flatten)]
    level: FailOn,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    input: RulebookArg,
    /// Files of tests, in JSON or YAML
    #[arg(value_name = "FILE", required_unless_present = "generate")]
    suites: Vec<Input>,
}

impl Test {
    pub fn run(self) -> Result<Exit, Error> {
        match self.test() {
            Err(error) if self.generate => error.invalid_fails(),
            result => result.or_else(|error| self.formats.refuse("test", error)),
        }
    }

    fn test(&self) -> Result<Exit, Error> {
        let Opened { rulebook, document } = self.input.open()?;
        let mut files: Vec<(Document, Suite)> = Vec::new();
        for file in &self.suites {
            let document = file.document()?;
            match Suite::read(document.value(), &rulebook) {
                Ok(suite) => files.push((document, suite)),
                Err(problems) => return Err(Error::invalid(document, problems)),
            }
        }
        let run = Run::of(&rulebook, &files);
        if self.generate {
            return self.write_tests(&run);
        }
        let report = tests_report(&run, &document, self.level.fail_on <= Severity::Warning);
        let mut json = run.to_value();
        json["verdict"] = report.verdict.name().into();
        self.formats.show(&json, |_| report.clone())?;
        Ok(report.verdict.into())
    }

    fn write_tests(&self, run: &Run<'_>) -> Result<Exit, Error> {
        let generated = generate(run.rulebook, &run.unexercised).about(&self.input.rulebook)?;
        for &rule in &generated.unreached {
            let id = visible(&run.rulebook.rules()[rule].id);
            output::eprint(format_args!("warning: found no request in which `{id}` has a say\n"));
        }
        if generated.suite.tests.is_empty() {
            output::eprint("There is no test to add, so nothing was written.\n");
        } else {
            let next = format!("Review its {}.", counted(generated.suite.tests.len(), "test"));
            let yaml = generated.to_yaml().about("the tests")?;
            draft::create(self.output.as_deref().unwrap_or("-".as_ref()), &yaml, &next)?;
        }
        Ok(Exit::Passed)
    }
}
