//! What the status bar shows.

use backoffice::Contract;
use domain::{Code, Environment, Problem, Result};
use hub::Limits;
use outbox::{Acquaintance, LINK_NOTE, LinkStatus};
use serde::Serialize;
use store::{Audit, Page, RequestFilter};
use ts_rs::TS;

use crate::{
    devices::{
        bench::{Bench, ProgrammerStatus},
        keys::{KeyState, KeyStatus, Keys},
    },
    integrations::hub::{HubLink, HubStatus},
    peers::Peers,
    runtime::{calendar, contact::SetUp},
    settings::Settings,
    text::Language,
    usecases::{
        accounts::{self, Access},
        backups::shelf,
        call::Call,
        doctor::diagnosis,
        environments, health,
        profile::publishing,
        queue::resume::Struck,
        review,
        stock::Cover,
    },
};

#[derive(Serialize, TS)]
pub struct Status {
    pub environment: Environment,
    pub language: Language,
    pub first_run: bool,
    /// What a real environment still lacks, in the order in which it is set up.
    pub to_set_up: Vec<SetupStep>,
    pub access: Access,
    /// Whether changing the environment needs a supervisor's password.
    pub must_vouch_to_leave: bool,
    /// None at a station that has none, under a contract that needs none.
    pub programmer: Option<ProgrammerStatus>,
    pub key: KeyStatus,
    pub link: LinkStatus,
    pub struck: Struck,
    pub hub: Option<HubStatus>,
    /// Whether any other station is paired with this one.
    pub has_peers: bool,
    /// The one that sends this station's work.
    pub hands_to: Option<String>,
    /// It has no use for a programmer.
    pub supervises_only: bool,
    /// Whether it has other stations to watch, and how many of them need a person.
    pub has_stations: bool,
    pub station_alerts: i64,
    /// Requests that are not settled, and those of them that need a person.
    pub open: i64,
    pub attention: i64,
    /// All that Supervisão lists.
    pub to_review: i64,
    pub waits_for_key: bool,
    pub stock: Cover,
    /// What is wrong with the station itself: its disk, clock, certificate or set-up.
    pub warnings: Vec<Problem>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SetupStep {
    Certificate,
    Contract,
    Connection,
    /// The contract says whether one is needed.
    Programmer,
    /// The doctor has yet to find all in order, or an earlier step is open.
    Doctor,
}

fn to_set_up(settings: &Settings, contract: Option<&Contract>, is_proven: bool, hands_over: bool) -> Vec<SetupStep> {
    let needs_programmer = contract.is_some_and(|contract| !contract.tag().keyed_elsewhere);
    let steps = [
        (SetupStep::Certificate, settings.key.is_none() && !hands_over),
        (SetupStep::Contract, contract.is_none()),
        (SetupStep::Connection, !hands_over && (settings.client_id.is_none() || settings.connection.address.is_none())),
        (SetupStep::Programmer, needs_programmer && settings.programmer.is_none() && !settings.only_supervises(true)),
    ];
    let mut steps: Vec<_> = steps.into_iter().filter(|(_, missing)| *missing).map(|(step, _)| step).collect();
    if !(is_proven || hands_over) || !steps.is_empty() {
        steps.push(SetupStep::Doctor);
    }
    steps
}

pub(crate) fn view(call: &Call, keys: &Keys, bench: &Bench, link: &HubLink) -> Result<Status> {
    let settings = call.settings()?;
    let now = call.data.now();
    let key = keys.status();
    let contract = call.data.usable_contract(&settings);
    let Limits { overdue, unwritten, .. } = settings.limits(now);
    let expiry = key.certificate.as_ref().and_then(|certificate| certificate.expiry_warning(now));
    let access = accounts::access(call)?;
    let must_vouch_to_leave = environments::must_vouch_to_leave(call)?;
    let hub = settings.hub.as_ref().map(|membership| link.status(membership));
    // A hub out of reach is a remote site's ordinary day.
    let hub_fault =
        hub.as_ref().and_then(|hub| hub.problem.clone()).filter(|problem| problem.code != Code::HubUnreachable);
    let own = [contract.clone().err(), expiry, hub_fault, shelf::trouble(&call.data.folder, call.data.environment)];
    let can_do_without = contract.as_ref().is_ok_and(|contract| contract.tag().keyed_elsewhere);
    let supervises_only =
        settings.only_supervises(!can_do_without && call.data.environment != Environment::Treinamento);
    let programmer =
        (!supervises_only && (settings.programmer.is_some() || !can_do_without)).then(|| bench.status(&settings));
    let peers = call.read(Peers::read)?;
    let sites = health::sites(call.data, &peers).unwrap_or_default();
    let has_stations = !sites.is_empty() || hub.as_ref().is_some_and(|hub| hub.supervises);
    let station_alerts =
        hub.as_ref().map_or(0, |hub| hub.alerts) + sites.iter().filter(|site| !site.alerts.is_empty()).count() as i64;
    let set_up = SetUp::of(call.data, keys, &settings);
    let has_sender = call.data.has_sender();
    call.read(|reader| {
        let (link, loss) = (reader.note(&LINK_NOTE)?, reader.loss()?);
        let hands_to = peers.receiver(call.data.environment, &settings).map(|peer| peer.name.clone());
        let acquaintance = Acquaintance::read(reader);
        let stop =
            acquaintance.stop().filter(|_| set_up.as_ref().is_ok_and(|set_up| acquaintance.is_of(&set_up.id))).cloned();
        let stop = stop.map(|(problem, since)| LinkStatus::Paused { problem, since });
        let struck = Struck::of(reader, &acquaintance);
        let reminder = struck.reminder().filter(|_| stop.is_none());
        let has_requests =
            || reader.requests(RequestFilter::All, overdue, Page { offset: 0, limit: 1 }).map(|any| !any.is_empty());
        Ok(Status {
            first_run: call.data.folder.is_new(),
            to_set_up: match call.data.environment {
                Environment::Treinamento => Vec::new(),
                _ => {
                    let is_proven = reader.note(&diagnosis::PASSED)?.is_some() || has_requests()?;
                    to_set_up(&settings, contract.as_deref().ok(), is_proven, hands_to.is_some())
                }
            },
            environment: call.data.environment,
            language: settings.preferences.language,
            access,
            must_vouch_to_leave,
            programmer,
            link: stop.or(link.filter(|_| has_sender)).filter(|_| hands_to.is_none()).unwrap_or_default(),
            open: reader.count_requests(RequestFilter::Open, overdue)?,
            attention: reader.count_requests(RequestFilter::Attention, overdue)?,
            to_review: i64::from(loss.is_some())
                + station_alerts
                + match hub.as_ref().and_then(|hub| hub.to_review) {
                    Some(everywhere) => everywhere,
                    None => reader.concerns(overdue, unwritten)?.len() as i64,
                },
            hub,
            waits_for_key: key.state != KeyState::Unlocked && hands_to.is_none() && !reader.unsigned(1)?.is_empty(),
            stock: Cover::of(reader, &settings, now)?,
            warnings: own
                .into_iter()
                .chain([calendar::warning(reader, now)?, loss.map(review::loss_warning), reminder])
                .flatten()
                .chain(peers.stranding(reader)?)
                .chain(publishing::is_paused(reader)?.then(|| Code::ProfilePaused.into()))
                .chain(accounts::lack_of_supervisor(reader)?)
                .chain(call.data.changes.faults().into_values())
                .collect(),
            has_peers: peers.trusted().next().is_some(),
            hands_to,
            supervises_only,
            has_stations,
            station_alerts,
            struck,
            key,
        })
    })
}

pub(crate) fn audit(call: &Call) -> Result<Audit> {
    call.data.store.read_aside(|reader| reader.audit())
}
