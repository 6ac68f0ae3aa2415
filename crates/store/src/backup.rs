//! Whole copies of the data file.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Context, Environment, Result, Seq};
use progress::Stage;
use rusqlite::{Connection, OpenFlags, backup::Backup};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Reader, Store, file, migrate, sql::problem};

/// How much a data file holds, and whose it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Summary {
    pub environment: String,
    pub station: String,
    /// See [`Reader::origin`].
    pub origin: String,
    pub events: Seq,
    pub requests: i64,
    /// Requests that were not settled.
    pub open: i64,
}

impl Reader<'_> {
    /// It reads a file of any format.
    pub fn summary(&self) -> Result<Summary> {
        Ok(Summary {
            environment: self.rows("SELECT environment FROM station", [], |row| row.get(0))?.pop().unwrap_or_default(),
            station: self.station_id()?,
            origin: self.origin()?,
            events: self.last_seq()?,
            requests: self.count("SELECT count(*) FROM requests", [])?,
            open: self.count("SELECT count(*) FROM requests WHERE open", [])?,
        })
    }
}

/// A private copy to work on, which is deleted when this is dropped.
pub struct Snapshot(PathBuf);

impl Snapshot {
    /// An empty file, in place of any that a crash left.
    pub fn new(path: PathBuf) -> Result<Self> {
        Store::delete(&path);
        file::create_private(&path).map(|_| Self(path))
    }

    /// Fills it from a data file, in one step, so that it is of one moment however busy the station is.
    pub fn copy_from(&self, source: &Path) -> Result<()> {
        self.fill(&open_to_read(source)?)
    }

    fn fill(&self, source: &Connection) -> Result<()> {
        progress::begin(Stage::Copying);
        let write = || {
            let mut target = Connection::open(&self.0)?;
            target.execute_batch("PRAGMA synchronous = OFF")?;
            Backup::new(source, &mut target)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)?;
            target.execute_batch("PRAGMA journal_mode = DELETE")
        };
        write().map_err(problem)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// In the latest format. All that is written to it is in the file once the store is dropped.
    pub fn open(&self, environment: Environment) -> Result<Store> {
        let store = Store::open(&self.0, environment);
        (1..migrate::MIGRATIONS.len()).for_each(|format| Store::delete(&migrate::before_migration(&self.0, format)));
        store
    }

    /// Gives it a lasting name.
    pub(crate) fn keep_as(self, path: &Path) -> Result<()> {
        let file = file::create_private(&self.0)?;
        let synced = file.sync_all();
        drop(file);
        synced.and_then(|()| fs::rename(&self.0, path)).context(Code::FileUnwritable.with("path", path.display()))
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        Store::delete(&self.0);
    }
}

/// Makes a copy that appears under its name only once it is complete.
pub(crate) fn copy(source: &Connection, to: &Path) -> Result<()> {
    let snapshot = Snapshot::new(to.with_extension(format!("partial-{}", std::process::id())))?;
    snapshot.fill(source)?;
    snapshot.keep_as(to)
}

pub(crate) fn open_to_read(path: &Path) -> Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .context(Code::FileUnreadable.with("path", path.display()))
}

impl Store {
    /// Looks at a data file without changing it.
    pub fn peek<T>(path: &Path, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        look(&Reader(&open_to_read(path)?))
    }

    /// Deletes a data file that nothing has open.
    pub fn delete(path: &Path) {
        let _ = fs::remove_file(path);
        Self::delete_log(path);
    }

    /// Deletes what SQLite keeps beside one.
    pub fn delete_log(path: &Path) {
        ["-wal", "-shm", "-journal"].into_iter().for_each(|ending| drop(fs::remove_file(beside(path, ending))));
    }
}

pub(crate) fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
