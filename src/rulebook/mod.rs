//! Compiling and validating: the only way to get a [`Rulebook`].

mod compile;
mod error;
mod format;
mod mission;
mod size;
mod stored;

use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use serde_json::Value;

pub use error::Error;
pub use format::{ForeignFormat, format_of};
pub use mission::mission_shape;

use crate::conflicts::{self, Finding, TooManyFindings};
use crate::engine::{Engine, Index};
use crate::json::{self, Fingerprint, Without};
use crate::model::shape::UnknownMembers;
use crate::model::{self, Form, Id, PlanRule, Problem, Problems, Rule, read};

/// The members of a compiled rulebook that its fingerprint does not cover.
const UNSEALED: &[&str] = &["findings", "fingerprint"];

/// A valid rulebook. It dereferences to the [`Engine`] that decides by it.
#[derive(Debug, Clone)]
pub struct Rulebook {
    engine: Engine,
    /// The compiled document, less [`UNSEALED`].
    document: Value,
    written_as: Form,
    /// In a source, the declaration behind each derived rule.
    derived_from: Vec<String>,
    unknown_members: Vec<Problem>,
    findings: OnceLock<Result<Vec<Finding>, TooManyFindings>>,
}

/// When to run the conflict check.
#[derive(PartialEq)]
enum Check {
    /// While another core takes the fingerprint.
    Now,
    /// On first use.
    Later,
}

impl Rulebook {
    /// Reads a source or a compiled rulebook from JSON text. See [`load`](Self::load).
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        Self::load(&json::parse(json)?)
    }

    /// Compiles a source, or validates a compiled rulebook: its structure and meaning, and that its
    /// derived rules, findings and fingerprint are what they should be. The error has every problem.
    pub fn load(document: &Value) -> Result<Self, Error> {
        Self::validate(document, Check::Later)
    }

    /// Like [`load`](Self::load), but quicker for a caller that will ask for the [findings](Self::findings).
    pub fn load_checked(document: &Value) -> Result<Self, Error> {
        Self::validate(document, Check::Now)
    }

    fn validate(document: &Value, check: Check) -> Result<Self, Error> {
        let mut problems = Problems::of(document);
        let mut rulebook = Self::read(document, check, &mut problems)?;
        if let Some(rulebook) =
            rulebook.as_mut().filter(|rulebook| rulebook.written_as == Form::Compiled)
        {
            rulebook.findings =
                Ok(stored::check_findings(rulebook, document, &mut problems)?).into();
        }
        Self::unless_any(problems, rulebook)
    }

    /// Like [`load`](Self::load), but whatever findings are stored are ignored. The fingerprint stays.
    pub fn recompile(document: &Value) -> Result<Self, Error> {
        let mut problems = Problems::of(document);
        let rulebook = Self::read(document, Check::Later, &mut problems)?;
        Self::unless_any(problems, rulebook)
    }

    /// What is wrong with the findings stored in `document`, from which this was recompiled.
    pub fn stale_findings(&self, document: &Value) -> Result<Vec<Problem>, TooManyFindings> {
        let mut problems = Problems::of(document);
        if self.written_as == Form::Compiled {
            stored::check_findings(self, document, &mut problems)?;
        }
        Ok(problems.finish())
    }

    /// Gives a rulebook as long as its meaning is clear, which a wrong fingerprint does not spoil.
    fn read<'d>(
        document: &'d Value,
        check: Check,
        problems: &mut Problems<'d>,
    ) -> Result<Option<Self>, Error> {
        let (dialect, form) =
            format_of(document).map_err(|problem| Error::Invalid(vec![problem]))?;
        size::check(document, dialect)?;
        let mut notes = Problems::of(document);
        let unknown = if form == Form::Source {
            UnknownMembers::Refuse
        } else {
            UnknownMembers::Note(&mut notes)
        };
        let declarations = || {
            model::rulebook_shape(dialect, form).check(document, problems, unknown);
            read::vocabulary(document, dialect, form, problems)
        };
        let (vocabulary, mut compiled) =
            rayon::join(declarations, || compile::copy(document, dialect, form));

        // Reading the rules and taking the fingerprint are the two long jobs, and neither needs the other.
        let can_fill_in = (form == Form::Source && problems.is_empty()).then(|| vocabulary.clone());
        let seal = || {
            let derived_from = can_fill_in.map(|it| compile::fill_in(&mut compiled, document, &it));
            (Fingerprint::of(&compiled), derived_from.unwrap_or_default())
        };
        let understand = || {
            let model = read::model(document, vocabulary, form, problems);
            if form == Form::Compiled {
                stored::check_builtins(document, dialect, problems);
            }
            let index = problems.is_empty().then(|| Index::of(&model))?;
            let findings = (check == Check::Now).then(|| conflicts::find(&model, &index));
            Some((model, index, findings))
        };
        let ((fingerprint, derived_from), meaning) = rayon::join(seal, understand);
        if form == Form::Compiled {
            stored::check_fingerprint(document, &fingerprint, problems);
        }
        Ok(meaning.map(|(model, index, findings)| Self {
            engine: Engine::new(model, index, fingerprint),
            document: compiled,
            written_as: form,
            derived_from,
            unknown_members: notes.finish(),
            findings: findings.map_or_default(OnceLock::from),
        }))
    }

    fn unless_any(problems: Problems<'_>, rulebook: Option<Self>) -> Result<Self, Error> {
        rulebook.filter(|_| problems.is_empty()).ok_or_else(|| Error::Invalid(problems.finish()))
    }

    /// The findings of the conflict check, which runs on first use. For a compiled rulebook that was
    /// [loaded](Self::load) they are in its stored order.
    pub fn findings(&self) -> Result<&[Finding], TooManyFindings> {
        self.findings
            .get_or_init(|| conflicts::find(self.model(), self.index()))
            .as_deref()
            .map_err(|&error| error)
    }

    /// The whole compiled rulebook, to serialize.
    pub fn compiled(&self) -> Result<impl Serialize, TooManyFindings> {
        #[derive(Serialize)]
        struct Compiled<'r> {
            #[serde(flatten)]
            document: &'r Value,
            findings: Stored<'r>,
            fingerprint: &'r Fingerprint,
        }
        Ok(Compiled {
            document: &self.document,
            findings: Stored(self.findings()?, self),
            fingerprint: self.fingerprint(),
        })
    }

    /// The compiled rulebook less its findings and fingerprint: what the fingerprint is taken over.
    pub fn document(&self) -> &Value {
        &self.document
    }

    /// Whether it was read from a source or from a compiled rulebook.
    pub fn written_as(&self) -> Form {
        self.written_as
    }

    /// The members of a compiled rulebook that mean nothing. They are kept, and an audit warns of them.
    pub fn unknown_members(&self) -> &[Problem] {
        &self.unknown_members
    }

    /// A JSON Pointer to where a rule was written. In a source, a derived rule's is its declaration.
    pub fn pointer_to(&self, rule: Id<Rule>) -> String {
        let authored = || format!("/rules/{}", rule.index() - self.derived_from.len());
        self.derived_from.get(rule.index()).cloned().unwrap_or_else(authored)
    }

    /// A JSON Pointer to where a plan rule was written.
    pub fn pointer_to_plan_rule(&self, rule: Id<PlanRule>) -> String {
        format!("/planRules/{}", rule.index())
    }

    /// A rule as the compiled rulebook has it.
    pub fn rule_json(&self, rule: Id<Rule>) -> &Value {
        &self.document["rules"][rule.index()]
    }

    /// What a rule does, in plain words that are made from its selectors and conditions, not its `text`.
    pub fn rule_in_words(&self, rule: Id<Rule>) -> String {
        model::rule_in_words(self.rule_json(rule), &self.rules()[rule], self.vocabulary())
    }

    /// What a plan rule asks, likewise.
    pub fn plan_rule_in_words(&self, rule: Id<PlanRule>) -> String {
        model::plan_rule_in_words(&self.document["planRules"][rule.index()], self.dialect().words())
    }
}

impl Deref for Rulebook {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

/// Findings with their rulebook, which serialize as a list in the formats' shape.
#[derive(Debug, Clone, Copy)]
pub struct Stored<'r>(pub &'r [Finding], pub &'r Engine);

impl Serialize for Stored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|finding| finding.described(self.1)))
    }
}

/// The canonical text that a document's fingerprint is taken over, without validating it: a compiled
/// rulebook's leaves out `findings` and `fingerprint`; any other JSON's is whole.
pub fn fingerprinted_text(document: &Value) -> String {
    match (document, format_of(document)) {
        (Value::Object(members), Ok((_, Form::Compiled))) => {
            json::canonical(&Without(members, UNSEALED))
        }
        _ => json::canonical(document),
    }
}
