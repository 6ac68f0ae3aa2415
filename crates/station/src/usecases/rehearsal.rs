//! Homologação's whole job in one go, with a virtual tag and a made-up truck: initialise, poll, bind and cancel.
//!
//! It goes through the station's own queue, so its requests are journalled, and listed in Fila, like any others.

use std::{sync::Arc, time::Duration};

use backoffice::{Contract, contract::Per};
use domain::{
    Code, Environment, Event, Operation, Problem, Request, RequestId, Result, Tid, Values, VehicleForm, fold,
    request::{Change, Part, State},
    tag::Family,
};
use outbox::{LINK_NOTE, LinkStatus};
use serde::Serialize;
use store::Reader;
use ts_rs::TS;

use crate::{
    devices::{
        bench::{Bench, OpenProgrammer},
        keys::{KeyState, Keys},
    },
    runtime::{data::Data, postbox::Message},
    usecases::{
        bench::tend,
        call::Call,
        install::{
            bind::{self, Confirmed},
            form::{self, Purpose},
            tag_source::TagSource,
        },
    },
};

/// How long each step may take, beyond one exchange.
const PATIENCE: Duration = Duration::from_secs(45);
/// What is said of the link before this may be from an earlier try.
const LINK_PATIENCE: Duration = Duration::from_secs(3);
const REASON: &str = "Ensaio em Homologação";

/// Makes a virtual programmer with a blank tag of a family on it, and gives that tag's id.
pub type MakeProgrammer = Box<dyn FnOnce(Family) -> Result<(OpenProgrammer, Tid)>>;

/// What stands in for the shop.
pub struct Props {
    pub programmer: MakeProgrammer,
    pub truck: VehicleForm,
    /// Fields that a person chose, in place of the made-up ones.
    pub chosen: VehicleForm,
}

#[derive(Serialize, TS)]
pub struct Rehearsal {
    pub tid: Tid,
    pub exchanges: Vec<Exchange>,
    /// Why it did not reach the end.
    pub problem: Option<Problem>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RehearsedExchange")]
pub struct Exchange {
    pub request: RequestId,
    /// The contract's name for it.
    pub operation: String,
    pub sent: String,
    pub reply: Option<String>,
    /// The class that the contract gives the reply. None where it explains nothing.
    pub class: Option<String>,
    /// All that its replies have given so far.
    pub values: Values,
    pub problem: Option<Problem>,
}

pub(crate) fn check_environment(data: &Data) -> Result<()> {
    if data.environment == Environment::Homologacao { Ok(()) } else { Err(Code::OnlyInHomologation.into()) }
}

pub(crate) fn run(call: &Call, data: Arc<Data>, keys: &Keys, props: Props) -> Result<Rehearsal> {
    check_environment(&data)?;
    let settings = call.settings()?;
    settings.connection.checked_address()?;
    match keys.refresh()?.state {
        KeyState::Unlocked => {}
        KeyState::Unavailable { problem } => return Err(problem),
        _ => return Err(Code::KeyLocked.into()),
    }
    let contract = data.usable_contract(&settings)?;
    let confirmed = fill_in(call, &contract, props.truck, props.chosen)?;
    let (programmer, tid) = (props.programmer)(*contract.tag().families.first().ok_or(Code::TagNotAllowed)?)?;
    data.sender.tell(Message::Recheck);
    let bench = &Bench::only_virtual(data, programmer);
    let start = call.read(|reader| reader.last_seq())?;
    tend::initialise(call, bench, tid.clone(), false, true)?;
    let rest = || {
        see_through(call, &tid)?;
        tend::tend_now(call, bench, false)?;
        bind::bind(call, bench, TagSource::Programmer { tid: tid.clone() }, confirmed)?;
        see_through(call, &tid)?;
        if contract.terms(Operation::Cancel).is_ok() {
            bind::cancel(call, tid.clone(), REASON.to_owned())?;
            see_through(call, &tid)?;
        }
        Ok(())
    };
    let problem = rest().err();
    Ok(Rehearsal { exchanges: call.read(|reader| exchanges(reader, &contract, &tid, start))?, tid, problem })
}

/// The truck as this contract's form takes it. Nothing is sent if it cannot.
fn fill_in(call: &Call, contract: &Contract, mut truck: VehicleForm, chosen: VehicleForm) -> Result<Confirmed> {
    let extras = contract.extras().iter().filter(|(_, extra)| extra.per == Per::Vehicle);
    truck.extend(extras.map(|(name, extra)| (name.clone(), extra.example.clone())));
    for (name, need) in contract.needs(Operation::Bind)? {
        let is_offered = |text: &String| need.choices.iter().any(|choice| fold(choice) == fold(text));
        if let Some((text, first)) = truck.get_mut(&name).filter(|text| !is_offered(text)).zip(need.choices.first()) {
            text.clone_from(first);
        }
    }
    truck.extend(chosen);
    let check = form::check(call, truck.clone(), Purpose::New)?;
    match check.errors.into_iter().next() {
        Some((field, error)) => Err(error.with("field", field)),
        None => Ok(Confirmed { form: truck, accepted: check.warnings.into_keys().collect(), ..Confirmed::default() }),
    }
}

/// Waits for the tag's latest request to be done.
fn see_through(call: &Call, tid: &Tid) -> Result<()> {
    let (data, mut changes) = (call.data, 0);
    let started = data.clock.steady();
    let deadline = started + PATIENCE + call.settings()?.connection.longest_exchange();
    // The supervisor who started this has approved all of it.
    call.write(|writer| match writer.latest_request(tid)? {
        request if request.awaits_approval => writer.change_request(&request, Change::Approved).map(drop),
        _ => Ok(()),
    })?;
    loop {
        let (request, link) = call.read(|reader| Ok((reader.latest_request(tid)?, reader.note(&LINK_NOTE)?)))?;
        let link = link.filter(|_| data.clock.steady() > started + LINK_PATIENCE);
        let problem = match (request.state, link) {
            (State::Done, _) => return Ok(()),
            (State::Sending, _) => None,
            _ if !request.is_open() || request.concern().is_some_and(|concern| concern.is_stuck()) => {
                Some(request.reason.clone().unwrap_or_else(|| Code::RequestMovedOn.into()))
            }
            // A poll that is not understood would be asked again for ever.
            (State::Polling, _) if request.reason.is_some() && request.attempts > 1 => request.reason.clone(),
            (_, Some(LinkStatus::Paused { problem, .. } | LinkStatus::Offline { problem, .. })) => Some(problem),
            _ => None,
        };
        match problem.or_else(|| (data.clock.steady() > deadline).then(|| Code::RehearsalStalled.into())) {
            Some(problem) => return give_up(call, &request, problem),
            None => changes = data.changes.wait(changes, Duration::from_millis(200)),
        }
    }
}

/// Takes back what has not left, so that the next rehearsal does not find it ahead in the queue.
fn give_up(call: &Call, request: &Request, problem: Problem) -> Result<()> {
    call.write(|writer| match writer.request(request.id)? {
        request if request.is_unsent() => writer.change_request(&request, Change::Withdrawn).map(drop),
        _ => Ok(()),
    })?;
    Err(call.read(|reader| Ok(reader.with_words(problem)))?)
}

/// Each send in the tag's story after the event `start`, with its reply.
fn exchanges(reader: &Reader, contract: &Contract, tid: &Tid, start: domain::Seq) -> Result<Vec<Exchange>> {
    let text = |bytes: &[u8]| backoffice::decode(bytes, None);
    let mut exchanges = Vec::new();
    let mut last_signed = None;
    for entry in reader.history(tid.as_str())?.into_iter().filter(|entry| entry.seq > start) {
        let Event::Request { id, mut change, reply, .. } = entry.event else { continue };
        let operation = reader.request(id)?.opening.operation;
        let problem = change.reason().map(|reason| reader.with_words(reason.clone()));
        if let Change::Signed { part, signed } = &change {
            let question = operation.poll().or(contract.query(operation)).filter(|_| *part == Part::Question);
            last_signed = Some((question.unwrap_or(operation.name()), text(&reader.attachment(&signed.envelope)?)));
        }
        let Some((operation, sent)) = last_signed.clone().filter(|_| reply.is_some() || problem.is_some()) else {
            continue;
        };
        let reply = reply.map(|reply| reader.attachment(&reply).map(|bytes| text(&bytes))).transpose()?;
        let values = match &change {
            Change::Accepted { learned, .. } | Change::Done { learned, .. } => reader.attached_json(learned)?,
            _ => Values::new(),
        };
        let class = class_of(&change).map(str::to_owned);
        exchanges.push(Exchange { request: id, operation: operation.to_owned(), sent, reply, class, values, problem });
    }
    Ok(exchanges)
}

/// How a reply was taken, in a contract's words, by what it did to its request.
fn class_of(change: &Change) -> Option<&'static str> {
    match change {
        Change::Done { .. } => Some("done"),
        Change::Accepted { .. } | Change::Deferred { reason: None, .. } => Some("pending"),
        Change::Deferred { reason: Some(reason), .. } if reason.code == Code::BackofficeBusy => Some("try-later"),
        Change::Exhausted { .. } => Some("try-later"),
        Change::Refused { .. } => Some("refused"),
        Change::Returned { .. } => Some("unknown-client"),
        Change::Doubted { reason, .. } if reason.code == Code::TokenUnknown => Some("not-found"),
        _ => None,
    }
}
