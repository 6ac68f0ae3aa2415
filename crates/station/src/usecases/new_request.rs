//! Putting a request in the queue.

use std::sync::Arc;

use backoffice::{Contract, contract::Per};
use domain::{
    Authenticity, Code, Event, Field, FieldProblems, FleetId, Operation, RequestId, Result, Subject, TagRecord, Tid,
    Values, VehicleId, pouch::Provenance, request::Opening, value,
};
use jiff::Timestamp;
use store::{Reader, Writer};

use crate::{
    crypto::random_bytes,
    input::sendable,
    peers::Peers,
    runtime::{calendar, data::Data},
    settings::Settings,
};

/// What new requests are made under. It is gathered before their transaction begins.
pub(crate) struct Setup {
    pub settings: Settings,
    pub contract: Arc<Contract>,
    now: Timestamp,
}

impl Setup {
    pub fn of(data: &Data) -> Result<Self> {
        let mut settings = data.settings()?;
        if settings.client_id.is_none() {
            // A station that only hands its work over checks its messages as the receiver will make them.
            let peers = data.read(Peers::read)?;
            settings.client_id =
                peers.receiver(data.environment, &settings).and_then(|peer| peer.card.client_id.clone());
        }
        Ok(Self { contract: data.usable_contract(&settings)?, settings, now: data.now() })
    }
}

/// A request before it is queued.
pub(crate) struct NewRequest {
    pub operation: Operation,
    pub subject: Subject,
    pub vehicle: Option<VehicleId>,
    pub fleet: Option<FleetId>,
    pub values: Values,
    /// The time that it tells the back office, where that is not now.
    pub dated: Option<Timestamp>,
    pub held_until: Option<Timestamp>,
    pub overridden: FieldProblems,
    pub replaces: Option<Tid>,
    pub approval: Approval,
    pub unverified: bool,
    pub crlv: Option<Authenticity>,
    pub provenance: Option<Provenance>,
}

/// Whether a request waits for a supervisor.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Approval {
    BySettings,
    /// It waits for a cancellation whose approval covers it too.
    Shared,
    Needed,
}

impl NewRequest {
    pub fn new(operation: Operation, tid: Tid) -> Self {
        Self::about(operation, Subject::Tag(tid))
    }

    pub fn about(operation: Operation, subject: Subject) -> Self {
        Self {
            operation,
            subject,
            vehicle: None,
            fleet: None,
            values: Values::new(),
            dated: None,
            held_until: None,
            overridden: FieldProblems::new(),
            replaces: None,
            approval: Approval::BySettings,
            unverified: false,
            crlv: None,
            provenance: None,
        }
    }

    pub fn cancellation(reader: &Reader, record: &TagRecord, reason: &str) -> Result<Self> {
        let vehicle = record.vehicle().cloned();
        let mut values = reader.carried(&record.tag)?;
        values.insert(value::REASON.to_owned(), sendable(reason)?.ok_or(Code::ReasonRequired)?);
        values.extend(vehicle.as_ref().map(|vehicle| (Field::Placa.to_string(), vehicle.placa.to_string())));
        Ok(Self { vehicle, values, ..Self::new(Operation::Cancel, record.tag.tid.clone()) })
    }

    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.values.insert(name.to_owned(), text.to_string());
        self
    }

    /// Queues it, if it makes a valid message. What is accepted here can always be signed later.
    pub fn open(self, writer: &mut Writer, setup: &Setup) -> Result<RequestId> {
        let Setup { settings, contract, now } = setup;
        let Self { operation, subject, mut values, .. } = self;
        let is_dated = operation == Operation::Bind || contract.needs(operation)?.contains_key(value::TIME);
        if is_dated && let Some(wrong_clock) = calendar::warning(writer, *now)? {
            return Err(wrong_clock);
        }
        let needs_approval = match operation {
            _ if self.approval == Approval::Needed => true,
            Operation::Initialise => settings.preferences.approve_initialisations,
            Operation::Bind if self.crlv == Some(Authenticity::Disputed) => true,
            Operation::Bind => settings.preferences.approve_bindings && self.approval != Approval::Shared,
            other => other == Operation::Cancel,
        };
        values.extend(subject.tid().map(|tid| (value::TID.to_owned(), tid.to_string())));
        values.insert(value::REQUEST_ID.to_owned(), hex::encode(random_bytes::<16>()?));
        values.insert(value::TIME.to_owned(), calendar::stamp(self.dated.unwrap_or(writer.now())));
        let per_station = |name: &String| contract.extras().get(name).is_some_and(|extra| extra.per == Per::Station);
        values.extend(settings.preferences.extras.clone().into_iter().filter(|(name, _)| per_station(name)));
        validate(contract, operation, &values, settings)?;

        writer.keep_contract(contract.digest(), contract.files())?;
        let opening = Opening {
            operation,
            subject,
            vehicle: self.vehicle,
            values: writer.attach_json(&values)?,
            contract: contract.digest().to_owned(),
            terms: contract.terms(operation)?,
            held_until: self.held_until,
            needs_approval,
            replaces: self.replaces,
            unverified: self.unverified,
            overridden: self.overridden,
            fleet: self.fleet,
            crlv: self.crlv,
            wants_photo: operation == Operation::Bind && settings.preferences.require_photo,
            provenance: self.provenance,
        };
        writer.record(Event::Opened(Box::new(opening)))
    }
}

pub(crate) fn validate(contract: &Contract, operation: Operation, values: &Values, settings: &Settings) -> Result<()> {
    let mut values = values.clone();
    values.insert(value::CLIENT_ID.to_owned(), settings.client_id.clone().ok_or(Code::ClientIdMissing)?);
    contract.validate(operation.name(), &values).map_err(|problem| {
        let extra = problem.args.get("field").and_then(|name| contract.extras().get(name));
        match extra.filter(|extra| extra.per != Per::Vehicle) {
            Some(extra) if extra.per == Per::Station => {
                Code::StationValueMissing.with("label", &extra.label).because(problem)
            }
            Some(extra) => Code::GrantValueMissing.with("label", &extra.label).because(problem),
            None => problem,
        }
    })
}
