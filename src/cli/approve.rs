//! `ruleproof approve`.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, stderr};
use std::path::PathBuf;

use jiff::SignedDuration;
use ruleproof::Rulebook;
use ruleproof::engine::{Decider, IssueError, Terms};
use ruleproof::json::{Node, Value};
use ruleproof::report::visible;
use ruleproof::values::Timestamp;
use ruleproof::words::counted;

use super::exit::{About, Error, Exit};
use super::input::{Input, RulebookArg};
use super::keygen::private_key;
use super::output;

#[derive(clap::Args)]
pub struct Approve {
    #[command(flatten)]
    input: RulebookArg,
    /// The paused request; or its decision, a plan's result, or one of their `approvalRequests`
    paused: Input,
    /// Approve only the wait of this rule
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Write the approval here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    signer: Signer,
}

// Who approves, and for how long. As a doc comment, this would replace the command's summary.
#[derive(clap::Args)]
pub struct Signer {
    /// The private key's file, from `ruleproof keygen`
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The name to approve under [default: the key's id in the rulebook]
    #[arg(long = "as", value_name = "NAME")]
    approver: Option<String>,
    /// How long the approval is valid, such as 90s or 2h
    #[arg(long, value_name = "DURATION", default_value = "10m")]
    expires_in: SignedDuration,
    /// When it starts to be valid [default: now]
    #[arg(long, value_name = "TIMESTAMP", value_parser = |text: &str| Timestamp::parse(text).ok_or("not a timestamp"))]
    issued_at: Option<Timestamp>,
    /// Do not ask before signing
    #[arg(short, long)]
    yes: bool,
}

impl Approve {
    pub fn run(self) -> Result<Exit, Error> {
        let rulebook = self.input.open()?.rulebook;
        let paused = self.paused.document()?.into_value();
        let (answer, request) = match paused.get("participant") {
            Some(_) => (
                serde_json::to_value(rulebook.evaluate(&Node::from(&paused)))
                    .about(&self.paused)?,
                Some(&paused),
            ),
            None => (paused.clone(), None),
        };
        let listed = answer["approvalRequests"].as_array().into_iter().flatten();
        let single = answer.get("ruleId").map(|_| &answer);
        let wanted = listed
            .chain(single)
            .filter(|it| self.rule.as_ref().is_none_or(|rule| it["ruleId"] == **rule));

        let mut approvals = self.signer.approve(&rulebook, &wanted.collect::<Vec<_>>(), request)?;
        // `approvedBy` takes one approval, or a list.
        let approved_by = match approvals.len() {
            0 => return Ok(Exit::Failed),
            1 => approvals.remove(0),
            _ => approvals.into(),
        };
        output::write_to(self.output.as_deref(), |out| output::write_json(out, &approved_by))?;
        Ok(Exit::Passed)
    }
}

impl Signer {
    /// Signs those of `waits` that the key can clear, if the user agrees; standard error says why any
    /// other is not. `request` is the one that they come from, where that is at hand.
    pub fn approve(
        &self,
        rulebook: &Rulebook,
        waits: &[&Value],
        request: Option<&Value>,
    ) -> Result<Vec<Value>, Error> {
        let (key, terms) = (private_key(&self.key)?, self.terms()?);
        let mut approvals = Vec::new();
        for wait in waits {
            match rulebook.issue_approval(wait, &key, terms) {
                Ok(approval) => {
                    output::eprint(describe(
                        &approval,
                        rulebook.wait_for(wait).about("the approval request")?,
                        rulebook,
                        request,
                    ));
                    approvals.push(approval);
                }
                Err(error @ (IssueError::Signature(_) | IssueError::Randomness(_))) => {
                    return Err(error).about("the approval");
                }
                Err(refusal) => output::eprint(format_args!(
                    "Not approved: {}\n",
                    visible(&refusal.to_string())
                )),
            }
        }
        if waits.is_empty() {
            output::eprint("Nothing here waits for an approval.\n");
        }
        if !approvals.is_empty() && !self.yes && !confirmed(approvals.len())? {
            approvals.clear();
        }
        Ok(approvals)
    }

    fn terms(&self) -> Result<Terms<'_>, Error> {
        // Whole seconds, so that a harness whose clock shows no finer does not find the approval early.
        let issued_at = self
            .issued_at
            .or_else(|| Timestamp::from_millis(jiff::Timestamp::now().as_second() * 1000));
        let after = |start: Timestamp| {
            Timestamp::from_millis(
                i64::try_from(self.expires_in.as_millis()).ok()?.checked_add(start.millis())?,
            )
        };
        let (issued_at, expires_at) = issued_at
            .zip(issued_at.and_then(after))
            .ok_or("it ends outside the calendar")
            .about("--expires-in")?;
        Ok(Terms { approver: self.approver.as_deref(), issued_at, expires_at })
    }
}

/// The rule's words come from the rulebook: those in the request are not signed, and could say anything.
fn describe(
    approval: &Value,
    wait: Decider,
    rulebook: &Rulebook,
    request: Option<&Value>,
) -> String {
    let (words, text) =
        (rulebook.dialect().words(), |member| approval[member].as_str().map(String::from));
    let rule = match wait {
        Decider::Rule(rule) => rulebook.rules()[rule].origin.text.clone(),
        Decider::Builtin(check) => check.text(rulebook.dialect()),
    };
    let unseen = |digest| {
        format!("not shown, with the fingerprint {digest}; give the request itself to see them")
    };
    let lines = [
        ("rule", Some(format!("{} ({}): {rule}", wait.id(rulebook), wait.set_by(rulebook)))),
        ("participant", text("participantId")),
        ("acting for", text("principalId")),
        (words.action, text(words.action)),
        (words.area, text(words.area_id)),
        (
            "arguments",
            text("argsDigest").map(|digest| {
                request.map_or_else(
                    || unseen(digest),
                    |it| it.get("args").map_or("none".into(), Value::to_string),
                )
            }),
        ),
        ("approver", text("id")),
        (
            "valid",
            text("issuedAt")
                .zip(text("expiresAt"))
                .map(|(from, to)| format!("once, from {from} until {to}")),
        ),
    ];
    let lines = lines
        .into_iter()
        .filter_map(|(label, value)| Some(format!("  {label:<12} {}\n", visible(&value?))));
    format!("Approval\n{}", lines.collect::<String>())
}

/// Asks at the terminal, for standard input may be the request.
fn confirmed(count: usize) -> Result<bool, Error> {
    let terminal = File::open("/dev/tty").ok().filter(|_| stderr().is_terminal());
    let terminal = terminal
        .ok_or_else(|| Error::Usage("there is no terminal to ask at; give --yes to sign".into()))?;
    output::eprint(format_args!("Sign {}? [y/N] ", counted(count, "approval")));
    let mut answer = String::new();
    BufReader::new(terminal).read_line(&mut answer).about("the terminal")?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
