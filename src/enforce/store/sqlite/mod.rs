//! The durable store.

mod slots;
mod writing;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Row, params};
use serde_json::Value;

use self::slots::{Slot, Slots};
use self::writing::{Durability, Writing};
use super::records::wait_of;
use super::{Pending, Store, StoreError, Transaction, Uncertain, private_file};
use crate::enforce::{MalformedCall, ToolCall};
use crate::json;
use crate::values::Timestamp;

/// "rule" in ASCII.
const APPLICATION_ID: i64 = 0x7275_6c65;
const SCHEMA_VERSION: i64 = 1;

/// How long to wait for other processes before failing, which blocks the call.
const PATIENCE: Duration = Duration::from_secs(30);

/// A [`Store`] in an SQLite file, safe across threads and the processes of one machine.
///
/// An intent is on the disk before its executor starts. If the process then dies, the call is uncertain.
#[derive(Debug)]
pub struct SqliteStore {
    connection: Mutex<Connection>,
    slots: Slots,
    slot: Slot,
}

impl SqliteStore {
    /// Opens the store at `path`, or creates one that only its owner can read.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        // Closing any descriptor of a database drops this process's locks on it, so open only a new one.
        static CREATING: Mutex<()> = Mutex::new(());
        let creating = CREATING.lock().unwrap_or_else(PoisonError::into_inner);
        match private_file().create_new(true).open(path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error.into()),
            created => drop(created),
        }
        drop(creating);

        // Every name of the file must lead to the same locks.
        let path = path.canonicalize()?;
        let slots = Slots::beside(&path)?;
        let _opening = slots.lock_opening()?;
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(32);
        prepare_schema(&connection)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON")?;
        let store = Self { connection: connection.into(), slot: slots.take_any()?, slots };
        let writing = store.write(Durability::Lazy)?;
        abandon(&writing, &store.slot)?;
        writing.commit()?;
        Ok(store)
    }

    fn write(&self, durability: Durability) -> Result<Writing<'_>, StoreError> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        Writing::begin(connection, self.slot.number, durability)
    }

    /// Like [`write`](Self::write), with the calls of dead processes made uncertain first.
    fn write_after_sweep(&self) -> Result<Writing<'_>, StoreError> {
        let writing = self.write(Durability::Synced)?;
        let sql = "SELECT DISTINCT slot FROM calls WHERE slot IS NOT NULL";
        for number in writing.rows(sql, [], |row| Ok(row.get(0)?))? {
            if let Some(slot) = self.slots.try_take(number)? {
                abandon(&writing, &slot)?;
            }
        }
        Ok(writing)
    }
}

fn prepare_schema(connection: &Connection) -> Result<(), StoreError> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match connection.query_row(sql, [], |row| <(i64, i64, i64)>::try_from(row))? {
        (APPLICATION_ID, SCHEMA_VERSION, _) => Ok(()),
        (APPLICATION_ID, version, _) if version > SCHEMA_VERSION => Err(StoreError::Newer(version)),
        (0, 0, 0) => Ok(connection.execute_batch(&format!(
            "BEGIN; {}
             PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}; COMMIT",
            include_str!("schema.sql")
        ))?),
        _ => Err(StoreError::Foreign),
    }
}

/// Makes uncertain whatever the slot's last holder left running.
fn abandon(writing: &Writing<'_>, slot: &Slot) -> Result<(), StoreError> {
    writing.run("UPDATE calls SET slot = NULL WHERE slot = ?", [slot.number])
}

fn read_uncertain(row: &Row<'_>) -> Result<Uncertain, StoreError> {
    let intent = serde_json::from_str(&row.get::<_, String>("intent")?)?;
    Ok(Uncertain { id: row.get("id")?, intent, cause: row.get("cause")? })
}

fn read_pending(row: &Row<'_>) -> Result<Pending, StoreError> {
    let text = |column| row.get::<_, String>(column);
    let Value::Object(arguments) = json::parse(text("arguments")?.as_bytes())? else {
        return Err(MalformedCall::NoObject.into());
    };
    Ok(Pending {
        at: Timestamp::from_millis(row.get("at")?).unwrap_or(Timestamp::EPOCH),
        principal: text("principal")?,
        participant: text("participant")?,
        call: ToolCall::new(&text("tool")?, arguments)?,
        requests: serde_json::from_str(&text("requests")?)?,
    })
}

impl Store for SqliteStore {
    fn begin(&self) -> Result<Box<dyn Transaction + '_>, StoreError> {
        Ok(Box::new(self.write(Durability::Synced)?))
    }

    fn settle(&self, id: i64, failure: Option<&str>) -> Result<(), StoreError> {
        // If a power cut loses this, the call is uncertain, which errs on the safe side.
        let writing = self.write(Durability::Lazy)?;
        match failure {
            Some(cause) => writing
                .run("UPDATE calls SET slot = NULL, cause = ? WHERE id = ?", params![cause, id]),
            None => writing.run("DELETE FROM calls WHERE id = ?", [id]),
        }?;
        writing.commit()
    }

    fn uncertain(&self) -> Result<Vec<Uncertain>, StoreError> {
        let writing = self.write_after_sweep()?;
        let calls = writing.rows(
            "SELECT * FROM calls WHERE slot IS NULL ORDER BY id",
            [],
            read_uncertain,
        )?;
        writing.commit().map(|()| calls)
    }

    fn reconcile(&self, id: i64, happened: bool) -> Result<Option<Uncertain>, StoreError> {
        let writing = self.write_after_sweep()?;
        let sql = "DELETE FROM calls WHERE id = ? AND slot IS NULL RETURNING *";
        let call = writing.rows(sql, [id], read_uncertain)?.pop();
        if let Some(call) = call.as_ref().filter(|_| !happened) {
            writing.give_back(&call.intent)?;
        }
        writing.commit().map(|()| call)
    }

    fn pending(&self) -> Result<BTreeMap<i64, Pending>, StoreError> {
        let numbered = |row: &Row<'_>| Ok((row.get("id")?, read_pending(row)?));
        Ok(self
            .write(Durability::Lazy)?
            .rows("SELECT * FROM pending", [], numbered)?
            .into_iter()
            .collect())
    }

    fn grant(&self, id: i64, approvals: &[Value]) -> Result<bool, StoreError> {
        let writing = self.write(Durability::Synced)?;
        let found = writing.rows("SELECT * FROM pending WHERE id = ?", [id], read_pending)?.pop();
        let Some(mut pending) = found else { return Ok(false) };
        for approval in approvals {
            writing.run(
                "REPLACE INTO approvals SELECT key, ?, ? FROM pending WHERE id = ?",
                params![wait_of(approval), approval.to_string(), id],
            )?;
        }
        pending.strike(approvals);
        if pending.requests.is_empty() {
            writing.run("DELETE FROM pending WHERE id = ?", [id])?;
        } else {
            let requests = serde_json::to_string(&pending.requests)?;
            writing.run("UPDATE pending SET requests = ? WHERE id = ?", params![requests, id])?;
        }
        writing.commit().map(|()| true)
    }
}

macro_rules! failures_of_the_store {
    ($($error:ty),+) => {$(
        impl From<$error> for StoreError {
            fn from(error: $error) -> Self {
                Self::Failed(error.into())
            }
        }
    )+};
}

failures_of_the_store!(rusqlite::Error, io::Error, serde_json::Error, json::Error, MalformedCall);
