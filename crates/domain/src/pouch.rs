//! What the journal records of work that moves between stations.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{Problem, Seq};

/// Another station's origin: its first id, which it keeps through every restore.
pub type PeerId = String;

/// A request that this station has let go of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    pub to: PeerId,
    /// The event that let it go.
    pub seq: Seq,
    pub at: Timestamp,
    pub stage: Stage,
}

/// How far a request has got with the station that it was handed to, by that one's last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    OnItsWay,
    Queued,
    Approval,
    InDoubt,
}

/// Where a request came from, if no person asked for it here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Provenance {
    /// Another station handed it over, to be sent from here. Both know it by `key`.
    Received { from: PeerId, key: String, fitter: Fitter },
    /// It stands for a binding that another station made, and is never sent.
    Recognised,
}

/// Where a request was first asked for, and by whom, however many stations have passed it on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fitter {
    pub origin: PeerId,
    pub station: String,
    pub person: Option<String>,
}

/// A ready tag that was sent to another station.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consignment {
    pub to: PeerId,
    /// Tells this journey of the tag from a later one.
    pub key: String,
    pub at: Timestamp,
}

/// Something from a pouch that is closed, and that no request here stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub from: PeerId,
    pub key: String,
    /// None if what it asked for is so.
    pub refusal: Option<Problem>,
}

/// How much of a tag's story another station is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// Only that it was sent, or has arrived.
    Consignment,
    /// Also its installation, which names the owner.
    Installation,
}
