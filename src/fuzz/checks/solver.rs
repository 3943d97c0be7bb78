//! The checks that ask Z3.

use itertools::Itertools;

use super::{Checked, Counts, Fault, Subject};
use crate::fuzz::nodes::{member, to_value};
use crate::json::Node;
use crate::verify::diff::{Verdict, diff};
use crate::verify::{Budget, CrosscheckOptions, Verifier};

pub fn crosscheck(subject: &Subject) -> Checked {
    let verifier = Verifier::new(&subject.rulebook, Budget::default())?;
    let result = verifier.crosscheck(&verifier.claims()?, &CrosscheckOptions::default());
    match result.disagreements.first() {
        Some(first) => Err(Fault::new(format!("{:?}: {}", first.rule_ids, first.message))),
        None => {
            Ok(Counts { pairs: result.agreed, undecided: result.undecided, ..Counts::default() })
        }
    }
}

pub fn encoding(subject: &Subject, requests: &[Node<'_>]) -> Checked {
    let is_in_range = |request: &&Node<'_>| {
        subject.oracle().situation(request).is_ok_and(|asked| asked.is_dated())
            && member(request, "participant").get("id").is_some()
    };
    let requests = requests.iter().filter(is_in_range).map(to_value).collect_vec();
    let sample = Verifier::new(&subject.rulebook, Budget::default())?.pin(&requests)?;
    Ok(Counts {
        pinned: sample.agreed as u64,
        undecided: sample.undecided as u64,
        ..Counts::default()
    })
}

pub fn doubles(subject: &Subject) -> Checked {
    match ruleproof_smt::Book::new(subject.rulebook.document())?.check_doubles() {
        Ok(faults) => faults.first().map_or(Ok(Counts::default()), |first| Err(Fault::new(first))),
        Err(_) => Ok(Counts { undecided: 1, ..Counts::default() }),
    }
}

pub fn self_diff(Subject { rulebook, .. }: &Subject) -> Checked {
    match diff(rulebook, rulebook, Budget::default())?.verdict {
        Verdict::Equivalent => Ok(Counts::default()),
        Verdict::Unknown => Ok(Counts { undecided: 1, ..Counts::default() }),
        verdict => Err(Fault::new(format!("the diff with itself is `{verdict}`"))),
    }
}
