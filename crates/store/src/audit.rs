//! Checks that the file is what the journal says it should be.

use std::collections::BTreeSet;

use domain::{Attachment, Code, Context, Event, Fact, Problem, Result, Seq};
use rusqlite::{Connection, types::Value};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Reader,
    apply::DERIVED_TABLES,
    migrate,
    sql::{from_json, problem},
};

#[derive(Debug, Serialize, TS)]
pub struct Audit {
    pub events: Seq,
    /// The last event's hash. Kept elsewhere, it proves later that no event up to it was rewritten.
    pub head: String,
}

impl Reader<'_> {
    /// Checks SQLite's own structure, the hash chain, every attachment, and that a replay gives the current state.
    pub fn audit(&self) -> Result<Audit> {
        let findings = self.rows("PRAGMA integrity_check(5)", [], |row| row.get::<_, String>(0))?;
        if findings != ["ok"] {
            return Err(Code::DataDamaged.because(findings.join("; ")));
        }
        // An empty name gives a private temporary database that spills to disk.
        let scratch = Connection::open("").map_err(problem)?;
        scratch.execute_batch("BEGIN").map_err(problem)?;
        let replay = Reader(&scratch);
        migrate::run(&replay, migrate::MIGRATIONS)?;
        let (mut seq, mut hash) = (0, Vec::new());
        let mut erased = BTreeSet::new();
        self.each_link(|link| {
            seq += 1;
            let broken = || Code::JournalBroken.with("seq", seq);
            if link.seq != seq || link.hash != link.hash_after(&hash) {
                return Err(broken());
            }
            self.check_attachments_of(&link.body).context(broken())?;
            let entry = link.entry()?;
            if let Event::Station(Fact::Erased { attachments, .. }) = &entry.event {
                erased.extend(attachments.iter().copied());
            }
            if replay.apply(&entry, self, None).context(broken())? != link.story {
                return Err(broken());
            }
            hash = link.hash;
            Ok(())
        })?;
        let emptied = self.rows("SELECT id FROM attachments WHERE length(salt) = 0", [], |row| row.get(0))?;
        if emptied.iter().any(|id| !erased.contains(id)) {
            return Err(Code::StateDiffers.with("table", "attachments"));
        }
        DERIVED_TABLES.iter().try_for_each(|table| self.check_same(&replay, table))?;
        Ok(Audit { events: seq, head: hex::encode(hash) })
    }

    pub(crate) fn check_attachments_of(&self, body: &str) -> Result<()> {
        self.check_attachments(&from_json(body)?)
    }

    fn check_attachments(&self, json: &serde_json::Value) -> Result<()> {
        match (Attachment::deserialize(json), json.as_object()) {
            (Ok(attachment), _) => self.attachment(&attachment).map(drop),
            (_, Some(fields)) => fields.values().filter(|f| f.is_object()).try_for_each(|f| self.check_attachments(f)),
            _ => Ok(()),
        }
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
