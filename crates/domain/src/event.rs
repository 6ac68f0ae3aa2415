use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Code, FleetId, RequestId, Tid,
    pouch::{Answered, Extent, PeerId},
    request, tag,
};

/// An event's place in this station's journal, from 1.
pub type Seq = i64;

/// Bytes kept beside the journal: a message, personal data or a secret.
///
/// Only the salted digest enters the hash chain, so the bytes can be withheld or erased.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub id: i64,
    pub digest: String,
}

/// One change. `follows` names the subject's latest event as its author saw it, so a stale change fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Opened(Box<request::Opening>),
    Request {
        id: RequestId,
        follows: Seq,
        change: request::Change,
        /// The back office's bytes that caused the change.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reply: Option<Attachment>,
        /// Why a person decided so.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    Tag {
        tid: Tid,
        follows: Option<Seq>,
        change: tag::Change,
    },
    Station(Fact),
}

impl Event {
    /// Every attachment that it refers to.
    pub fn attachments(&mut self) -> Vec<&mut Attachment> {
        match self {
            Self::Opened(opening) => vec![&mut opening.values],
            Self::Request { change, reply, .. } => change.attachment().into_iter().chain(reply).collect(),
            Self::Tag { change: tag::Change::WriteBegun { password: stored, .. }, .. }
            | Self::Tag { change: tag::Change::Adopted { grant: stored, .. }, .. } => stored.iter_mut().collect(),
            Self::Tag { change: tag::Change::Attached { exhibit }, .. } => vec![&mut exhibit.stored],
            Self::Station(Fact::SettingsChanged { settings }) => vec![settings],
            Self::Tag { .. } | Self::Station(_) => Vec::new(),
        }
    }

    /// Whether a person entered the back office's word. Only a person gives a reason, and these always need one.
    pub fn is_by_hand(&self) -> bool {
        use request::Change::{Accepted, Done, Refused};
        matches!(self, Self::Request { change: Accepted { .. } | Done { .. } | Refused { .. }, note: Some(_), .. })
    }
}

/// An event that concerns no tag or request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "fact", rename_all = "snake_case")]
pub enum Fact {
    /// A PIN is about to be offered to the card that holds this certificate.
    PinOffered {
        certificate: String,
    },
    PinAccepted {
        certificate: String,
    },
    PinFailed {
        certificate: String,
        code: Code,
    },
    /// With no role, the account was disabled.
    AccountChanged {
        name: String,
        role: Option<Role>,
    },
    /// These attachments were emptied at an owner's request.
    Erased {
        attachments: Vec<i64>,
        reason: String,
    },
    /// From here on the station has a new id.
    Restored {
        salvaged: i64,
    },
    /// The journal lacks, or may lack, some of the station's work.
    WorkLost(Loss),
    /// A loss was found at this time. Unlike the notice of it, this is never closed.
    Distrusted {
        at: Timestamp,
    },
    /// A supervisor has dealt with every loss so far.
    LossClosed {
        reason: String,
    },
    /// Takes the place of an event that a restore could not read, so that later requests keep their numbers.
    Unreadable,
    /// A restore found these attachments damaged or erased, and left them empty.
    Emptied {
        attachments: Vec<i64>,
    },
    FleetImported {
        added: usize,
        updated: usize,
    },
    /// A list was renamed or removed, or one of its vehicles was edited or removed.
    FleetEdited {
        fleet: Option<FleetId>,
    },
    CrlvRead,
    /// A CRLV with these plates, RENAVAMs and chassis failed its signature, or its print contradicted its code.
    CrlvDisputed {
        numbers: Vec<String>,
    },
    /// These tags were found in a lot's delivery.
    LotChecked {
        sale: String,
        tids: Vec<Tid>,
    },
    /// These tags were read by mistake, and were not in the delivery.
    LotUnchecked {
        sale: String,
        tids: Vec<Tid>,
    },
    /// A supervisor paired with another station, whose keys have this fingerprint. With none, the pairing was revoked.
    Paired {
        peer: PeerId,
        name: String,
        fingerprint: Option<String>,
    },
    Answered {
        tid: Tid,
        answer: Answered,
        extent: Extent,
    },
    /// The next pouch for this station tells of these tags.
    ToBeTold {
        to: PeerId,
        tids: Vec<Tid>,
        extent: Extent,
    },
    /// Follows the events that a pouch brought, which carry the times and the people of the station that sent it.
    PouchReceived {
        from: PeerId,
    },
    ProfilePublished {
        version: Timestamp,
    },
    /// `publisher` is the fingerprint of that station's keys.
    ProfileTaken {
        publisher: String,
        version: Timestamp,
    },
    /// A supervisor chose whose profile to take, or nobody's.
    ProfileFollowed {
        publisher: Option<String>,
    },
    /// A read that waits to be published to the broker.
    Passed(Passage),
    SettingsChanged {
        settings: Attachment,
    },
}

/// A period of which the journal cannot give a whole account.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct Loss {
    #[ts(type = "string")]
    pub from: Timestamp,
    #[ts(type = "string")]
    pub until: Timestamp,
}

impl Loss {
    /// The period that covers both.
    #[must_use]
    pub fn and(self, other: Option<Self>) -> Self {
        other.map_or(self, |other| Self { from: self.from.min(other.from), until: self.until.max(other.until) })
    }
}

/// A vehicle's tag, read at a site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// The same each time the read is published, so that a receiver can drop repeats.
    pub id: String,
    pub client_id: String,
    pub identifier: String,
    pub site: String,
    pub at: Timestamp,
}

/// An event as the journal holds it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub seq: Seq,
    /// The station's id at the time.
    pub station: String,
    pub at: Timestamp,
    /// The person who acted, or none for the program itself.
    pub by: Option<String>,
    pub event: Event,
}

/// A supervisor may do all that a technician may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Technician,
    Supervisor,
}
