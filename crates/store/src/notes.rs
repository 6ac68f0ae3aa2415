//! Settings, stored contracts, and small values that have no history.

use std::{borrow::Cow, collections::BTreeMap, marker::PhantomData};

use domain::{Code, Event, Fact, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Reader, Writer,
    apply::{SETTINGS, pin_subject},
    sql::to_json,
};

/// The name of a small stored value, with its type.
pub struct Note<T> {
    name: Cow<'static, str>,
    value: PhantomData<fn() -> T>,
}

impl<T> Note<T> {
    pub const fn named(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), value: PhantomData }
    }

    /// One of a family of notes, told apart by `key`.
    pub fn keyed(family: &str, key: &str) -> Self {
        Self { name: format!("{family} {key}").into(), value: PhantomData }
    }
}

impl Reader<'_> {
    pub fn note<T: DeserializeOwned>(&self, note: &Note<T>) -> Result<Option<T>> {
        Ok(self.sealed_docs("SELECT name, doc, seal FROM notes WHERE name = ?1", [&note.name])?.pop())
    }

    pub(crate) fn fact(&self, subject: &str) -> Result<Option<Fact>> {
        self.doc("SELECT doc FROM facts WHERE subject = ?1", [subject])
    }

    pub fn settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        match self.fact(SETTINGS)? {
            Some(Fact::SettingsChanged { settings }) => self.attached_json(&settings),
            _ => Ok(T::default()),
        }
    }

    /// All that were ever in force.
    pub fn past_settings<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let sql = "SELECT body FROM events WHERE story IS NULL AND body ->> 'fact' = 'settings_changed'";
        let mut events: Vec<Event> = self.docs(sql, [])?;
        events.iter_mut().flat_map(Event::attachments).map(|settings| self.attached_json(settings)).collect()
    }

    /// Whether the last PIN offered for this certificate failed, or was never seen to succeed.
    pub fn pin_is_suspect(&self, certificate: &str) -> Result<bool> {
        Ok(matches!(self.fact(&pin_subject(certificate))?, Some(Fact::PinOffered { .. } | Fact::PinFailed { .. })))
    }

    /// A stored contract's files, by name.
    pub fn contract(&self, digest: &str) -> Result<BTreeMap<String, String>> {
        let files = self.sealed_docs("SELECT digest, files, seal FROM contracts WHERE digest = ?1", [digest])?.pop();
        files.ok_or_else(|| Code::DataDamaged.because(format!("contract {digest} is missing")))
    }
}

impl Writer<'_> {
    pub fn set_note<T: Serialize>(&self, note: &Note<T>, value: &T) -> Result<()> {
        self.put_sealed("REPLACE INTO notes VALUES (?1, ?2, ?3)", &note.name, &to_json(value))
    }

    pub fn set_settings(&mut self, settings: &impl Serialize) -> Result<()> {
        let settings = self.attach_json(settings)?;
        self.record(Event::Station(Fact::SettingsChanged { settings })).map(drop)
    }

    pub fn keep_contract(&self, digest: &str, files: &BTreeMap<String, String>) -> Result<()> {
        if self.count("SELECT count(*) FROM contracts WHERE digest = ?1", [digest])? == 0 {
            self.put_sealed("INSERT INTO contracts VALUES (?1, ?2, ?3)", digest, &to_json(files))?;
        }
        Ok(())
    }
}
