//! The contract in force, and the stored ones that sent requests stay with.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use backoffice::{Contract, contract::Per};
use domain::{
    Code, Environment, Event, FieldProblems, Operation, RequestId, Result, Subject, Tid, Values, VehicleId,
    request::{Change, Opening},
    value,
};
use jiff::Timestamp;
use parking_lot::Mutex;
use store::Writer;

use crate::{Call, Station, settings::Settings};

/// Compiled contracts by digest, and the shipped one under no digest.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<Option<String>, Arc<Contract>>>);

impl Station {
    pub(crate) fn contract(&self, digest: Option<&str>) -> Result<Arc<Contract>> {
        let key = digest.map(str::to_owned);
        if let Some(contract) = self.contracts.0.lock().get(&key) {
            return Ok(contract.clone());
        }
        let contract = Arc::new(match digest {
            Some(digest) => Contract::from_files(self.store.read(|reader| reader.contract(digest))?)?,
            None => Contract::shipped()?,
        });
        self.contracts
            .0
            .lock()
            .extend([(key, contract.clone()), (Some(contract.digest().to_owned()), contract.clone())]);
        Ok(contract)
    }

    pub(crate) fn chosen_contract(&self, settings: &Settings) -> Result<Arc<Contract>> {
        self.contract(settings.contract.as_deref())
    }

    /// The contract that new requests are made under.
    pub(crate) fn usable_contract(&self, settings: &Settings) -> Result<Arc<Contract>> {
        let contract = self.chosen_contract(settings)?;
        self.check_fit_for_environment(&contract, settings.accepts_reconstructed).map(|()| contract)
    }

    fn check_fit_for_environment(&self, contract: &Contract, accepts_reconstructed: bool) -> Result<()> {
        let unconfirmed =
            self.environment == Environment::Producao && contract.is_reconstructed() && !accepts_reconstructed;
        if unconfirmed { Err(Code::ContractUnconfirmed.into()) } else { Ok(()) }
    }
}

/// A request before it is queued.
pub(crate) struct NewRequest {
    pub operation: Operation,
    pub subject: Subject,
    pub vehicle: Option<VehicleId>,
    pub values: Values,
    pub held_until: Option<Timestamp>,
    pub overridden: FieldProblems,
    pub replaces: Option<Tid>,
    pub unverified: bool,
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
            values: Values::new(),
            held_until: None,
            overridden: FieldProblems::new(),
            replaces: None,
            unverified: false,
        }
    }

    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.values.insert(name.to_owned(), text.to_string());
        self
    }

    /// Queues it, if it makes a valid message. What is accepted here can always be signed later.
    pub fn open(self, writer: &mut Writer, settings: &Settings, contract: &Contract) -> Result<RequestId> {
        let Self { operation, subject, vehicle, mut values, held_until, overridden, replaces, unverified } = self;
        let needs_approval = match operation {
            Operation::Initialise => settings.preferences.approve_initialisations,
            Operation::Bind => settings.preferences.approve_bindings,
            other => other == Operation::Cancel,
        };
        values.extend(subject.tid().map(|tid| (value::TID.to_owned(), tid.to_string())));
        values.insert(value::REQUEST_ID.to_owned(), hex::encode(crate::random_bytes::<16>()?));
        values.insert(value::TIME.to_owned(), writer.now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        let per_station = |name: &String| contract.extras().get(name).is_some_and(|extra| extra.per == Per::Station);
        values.extend(settings.preferences.extras.clone().into_iter().filter(|(name, _)| per_station(name)));
        validate(contract, operation, &values, settings)?;

        writer.keep_contract(contract.digest(), contract.files())?;
        let (values, terms, contract) =
            (writer.attach_json(&values)?, contract.terms(operation)?, contract.digest().to_owned());
        writer.record(Event::Opened(Box::new(Opening {
            operation,
            subject,
            vehicle,
            values,
            contract,
            terms,
            held_until,
            needs_approval,
            replaces,
            unverified,
            overridden,
        })))
    }
}

fn validate(contract: &Contract, operation: Operation, values: &Values, settings: &Settings) -> Result<()> {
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

pub(crate) fn choose(call: &Call, folder: Option<PathBuf>, accept_reconstructed: bool) -> Result<()> {
    call.check_not_training()?;
    let contract = folder.as_deref().map_or_else(Contract::shipped, Contract::load)?;
    call.check_fit_for_environment(&contract, accept_reconstructed)?;
    if let Some(folder) = &folder {
        contract.check(folder)?;
    }
    call.change_settings(|settings, writer| {
        writer.keep_contract(contract.digest(), contract.files())?;
        (settings.contract, settings.accepts_reconstructed) =
            (folder.map(|_| contract.digest().to_owned()), accept_reconstructed);
        // What the back office has not seen moves to the new contract, if that one can express it.
        for request in writer.open_requests()? {
            let operation = request.opening.operation;
            let movable = request.is_unsent() && request.opening.contract != contract.digest();
            if movable && validate(&contract, operation, &writer.values(&request)?, settings).is_ok() {
                let moved = Change::Moved { contract: contract.digest().to_owned(), terms: contract.terms(operation)? };
                writer.change_request(&request, moved)?;
            }
        }
        Ok(())
    })
}
