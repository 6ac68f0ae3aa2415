//! A tag, from blank to bound. Most of its changes are the effect of a request about it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use ts_rs::TS;

use crate::{Attachment, Code, Entry, Operation, Request, RequestId, Result, Seq, Tid, VehicleId, request};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, Display, EnumString, IntoStaticStr,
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
    /// Was ready, and left for another station.
    Dispatched,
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
    ReadTested {
        passed: bool,
    },
    Scrapped {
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
    pub vehicle: Option<VehicleId>,
    pub read_test: Option<bool>,
    pub cancellation_refused: bool,
}

impl Tag {
    /// A tag of which this station knows nothing yet.
    pub fn unseen(tid: Tid, entry: &Entry) -> Self {
        Self {
            tid,
            head: entry.seq,
            state: State::Blank,
            since: entry.at,
            origin: Origin::Here,
            identifier: None,
            request: None,
            grant: None,
            cleared: None,
            image: None,
            password: None,
            vehicle: None,
            read_test: None,
            cancellation_refused: false,
        }
    }

    /// Whether a new request may be opened for it.
    pub fn allows(&self, operation: Operation) -> bool {
        let refused_on_vehicle = self.state == State::Refused && self.vehicle.is_some();
        match operation {
            Operation::Initialise => matches!(self.state, State::Blank | State::Refused) && !refused_on_vehicle,
            Operation::Bind => matches!(self.state, State::Ready | State::Dispatched) || refused_on_vehicle,
            Operation::Cancel => self.state == State::Bound || self.cancellation_refused,
            _ => false,
        }
    }

    /// Whether the back office said no to its latest request, and nothing has been done about that.
    pub fn is_refused(&self) -> bool {
        self.state == State::Refused || self.cancellation_refused
    }

    /// A tag with an open request is scrapped by withdrawing or abandoning that request.
    pub fn can_be_scrapped(&self) -> bool {
        matches!(self.state, State::Blank | State::Granted | State::Ready | State::Dispatched | State::Refused)
            || self.cancellation_refused
    }

    /// The tag once `request` has been opened for it.
    pub fn requested(mut self, entry: &Entry, request: &Request) -> Result<Self> {
        if !self.allows(request.opening.operation) {
            return Err(self.moved_on(request.opening.operation.name()));
        }
        (self.request, self.vehicle) = (Some(request.id), request.opening.vehicle.clone());
        self.cancellation_refused = false;
        Ok(match request.opening.operation {
            Operation::Initialise => {
                Self { origin: Origin::Here, cleared: None, image: None, ..self }.enter(entry, State::Requested)
            }
            Operation::Cancel => self.enter(entry, State::Cancelling),
            _ => self.enter(entry, State::Fitted),
        })
    }

    /// The state that a settled request leaves its tag in. None while the request is open.
    pub fn state_after(request: &Request) -> Option<State> {
        use {Operation::*, request::State::*};
        Some(match (request.opening.operation, request.state) {
            (_, Held | Queued | Sending | Polling | InDoubt | Exhausted) => return None,
            (Initialise, Done) if request.opening.terms.keyed_elsewhere => State::Ready,
            (Initialise, Done) => State::Granted,
            (Initialise, Withdrawn) => State::Blank,
            (Bind, Done) => State::Bound,
            // Nothing shows that an unverified tag was ever initialised, so it does not join the stock.
            (Bind, Withdrawn) if request.opening.unverified => State::Blank,
            (Cancel, Done) => State::Cancelled,
            (Cancel, Withdrawn) => State::Bound,
            (Cancel, Refused) => State::Cancelling,
            (Bind, Withdrawn) => State::Ready,
            (_, Refused) => State::Refused,
            (_, Abandoned) => State::Scrapped,
            (_, Done | Withdrawn) => return None,
        })
    }

    /// The tag once `request` has been settled, leaving it in `state`.
    pub fn settled(mut self, entry: &Entry, request: &Request, state: State) -> Self {
        if request.opening.operation == Operation::Initialise {
            (self.identifier, self.grant) = (request.identifier.clone(), request.learned.clone());
        }
        if matches!(state, State::Ready | State::Blank) {
            (self.vehicle, self.read_test) = (None, None);
        }
        self.cancellation_refused = state == State::Cancelling;
        self.enter(entry, state)
    }

    /// The tag after `change`, which `entry` records.
    pub fn after(mut self, entry: &Entry, change: &Change) -> Result<Self> {
        let state = match (change.clone(), self.state) {
            (Change::Cleared { held }, state @ (State::Requested | State::Granted)) => {
                self.cleared = Some(held);
                state
            }
            (Change::WriteBegun { image, password }, State::Granted) if self.image.is_none() => {
                (self.image, self.password) = (Some(image), password);
                State::Granted
            }
            (Change::Written, State::Granted) if self.image.is_some() => State::Ready,
            (Change::Adopted { origin, identifier, image, grant }, State::Blank | State::Dispatched) => {
                (self.origin, self.identifier, self.image, self.grant) = (origin, identifier, image, grant);
                State::Ready
            }
            (Change::Dispatched, State::Ready) => State::Dispatched,
            (Change::ReadTested { passed }, state @ (State::Fitted | State::Bound)) => {
                self.read_test = Some(passed);
                state
            }
            (Change::Scrapped { .. }, _) if self.can_be_scrapped() => {
                self.cancellation_refused = false;
                State::Scrapped
            }
            _ => return Err(self.moved_on(change.into())),
        };
        Ok(self.enter(entry, state))
    }

    fn enter(self, entry: &Entry, state: State) -> Self {
        let since = if state == self.state { self.since } else { entry.at };
        Self { head: entry.seq, state, since, ..self }
    }

    fn moved_on(&self, attempted: &str) -> crate::Problem {
        Code::TagMovedOn.because(format!("{attempted} while {}", self.state))
    }
}
