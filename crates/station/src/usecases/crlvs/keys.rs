//! The keys under which a station takes a CRLV's signature.

use std::path::PathBuf;

pub use documents::crlv::Key;
use domain::{Code, Result};
use jiff::civil::Date;
use serde::Serialize;
use ts_rs::TS;

use crate::usecases::call::Call;

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CrlvKeyOrigin")]
pub enum Origin {
    Shipped,
    Training,
    /// By a supervisor, who can also remove it.
    Added,
}

#[derive(Serialize, TS)]
pub struct CrlvKey {
    pub fingerprint: String,
    #[ts(type = "string | null")]
    pub last_day: Option<Date>,
    pub origin: Origin,
    #[serde(skip)]
    pub key: Key,
}

pub(crate) fn list(call: &Call) -> Result<Vec<CrlvKey>> {
    let training = call.data.training_crlv_key.clone().map(|key| (key, Origin::Training));
    let added = call.settings()?.crlv_keys.into_iter().map(|key| (key, Origin::Added));
    let keys = [(Key::senatran(), Origin::Shipped)].into_iter().chain(training).chain(added);
    Ok(keys
        .map(|(key, origin)| CrlvKey { fingerprint: key.fingerprint(), last_day: key.last_day, origin, key })
        .collect())
}

pub(crate) fn trusted(call: &Call) -> Result<Vec<Key>> {
    Ok(list(call)?.into_iter().map(|listed| listed.key).collect())
}

/// A key that was added before only gets its new last day.
pub(crate) fn add(call: &Call, path: PathBuf, last_day: Option<Date>) -> Result<()> {
    let key = Key::parse(&documents::read_file(&path, 1)?, last_day)?;
    call.change_settings(|settings, _| {
        settings.crlv_keys.retain(|known| known.fingerprint() != key.fingerprint());
        settings.crlv_keys.push(key);
        Ok(())
    })
}

/// The CRLVs that it proved no longer count as signed. Installations keep the verdict that they were made with.
pub(crate) fn remove(call: &Call, fingerprint: String) -> Result<()> {
    call.change_settings(|settings, writer| {
        let place = settings.crlv_keys.iter().position(|key| key.fingerprint() == fingerprint);
        settings.crlv_keys.remove(place.ok_or(Code::CrlvKeyUnknown)?);
        writer.forget_signatures_under(&fingerprint)
    })
}
