//! Copies of the data file, and coming back from one without sending anything twice.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{
    Code, Context, Environment, Event, Fact, Result,
    request::{Change, State},
};
use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, backup::Backup, types::Value};
use serde::Serialize;
use ts_rs::TS;

use crate::{Reader, Store, Writer, file, migrate, sql::problem};

/// Tables with no history, whose rows in the replaced file are newer than the backup's.
const SIDE_TABLES: [&str; 7] = ["attachments", "contracts", "notes", "accounts", "fleets", "listings", "forms"];

#[derive(Debug, Serialize, TS)]
pub struct Restored {
    /// Events after the backup that were recovered from the replaced file.
    pub salvaged: i64,
    /// Changes that may have been sent after the last event recovered.
    pub in_doubt: usize,
    /// Where the replaced file was put.
    pub replaced: Option<PathBuf>,
}

/// Makes a private, whole copy, which appears under its name only once it is complete.
pub(crate) fn copy(source: &Connection, to: &Path) -> Result<()> {
    let unwritable = || Code::FileUnwritable.with("path", to.display());
    let partial = to.with_extension(format!("partial-{}", std::process::id()));
    file::create_private(&partial)?.set_len(0).context(unwritable())?;
    let write = || {
        let mut target = Connection::open(&partial)?;
        // In one step, so that it is one snapshot however busy the station is.
        Backup::new(source, &mut target)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)?;
        target.execute_batch("PRAGMA journal_mode = DELETE")
    };
    let copied = write().map_err(problem).and_then(|()| fs::rename(&partial, to).context(unwritable()));
    copied.inspect_err(|_| drop(fs::remove_file(&partial)))
}

fn open_to_read(path: &Path) -> Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .context(Code::FileUnreadable.with("path", path.display()))
}

impl Store {
    pub fn back_up(&self, to: &Path) -> Result<()> {
        copy(&open_to_read(&self.path)?, to)
    }

    /// Looks at a data file or a backup without changing it.
    pub fn peek<T>(path: &Path, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        look(&Reader(&open_to_read(path)?))
    }

    /// Notes which machine the file is on. One that comes from another counts as restored, since the original may go on.
    pub fn settle_on(&mut self, machine: &str, now: Timestamp) -> Result<()> {
        let machine = hex::encode(&openssl::sha::sha256(machine.as_bytes())[..8]);
        let known = |reader: &Reader| {
            Ok(reader.rows("SELECT machine FROM station", [], |row| row.get::<_, Option<String>>(0))?.pop().flatten())
        };
        if self.read(known)?.as_ref() != Some(&machine) {
            self.write(None, now, |writer| {
                if known(writer)?.is_some_and(|known| known != machine) {
                    begin_anew(writer, 0, false)?;
                }
                writer.run("UPDATE station SET machine = ?1", [&machine])
            })?;
            *self = Self::open(&self.path.clone(), self.environment)?;
        }
        Ok(())
    }

    /// Puts `backup` in the place of the file at `path`, which no process may have open.
    pub fn restore(
        path: &Path,
        environment: Environment,
        backup: &Path,
        by: Option<&str>,
        now: Timestamp,
    ) -> Result<Restored> {
        let draft = path.with_extension("restoring.db");
        remove(&draft);
        copy(&open_to_read(backup)?, &draft)?;
        let rebuild = || {
            let store = Self::open(&draft, environment)?;
            // The backup itself is the copy from before any migration.
            (1..migrate::MIGRATIONS.len()).for_each(|format| remove(&migrate::before_migration(&draft, format)));
            store.read(|reader| reader.audit())?;
            // In the latest format, where it still opens, so that its tables can be compared and carried over.
            if path.exists() {
                let _ = Self::open(path, environment);
            }
            let old = open_to_read(path);
            store.write(by, now, |writer| {
                let (salvaged, whole) = old.as_ref().map_or(Ok((0, false)), |old| salvage(writer, &Reader(old)))?;
                writer.mark_all_fitted()?;
                Ok((salvaged, begin_anew(writer, salvaged, whole)?))
            })
        };
        let (salvaged, in_doubt) = rebuild().inspect_err(|_| remove(&draft))?;

        let kept = path.with_extension(format!("replaced-{}.db", now.strftime("%Y%m%dT%H%M%S%.3f")));
        let replaced = path.exists().then_some(kept.clone());
        // The old file gets its second name first and the new one takes its place last, so there is always a data file.
        if replaced.is_some() {
            fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop)).context(Code::DataReadOnly)?;
        }
        for ending in ["-wal", "-shm"].into_iter().filter(|ending| beside(path, ending).exists()) {
            fs::rename(beside(path, ending), beside(&kept, ending)).context(Code::DataReadOnly)?;
        }
        fs::rename(&draft, path).context(Code::DataReadOnly)?;
        Ok(Restored { salvaged, in_doubt, replaced })
    }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub(crate) fn remove(path: &Path) {
    ["", "-wal", "-shm"].into_iter().for_each(|ending| drop(fs::remove_file(beside(path, ending))));
}

/// Carries over what the replaced file holds beyond the backup. Gives how many events, and whether that was all.
fn salvage(writer: &Writer, old: &Reader) -> Result<(i64, bool)> {
    let (start, mut hash) = writer.last_link()?.map(|link| (link.seq, link.hash)).unwrap_or_default();
    let station = |reader: &Reader| reader.rows("SELECT id FROM station", [], |row| row.get::<_, String>(0)).ok();
    let continues =
        old.links("WHERE seq = ?1", [start]).is_ok_and(|links| links.first().is_some_and(|link| link.hash == hash));
    if !(continues || (start == 0 && station(old) == station(writer))) {
        return Ok((0, false));
    }
    for table in SIDE_TABLES {
        copy_rows(old, writer, table)?;
    }
    let mut seq = start;
    loop {
        let link = match old.links("WHERE seq > ?1 ORDER BY seq LIMIT 1", [seq]).map(|mut links| links.pop()) {
            // A journal that lost its end would also seem to stop here, but its tables would not match it.
            Ok(None) => return Ok((seq - start, old.audit().is_ok())),
            Ok(Some(link)) if link.seq == seq + 1 && link.hash == link.hash_after(&hash) => link,
            _ => break,
        };
        let usable = writer.check_attachments_of(&link.body).and_then(|()| writer.apply(&link.entry()?, writer, None));
        if usable.is_err() {
            break;
        }
        writer.append(&link)?;
        (seq, hash) = (link.seq, link.hash);
    }
    Ok((seq - start, false))
}

/// Copies rows until the first that cannot be read.
fn copy_rows(old: &Reader, writer: &Writer, table: &str) -> Result<()> {
    // The backup's own attachments were verified, so only an erasure may change one.
    let newer = if table == "attachments" {
        format!("WHERE id > {} OR length(salt) = 0", writer.count("SELECT coalesce(max(id), 0) FROM attachments", [])?)
    } else {
        String::new()
    };
    let Ok(mut select) = old.0.prepare(&format!("SELECT * FROM {table} {newer}")) else { return Ok(()) };
    // By name, since the replaced file may be of an older format.
    let (names, columns) = (select.column_names().collect::<Vec<_>>().join(", "), select.column_count());
    let insert = format!("REPLACE INTO {table} ({names}) VALUES ({})", vec!["?"; columns].join(", "));
    let rows =
        select.query_map([], |row| (0..columns).map(|index| row.get(index)).collect::<rusqlite::Result<Vec<Value>>>());
    rows.into_iter()
        .flatten()
        .map_while(Result::ok)
        .try_for_each(|row| writer.run(&insert, rusqlite::params_from_iter(row)).map(drop))
}

/// Takes a new station id and, unless the journal is known to be whole, doubts every change that may have left since.
fn begin_anew(writer: &mut Writer, salvaged: i64, whole: bool) -> Result<usize> {
    let mut unsent = writer.open_requests()?;
    unsent.retain(|request| {
        !whole && matches!(request.state, State::Held | State::Queued | State::Sending | State::Exhausted)
    });
    let id = writer.rows("UPDATE station SET id = lower(hex(randomblob(8))) RETURNING id", [], |row| row.get(0))?.pop();
    writer.rename_station(id.ok_or(Code::DataDamaged)?);
    writer.record(Event::Station(Fact::Restored { salvaged }))?;
    unsent.iter().try_for_each(|request| writer.change_request(request, Change::Restored).map(drop))?;
    Ok(unsent.len())
}
