//! What the status bar shows.

use domain::{Environment, Problem, Result};
use jiff::Timestamp;
use outbox::{LINK_NOTE, LinkStatus};
use serde::Serialize;
use store::{Audit, Page, RequestFilter};
use ts_rs::TS;

use crate::{
    Call, Language, accounts::Access, bench::ProgrammerStatus, clock, keys::KeyStatus, queue, settings::Settings,
    stock::Cover,
};

#[derive(Serialize, TS)]
pub struct Status {
    pub environment: Environment,
    pub language: Language,
    pub first_run: bool,
    /// What a real environment still lacks, in the order in which it is set up.
    pub to_set_up: Vec<SetupStep>,
    pub access: Access,
    pub programmer: ProgrammerStatus,
    pub key: KeyStatus,
    pub link: LinkStatus,
    /// Requests that are not settled, and those of them that need a person.
    pub open: i64,
    pub attention: i64,
    /// All that Supervisão lists.
    pub to_review: i64,
    pub waits_for_key: bool,
    pub stock: Cover,
    /// Rows or files read so far by an import.
    pub progress: Option<usize>,
    /// What is wrong with the station itself: its disk, clock, certificate or set-up.
    pub warnings: Vec<Problem>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SetupStep {
    Certificate,
    Programmer,
    Contract,
    Connection,
    /// The back office has yet to answer.
    Doctor,
}

fn to_set_up(call: &Call, settings: &Settings) -> Result<Vec<SetupStep>> {
    let contract = call.usable_contract(settings);
    let needs_programmer = !contract.as_ref().is_ok_and(|contract| contract.tag().keyed_elsewhere);
    let has_connected = call.store.read(|reader| {
        let online = reader.note(LINK_NOTE)? == Some(LinkStatus::Online);
        Ok(online || !reader.requests(RequestFilter::All, Timestamp::MIN, Page { offset: 0, limit: 1 })?.is_empty())
    })?;
    let steps = [
        (SetupStep::Certificate, settings.key.is_none()),
        (SetupStep::Programmer, needs_programmer && settings.programmer.is_none()),
        (SetupStep::Contract, contract.is_err()),
        (SetupStep::Connection, settings.client_id.is_none() || settings.connection.address.is_none()),
        (SetupStep::Doctor, !has_connected),
    ];
    let is_real = call.environment != Environment::Treinamento;
    Ok(steps.into_iter().filter(|(_, missing)| is_real && *missing).map(|(step, _)| step).collect())
}

pub(crate) fn view(call: &Call) -> Result<Status> {
    let (settings, now) = (call.settings()?, Timestamp::now());
    let key = call.keys.status.lock().clone();
    let overdue = queue::overdue_before(&settings, now);
    let expiry = key.certificate.as_ref().and_then(|certificate| certificate.expiry_warning(now));
    let (access, faults) = (call.access(), call.faults.lock().clone());
    let own = [call.sender_fault.lock().clone(), call.usable_contract(&settings).err(), expiry];
    let (programmer, has_sender) = (call.programmer_status(&settings), call.has_sender());
    let to_set_up = to_set_up(call, &settings)?;
    call.store.read(|reader| {
        Ok(Status {
            first_run: call.folder.is_new(),
            to_set_up,
            environment: call.environment,
            language: settings.preferences.language,
            access: match access {
                Access::SignedOut if reader.accounts()?.is_empty() => Access::NoAccounts,
                access => access,
            },
            programmer,
            link: reader.note(LINK_NOTE)?.filter(|_| has_sender).unwrap_or_default(),
            open: reader.count_requests(RequestFilter::Open, overdue)?,
            attention: reader.count_requests(RequestFilter::Attention, overdue)?,
            to_review: reader.concerns(overdue, crate::review::unwritten_before(now))?.len() as i64,
            waits_for_key: key.state != crate::keys::KeyState::Unlocked && !reader.unsigned(1)?.is_empty(),
            progress: *call.changes.progress.lock(),
            stock: Cover::of(reader, &settings, now)?,
            warnings: own
                .into_iter()
                .chain([clock::warning(reader, now)?])
                .flatten()
                .chain(faults.into_values())
                .collect(),
            key,
        })
    })
}

pub(crate) fn audit(call: &Call) -> Result<Audit> {
    call.store.read_aside(|reader| reader.audit())
}
