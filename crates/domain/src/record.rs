//! A tag with its installation, and how each event moves the two together.
//!
//! This says what the journal can hold, so it accepts all that any release has written. What a person may ask for
//! today is narrower, and is in [`crate::rules`].

use crate::{
    Code, Entry, Installation, Operation, Problem, Request, RequestId, Result, Tag, VehicleId,
    exhibit::Attached,
    installation,
    pouch::Consignment,
    request,
    tag::{Change, Origin, State},
};

#[derive(Clone, Debug, PartialEq)]
pub struct TagRecord {
    pub tag: Tag,
    /// Set from when the tag goes on a vehicle. One that was undone is here only just after that event.
    pub installation: Option<Installation>,
}

impl TagRecord {
    pub fn vehicle(&self) -> Option<&VehicleId> {
        self.installation.as_ref().map(|installation| &installation.vehicle)
    }

    pub fn installation_state(&self) -> Option<installation::State> {
        self.installation.as_ref().map(|installation| installation.state)
    }

    /// The refused request about which nothing has been done yet.
    pub fn refusal(&self) -> Option<RequestId> {
        let cancellation_refused = self.installation_state() == Some(installation::State::CancellationRefused);
        self.tag.request.filter(|_| self.tag.state == State::Refused || cancellation_refused)
    }

    pub fn can_be_initialised(&self) -> bool {
        matches!(self.tag.state, State::Blank | State::Refused) && self.installation.is_none()
    }

    /// A tag with an open request is scrapped by withdrawing or abandoning that request.
    pub fn can_be_scrapped(&self) -> bool {
        matches!(self.tag.state, State::Blank | State::Granted | State::Suspect)
            || self.tag.state.is_unused()
            || self.refusal().is_some()
    }

    /// Takes in a request that `entry` has just opened, and tells the request what it belongs to.
    pub fn open(mut self, entry: &Entry, request: &mut Request) -> Result<Self> {
        let operation = request.opening.operation;
        let refusal = self.refusal();
        let can_be_initialised = self.can_be_initialised();
        match (operation, &mut self.installation) {
            (Operation::Initialise, None) if can_be_initialised => {
                self.tag = Tag { origin: Origin::Here, cleared: None, image: None, ..self.tag };
                self.tag.enter(entry, State::Requested);
            }
            (Operation::Bind, None) if self.tag.state.is_unused() => {
                self.installation = Some(Installation::begin(entry, self.tag.tid.clone(), request)?);
            }
            (Operation::Bind, Some(installation)) if installation.state == installation::State::Refused => {
                installation.rest_on(request, installation::State::Pending)?;
                installation.replaces = request.opening.replaces.clone().or(installation.replaces.take());
                request.follows_doubt = installation.unsure;
                request.corrects = refusal;
            }
            (Operation::Cancel, Some(installation)) if installation.can_be_cancelled() => {
                installation.begin_cancelling();
                request.corrects = refusal;
            }
            _ => return Err(self.moved_on(operation.name())),
        }
        request.installation = self.installation.as_ref().map(|installation| installation.id);
        self.tag.request = Some(request.id);
        Ok(self.follow_installation(entry))
    }

    /// Takes in how a request about the tag ended. `restored` is the refusal that stands again, if one does.
    pub fn settle(mut self, entry: &Entry, request: &Request, restored: Option<&Request>) -> Result<Self> {
        let Some(installation) = &mut self.installation else {
            self.tag.settle_initialisation(entry, request);
            return Ok(self);
        };
        // A binding that ends while the old tag is still there has replaced nothing.
        if request.awaits_tag.is_some() && matches!(request.state, request::State::Withdrawn | request::State::Refused)
        {
            installation.replaces = None;
        }
        match restored {
            Some(refusal) if refusal.opening.operation == Operation::Bind => {
                installation.rest_on(refusal, installation::State::Refused)?;
            }
            Some(_) => installation.state = installation::State::CancellationRefused,
            None => installation.settle(request),
        }
        self.tag.request = Some(restored.unwrap_or(request).id);
        Ok(self.follow_installation(entry))
    }

    /// Moves the installation's day along with that of its binding.
    pub fn redate(mut self, request: &Request) -> Self {
        if let Some(installation) = self.installation.as_mut().filter(|installation| installation.binding == request.id)
        {
            installation.fitted_at = request.opened_at;
        }
        self
    }

    /// The record after `change`, which `entry` records.
    pub fn after(mut self, entry: &Entry, change: &Change) -> Result<Self> {
        let can_be_scrapped = self.can_be_scrapped();
        let tag = &mut self.tag;
        match (change.clone(), tag.state, &mut self.installation) {
            (Change::Cleared { held }, State::Requested | State::Granted, _) => tag.cleared = Some(held),
            (Change::WriteBegun { image, password }, State::Granted, _) if tag.image.is_none() => {
                tag.image = Some(image);
                tag.password = password;
            }
            (Change::Written, State::Granted, _) if tag.image.is_some() => tag.enter(entry, State::Ready),
            (
                Change::Adopted { origin, identifier, image, grant },
                State::Blank | State::Granted | State::InTransit | State::Dispatched,
                _,
            ) => {
                *tag = Tag { origin, identifier, image, grant, consignment: None, ..tag.clone() };
                tag.enter(entry, State::Ready);
            }
            (Change::Dispatched, State::Ready, _) => tag.enter(entry, State::Dispatched),
            (Change::Consigned { peer: to, key }, State::Ready, _) => {
                tag.consignment = Some(Consignment { to, key, at: entry.at });
                tag.enter(entry, State::InTransit);
            }
            (Change::Arrived, State::InTransit, _) => tag.enter(entry, State::Dispatched),
            (Change::CancelledElsewhere { .. }, _, Some(installation)) if installation.is_surely_bound() => {
                installation.state = installation::State::Cancelled;
            }
            (Change::Suspected, State::Ready, _) => tag.enter(entry, State::Suspect),
            (Change::Restocked, State::Suspect, _) => tag.enter(entry, State::Ready),
            (Change::ReadTested { passed }, _, Some(installation)) if installation.state.is_live() => {
                installation.read_test = Some(passed);
            }
            (Change::Attached { exhibit }, _, Some(installation)) => {
                installation.attached.push(Attached { exhibit, at: entry.at, by: entry.by.clone(), removed: false });
            }
            (Change::Detached { digest }, _, Some(installation)) => {
                let meant = installation.attached.iter_mut().filter(|it| it.exhibit.stored.digest == digest);
                meant.for_each(|attached| attached.removed = true);
            }
            (Change::Scrapped { .. }, _, None) if can_be_scrapped => tag.enter(entry, State::Scrapped),
            (Change::Scrapped { .. }, _, Some(installation)) if can_be_scrapped => installation.scrap(),
            (Change::Kept { .. }, _, Some(installation))
                if installation.state == installation::State::CancellationRefused =>
            {
                installation.call_off_cancellation();
            }
            (Change::Reclaimed { .. }, State::Refused, Some(installation)) => {
                installation.state = installation::State::Undone;
            }
            _ => return Err(self.moved_on(change.into())),
        }
        Ok(self.follow_installation(entry))
    }

    /// While a tag has an installation, its own state only mirrors that.
    fn follow_installation(mut self, entry: &Entry) -> Self {
        use installation::State::*;
        let state = match self.installation_state() {
            None => self.tag.state,
            Some(Pending) => State::Fitted,
            Some(Refused) => State::Refused,
            Some(Bound) => State::Bound,
            Some(Cancelling | CancellationRefused) => State::Cancelling,
            Some(Cancelled) => State::Cancelled,
            Some(Scrapped) => State::Scrapped,
            // Nothing shows that an unverified tag was ever initialised, so it does not join the stock.
            Some(Undone) if self.tag.origin == Origin::Unverified => State::Blank,
            Some(Undone) => State::Ready,
        };
        self.tag.enter(entry, state);
        let kept = self.installation.as_ref().filter(|installation| installation.state != Undone);
        self.tag.installation = kept.map(|installation| installation.id);
        self
    }

    fn moved_on(&self, attempted: &str) -> Problem {
        Code::TagMovedOn.because(format!("{attempted} while {}", self.tag.state))
    }
}
