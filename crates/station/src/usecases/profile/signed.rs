//! What a profile holds, and what a station keeps of the one in force. `docs/head-office.md` describes both.

use std::collections::BTreeMap;

use backoffice::Connection;
use domain::{Code, Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use store::Note;

use crate::{
    peers::{Card, StationKeys},
    settings::Preferences,
    usecases::accounts::Member,
};

const FAMILY: &str = "ivce-profile/";
const FORMAT: &str = "ivce-profile/1";
pub(super) const MOST_MEGABYTES: u64 = 64;

pub(super) const STANDING: Note<Option<Standing>> = Note::named("profile-standing");
/// The profile in force, as it was signed.
pub(super) const TEXT: Note<Option<String>> = Note::named("profile");

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    /// `digest` stands for the set-up that this version has.
    Publishes { version: Timestamp, digest: String },
    /// There is no version until the first has come.
    Follows { publisher: Card, name: String, version: Option<Timestamp> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Profile {
    pub publisher: Card,
    pub name: String,
    /// When it was made. Each is later than the one before, whatever the clock says.
    pub version: Timestamp,
    pub set_up: SetUp,
    /// None for the shipped contract.
    pub contract_files: Option<BTreeMap<String, String>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SetUp {
    pub client_id: Option<String>,
    /// With no proxy, which is each station's own.
    pub connection: Connection,
    pub contract: Option<String>,
    pub accepts_reconstructed: bool,
    pub crlv_keys: Vec<documents::crlv::Key>,
    pub preferences: Preferences,
    pub logo: Option<String>,
    pub people: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct File<'a> {
    format: String,
    #[serde(borrow)]
    profile: &'a RawValue,
    #[serde(with = "hex::serde")]
    signature: Vec<u8>,
}

fn message(profile: &RawValue) -> Vec<u8> {
    [FORMAT, profile.get()].concat().into_bytes()
}

impl Profile {
    pub fn sign(&self, keys: &StationKeys) -> Result<String> {
        let profile = serde_json::value::to_raw_value(self).context(Code::Unexpected)?;
        let file = File { format: FORMAT.to_owned(), profile: &profile, signature: keys.sign(&message(&profile))? };
        serde_json::to_string(&file).context(Code::Unexpected)
    }

    /// Shows that it is as its own `publisher` signed it. Whether that one is trusted is for the caller to say.
    pub fn open(text: &str) -> Result<Self> {
        let file: File = serde_json::from_str(text).context(Code::NotAProfile)?;
        if file.format != FORMAT {
            return Err(if file.format.starts_with(FAMILY) { Code::ProfileNewer } else { Code::NotAProfile }.into());
        }
        let profile: Self = serde_json::from_str(file.profile.get()).context(Code::ProfileChanged)?;
        let is_signed = profile.publisher.has_signed(&message(file.profile), &file.signature);
        if is_signed { Ok(profile) } else { Err(Code::ProfileChanged.into()) }
    }
}
