//! The threads that run cases.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use super::campaign::{Report, Work};
use super::case::Outcome;
use super::watch::{Patience, Watch};
use super::{Counts, Failure};

const TICK: Duration = Duration::from_millis(100);

pub struct Crew {
    work: Arc<Work>,
    /// The workers that have neither ended nor hung, by number.
    active: BTreeMap<usize, Arc<Watch>>,
    /// A worker's number and its report, or `None` when it ends.
    messages: Receiver<(usize, Option<Report>)>,
    last_tick: Instant,
    patience: Patience,
}

impl Crew {
    /// A check that outlasts `patience` is a failure.
    pub fn start(work: &Arc<Work>, patience: Patience) -> Result<Self, ThreadPoolBuildError> {
        let (sender, messages) = mpsc::channel();
        let mut active = BTreeMap::new();
        for worker in 0..rayon::current_num_threads() {
            let (work, sender, watch) = (work.clone(), sender.clone(), Arc::new(Watch::default()));
            active.insert(worker, watch.clone());
            // A pool of one thread keeps the parallel code under test on that thread.
            ThreadPoolBuilder::new().num_threads(1).build()?.spawn(move || {
                let reports = std::iter::from_fn(|| work.next(&watch)).map(Some);
                let _ =
                    reports.chain([None]).try_for_each(|report| sender.send((worker, report)).ok());
            });
        }
        Ok(Self { work: work.clone(), active, messages, last_tick: Instant::now(), patience })
    }

    /// What comes in within one tick. `None` once no worker is left.
    pub fn wait(&mut self) -> Option<Vec<Report>> {
        self.active.first_key_value()?;
        let mut reports = Vec::new();
        match self.messages.recv_timeout(TICK) {
            Ok((_, Some(report))) => reports.push(report),
            Ok((worker, None)) => drop(self.active.remove(&worker)),
            Err(_) => {}
        }
        if self.last_tick.elapsed() >= TICK {
            self.last_tick = Instant::now();
            self.active.retain(|_, watch| {
                let Some(task) = watch.tick(self.patience) else { return true };
                // Its core is lost, so the run ends. Any other slow check most likely hangs too.
                self.work.close();
                self.patience.with_z3 = self.patience.without_z3;
                let (case, failure) = (task.case, Some(Failure::hung(task)));
                reports.push((
                    case,
                    Some(Outcome { counts: Counts::default(), coverage: None, failure }),
                ));
                false
            });
        }
        Some(reports)
    }

    /// Has every worker drop what it is doing.
    pub fn dismiss(&self) {
        self.active.values().for_each(|watch| watch.dismiss());
    }
}
