//! One write transaction on the database.

use std::iter::repeat_n;
use std::ops::RangeInclusive;
use std::sync::MutexGuard;

use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row, params};
use serde_json::Value;

use crate::enforce::store::MOST_PENDING;
use crate::enforce::{Cell, Intent, Pending, StoreError, Transaction};
use crate::values::Timestamp;

/// What a commit survives.
#[derive(Clone, Copy)]
pub(super) enum Durability {
    /// A power cut.
    Synced,
    /// The death of the process.
    Lazy,
}

/// Holds the database's write lock, and rolls back unless it is committed.
pub(super) struct Writing<'s> {
    connection: MutexGuard<'s, Connection>,
    slot: i64,
}

impl<'s> Writing<'s> {
    pub fn begin(
        connection: MutexGuard<'s, Connection>,
        slot: i64,
        durability: Durability,
    ) -> Result<Self, StoreError> {
        let writing = Self { connection, slot };
        writing.connection.execute_batch(match durability {
            Durability::Synced => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            Durability::Lazy => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
        })?;
        Ok(writing)
    }

    pub fn commit(self) -> Result<(), StoreError> {
        self.run("COMMIT", [])
    }

    pub fn run(&self, sql: &str, params: impl Params) -> Result<(), StoreError> {
        self.connection.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        self.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    /// The one value of a query that gives at most one.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>, StoreError> {
        Ok(self.rows(sql, params, |row| Ok(row.get(0)?))?.pop())
    }

    pub fn give_back(&self, intent: &Intent) -> Result<(), StoreError> {
        for nonce in &intent.nonces {
            self.run("DELETE FROM nonces WHERE nonce = ?", [nonce])?;
        }
        for charge in &intent.charges {
            let sql = "UPDATE totals SET total = max(total - ?, 0.0) WHERE account = ?";
            self.run(sql, params![charge.amount, charge.account])?;
        }
        self.add_entries(&intent.entries, intent.at, -1)
    }

    fn add_entries(&self, entries: &[Cell], at: Timestamp, change: i64) -> Result<(), StoreError> {
        for cell in entries {
            let id = match self.cell_id(cell)? {
                Some(id) => id,
                None => {
                    let sql = "INSERT INTO cells (owner, tool, scope) VALUES (?, ?, ?)";
                    self.run(sql, [&cell.owner, &cell.tool, &cell.scope])?;
                    self.connection.last_insert_rowid()
                }
            };
            let before = self.so_far(id, at.millis())?;
            self.run(
                "INSERT OR IGNORE INTO history VALUES (?, ?, 0, ?)",
                [id, at.millis(), before],
            )?;
            // This is one row, unless the clock went back or an old entry is withdrawn.
            self.run(
                "UPDATE history SET so_far = so_far + ?3, here = here + ?3 * (at = ?2)
                 WHERE cell = ?1 AND at >= ?2",
                [id, at.millis(), change],
            )?;
        }
        Ok(())
    }

    fn cell_id(&self, cell: &Cell) -> Result<Option<i64>, StoreError> {
        let sql = "SELECT id FROM cells WHERE owner = ? AND tool = ? AND scope = ?";
        self.value(sql, [&cell.owner, &cell.tool, &cell.scope])
    }

    /// How many entries a cell has up to and including `at`.
    fn so_far(&self, cell: i64, at: i64) -> Result<i64, StoreError> {
        let sql = "SELECT so_far FROM history WHERE cell = ? AND at <= ? ORDER BY at DESC LIMIT 1";
        Ok(self.value(sql, [cell, at])?.unwrap_or_default())
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        if !self.connection.is_autocommit() {
            // If this fails, so does the next BEGIN, which blocks its call.
            let _ = self.run("ROLLBACK", []);
        }
    }
}

impl Transaction for Writing<'_> {
    fn spent(&self, account: &str) -> Result<f64, StoreError> {
        Ok(self.value("SELECT total FROM totals WHERE account = ?", [account])?.unwrap_or_default())
    }

    fn is_consumed(&self, nonce: &str) -> Result<bool, StoreError> {
        Ok(self.value::<i64>("SELECT 1 FROM nonces WHERE nonce = ?", [nonce])?.is_some())
    }

    fn approvals(&self, key: &str) -> Result<Vec<Value>, StoreError> {
        self.rows("SELECT approval FROM approvals WHERE key = ? ORDER BY wait", [key], |row| {
            Ok(crate::json::parse(row.get::<_, String>(0)?.as_bytes())?)
        })
    }

    fn cells(&self, owner: &str) -> Result<Vec<Cell>, StoreError> {
        self.rows(
            "SELECT tool, scope FROM cells WHERE owner = ? ORDER BY tool, scope",
            [owner],
            |row| Ok(Cell { owner: owner.into(), tool: row.get(0)?, scope: row.get(1)? }),
        )
    }

    fn count(&self, cell: &Cell, span: &RangeInclusive<i64>) -> Result<u64, StoreError> {
        let Some(id) = self.cell_id(cell)? else { return Ok(0) };
        Ok(self.so_far(id, *span.end())?.abs_diff(self.so_far(id, span.start().saturating_sub(1))?))
    }

    fn latest(
        &self,
        cell: &Cell,
        span: &RangeInclusive<i64>,
        most: u64,
    ) -> Result<Vec<i64>, StoreError> {
        let Some(id) = self.cell_id(cell)? else { return Ok(Vec::new()) };
        let moments = self.rows(
            "SELECT at, here FROM history WHERE cell = ? AND at BETWEEN ? AND ? AND here > 0
             ORDER BY at DESC LIMIT ?",
            [id, *span.start(), *span.end(), most as i64],
            |row| Ok(repeat_n(row.get::<_, i64>(0)?, row.get::<_, u32>(1)? as usize)),
        )?;
        Ok(moments.into_iter().flatten().take(most as usize).collect())
    }

    fn start(self: Box<Self>, intent: &Intent) -> Result<i64, StoreError> {
        for nonce in &intent.nonces {
            self.run("INSERT INTO nonces VALUES (?)", [nonce])?;
        }
        for charge in &intent.charges {
            let sql =
                "INSERT INTO totals VALUES (?1, ?2) ON CONFLICT DO UPDATE SET total = total + ?2";
            self.run(sql, params![charge.account, charge.amount])?;
        }
        self.add_entries(&intent.entries, intent.at, 1)?;
        self.run("DELETE FROM pending WHERE key = ?", [&intent.answers])?;
        let sql = "INSERT INTO calls (slot, intent) VALUES (?, ?)";
        self.run(sql, params![self.slot, serde_json::to_string(intent)?])?;
        let id = self.connection.last_insert_rowid();
        self.commit().map(|()| id)
    }

    fn pause(
        self: Box<Self>,
        key: &str,
        pending: &Pending,
        entries: &[Cell],
    ) -> Result<i64, StoreError> {
        self.add_entries(entries, pending.at, 1)?;
        let Pending { at, principal, participant, call, requests } = pending;
        let known: Option<i64> = self.value("SELECT id FROM pending WHERE key = ?", [key])?;
        let (requests, arguments) =
            (serde_json::to_string(requests)?, serde_json::to_string(call.arguments())?);
        self.run(
            "REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                known,
                key,
                at.millis(),
                principal,
                participant,
                call.name(),
                requests,
                arguments
            ],
        )?;
        let id = self.connection.last_insert_rowid();
        self.run(
            "DELETE FROM pending WHERE id IN
             (SELECT id FROM pending WHERE principal = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            params![principal, MOST_PENDING as i64],
        )?;
        self.commit().map(|()| id)
    }
}
