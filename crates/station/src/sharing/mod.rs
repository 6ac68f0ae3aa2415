//! A station's part in a hub: joining it, and keeping in step with it. With no hub, none of this runs.

pub mod admin;
pub(crate) mod oversight;
pub(crate) mod tags;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use domain::{Code, Problem, Result, Seq};
use hub::{Access, Hub, Member, Pulse};
use jiff::Timestamp;
use parking_lot::Mutex;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Call, Station, queue, review, settings};

pub const PASSWORD_VARIABLE: &str = "IVCE_HUB_PASSWORD";
/// How often the journal is looked at for new events, and how often the hub is asked for news regardless.
const GLANCE: Duration = Duration::from_secs(1);
const ROUND: Duration = Duration::from_secs(10);

/// The hub that a station has joined.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Membership {
    pub address: String,
    /// PEM certificates trusted beside the system's.
    pub roots: Vec<String>,
    pub name: String,
    pub supervises: bool,
}

#[derive(Default)]
pub(crate) struct Sharing {
    connection: Mutex<Option<(Membership, Arc<Hub>)>>,
    state: Mutex<Contact>,
}

/// How the last exchange with the hub went, in this process.
#[derive(Clone, Default, PartialEq)]
struct Contact {
    /// The last event that the hub is known to hold.
    pushed: Option<Seq>,
    problem: Option<Problem>,
    pulse: Option<Pulse>,
}

#[derive(Serialize, TS)]
pub struct HubStatus {
    pub supervises: bool,
    pub in_step: bool,
    pub problem: Option<Problem>,
    pub conflicts: i64,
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
}

fn connect(address: &str, roots: &[String], password: Option<&SecretString>) -> Result<Hub> {
    Hub::connect(address, password, || backoffice::anonymous_tls(roots))
}

/// Named by the address, which holds the role, so that a password goes to no other server.
fn secret_name(address: &str) -> String {
    format!("hub {address}")
}

fn password_for(address: &str) -> Result<SecretString> {
    let given = std::env::var(PASSWORD_VARIABLE).ok().map(SecretString::from);
    given.or_else(|| signer::secrets::recall(&secret_name(address))).ok_or(Code::HubPasswordMissing.into())
}

impl Station {
    fn hub(&self, membership: &Membership) -> Result<Arc<Hub>> {
        let mut connection = self.sharing.connection.lock();
        if let Some((_, hub)) = connection.as_ref().filter(|(made_for, hub)| made_for == membership && !hub.is_closed())
        {
            return Ok(hub.clone());
        }
        let hub = connect(&membership.address, &membership.roots, Some(&password_for(&membership.address)?))?;
        Ok(connection.insert((membership.clone(), Arc::new(hub))).1.clone())
    }

    /// Shows that the hub answers, and that it knows this station and this journal.
    pub(crate) fn check_in(&self, membership: &Membership) -> Result<(Arc<Hub>, Member)> {
        let hub = self.hub(membership)?;
        hub.check_in(&self.store, self.environment).map(|member| (hub, member))
    }

    fn note_contact(&self, change: impl FnOnce(&mut Contact)) {
        let mut contact = self.sharing.state.lock();
        let before = contact.clone();
        change(&mut contact);
        // Screens show whether the hub answers and what it holds for review, and not how far the journal has gone.
        if (&before.problem, &before.pulse, before.pushed.is_some())
            != (&contact.problem, &contact.pulse, contact.pushed.is_some())
        {
            self.changes.announce();
        }
    }

    fn push(&self, hub: &Hub, member: &mut Member) -> Result<()> {
        hub.push(&self.store, member).map(|()| self.note_contact(|contact| contact.pushed = Some(member.head)))
    }

    fn take_pulse(&self, hub: &Hub) -> Result<()> {
        let pulse = hub.pulse(review::limits(&self.settings()?, Timestamp::now()))?;
        self.note_contact(|contact| contact.pulse = Some(pulse));
        Ok(())
    }

    fn is_ahead_of_hub(&self) -> Result<bool> {
        let last = self.store.read(|reader| reader.last_seq())?;
        Ok(self.sharing.state.lock().pushed.is_none_or(|pushed| pushed < last))
    }

    /// Every step can be cut short and repeated, by this process or beside another.
    fn exchange(&self, membership: &Membership) -> Result<Exchange> {
        let (hub, mut member) = self.check_in(membership)?;
        let before = member.head;
        // Sent first, so that a copy of this folder is found out before it can act on a decision.
        self.push(&hub, &mut member)?;
        let answers = hub.orders()?.into_iter().map(|order| queue::obey(self, order)).collect::<Result<Vec<_>>>()?;
        if !answers.is_empty() {
            self.push(&hub, &mut member)?;
            hub.answer(&answers)?;
        }
        let tags = tags::learn(self, &hub, membership)?;
        self.push(&hub, &mut member)?;
        if membership.supervises {
            self.take_pulse(&hub)?;
        }
        Ok(Exchange { events: member.head - before, decisions: answers.len(), tags })
    }

    /// Exchanges all that there is to exchange now. None at a station with no hub.
    pub fn share(&self) -> Result<Option<Exchange>> {
        let outcome = self.settings()?.hub.map(|membership| self.exchange(&membership)).transpose();
        self.note_contact(|contact| contact.problem = outcome.as_ref().err().cloned());
        outcome
    }

    pub(crate) fn hub_status(&self, membership: &Membership) -> HubStatus {
        let Contact { pushed, problem, pulse } = self.sharing.state.lock().clone();
        let in_step = pushed.is_some() && problem.is_none();
        let (conflicts, to_review) =
            pulse.filter(|_| in_step).map(|pulse| (pulse.conflicts, pulse.concerns + pulse.conflicts)).unzip();
        HubStatus { supervises: membership.supervises, in_step, problem, conflicts: conflicts.unwrap_or(0), to_review }
    }
}

/// The duty. New events go at once while the hub answers.
pub(crate) fn keep_in_step() -> impl FnMut(&Station) -> Duration + Send {
    let (mut next_round, mut answered) = (Instant::now(), false);
    move |station| {
        if Instant::now() >= next_round || (answered && station.is_ahead_of_hub().unwrap_or(false)) {
            answered = matches!(station.share(), Ok(Some(_)));
            next_round = Instant::now() + ROUND;
        }
        GLANCE
    }
}

pub(crate) fn share_now(call: &Call) -> Result<Exchange> {
    call.share()?.ok_or(Code::HubNotJoined.into())
}

/// A password given here is kept in the keyring. With none, it comes from the environment or was kept before.
/// With no `root`, a station that is still joined keeps the one that it has.
pub(crate) fn join(call: &Call, address: String, password: Option<SecretString>, root: Option<PathBuf>) -> Result<()> {
    let (address, earlier) = (address.trim().to_owned(), call.settings()?.hub.map(|hub| hub.roots));
    let roots = root.as_deref().map(settings::read_roots).transpose()?.or(earlier).unwrap_or_default();
    let hub = connect(&address, &roots, Some(&password.clone().map_or_else(|| password_for(&address), Ok)?))?;
    password.map(|password| signer::secrets::keep(&secret_name(&address), &password)).transpose()?;
    let Member { name, access, .. } = hub.check_in(&call.store, call.environment)?;
    let membership = Membership { address, roots, name, supervises: access == Access::Supervision };
    *call.sharing.connection.lock() = Some((membership.clone(), Arc::new(hub)));
    set_membership(call, Some(membership))
}

pub(crate) fn leave(call: &Call) -> Result<()> {
    let membership = call.settings()?.hub.ok_or(Code::HubNotJoined)?;
    set_membership(call, None)?;
    *call.sharing.connection.lock() = None;
    tags::copy(call).discard();
    // There is none to forget where the password came from the environment.
    let _ = signer::secrets::forget(&secret_name(&membership.address));
    Ok(())
}

fn set_membership(call: &Call, hub: Option<Membership>) -> Result<()> {
    call.note_contact(|contact| *contact = Contact::default());
    call.change_settings(|settings: &mut settings::Settings, _| {
        settings.hub = hub;
        Ok(())
    })
}
