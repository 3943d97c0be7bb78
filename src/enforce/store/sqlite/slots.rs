//! Tells a running call from one whose process died.
//!
//! Each open store locks one numbered file and marks its calls with that number. The system drops the
//! lock when the process ends, however it ends, so calls in a slot that can be locked are nobody's.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::enforce::store::private_file;

/// The folder of lock files beside a database.
#[derive(Debug)]
pub(super) struct Slots(PathBuf);

/// A slot that this process holds.
#[derive(Debug)]
pub(super) struct Slot {
    pub number: i64,
    _lock: File,
}

impl Slots {
    pub fn beside(database: &Path) -> io::Result<Self> {
        let mut folder = database.as_os_str().to_owned();
        folder.push("-locks");
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        Ok(Self(folder.into()))
    }

    /// Waits until no other process is opening the database.
    pub fn lock_opening(&self) -> io::Result<File> {
        let file = private_file().open(self.0.join("opening"))?;
        file.lock()?;
        Ok(file)
    }

    /// The slot, unless somebody holds it.
    pub fn try_take(&self, number: i64) -> io::Result<Option<Slot>> {
        let file = private_file().open(self.0.join(number.to_string()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Slot { number, _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn take_any(&self) -> io::Result<Slot> {
        let taken = (0..i64::MAX).find_map(|number| self.try_take(number).transpose());
        taken.unwrap_or_else(|| Err(io::Error::other("every slot is taken")))
    }
}
