//! What the back office remembers.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Params, TransactionBehavior, types::FromSql};
use serde::Serialize;

use super::Role;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS clients (id TEXT PRIMARY KEY, role TEXT NOT NULL, key BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS orders (token TEXT PRIMARY KEY, factory TEXT, quantity INTEGER, state TEXT);
    CREATE TABLE IF NOT EXISTS sales (token TEXT PRIMARY KEY, factory TEXT, buyer TEXT, state TEXT);
    CREATE TABLE IF NOT EXISTS media (tid TEXT PRIMARY KEY, ordered TEXT, ep TEXT, sale TEXT);
    CREATE INDEX IF NOT EXISTS media_by_order ON media (ordered);
    CREATE INDEX IF NOT EXISTS media_by_sale ON media (sale);
    CREATE TABLE IF NOT EXISTS passages (ivce TEXT, site TEXT, at TEXT);
    CREATE TABLE IF NOT EXISTS tags (
        tid TEXT PRIMARY KEY, token TEXT UNIQUE, ivce TEXT UNIQUE, granted_at INTEGER, cancelled INTEGER,
        placa TEXT UNIQUE, renavam TEXT UNIQUE, chassi TEXT UNIQUE);
    CREATE TABLE IF NOT EXISTS changes (operation TEXT NOT NULL, subject TEXT NOT NULL);";

pub(super) struct Ledger(Connection);

/// What the back office has seen, for checking a client against.
#[derive(Debug, Serialize)]
pub struct Report {
    pub initialised: u32,
    pub bound: u32,
    pub passages: u32,
    /// Requests to change something that it acted on or refused.
    pub changes: u32,
    /// Those that repeated an earlier one's operation and subject.
    pub repeated: u32,
}

/// The ledger inside a transaction.
pub(super) struct Open<'a>(&'a Connection);

impl Open<'_> {
    pub fn get<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, |row| row.get::<_, Option<T>>(0)).optional()?.flatten())
    }

    pub fn all<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(params, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn has(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(sql)?.exists(params)?)
    }

    pub fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }
}

impl Ledger {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(crate::open_database(path, SCHEMA)?))
    }

    pub fn transact<T>(&mut self, act: impl FnOnce(&Open) -> Result<T>) -> Result<T> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = act(&Open(&transaction))?;
        transaction.commit()?;
        Ok(outcome)
    }

    pub fn register(&self, client_id: &str, role: Role, key: &[u8]) -> Result<()> {
        Open(&self.0).run("REPLACE INTO clients VALUES (?1, ?2, ?3)", (client_id, role.to_string(), key)).map(drop)
    }

    /// None for a client that is turned away. With nobody registered, every client is let in, with no key on file.
    pub fn key_of(&self, client_id: &str) -> Result<Option<Option<Vec<u8>>>> {
        let key = Open(&self.0).get("SELECT key FROM clients WHERE id = ?1", [client_id])?;
        Ok((key.is_some() || !Open(&self.0).has("SELECT * FROM clients", [])?).then_some(key))
    }

    pub fn report(&self) -> Result<Report> {
        let count = |sql| anyhow::Ok(Open(&self.0).get::<u32>(sql, [])?.unwrap_or_default());
        let changes = count("SELECT count(*) FROM changes")?;
        Ok(Report {
            initialised: count("SELECT count(ivce) FROM tags")?,
            bound: count("SELECT count(placa) FROM tags")?,
            passages: count("SELECT count(*) FROM passages")?,
            repeated: changes - count("SELECT count(*) FROM (SELECT DISTINCT * FROM changes)")?,
            changes,
        })
    }
}
