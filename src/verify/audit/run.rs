//! Runs an audit's checks.

use rayon::prelude::*;
use ruleproof_smt::{Options, Shard, Undecided};

use super::concern::found_witness;
use super::identity::Identities;
use super::{Audit, AuditOptions, Concern, Occurrence, Stage, Topic};
use crate::conflicts::{Finding, Subject};
use crate::verify::diff::diff;
use crate::verify::{Error, Meeting, Progress, Standing, Sweep, Verdict, Verifier};
use crate::words::counted;

impl<'r> Verifier<'r> {
    /// Runs every check that `options` allow.
    pub fn audit(
        &self,
        options: AuditOptions<'r>,
        progress: &dyn Progress,
    ) -> Result<Audit<'r>, Error> {
        let old = options.against.inspect(|_| progress.stage("diff", 1));
        let diff = old.map(|old| diff(old, self.rulebook, self.budget)).transpose()?;
        let sample = self.pin_sample()?;
        progress.stage("cross-check", Shard::default().pairs(self.rulebook.rules().len()));
        let advance = |pairs| progress.advance(pairs);
        let crosscheck = self.crosscheck(
            &self.claims()?,
            &Options { progress: Some(&advance), ..Options::default() },
        );
        let proofs = options.properties.map(|properties| self.proofs(properties, progress));
        let proofs = proofs.transpose()?.unwrap_or_default();

        let mut gathered = Gathered::default();
        gathered.add(Stage::Conflicts, self.findings(progress)?, |topic| topic);
        gathered.add_open(Stage::Crosscheck, crosscheck.undecided, "pair");
        gathered.add_open(Stage::Sample, sample.undecided as u64, "sampled request");
        gathered.add(Stage::DeadRules, self.dead_rules(progress)?, Topic::DeadRule);
        gathered.add(Stage::Warnings, self.warnings(progress)?, Topic::Warning);
        if let Some(diff) = &diff {
            let found = diff.loosens().then(|| diff.old.clone()).into_iter().collect();
            let loosening = Sweep { found, undecided: diff.undecided.clone() };
            gathered.add(Stage::Diff, loosening, Topic::Loosening);
        }
        let with = |verdict| proofs.iter().filter(move |proof| proof.result.verdict() == verdict);
        let properties = Sweep {
            found: with(Verdict::Fail).cloned().map(Box::new).collect(),
            undecided: with(Verdict::Unknown)
                .map(|it| format!("the property `{}`", it.id))
                .collect(),
        };
        gathered.add(Stage::Properties, properties, Topic::Property);

        let identities = Identities::of(self.rulebook);
        let concerns = gathered.topics.into_par_iter().map(|topic| Concern {
            id: identities.id(&topic),
            standing: if topic.fails_at(options.fail_on) {
                Standing::Fails
            } else {
                Standing::Noted
            },
            topic,
        });
        Ok(Audit {
            rulebook: self.rulebook,
            options,
            concerns: concerns.collect(),
            crosscheck,
            sample,
            diff,
            proofs,
            undecided: gathered.undecided,
            review: None,
        })
    }

    fn findings(&self, progress: &dyn Progress) -> Result<Sweep<Topic>, Error> {
        let findings = self.rulebook.findings()?;
        progress.stage("witnesses", findings.len() as u64);
        let topic = |&finding| Ok(Topic::Finding(finding, self.occurrence(finding)?));
        let topics = findings.par_iter().map(topic).inspect(|_| progress.advance(1));
        let found: Vec<_> = topics.collect::<Result<_, Error>>()?;
        let open =
            found.iter().filter(|it| matches!(it, Topic::Finding(_, Some(Occurrence::Undecided))));
        let question = |topic: &Topic| {
            format!("whether `{}` ever meet", topic.rule_ids(self.rulebook).join("` and `"))
        };
        Ok(Sweep { undecided: open.map(question).collect(), found })
    }

    fn occurrence(&self, finding: Finding) -> Result<Option<Occurrence>, Error> {
        let Subject::Pair(rules, _) = finding.subject else { return Ok(None) };
        let witness = found_witness(finding, self.rulebook);
        if witness.is_some_and(|witness| self.reaches(&witness, &rules) == Some(true)) {
            return Ok(Some(Occurrence::AsFound));
        }
        Ok(match self.meet(&rules)? {
            Ok(Meeting::Occurs(request)) => Some(Occurrence::With(request.into())),
            Ok(apart) => apart.why_not(self.rulebook).map(Occurrence::Harmless),
            Err(Undecided) => Some(Occurrence::Undecided),
        })
    }
}

#[derive(Default)]
struct Gathered {
    topics: Vec<Topic>,
    undecided: Vec<(Stage, String)>,
}

impl Gathered {
    fn add<T>(&mut self, stage: Stage, sweep: Sweep<T>, topic: impl Fn(T) -> Topic) {
        self.topics.extend(sweep.found.into_iter().map(topic));
        self.undecided.extend(sweep.undecided.into_iter().map(|question| (stage, question)));
    }

    fn add_open(&mut self, stage: Stage, count: u64, noun: &str) {
        self.undecided.extend((count > 0).then(|| (stage, counted(count, noun))));
    }
}
