//! Reading a data file that may be damaged anywhere. Nothing here fails: what cannot be read is absent.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::Path,
};

use domain::{Attachment, Environment, Request, RequestId, Result, Seq, Tag, Tid};
use rusqlite::{Connection, types::Value};

use crate::{
    Link, Reader, Snapshot,
    backup::{beside, open_to_read},
    migrate,
};

/// Where the end of the journal is unknown, this many missing events in a row are taken for it.
const LONGEST_GAP: Seq = 2000;
const PAGE_SIZE: usize = 4096;

pub(crate) struct Wreck {
    connection: Connection,
    /// What the connection reads, unless that is the file itself.
    _copy: Option<Snapshot>,
}

/// As many of a table's rows as can be read.
pub(crate) struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    pub is_whole: bool,
}

impl Rows {
    /// Drops the rows that are not sound. `is_sound` is given a row's text, by column.
    pub fn retain(&mut self, is_sound: impl for<'r> Fn(&dyn Fn(&str) -> Option<&'r str>) -> bool) {
        let count = self.rows.len();
        self.rows.retain(|row| {
            is_sound(&|name| match row.get(self.columns.iter().position(|column| column == name)?)? {
                Value::Text(text) => Some(text.as_str()),
                _ => None,
            })
        });
        self.is_whole &= self.rows.len() == count;
    }
}

impl Wreck {
    /// `backup` is a sound file of the same station, in the latest format.
    pub fn open(path: &Path, environment: Environment, backup: &Path) -> Option<Self> {
        fs::metadata(path).ok().filter(|file| file.len() > 0)?;
        let backup_file = Self { connection: connect(backup)?, _copy: None };
        let itself = connect(path).map(|connection| Self { connection, _copy: None });
        if itself.as_ref().is_some_and(|file| file.schema() == backup_file.schema()) {
            return itself;
        }
        let copy = Snapshot::new(path.with_extension("salvaging.db")).ok()?;
        fs::copy(path, copy.path()).ok()?;
        let _ = fs::copy(beside(path, "-wal"), beside(copy.path(), "-wal"));
        let format = itself.and_then(|file| file.reader().count("PRAGMA user_version", []).ok());
        if format.is_some_and(|format| (1..migrate::MIGRATIONS.len() as i64).contains(&format)) {
            // One that is too damaged to migrate still has its journal.
            let _ = copy.open(environment);
        } else {
            let sql = "SELECT pageno FROM dbstat WHERE name = 'sqlite_schema'";
            graft(backup, &backup_file.reader().rows(sql, [], |row| row.get(0)).ok()?, copy.path()).ok()?;
        }
        Some(Self { connection: connect(copy.path())?, _copy: Some(copy) })
    }

    fn schema(&self) -> Option<Vec<String>> {
        let sql = "SELECT type || name || sql FROM sqlite_schema WHERE type = 'table' ORDER BY name";
        self.reader().rows(sql, [], |row| row.get(0)).ok()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader(&self.connection)
    }

    pub fn link(&self, seq: Seq) -> Option<Link> {
        self.reader().links("WHERE seq = ?1", [seq]).ok()?.pop()
    }

    /// The number of the last event that anything in the file tells of, looking from `known` on.
    pub fn end(&self, known: Seq) -> Seq {
        let is_there = |seq: &Seq| self.link(*seq).is_some() || self.request(*seq).is_some();
        let mut end = known;
        while let Some(next) = (end + 1..=end + LONGEST_GAP).find(is_there) {
            end = next;
        }
        end
    }

    pub fn request(&self, id: RequestId) -> Option<Request> {
        self.reader().request(id).ok().filter(|request| request.id == id)
    }

    pub fn tag(&self, tid: &Tid) -> Option<Tag> {
        self.reader().tag(tid).ok().flatten().filter(|tag| tag.tid == *tid)
    }

    /// Its salt and bytes, which are both empty if it was erased.
    pub fn attachment(&self, attachment: &Attachment) -> Option<(Vec<u8>, Vec<u8>)> {
        self.reader().salted(attachment).ok()?
    }

    /// Reads from both ends, so that one damaged page costs only its own rows.
    pub fn rows(&self, table: &str) -> Rows {
        let mut found = Rows { columns: Vec::new(), rows: Vec::new(), is_whole: false };
        for order in ["ASC", "DESC"] {
            if !found.is_whole {
                found.is_whole =
                    self.scan(&format!("SELECT * FROM {table} ORDER BY rowid {order}"), &mut found).unwrap_or(false);
            }
        }
        found
    }

    fn scan(&self, sql: &str, found: &mut Rows) -> Result<bool, rusqlite::Error> {
        let mut select = self.connection.prepare(sql)?;
        found.columns = select.column_names().map(str::to_owned).collect();
        let (mut rows, mut is_whole) = (select.query([])?, true);
        while let Some(row) = rows.next()? {
            let cells = (0..found.columns.len()).map(|index| row.get(index)).collect::<Result<_, _>>();
            is_whole &= cells.map(|cells| found.rows.push(cells)).is_ok();
        }
        Ok(is_whole)
    }
}

fn connect(path: &Path) -> Option<Connection> {
    let connection = open_to_read(path).ok()?;
    // With this, SQLite passes over a damaged line of the schema, and reads a file that was cut short.
    connection.execute_batch("PRAGMA writable_schema = ON; PRAGMA cell_size_check = ON").ok()?;
    connection.prepare("SELECT * FROM events").ok()?;
    Some(connection)
}

/// Lays these pages of one file over another's. Those of the schema are the same in every copy of a data file.
fn graft(from: &Path, pages: &[u32], to: &Path) -> std::io::Result<()> {
    let (mut from, mut to) = (File::open(from)?, File::options().write(true).open(to)?);
    for number in pages {
        let (place, mut page) = (SeekFrom::Start(u64::from(number - 1) * PAGE_SIZE as u64), [0; PAGE_SIZE]);
        from.seek(place).and_then(|_| from.read_exact(&mut page))?;
        if *number == 1 {
            // With no count of pages in the header, SQLite goes by the size of the file.
            page[28..32].fill(0);
        }
        to.seek(place).and_then(|_| to.write_all(&page))?;
    }
    Ok(())
}
