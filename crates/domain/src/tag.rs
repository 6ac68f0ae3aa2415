//! A tag, from blank to bound. [`crate::TagRecord`] has its transitions.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};
use ts_rs::TS;

use crate::{
    Attachment, Entry, InstallationId, Request, RequestId, Seq, Tid,
    exhibit::Exhibit,
    pouch::{Consignment, PeerId},
    request,
};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    Display,
    EnumString,
    IntoStaticStr,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "TagState")]
pub enum State {
    /// Its initialisation was withdrawn.
    Blank,
    /// Waits for the back office to grant an identifier.
    Requested,
    /// Has an identifier that is not yet, or not wholly, written to it.
    Granted,
    /// Written and verified. It can be fitted with no network.
    Ready,
    /// Was ready, and went in a pouch to a station that has not yet said that it has it.
    InTransit,
    /// Was ready, and left for another station.
    Dispatched,
    /// Was ready before work was lost, and so may be on a vehicle.
    Suspect,
    /// On a vehicle, with the binding still open.
    Fitted,
    Bound,
    /// Its cancellation is open or was refused. Its vehicle may be fitted with another.
    Cancelling,
    Cancelled,
    /// The back office said no to its initialisation or its binding.
    Refused,
    Scrapped,
}

impl State {
    /// Whether it is written, and has not gone on a vehicle.
    pub fn is_unused(self) -> bool {
        matches!(self, Self::Ready | Self::InTransit | Self::Dispatched)
    }

    /// Whether it mirrors a live installation: see [`crate::installation::State::is_live`].
    pub fn is_live(self) -> bool {
        matches!(self, Self::Fitted | Self::Bound)
    }
}

/// Who vouches that the tag was initialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Here,
    /// Another station's list of ready tags.
    Imported,
    /// Nobody: it was read, scanned or typed.
    Unverified,
}

/// The kind of chip, which decides what can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, Display)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// EPC Gen2, UHF.
    Gen2,
    /// NTAG213, 215 or 216, at 13.56 MHz.
    Ntag,
}

/// Where on a Gen2 tag the granted data goes. An NTAG has one user memory, which serves for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    #[default]
    Epc,
    User,
}

/// The bytes that a finished tag holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub area: Area,
    #[serde(with = "hex::serde")]
    pub data: Vec<u8>,
}

/// Takes the place of an image's first bytes outside Produção, so that no reader finds a real identifier there.
pub const PRACTICE_MARK: &[u8; 4] = b"TEST";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(tag = "to", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    /// A person allowed the tag's earlier contents to be overwritten.
    Cleared {
        held: String,
    },
    /// Recorded before the first byte is written, so that a pulled tag can be finished.
    WriteBegun {
        image: Image,
        password: Option<Attachment>,
    },
    Written,
    /// A tag that was initialised elsewhere, or that comes back from there.
    Adopted {
        origin: Origin,
        identifier: Option<String>,
        image: Option<Image>,
        grant: Option<Attachment>,
    },
    Dispatched,
    Consigned {
        peer: PeerId,
        key: String,
    },
    /// The station that it was consigned to has it.
    Arrived,
    /// Another station had the back office cancel it.
    CancelledElsewhere {
        station: String,
    },
    Suspected,
    /// A person found the suspect tag on no vehicle.
    Restocked,
    ReadTested {
        passed: bool,
    },
    /// To its installation.
    Attached {
        exhibit: Exhibit,
    },
    /// The exhibit whose attachment has this digest was attached by mistake.
    Detached {
        digest: String,
    },
    Scrapped {
        reason: String,
    },
    /// Its cancellation was refused, and a supervisor left it at that.
    Kept {
        reason: String,
    },
    /// Its binding was refused, and it had not been glued.
    Reclaimed {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    pub tid: Tid,
    /// Its latest event.
    pub head: Seq,
    pub state: State,
    pub since: Timestamp,
    pub origin: Origin,
    pub identifier: Option<String>,
    /// The latest request about it.
    pub request: Option<RequestId>,
    /// The [`crate::Values`] that came with the grant.
    pub grant: Option<Attachment>,
    /// What it held, in hex, when a person allowed that to be overwritten.
    pub cleared: Option<String>,
    pub image: Option<Image>,
    pub password: Option<Attachment>,
    pub installation: Option<InstallationId>,
    /// The latest, unless the tag has come back since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consignment: Option<Consignment>,
}

impl Tag {
    /// A tag of which this station knows nothing yet.
    pub fn unseen(tid: Tid) -> Self {
        Self {
            tid,
            head: 0,
            state: State::Blank,
            since: Timestamp::UNIX_EPOCH,
            origin: Origin::Here,
            identifier: None,
            request: None,
            grant: None,
            cleared: None,
            image: None,
            password: None,
            installation: None,
            consignment: None,
        }
    }

    /// What the next change to it follows: its latest event, if it has one.
    pub fn latest(&self) -> Option<Seq> {
        (self.head > 0).then_some(self.head)
    }

    pub(crate) fn settle_initialisation(&mut self, entry: &Entry, request: &Request) {
        self.identifier.clone_from(&request.identifier);
        self.grant.clone_from(&request.learned);
        let state = match request.state {
            // The tag is at the station that asked, which writes it.
            request::State::Done if request.received_from().is_some() => State::Dispatched,
            request::State::Done if request.opening.terms.keyed_elsewhere => State::Ready,
            request::State::Done => State::Granted,
            request::State::Refused => State::Refused,
            request::State::Abandoned => State::Scrapped,
            request::State::Withdrawn => State::Blank,
            _ => self.state,
        };
        self.enter(entry, state);
    }

    pub(crate) fn enter(&mut self, entry: &Entry, state: State) {
        if state != self.state {
            self.since = entry.at;
        }
        self.state = state;
        self.head = entry.seq;
    }
}
