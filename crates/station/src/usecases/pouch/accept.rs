//! Opening here, under this station's own rules, a request that another has handed over.

use domain::{
    Authenticity, Code, Event, Fact, Operation, Problem, Result, TagRecord, Vehicle, installation,
    pouch::{Answered, Extent, Fitter, Provenance},
    request::Change,
    tag::{self, Origin},
    value,
};
use store::{ReadyTag, Writer};

use crate::{
    peers::{Peer, signature},
    runtime::data::Data,
    usecases::{
        install::form::{Examined, Examiner},
        new_request::{Approval, NewRequest, Setup},
        pouch::contents::Handed,
        queue::view::form_of,
        stock,
    },
};

/// What became of a request that was handed over.
pub(super) enum Fate {
    Opened,
    /// What it asks for is so already.
    AlreadySo,
    /// A request of this station's own about the tag must end first. The other station will ask again.
    Deferred,
    Declined(Problem),
}

pub(super) struct Acceptance<'a> {
    pub data: &'a Data,
    pub setup: &'a Setup,
    pub from: &'a Peer,
    pub key: &'a str,
    pub tag: &'a ReadyTag,
    pub handed: &'a Handed,
    /// Whether this station may have had it before, in work that it lost.
    pub may_be_forgotten: bool,
}

/// No fault of the request's, so the whole pouch waits until it is mended.
fn is_the_stations_own(problem: &Problem) -> bool {
    use Code::{ClientIdMissing, ClockWrong, CryptoFailed, DataBusy, DataDamaged, StationValueMissing};
    matches!(problem.code, ClientIdMissing | StationValueMissing | ClockWrong | DataDamaged | DataBusy | CryptoFailed)
}

impl Acceptance<'_> {
    pub fn run(&self, writer: &mut Writer) -> Result<Fate> {
        let Fitter { station, person, .. } = self.fitter();
        let (by, at) = (signature(person.as_deref(), &station), self.handed.at.min(writer.now()));
        let refusal = match writer.attempt(|writer| writer.as_of(by, at, |writer| self.open(writer)))? {
            Ok(Fate::AlreadySo) => None,
            Ok(fate) => return self.doubt_if_need_be(writer, fate),
            Err(problem) if is_the_stations_own(&problem) => return Err(problem),
            // The detail may quote the owner's name, which the journal must not hold.
            Err(problem) => Some(Problem { detail: None, ..problem }),
        };
        let answer = Answered { from: self.from.card.id.clone(), key: self.key.to_owned(), refusal: refusal.clone() };
        writer.record(Event::Station(Fact::Answered {
            tid: self.tag.tid.clone(),
            answer,
            extent: Extent::Installation,
        }))?;
        Ok(refusal.map_or(Fate::AlreadySo, Fate::Declined))
    }

    fn fitter(&self) -> Fitter {
        let own = || Fitter {
            origin: self.from.card.id.clone(),
            station: self.from.name.clone(),
            person: self.handed.by.clone(),
        };
        self.handed.fitter.clone().unwrap_or_else(own)
    }

    fn doubt_if_need_be(&self, writer: &mut Writer, fate: Fate) -> Result<Fate> {
        if matches!(fate, Fate::Opened) && (self.may_be_forgotten || self.handed.in_doubt) {
            let doubt = if self.may_be_forgotten { Change::Restored } else { Change::TakenBack };
            writer.change_request(&writer.latest_request(&self.tag.tid)?, doubt)?;
        }
        Ok(fate)
    }

    fn open(&self, writer: &mut Writer) -> Result<Fate> {
        // Each station would wait for the other.
        if self.setup.settings.hands_to.as_ref() == Some(&self.from.card.id) {
            return Err(Code::HandedWrongWay.into());
        }
        let record = writer.record_or_unseen(&self.tag.tid)?;
        let request = match (self.handed.operation, record.installation_state()) {
            (Operation::Initialise, _) => NewRequest::new(Operation::Initialise, self.tag.tid.clone()),
            (Operation::Bind, Some(installation::State::Pending)) => return Ok(Fate::Deferred),
            (Operation::Bind, Some(installation::State::Bound)) if self.is_bound_alike(writer, &record)? => {
                return Ok(Fate::AlreadySo);
            }
            (Operation::Bind, _) => self.binding(writer, record)?,
            (Operation::Cancel, Some(installation::State::Cancelling)) => return Ok(Fate::Deferred),
            (Operation::Cancel, Some(installation::State::Cancelled))
                if record.installation.as_ref().is_some_and(|it| !it.unsure) =>
            {
                return Ok(Fate::AlreadySo);
            }
            (Operation::Cancel, _) => {
                let reason = self.handed.values.get(value::REASON).ok_or(Code::ReasonRequired)?;
                NewRequest::cancellation(writer, &record, reason)?
            }
            _ => return Err(Code::OnlyAtOwnStation.into()),
        };
        let provenance =
            Provenance::Received { from: self.from.card.id.clone(), key: self.key.to_owned(), fitter: self.fitter() };
        let approval = if self.handed.awaits_approval { Approval::Needed } else { request.approval };
        NewRequest { provenance: Some(provenance), approval, ..request }.open(writer, self.setup)?;
        Ok(Fate::Opened)
    }

    fn is_bound_alike(&self, writer: &Writer, record: &TagRecord) -> Result<bool> {
        let Some(installation) = &record.installation else { return Ok(false) };
        let bound = Vehicle::from_values(&writer.values(&writer.request(installation.binding)?)?);
        let asked = Vehicle::from_values(&self.handed.values);
        Ok(asked.id().is_some_and(|id| id.keys() == installation.vehicle.keys()) && !bound.owner_differs(&asked))
    }

    fn binding(&self, writer: &mut Writer, record: TagRecord) -> Result<NewRequest> {
        let (Setup { settings, contract, .. }, handed) = (self.setup, self.handed);
        let examiner = Examiner { own_tag: Some(&self.tag.tid), ..Examiner::new(self.data, settings, contract) };
        let Examined { vehicle, mut values, check, fleet, cancelling } =
            examiner.examine(writer, &form_of(handed.values.clone(), contract))?;
        if let Some((field, error)) = check.errors.first_key_value() {
            return Err(error.clone().with("field", field));
        }
        let vehicle = vehicle.id().ok_or(Code::Required)?;
        if let Some(old) = check.replaces.filter(|old| old.must_go) {
            return Err(Code::VehicleHasTag.with("tid", old.tid).with("placa", vehicle.placa));
        }
        if let Some(old) = handed.awaits_tag.as_ref().filter(|old| cancelling.as_ref() != Some(old))
            && writer.record_or_unseen(old)?.installation_state().is_none_or(installation::State::is_standing)
        {
            return Err(Code::OldTagStays.with("tid", old));
        }

        let origin = if handed.unverified { Origin::Unverified } else { Origin::Imported };
        let tag = stock::make_ready(writer, record, self.tag, origin)?;
        values.extend(writer.carried(&tag)?);
        // Nobody has seen a warning that only this station's records raise.
        let approval = match check.warnings.keys().all(|field| handed.accepted.contains(field)) {
            false => Approval::Needed,
            true if handed.paired && cancelling.is_some() => Approval::Shared,
            true => Approval::BySettings,
        };
        let is_disputed_here = check.crlv == Some(Authenticity::Disputed);
        let is_verified_there = matches!(handed.crlv, Some(Authenticity::Verified { .. }));
        Ok(NewRequest {
            vehicle: Some(vehicle),
            fleet: handed.fleet.as_ref().map(|name| writer.put_fleet(name)).transpose()?.or(fleet),
            values,
            overridden: check.warnings,
            crlv: if is_disputed_here && !is_verified_there { check.crlv } else { handed.crlv.clone().or(check.crlv) },
            approval,
            replaces: cancelling,
            unverified: tag.origin == tag::Origin::Unverified,
            ..NewRequest::new(Operation::Bind, tag.tid)
        })
    }
}
