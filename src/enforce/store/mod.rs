//! What enforcement remembers: nonces, spends, history, pending approvals and uncertain outcomes.

mod memory;
mod records;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

pub use memory::MemoryStore;
pub use records::{Cell, Charge, Intent, Pending, Uncertain};
#[cfg(feature = "sqlite")]
pub use sqlite::SqliteStore;

use super::Failure;

/// How many calls of one principal may await approval. Beyond that, the oldest are forgotten.
const MOST_PENDING: usize = 256;

/// A store that cannot do what it is asked.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The file is some other program's.
    #[error("it is not a ruleproof store")]
    Foreign,
    /// A later release wrote it.
    #[error("the store has schema version {0}, which only a later ruleproof can open")]
    Newer(i64),
    /// Reading or writing failed.
    #[error("the store failed: {0}")]
    Failed(Failure),
}

/// The memory of an [`Adapter`](super::Adapter). Every method is atomic.
pub trait Store: Send + Sync {
    /// Locks out every other writer until the transaction ends.
    fn begin(&self) -> Result<Box<dyn Transaction + '_>, StoreError>;

    /// Ends a started call. With a `failure`, its outcome is uncertain.
    fn settle(&self, id: i64, failure: Option<&str>) -> Result<(), StoreError>;

    /// The calls whose executor failed or whose process died, oldest first.
    fn uncertain(&self) -> Result<Vec<Uncertain>, StoreError>;

    /// Closes an uncertain call, if `id` is one. If it did not happen, its spend, history and nonces are
    /// given back.
    fn reconcile(&self, id: i64, happened: bool) -> Result<Option<Uncertain>, StoreError>;

    /// The calls that await approval, by number.
    fn pending(&self) -> Result<BTreeMap<i64, Pending>, StoreError>;

    /// Keeps approvals for the retry of a pending call, and says whether `id` is one. They are verified
    /// when they are used.
    fn grant(&self, id: i64, approvals: &[Value]) -> Result<bool, StoreError>;
}

/// An exclusive view of a store, which ends with at most one change. Dropping it changes nothing.
pub trait Transaction {
    /// The total of an account, calls that are running or uncertain included.
    fn spent(&self, account: &str) -> Result<f64, StoreError>;

    /// Whether a call has used this nonce.
    fn is_consumed(&self, nonce: &str) -> Result<bool, StoreError>;

    /// The approvals that were granted to the call with this key.
    fn approvals(&self, key: &str) -> Result<Vec<Value>, StoreError>;

    /// The cells of one history.
    fn cells(&self, owner: &str) -> Result<Vec<Cell>, StoreError>;

    /// How many entries a cell has in a span of milliseconds.
    fn count(&self, cell: &Cell, span: &RangeInclusive<i64>) -> Result<u64, StoreError>;

    /// The times of the last `most` of those, latest first.
    fn latest(
        &self,
        cell: &Cell,
        span: &RangeInclusive<i64>,
        most: u64,
    ) -> Result<Vec<i64>, StoreError>;

    /// Durably records that a call is about to run, and numbers it.
    fn start(self: Box<Self>, intent: &Intent) -> Result<i64, StoreError>;

    /// Records that the call with this key awaits approval, and adds `entries` to the history. The same
    /// key keeps its number for as long as it is pending.
    fn pause(
        self: Box<Self>,
        key: &str,
        pending: &Pending,
        entries: &[Cell],
    ) -> Result<i64, StoreError>;
}

/// Opens a file to append to. If it has to be created, only its owner can read it.
#[cfg(feature = "sqlite")]
pub(super) fn private_file() -> std::fs::OpenOptions {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true);
    options
}
