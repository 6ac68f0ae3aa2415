//! Puts a station's parts together, and sets them to work.

use std::{sync::Arc, time::Duration};

use documents::{crlv, intake::Intake};
use domain::{Code, Environment, Result, Role, SigningKey};
use outbox::Policy;

use crate::{
    devices::{
        bench::{Bench, OpenProgrammer},
        keys::Keys,
        scanner::ScannerPort,
    },
    files::own_program,
    folder::Folder,
    integrations::{hub::HubLink, webhook::Webhook},
    runtime::{
        clock::{Clock, SystemClock},
        data::Data,
        duties::Duties,
        postbox::Message,
        relay::Relay,
        sending,
        session::Session,
        settling,
    },
    usecases::{
        backups::making,
        bench::watch::Watch,
        call::Call,
        hub,
        rehearsal::{self, Props, Rehearsal},
    },
};

const KEY_WATCH: Duration = Duration::from_millis(500);

/// What Treinamento has in place of a back office, a certificate, a programmer and SENATRAN.
pub struct StandIns {
    pub address: String,
    pub key: Arc<dyn SigningKey>,
    pub programmer: OpenProgrammer,
    pub crlv_key: crlv::Key,
}

/// One environment of one data folder, open in this process. The command table hands each use case the parts it names.
pub struct Station {
    pub(crate) data: Arc<Data>,
    pub(crate) session: Session,
    pub(crate) keys: Arc<Keys>,
    pub(crate) bench: Bench,
    pub(crate) scanner: ScannerPort,
    pub(crate) intake: Intake,
    pub(crate) hub: HubLink,
}

impl Station {
    /// Opens Homologação or Produção.
    pub fn open(folder: Folder, environment: Environment) -> Result<Self> {
        Self::open_with(folder, environment, None, Arc::new(SystemClock::default()))
    }

    pub fn open_with(
        folder: Folder,
        environment: Environment,
        stand_ins: Option<StandIns>,
        clock: Arc<dyn Clock>,
    ) -> Result<Self> {
        let (address, key, programmer, crlv_key) = match stand_ins {
            Some(_) if environment != Environment::Treinamento => return Err(Code::OnlyInTraining.into()),
            Some(StandIns { address, key, programmer, crlv_key }) => {
                (Some(address), Some(key), Some(programmer), Some(crlv_key))
            }
            None => (None, None, None, None),
        };
        let mut data = Data::open(folder, environment, clock, address)?;
        data.training_crlv_key = crlv_key;
        let data = Arc::new(data);
        Ok(Self {
            session: Session::new(data.clone()),
            keys: Arc::new(Keys::new(data.clone(), key)),
            bench: Bench::new(data.clone(), programmer),
            scanner: ScannerPort::default(),
            intake: Intake::new(own_program()?),
            hub: HubLink::new(data.clone()),
            data,
        })
    }

    pub fn folder(&self) -> &Folder {
        &self.data.folder
    }

    /// Refuses while another process has the data file open, as a restore would.
    pub fn check_is_alone(&self) -> Result<()> {
        if self.data.is_alone()? { Ok(()) } else { Err(Code::DataInUse.into()) }
    }

    /// Waits for the count of changes to pass `seen`, and gives the count.
    pub fn wait_for_change(&self, seen: u64, patience: Duration) -> u64 {
        self.data.changes.wait(seen, patience)
    }

    /// Starts the work that a station does by itself, which goes on until the value is dropped.
    pub fn start_duties(self: &Arc<Self>, policy: Policy) -> Duties {
        let mut duties = Duties::default();
        sending::start(&mut duties, self.data.clone(), self.keys.clone(), policy);
        duties.repeat(self.clone(), |station| {
            let _ = station.keys.watch();
            KEY_WATCH
        });
        let mut watch = Watch::default();
        duties.repeat(self.clone(), move |station| {
            watch.tend(&station.bench, || Call::signed_in(&station.data, &station.session, Some(Role::Technician)))
        });
        duties.repeat(self.clone(), |station| making::daily(&station.data));
        let mut relay = Relay::default();
        duties.repeat(self.clone(), move |station| relay.run(&station.data, &Webhook));
        duties.repeat_unhurried(self.clone(), |station| {
            hub::keep_in_step(&Call::unattended(&station.data), &station.hub)
        });
        duties
    }

    /// For a caller that would otherwise spend a PIN try, or start sending, to no purpose.
    pub fn check_can_rehearse(&self) -> Result<()> {
        Call::signed_in(&self.data, &self.session, Some(Role::Supervisor))?;
        rehearsal::check_environment(&self.data)
    }

    /// Runs the whole job once, in Homologação, for a supervisor. A sender with the key must be at work.
    pub fn rehearse(&self, props: Props) -> Result<Rehearsal> {
        let call = Call::signed_in(&self.data, &self.session, Some(Role::Supervisor))?;
        rehearsal::run(&call, self.data.clone(), &self.keys, props)
    }

    /// Ends this process's sending, once each change that is out has its reply or has timed out.
    pub fn finish_sending(&self) {
        self.data.sender.end_with(Message::Finish);
    }

    /// The same for a process that was told to end, which waits only briefly.
    pub fn stop_sending(&self) {
        self.data.sender.end_with(Message::Stop);
    }

    /// Waits until nothing more can move without a person, or the back office stays out of reach.
    pub fn settle_requests(&self) -> Result<()> {
        self.keys.watch()?;
        let settled = settling::wait(&self.data, &*self.keys);
        // The caller may be about to exit, and the shop's system should hear of what was just done.
        let mut relay = Relay::default();
        while relay.step(&self.data, &Webhook).unwrap_or(false) {}
        settled
    }
}
