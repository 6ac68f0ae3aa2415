//! What shows that an installation was done: its photos, its CRLV and the technician's remarks.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::Display;
use ts_rs::TS;

use crate::Attachment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "ExhibitKind")]
pub enum Kind {
    Photo,
    Crlv,
    Remarks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    pub kind: Kind,
    /// The SHA-256 of a picture's encrypted file, which is also its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// A picture's [`FileKey`], or the [`Remarks`]. Erasing it leaves every copy of the file unreadable.
    pub stored: Attachment,
}

/// An exhibit, as its installation holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attached {
    pub exhibit: Exhibit,
    pub at: Timestamp,
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

/// What finds and opens one picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileKey {
    pub file: String,
    #[serde(with = "hex::serde")]
    pub key: [u8; 32],
    /// Of the picture itself.
    pub sha256: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Remarks {
    /// Where on the vehicle the tag was put.
    pub position: String,
    /// Who received the truck.
    pub receiver: String,
    pub note: String,
}
