//! The hashes that show damage in rows which no event vouches for.

use domain::{Code, Result};
use rusqlite::Params;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::{Reader, marks::short_digest, sql::from_json};

/// Each table, with the columns that its `seal` covers.
pub(crate) const SEALED: [(&str, &str, &str); 4] =
    [("accounts", "name", "doc"), ("contracts", "digest", "files"), ("forms", "id", "doc"), ("notes", "name", "doc")];

pub(crate) fn seal(key: &str, doc: &str) -> String {
    short_digest(&format!("{key}\n{doc}"))
}

impl Reader<'_> {
    /// `sql` takes a key, a document and their seal.
    pub(crate) fn put_sealed(&self, sql: &str, key: &str, doc: &str) -> Result<()> {
        self.run(sql, (key, doc, seal(key, doc))).map(drop)
    }

    pub(crate) fn seal_all(&self) -> Result<()> {
        for (table, key, doc) in SEALED {
            let rows: Vec<(String, String)> =
                self.rows(&format!("SELECT {key}, {doc} FROM {table}"), [], |row| row.try_into())?;
            let sql = format!("UPDATE {table} SET seal = ?3 WHERE {key} = ?1 AND {doc} = ?2");
            rows.iter().try_for_each(|(key, doc)| self.put_sealed(&sql, key, doc))?;
        }
        Ok(())
    }

    pub(crate) fn check_seals(&self) -> Result<()> {
        SEALED.iter().try_for_each(|(table, key, doc)| {
            self.sealed_docs::<IgnoredAny>(&format!("SELECT {key}, {doc}, seal FROM {table}"), []).map(drop)
        })
    }

    /// `sql` selects keys, documents and their seals. Were damage let through, the next write would seal it.
    pub(crate) fn sealed_docs<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let open = |(key, doc, stored): (String, String, String)| {
            if seal(&key, &doc) == stored {
                from_json(doc)
            } else {
                Err(Code::DataDamaged.because("a row was changed"))
            }
        };
        self.rows(sql, params, |row| row.try_into())?.into_iter().map(open).collect()
    }
}
