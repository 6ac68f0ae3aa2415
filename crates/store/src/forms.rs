//! Forms that are being filled in, or are parked. They hold owners' data, so they stand beside the journal.

use domain::Result;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    journal::Writer,
    sql::{Reader, to_json},
};

impl Reader<'_> {
    /// The latest first.
    pub fn forms<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.docs("SELECT doc FROM forms ORDER BY saved_at DESC", [])
    }
}

impl Writer<'_> {
    pub fn put_form(&self, id: &str, form: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO forms VALUES (?1, ?2, ?3)", (id, self.now().as_millisecond(), to_json(form))).map(drop)
    }

    pub fn remove_form(&self, id: &str) -> Result<()> {
        self.run("DELETE FROM forms WHERE id = ?1", [id]).map(drop)
    }
}
