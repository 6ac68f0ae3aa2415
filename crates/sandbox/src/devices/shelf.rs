//! Where virtual tags are kept, so that they outlive the program as real ones do.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};

use super::{Chip, Gen2Tag};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS shelf (tid TEXT UNIQUE NOT NULL, tag TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS scene (name TEXT PRIMARY KEY, value TEXT NOT NULL);";

pub struct Shelf(Connection);

impl Shelf {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(crate::open_database(path, SCHEMA)?))
    }

    pub fn put(&self, tag: &Gen2Tag) -> Result<()> {
        let sql = "INSERT INTO shelf VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tag = ?2";
        self.0.prepare_cached(sql)?.execute((tag.tid(), serde_json::to_string(tag)?))?;
        Ok(())
    }

    pub fn get(&self, tid: &str) -> Result<Option<Gen2Tag>> {
        let json = self
            .0
            .prepare_cached("SELECT tag FROM shelf WHERE tid = ?1")?
            .query_row([tid], |row| row.get::<_, String>(0));
        Ok(json.optional()?.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    /// Oldest first.
    pub fn tids(&self) -> Result<Vec<String>> {
        Ok(self
            .0
            .prepare_cached("SELECT tid FROM shelf ORDER BY rowid")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// Something about the simulated world that outlives the program, such as which tag lies on the programmer.
    pub fn scene(&self, name: &str) -> Result<Option<String>> {
        Ok(self
            .0
            .prepare_cached("SELECT value FROM scene WHERE name = ?1")?
            .query_row([name], |row| row.get(0))
            .optional()?)
    }

    pub fn set_scene(&self, name: &str, value: &str) -> Result<()> {
        self.0.prepare_cached("REPLACE INTO scene VALUES (?1, ?2)")?.execute([name, value])?;
        Ok(())
    }
}
