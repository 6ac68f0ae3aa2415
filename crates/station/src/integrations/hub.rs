//! The link to the hub that a station has joined. With no hub, none of this runs.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use domain::{Code, Problem, Result, Seq};
use hub::{Access, Hub, Member, Order, Pulse, Standard};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    integrations::elsewhere,
    runtime::{changes::Duty, data::Data},
    settings::Membership,
};

pub const PASSWORD_VARIABLE: &str = "IVCE_HUB_PASSWORD";
pub(crate) const PROGRAM: &str = env!("CARGO_PKG_VERSION");
/// How often the hub is asked for news, when this station has none.
const ROUND: Duration = Duration::from_secs(10);

pub(crate) struct HubLink {
    data: Arc<Data>,
    connection: Mutex<Option<(Membership, Arc<Hub>)>>,
    contact: Mutex<Contact>,
}

/// How the last exchange with the hub went, in this process.
#[derive(Clone, Default)]
struct Contact {
    /// When it ended, on the steady clock.
    ended_at: Option<Duration>,
    /// The last event that the hub is known to hold.
    pushed: Option<Seq>,
    problem: Option<Problem>,
    /// With the number of stations that need a person.
    pulse: Option<(Pulse, i64)>,
}

#[derive(Serialize, TS)]
pub struct HubStatus {
    pub supervises: bool,
    pub in_step: bool,
    pub problem: Option<Problem>,
    pub conflicts: i64,
    /// Members that need a person.
    #[serde(skip)]
    pub alerts: i64,
    /// All that Supervisão lists for every station.
    #[serde(skip)]
    pub to_review: Option<i64>,
}

/// What one exchange moved.
#[derive(Serialize, TS)]
pub struct Exchange {
    pub events: i64,
    pub decisions: usize,
    pub tags: usize,
    pub pouches_in: usize,
    pub pouches_out: usize,
}

/// The parts of an exchange that are use cases.
pub(crate) struct Steps {
    /// Carries out a decision from the hub. Gives why it was not carried out, if it was not.
    pub obey: fn(&Data, Order) -> Result<Option<Problem>>,
    /// Publishes this station's profile if it supervises, or takes the one that it follows.
    pub profile: fn(&Data, &Hub, bool) -> Result<()>,
    /// These two give how many pouches they moved.
    pub collect: fn(&Data, &Hub) -> Result<usize>,
    pub dispatch: fn(&Data, &Hub) -> Result<usize>,
}

pub(crate) fn connect(address: &str, roots: &[String], password: Option<&SecretString>) -> Result<Hub> {
    Hub::connect(address, password, roots)
}

/// Named by the address, which holds the role, so that a password goes to no other server.
fn secret_name(address: &str) -> String {
    format!("hub {address}")
}

/// Holds an address and its password, where there is no keyring. Backups leave it out.
pub(crate) fn password_file(data: &Data) -> PathBuf {
    data.folder.file(data.environment, "hub-password")
}

fn keep_password(data: &Data, address: &str, password: &SecretString) -> Result<()> {
    let _ = fs::remove_file(password_file(data));
    let in_folder = || {
        data.folder
            .replace_file(&password_file(data), &serde_json::json!([address, password.expose_secret()]).to_string())
    };
    signer::secrets::keep(&secret_name(address), password).or_else(|_| in_folder())
}

fn password_for(data: &Data, address: &str) -> Result<SecretString> {
    let in_folder = || {
        let (kept_for, password): (String, String) =
            serde_json::from_slice(&fs::read(password_file(data)).ok()?).ok()?;
        (kept_for == address).then(|| password.into())
    };
    let given = std::env::var(PASSWORD_VARIABLE).ok().map(SecretString::from);
    given
        .or_else(in_folder)
        .or_else(|| signer::secrets::recall(&secret_name(address)))
        .ok_or(Code::HubPasswordMissing.into())
}

pub(crate) fn standard(data: &Data) -> Result<Standard> {
    let (settings, now) = (data.settings()?, data.now());
    let contract_digest = data.chosen_contract(&settings)?.digest().to_owned();
    Ok(Standard { now, limits: settings.limits(now), program: PROGRAM, contract_digest })
}

impl HubLink {
    pub fn new(data: Arc<Data>) -> Self {
        Self { data, connection: Mutex::default(), contact: Mutex::default() }
    }

    /// A password given here is kept. With none, it comes from the environment or was kept before.
    pub fn join(&self, address: String, roots: Vec<String>, password: Option<SecretString>) -> Result<Membership> {
        let hub = match &password {
            Some(password) => connect(&address, &roots, Some(password))?,
            None => connect(&address, &roots, Some(&password_for(&self.data, &address)?))?,
        };
        if let Some(password) = &password {
            keep_password(&self.data, &address, password)?;
        }
        let Member { name, access, .. } = hub.check_in(&self.data.store, self.data.environment)?;
        let membership = Membership { address, roots, name, supervises: access == Access::Supervision };
        *self.connection.lock() = Some((membership.clone(), Arc::new(hub)));
        self.note_contact(|contact| *contact = Contact::default());
        Ok(membership)
    }

    pub fn forget(&self, membership: &Membership) {
        *self.connection.lock() = None;
        self.note_contact(|contact| *contact = Contact::default());
        elsewhere::copy(&self.data).discard();
        // There is none to forget where the password came from the environment.
        let _ = fs::remove_file(password_file(&self.data));
        let _ = signer::secrets::forget(&secret_name(&membership.address));
    }

    fn connected(&self, membership: &Membership) -> Result<Arc<Hub>> {
        let mut connection = self.connection.lock();
        if let Some((made_for, hub)) = &*connection
            && made_for == membership
            && !hub.is_closed()
        {
            return Ok(hub.clone());
        }
        let hub = Arc::new(connect(
            &membership.address,
            &membership.roots,
            Some(&password_for(&self.data, &membership.address)?),
        )?);
        *connection = Some((membership.clone(), hub.clone()));
        Ok(hub)
    }

    /// Shows that the hub answers, and that it knows this station and this journal.
    pub fn check_in(&self, membership: &Membership) -> Result<(Arc<Hub>, Member)> {
        let hub = self.connected(membership)?;
        let member = hub.check_in(&self.data.store, self.data.environment)?;
        Ok((hub, member))
    }

    fn note_contact(&self, change: impl FnOnce(&mut Contact)) {
        let mut contact = self.contact.lock();
        let before = contact.clone();
        change(&mut contact);
        // Screens show whether the hub answers and what it holds for review, and not how far the journal has gone.
        if (&before.problem, &before.pulse, before.pushed.is_some())
            != (&contact.problem, &contact.pulse, contact.pushed.is_some())
        {
            self.data.changes.announce();
        }
    }

    fn push(&self, hub: &Hub, member: &mut Member) -> Result<()> {
        hub.push(&self.data.store, member)?;
        self.note_contact(|contact| contact.pushed = Some(member.head));
        Ok(())
    }

    fn take_pulse(&self, hub: &Hub) -> Result<()> {
        let standard = standard(&self.data)?;
        let alerts = hub.stations(&standard, false)?.iter().filter(|station| !station.alerts.is_empty()).count();
        let pulse = (hub.pulse(standard.limits)?, alerts as i64);
        self.note_contact(|contact| contact.pulse = Some(pulse));
        Ok(())
    }

    fn is_ahead(&self) -> Result<bool> {
        let last = self.data.read(|reader| reader.last_seq())?;
        Ok(self.contact.lock().pushed.is_none_or(|pushed| pushed < last))
    }

    fn has_pouches(&self) -> Result<bool> {
        let hub = self.connection.lock().as_ref().map(|(_, hub)| hub.clone());
        // One that this station cannot take yet waits for the next round.
        let is_stuck = self.data.changes.faults().contains_key(&Duty::Pouch);
        hub.filter(|_| !is_stuck).map_or(Ok(false), |hub| hub.has_pouches())
    }

    /// Whether it is time for an exchange. While the hub answers, new events and pouches go at once.
    pub fn is_due(&self, has_work: impl FnOnce() -> Result<bool>) -> bool {
        let Contact { ended_at, pushed, problem, .. } = self.contact.lock().clone();
        let answers = pushed.is_some() && problem.is_none();
        ended_at.is_none_or(|at| self.data.clock.steady() >= at + ROUND)
            || (answers && (self.is_ahead() == Ok(true) || has_work() == Ok(true) || self.has_pouches() == Ok(true)))
    }

    /// Exchanges all that there is to exchange now.
    pub fn share(&self, steps: &Steps) -> Result<Exchange> {
        let membership = self.data.settings()?.hub;
        let outcome = membership.map(|membership| self.exchange(&membership, steps)).transpose();
        self.note_contact(|contact| {
            contact.ended_at = Some(self.data.clock.steady());
            contact.problem = outcome.as_ref().err().cloned();
            contact.pushed = contact.pushed.filter(|_| !matches!(outcome, Ok(None)));
        });
        outcome?.ok_or(Code::HubNotJoined.into())
    }

    /// Every step can be cut short and repeated, by this process or beside another.
    fn exchange(&self, membership: &Membership, steps: &Steps) -> Result<Exchange> {
        let (hub, mut member) = self.check_in(membership)?;
        let before = member.head;
        // Sent first, so that a copy of this folder is found out before it can act on a decision.
        self.push(&hub, &mut member)?;
        (steps.profile)(&self.data, &hub, membership.supervises)?;
        let mut answers = Vec::new();
        for order in hub.orders()? {
            answers.push((order.id.clone(), (steps.obey)(&self.data, order)?));
        }
        if !answers.is_empty() {
            self.push(&hub, &mut member)?;
            hub.answer(&answers)?;
        }
        // Before the news, which has less to say of an outcome than its pouch has.
        let pouches_in = (steps.collect)(&self.data, &hub)?;
        let tags = elsewhere::learn(&self.data, &hub, &membership.address)?;
        let pouches_out = (steps.dispatch)(&self.data, &hub)?;
        self.push(&hub, &mut member)?;
        if membership.supervises {
            self.take_pulse(&hub)?;
        }
        Ok(Exchange { events: member.head - before, decisions: answers.len(), tags, pouches_in, pouches_out })
    }

    pub fn status(&self, membership: &Membership) -> HubStatus {
        let Contact { pushed, problem, pulse, .. } = self.contact.lock().clone();
        let in_step = pushed.is_some() && problem.is_none();
        let pulse = pulse.filter(|_| in_step);
        HubStatus {
            supervises: membership.supervises,
            in_step,
            problem,
            conflicts: pulse.as_ref().map_or(0, |(pulse, _)| pulse.conflicts),
            alerts: pulse.as_ref().map_or(0, |(_, alerts)| *alerts),
            to_review: pulse.map(|(pulse, _)| pulse.concerns + pulse.conflicts),
        }
    }

    /// Asks the hub, once it holds all of this station's own work.
    pub fn oversee<T>(&self, ask: impl FnOnce(&Hub) -> Result<T>) -> Result<T> {
        let membership = self.data.settings()?.hub.ok_or(Code::HubNotJoined)?;
        if !membership.supervises {
            return Err(Code::HubNotSupervising.into());
        }
        // A screen does not wait for a hub that was just found out of reach. The duty keeps trying.
        self.contact.lock().problem.clone().map_or(Ok(()), Err)?;
        let answer = self.connected(&membership).and_then(|hub| {
            if self.is_ahead()? {
                self.push(&hub, &mut hub.check_in(&self.data.store, self.data.environment)?)?;
            }
            ask(&hub)
        });
        if let Some(problem) = answer.as_ref().err().filter(|problem| problem.code == Code::HubUnreachable) {
            self.note_contact(|contact| contact.problem = Some(problem.clone()));
        }
        answer
    }

    /// For a screen that can fall back on this station alone: the hub's answer, or why there is none where one is due.
    pub fn try_overseeing<T>(&self, ask: impl FnOnce(&Hub) -> Result<T>) -> (Option<T>, Option<Problem>) {
        match self.oversee(ask) {
            Ok(answer) => (Some(answer), None),
            Err(problem) if matches!(problem.code, Code::HubNotJoined | Code::HubNotSupervising) => (None, None),
            Err(problem) => (None, Some(problem)),
        }
    }

    /// As [`HubLink::oversee`], for a change that screens should show at once.
    pub fn change<T>(&self, change: impl FnOnce(&Hub) -> Result<T>) -> Result<T> {
        self.oversee(|hub| change(hub).inspect(|_| drop(self.take_pulse(hub))))
    }
}
