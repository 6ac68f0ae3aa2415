//! An installation: one tag put on one vehicle, by someone, at some time.
//!
//! Its requests are attempts to tell the back office: the binding, each correction of it, and the cancellation.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};
use ts_rs::TS;

use crate::{
    Authenticity, Code, Entry, FleetId, Operation, Request, RequestId, Result, Tid, VehicleId,
    exhibit::{self, Attached},
    pouch::Provenance,
    request,
};

/// The id of its first binding.
pub type InstallationId = RequestId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, Display, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "InstallationState")]
pub enum State {
    /// The tag is on the vehicle, and its binding is open.
    Pending,
    /// The tag is on the vehicle, and waits to be corrected or given up.
    Refused,
    Bound,
    /// Its cancellation is open. The vehicle may be fitted with another tag, whose binding waits for that.
    Cancelling,
    /// Waits for another try, or for a supervisor to keep the tag or give it up.
    CancellationRefused,
    Cancelled,
    /// The tag was given up.
    Scrapped,
    /// The tag never went on the vehicle.
    Undone,
}

impl State {
    /// A vehicle has at most one live installation.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Pending | Self::Bound)
    }

    pub fn is_cancelling(self) -> bool {
        matches!(self, Self::Cancelling | Self::CancellationRefused)
    }

    /// Whether the tag is still on the vehicle, as far as the station knows.
    pub fn is_standing(self) -> bool {
        !matches!(self, Self::Cancelled | Self::Scrapped | Self::Undone)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Installation {
    pub id: InstallationId,
    pub tid: Tid,
    /// As last confirmed.
    pub vehicle: VehicleId,
    pub fitted_at: Timestamp,
    pub fitted_by: Option<String>,
    pub station: String,
    /// The customer's list that the vehicle was in.
    pub fleet: Option<FleetId>,
    /// The tag that the vehicle had before.
    pub replaces: Option<Tid>,
    pub state: State,
    /// The binding that stands: the first one, or its latest correction.
    pub binding: RequestId,
    pub confirmed_at: Option<Timestamp>,
    /// The back office's own reply never settled a request, so it may hold the binding whatever `state` says.
    pub unsure: bool,
    /// Where it returns if its cancellation is called off.
    pub before_cancellation: Option<State>,
    pub read_test: Option<bool>,
    /// As the binding that stands found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crlv: Option<Authenticity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attached: Vec<Attached>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wants_photo: bool,
    /// That of its first binding, where another station fitted the tag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

impl Installation {
    pub(crate) fn begin(entry: &Entry, tid: Tid, binding: &Request) -> Result<Self> {
        Ok(Self {
            id: binding.id,
            tid,
            vehicle: vehicle_of(binding)?,
            fitted_at: entry.at,
            fitted_by: entry.by.clone(),
            station: entry.station.clone(),
            fleet: binding.opening.fleet,
            replaces: binding.opening.replaces.clone(),
            state: State::Pending,
            binding: binding.id,
            confirmed_at: None,
            unsure: false,
            before_cancellation: None,
            read_test: None,
            crlv: binding.opening.crlv.clone(),
            attached: Vec::new(),
            wants_photo: binding.opening.wants_photo,
            provenance: binding.opening.provenance.clone(),
        })
    }

    /// Those of one kind that were not taken off again, oldest first.
    pub fn exhibits(&self, kind: exhibit::Kind) -> impl Iterator<Item = &Attached> {
        self.attached.iter().filter(move |attached| attached.exhibit.kind == kind && !attached.removed)
    }

    /// A tag that has left its vehicle can no longer be photographed there.
    pub fn lacks_photo(&self) -> bool {
        let is_in_place = matches!(self.state, State::Pending | State::Refused | State::Bound);
        self.wants_photo && is_in_place && self.exhibits(exhibit::Kind::Photo).next().is_none()
    }

    /// Whether it counts as work done, in figures and reports. A tag that was cancelled later still does.
    pub fn counts(&self) -> bool {
        let is_done = self.confirmed_at.is_some() || matches!(self.state, State::Pending | State::Refused);
        is_done && self.provenance != Some(Provenance::Recognised)
    }

    /// Whether the back office holds its binding, and no request about that is under way.
    pub fn is_surely_bound(&self) -> bool {
        self.state == State::Bound || (self.state == State::CancellationRefused && self.may_be_bound_again())
    }

    /// Whether the back office may have a binding to cancel, and no cancellation is under way.
    pub fn can_be_cancelled(&self) -> bool {
        match self.state {
            State::Bound | State::CancellationRefused => true,
            State::Cancelled | State::Scrapped => self.unsure,
            State::Pending | State::Refused | State::Cancelling | State::Undone => false,
        }
    }

    /// Makes `binding` the one that stands. The tag, the day and the technician stay.
    pub(crate) fn rest_on(&mut self, binding: &Request, state: State) -> Result<()> {
        self.binding = binding.id;
        self.vehicle = vehicle_of(binding)?;
        self.fleet = binding.opening.fleet;
        self.crlv = binding.opening.crlv.clone();
        self.state = state;
        Ok(())
    }

    pub(crate) fn begin_cancelling(&mut self) {
        if !self.state.is_cancelling() {
            self.before_cancellation = Some(self.state);
        }
        self.state = State::Cancelling;
    }

    /// Whether calling off its cancellation would make it live.
    pub fn may_be_bound_again(&self) -> bool {
        self.state.is_cancelling() && self.before_cancellation == Some(State::Bound)
    }

    pub(crate) fn call_off_cancellation(&mut self) {
        self.state = self.before_cancellation.take().unwrap_or(State::Bound);
    }

    /// Takes in how one of its requests ended.
    pub(crate) fn settle(&mut self, request: &Request) {
        use request::State::{Abandoned, Done, Refused, Withdrawn};
        let cancels = request.opening.operation == Operation::Cancel;
        match (cancels, request.state) {
            (false, Done) => {
                self.state = State::Bound;
                self.confirmed_at = Some(request.since);
            }
            (false, Refused) => {
                self.state = State::Refused;
                self.unsure |= request.by_hand;
            }
            (false, Withdrawn) => self.state = State::Undone,
            (true, Done) => {
                self.state = State::Cancelled;
                self.unsure = request.by_hand;
            }
            (true, Refused) => self.state = State::CancellationRefused,
            (true, Withdrawn) => self.call_off_cancellation(),
            (_, Abandoned) => {
                self.state = State::Scrapped;
                self.unsure = true;
            }
            _ => {}
        }
    }

    pub(crate) fn scrap(&mut self) {
        // A refusal of its cancellation may have been about something other than the binding.
        self.unsure |= self.state == State::CancellationRefused;
        self.state = State::Scrapped;
    }
}

fn vehicle_of(binding: &Request) -> Result<VehicleId> {
    binding.opening.vehicle.clone().ok_or_else(|| Code::Required.with("field", "placa"))
}
