//! Works on a stream's batches on all cores, with one part of each batch's work done in stream order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::{Batch, StreamError};

/// Calls `work` on every batch, in parallel. Each call ends by taking its [`Turn`] at `state`, and
/// turns come in stream order, so neither the result nor the error depends on the number of threads.
pub fn in_order<S: Send, E: Send + From<StreamError>>(
    batches: impl Iterator<Item = Result<Batch, StreamError>> + Send,
    state: S,
    work: impl Fn(&Batch, Turn<'_, S, E>) -> TurnTaken + Sync,
) -> Result<S, E> {
    let batches = Mutex::new(batches.enumerate());
    let queue = Queue {
        desk: Mutex::new(Desk { serving: 0, state, failure: None }),
        called: Condvar::new(),
    };
    let worker = || {
        loop {
            let Some((number, batch)) = lock(&batches).next() else { break };
            let turn = Turn { queue: &queue, number };
            let TurnTaken { go_on } = match batch {
                Ok(batch) => work(&batch, turn),
                Err(error) => turn.take(|_| Err(error.into())),
            };
            if !go_on {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(worker);
        }
        worker();
    });
    let desk = queue.desk.into_inner().unwrap_or_else(PoisonError::into_inner);
    desk.failure.map_or(Ok(desk.state), Err)
}

struct Queue<S, E> {
    desk: Mutex<Desk<S, E>>,
    called: Condvar,
}

struct Desk<S, E> {
    serving: usize,
    state: S,
    failure: Option<E>,
}

impl<S, E> Queue<S, E> {
    fn wait_for(&self, number: usize) -> MutexGuard<'_, Desk<S, E>> {
        self.called
            .wait_while(lock(&self.desk), |desk| desk.serving != number)
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// A batch's place in the queue for the shared state.
pub struct Turn<'a, S, E> {
    queue: &'a Queue<S, E>,
    number: usize,
}

/// Proof that a [`Turn`] was taken.
pub struct TurnTaken {
    go_on: bool,
}

impl<S, E> Turn<'_, S, E> {
    /// Waits for all earlier batches, then calls `update` unless one of them failed.
    pub fn take(self, update: impl FnOnce(&mut S) -> Result<(), E>) -> TurnTaken {
        let mut desk = self.queue.wait_for(self.number);
        if desk.failure.is_none() {
            desk.failure = update(&mut desk.state).err();
        }
        TurnTaken { go_on: desk.failure.is_none() }
    }
}

// On drop, so that a worker that panics does not leave the others waiting.
impl<S, E> Drop for Turn<'_, S, E> {
    fn drop(&mut self) {
        self.queue.wait_for(self.number).serving += 1;
        self.queue.called.notify_all();
    }
}

/// A poisoned lock means a panic, which the thread scope raises once every worker has stopped.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
