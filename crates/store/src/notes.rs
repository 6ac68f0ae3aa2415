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
        self.doc("SELECT doc FROM notes WHERE name = ?1", [&note.name])
    }

    fn fact(&self, subject: &str) -> Result<Option<Fact>> {
        self.doc("SELECT doc FROM facts WHERE subject = ?1", [subject])
    }

    pub fn settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        match self.fact(SETTINGS)? {
            Some(Fact::SettingsChanged { settings }) => self.attached_json(&settings),
            _ => Ok(T::default()),
        }
    }

    /// Whether the last PIN offered for this certificate failed, or was never seen to succeed.
    pub fn pin_is_suspect(&self, certificate: &str) -> Result<bool> {
        Ok(matches!(self.fact(&pin_subject(certificate))?, Some(Fact::PinOffered { .. } | Fact::PinFailed { .. })))
    }

    /// A stored contract's files, by name.
    pub fn contract(&self, digest: &str) -> Result<BTreeMap<String, String>> {
        let files = self.doc("SELECT files FROM contracts WHERE digest = ?1", [digest])?;
        files.ok_or_else(|| Code::DataDamaged.because(format!("contract {digest} is missing")))
    }
}

impl Writer<'_> {
    pub fn set_note<T: Serialize>(&self, note: &Note<T>, value: &T) -> Result<()> {
        self.run("REPLACE INTO notes VALUES (?1, ?2)", (&note.name, to_json(value))).map(drop)
    }

    pub fn set_settings(&mut self, settings: &impl Serialize) -> Result<()> {
        let settings = self.attach_json(settings)?;
        self.record(Event::Station(Fact::SettingsChanged { settings })).map(drop)
    }

    pub fn keep_contract(&self, digest: &str, files: &BTreeMap<String, String>) -> Result<()> {
        if self.count("SELECT count(*) FROM contracts WHERE digest = ?1", [digest])? == 0 {
            self.run("INSERT INTO contracts VALUES (?1, ?2)", (digest, to_json(files)))?;
        }
        Ok(())
    }
}
