//! The library's main calls, and the peers'.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ruleproof::Rulebook;
use ruleproof::json::Node;
use ruleproof_smt::{Book, Shard};

use crate::Result;
use crate::cedar::Peer;
use crate::measure::{Bench, median, print};
use crate::workload::Workload;

/// How many different requests each figure is the mean of.
const SAMPLE: usize = 1000;

/// The mean time of `job` on each of `items`.
fn each<T, R>(items: &[T], job: impl Fn(&T) -> R) -> Duration {
    median(|| items.iter().for_each(|item| drop(black_box(job(item))))) / items.len().max(1) as u32
}

pub fn calls(bench: &Bench, workload: &Workload) -> Result<()> {
    let Workload { name, source, rulebook, .. } = workload;
    let lines = &workload.requests[..workload.requests.len().min(SAMPLE)];
    let nodes =
        lines.iter().map(|line| Node::parse(line)).collect::<std::result::Result<Vec<_>, _>>()?;
    let requests: Vec<_> = nodes.iter().map(|node| rulebook.read(node)).collect();
    let calls: [(&str, &dyn Fn() -> Duration); 6] = [
        ("library: load", &|| median(|| Rulebook::load(source))),
        ("library: load and findings", &|| {
            median(|| Rulebook::load_checked(source).map(|it| it.findings().map(<[_]>::len)))
        }),
        ("library: parse a request", &|| each(lines, |line| Node::parse(line).is_ok())),
        ("library: read and decide", &|| {
            each(&nodes, |node| rulebook.read(node).decide().status())
        }),
        ("library: decide", &|| each(&requests, |request| request.decide().status())),
        ("library: decide and explain", &|| {
            each(&requests, |request| request.decide().explain().trace.len())
        }),
    ];
    for (job, time) in calls.into_iter().filter(|(job, _)| bench.wants(job)) {
        print(name, job, time(), "", "");
    }
    if workload.with_peers && bench.wants("Cedar") {
        beside_cedar(workload, &nodes)?;
    }
    if workload.with_peers && bench.wants("Z3") {
        let (book, start) = (Book::new(rulebook.document())?, Instant::now());
        let note = book
            .one_query_a_pair(Shard::default())
            .map_or("undecided".into(), |pairs| format!("{} overlap", pairs.len()));
        print(name, "Z3, one query a pair", start.elapsed(), "", &note);
    }
    Ok(())
}

/// Cedar has no history conditions, so both engines go without the rules that have them.
fn beside_cedar(workload: &Workload, nodes: &[Node<'_>]) -> Result<()> {
    let mut source = workload.source.clone();
    source["rules"]
        .as_array_mut()
        .into_iter()
        .for_each(|rules| rules.retain(|rule| rule.get("history").is_none()));
    let rulebook = Rulebook::load(&source)?;
    let peer = Peer::new(&rulebook)?;

    let mut pairs = Vec::new();
    for ours in nodes
        .iter()
        .map(|node| rulebook.read(node))
        .filter(|request| request.decide().missing().is_none())
    {
        let theirs = peer.request(&ours)?;
        let matches: Vec<_> = ours.decide().matches().iter().map(|rule| rule.index()).collect();
        if peer.matches(&theirs)? != matches {
            return Err(
                format!("Cedar matches other rules than we do for {:?}", ours.names()).into()
            );
        }
        pairs.push((ours, theirs));
    }
    let (ours, theirs) = (
        each(&pairs, |(ours, _)| ours.decide().status()),
        each(&pairs, |(_, theirs)| peer.decide(theirs)),
    );
    let note = format!(
        "{:.0} times our {ours:.0?}; both match the same rules on {} requests",
        theirs.div_duration_f64(ours),
        pairs.len()
    );
    print(&workload.name, "Cedar: decide", theirs, "", &note);
    Ok(())
}
