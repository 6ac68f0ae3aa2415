//! Checks that the file is what the journal says it should be.

use std::collections::BTreeSet;

use domain::{Code, Context, Entry, Event, Fact, Problem, Result, Seq};
use progress::{Meter, Stage};
use rusqlite::{Connection, types::Value};
use serde::Serialize;
use ts_rs::TS;

use crate::{Link, Reader, apply::DERIVED_TABLES, migrate, sql::problem};

#[derive(Debug, Serialize, TS)]
pub struct Audit {
    pub events: Seq,
    /// The last event's hash. Kept elsewhere, it proves later that no event up to it was rewritten.
    pub head: String,
}

impl Reader<'_> {
    /// Checks SQLite's own structure, the hash chain, every attachment, and that a replay gives the current state.
    pub fn audit(&self) -> Result<Audit> {
        self.check_structure("integrity_check")?;
        // An empty name gives a private temporary database that spills to disk.
        let scratch = Connection::open("").map_err(problem)?;
        scratch.execute_batch("BEGIN").map_err(problem)?;
        let replay = Reader(&scratch);
        migrate::run(&replay, migrate::MIGRATIONS)?;
        let mut emptied = self.emptied()?;
        let audit = self.check_journal(|entry, link| {
            if let Event::Station(Fact::Erased { attachments, .. } | Fact::Emptied { attachments }) = &entry.event {
                attachments.iter().for_each(|id| _ = emptied.remove(id));
            }
            Ok(replay.apply(entry, self, None)? == link.story)
        })?;
        if !emptied.is_empty() {
            return Err(Code::StateDiffers.with("table", "attachments"));
        }
        progress::begin(Stage::Checking);
        DERIVED_TABLES.iter().try_for_each(|table| self.check_same(&replay, table)).map(|()| audit)
    }

    /// Checks all that a restore needs of a backup, which is much quicker than a replay.
    pub fn check(&self) -> Result<()> {
        self.check_structure("quick_check")?;
        for table in ["listings", "facts", "tags", "requests", "installations"] {
            if self.count(&format!("SELECT EXISTS (SELECT * FROM {table} WHERE NOT json_valid(doc))"), [])? == 1 {
                return Err(Code::StateDiffers.with("table", table));
            }
        }
        self.check_journal(|_, _| Ok(true)).map(drop)
    }

    pub(crate) fn emptied(&self) -> Result<BTreeSet<i64>> {
        Ok(self.rows("SELECT id FROM attachments WHERE length(salt) = 0", [], |row| row.get(0))?.into_iter().collect())
    }

    fn check_structure(&self, pragma: &str) -> Result<()> {
        progress::begin(Stage::Checking);
        let findings = self.rows(&format!("PRAGMA {pragma}(5)"), [], |row| row.get::<_, String>(0))?;
        if findings == ["ok"] { self.check_seals() } else { Err(Code::DataDamaged.because(findings.join("; "))) }
    }

    /// Checks each event's hash and attachments, and whatever else `is_sound` does.
    pub(crate) fn check_journal(&self, mut is_sound: impl FnMut(&Entry, &Link) -> Result<bool>) -> Result<Audit> {
        let (mut seq, mut hash) = (0, Vec::new());
        let meter = Meter::start(Stage::Checking, Some(self.last_seq()?.unsigned_abs()));
        self.each_link(|link| {
            meter.reach(Seq::unsigned_abs(seq));
            seq += 1;
            let broken = || Code::JournalBroken.with("seq", seq);
            if link.seq != seq || link.hash != link.hash_after(&hash) {
                return Err(broken());
            }
            let mut entry = link.entry()?;
            for attachment in entry.event.attachments() {
                self.attachment(attachment).context(broken())?;
            }
            if !is_sound(&entry, &link).context(broken())? {
                return Err(broken());
            }
            hash = link.hash;
            Ok(())
        })?;
        Ok(Audit { events: seq, head: hex::encode(hash) })
    }

    fn check_same(&self, replay: &Reader, table: &str) -> Result<()> {
        let sql = format!("SELECT * FROM {table} ORDER BY 1, 2");
        let (mut ours, mut theirs) = (self.0.prepare(&sql).map_err(problem)?, replay.0.prepare(&sql).map_err(problem)?);
        let columns = ours.column_count();
        let cells = |row: &rusqlite::Row| (0..columns).map(|i| row.get(i)).collect::<rusqlite::Result<Vec<Value>>>();
        let same = ours.query_map([], cells).map_err(problem)?.eq(theirs.query_map([], cells).map_err(problem)?);
        same.then_some(()).ok_or_else(|| Problem::from(Code::StateDiffers).with("table", table))
    }
}
