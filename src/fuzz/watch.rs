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
        *self.task() =
            (!check.asks_z3()).then(|| Task { case, check, rulebook: rulebook.clone(), ticks: 0 });
        let result = work();
        *self.task() = None;
        result
    }

    /// Counts a tick against the task, and gives it up once it has had `patience` of them.
    pub fn tick(&self, patience: u64) -> Option<Task> {
        self.task().take_if(|task| {
            task.ticks += 1;
            task.ticks >= patience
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
    let ticks =
        |check, count| watch.during(7, check, &rulebook, || (0..count).find_map(|_| watch.tick(3)));
    assert!(ticks(Check::Findings, 2).or(ticks(Check::Findings, 2)).or(watch.tick(1)).is_none());
    assert!(ticks(Check::Crosscheck, 9).is_none());
    assert_eq!(
        ticks(Check::Findings, 3).map(|task| (task.case, task.check)),
        Some((7, Check::Findings))
    );
}
