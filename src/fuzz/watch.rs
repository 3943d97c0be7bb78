//! Notices a check that never returns.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::Check;

/// What one worker is doing, for the thread that supervises it.
#[derive(Debug, Default)]
pub struct Watch {
    task: Mutex<Option<Task>>,
    dismissed: AtomicBool,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub case: u64,
    pub check: Check,
    pub rulebook: Arc<Value>,
    /// The supervisor's own ticks, not a clock's, so that suspending the process is no hang.
    pub ticks: u64,
}

/// After how many ticks a check is taken to hang.
#[derive(Debug, Clone, Copy)]
pub struct Patience {
    pub without_z3: u64,
    pub with_z3: u64,
}

impl Patience {
    /// On up to 300 rules: about a thousand times a check's need, and three times Z3's limit for a question.
    pub fn for_rules(rules: u64) -> Self {
        let scale = (1 + rules / 300).pow(2);
        Self { without_z3: 200 * scale, with_z3: 1800 * scale }
    }
}

impl Watch {
    fn task(&self) -> MutexGuard<'_, Option<Task>> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn during<T>(
        &self,
        case: u64,
        check: Check,
        rulebook: &Arc<Value>,
        work: impl FnOnce() -> T,
    ) -> T {
        *self.task() = Some(Task { case, check, rulebook: rulebook.clone(), ticks: 0 });
        let result = work();
        *self.task() = None;
        result
    }

    /// Counts a tick against the task, and gives it up once it has had too many.
    pub fn tick(&self, patience: Patience) -> Option<Task> {
        self.task().take_if(|task| {
            task.ticks += 1;
            task.ticks >= if task.check.asks_z3() { patience.with_z3 } else { patience.without_z3 }
        })
    }

    /// Tells the worker that its result is no longer wanted.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Ordering::Relaxed);
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Ordering::Relaxed)
    }
}

#[test]
fn only_one_long_task_runs_out_of_patience() {
    let (watch, rulebook) = (Watch::default(), Arc::default());
    let patience = Patience { without_z3: 3, with_z3: 10 };
    let ticks = |check, count| {
        let hung =
            watch.during(7, check, &rulebook, || (0..count).find_map(|_| watch.tick(patience)));
        hung.map(|task| (task.case, task.check))
    };
    assert_eq!([ticks(Check::Findings, 2), ticks(Check::Findings, 2)], [None; 2]);
    assert!(watch.tick(patience).is_none());
    assert!(ticks(Check::Crosscheck, 9).is_none());
    assert_eq!(ticks(Check::Findings, 3), Some((7, Check::Findings)));
    assert_eq!(
        [9, 10].map(|count| ticks(Check::SelfDiff, count)),
        [None, Some((7, Check::SelfDiff))]
    );
}
