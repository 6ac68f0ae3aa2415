//! Forms that are being filled in, or are parked. They hold owners' data, so they stand beside the journal.

use domain::Result;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    journal::Writer,
    seals::seal,
    sql::{Reader, to_json},
};

impl Reader<'_> {
    /// The latest first.
    pub fn forms<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.sealed_docs("SELECT id, doc, seal FROM forms ORDER BY saved_at DESC", [])
    }
}

impl Writer<'_> {
    pub fn put_form(&self, id: &str, form: &impl Serialize) -> Result<()> {
        let doc = to_json(form);
        self.run("REPLACE INTO forms VALUES (?1, ?2, ?3, ?4)", (id, self.now().as_millisecond(), &doc, seal(id, &doc)))
            .map(drop)
    }

    pub fn remove_form(&self, id: &str) -> Result<()> {
        self.run("DELETE FROM forms WHERE id = ?1", [id]).map(drop)
    }
}
