//! Everything that a person can ask of the console, written once for the window and the command line.
//!
//! [`command`] lists the use cases, and each has a module. No SQL and no protocol is written here.

pub mod accounts;
pub mod backups;
pub mod bench;
mod changes;
mod clock;
pub mod command;
mod contracts;
pub mod doctor;
mod duties;
pub mod errands;
mod files;
mod folder;
pub mod install;
pub mod keys;
pub mod log;
pub mod lots;
pub mod passages;
pub mod queue;
pub mod records;
mod relay;
pub mod review;
mod sending;
pub mod settings;
pub mod sharing;
pub mod status;
pub mod stock;
pub mod tag_list;
mod text;
mod threads;
pub mod vehicles;
mod webhook;

use std::{
    ops::Deref,
    path::PathBuf,
    sync::{Arc, mpsc},
};

pub use backoffice::{Connection, Contract, Proxy, contract::draft as draft_contract};
pub use clock::this_year;
use documents::read_file;
use domain::{Code, Context, Environment, Result, Role, SigningKey};
pub use duties::Duties;
pub use files::read_text;
use files::write_file;
pub use folder::Folder;
pub use hub::Target as RemoteRequest;
use jiff::Timestamp;
pub use outbox::{LinkStatus, Policy};
use parking_lot::Mutex;
use programmer::Programmer;
pub use programmer::{Choice as ProgrammerChoice, connectors};
pub use store::{Page, RequestFilter};
use store::{Store, Writer};
pub use text::{Language, Texts};

/// Importing and sending make many small values, and spend a fifth of their time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Treinamento has in place of a back office, a certificate and a programmer.
pub struct StandIns {
    pub address: String,
    pub key: Arc<dyn SigningKey>,
    pub programmer: Box<dyn Fn() -> Result<Box<dyn Programmer>> + Send + Sync>,
}

/// One environment of one data folder, open in this process.
pub struct Station {
    folder: Folder,
    environment: Environment,
    store: Store,
    stand_ins: Option<StandIns>,
    /// The executable that runs as a worker.
    program: PathBuf,
    contracts: contracts::Cache,
    keys: keys::Keeper,
    bench: bench::Bench,
    changes: changes::Changes,
    sharing: sharing::Sharing,
    session: Mutex<Option<accounts::Session>>,
    /// What keeps a backup or a webhook from working, by the duty's name.
    faults: Mutex<std::collections::BTreeMap<&'static str, domain::Problem>>,
    /// Shared by every process that has this file open, so that a restore can tell.
    _in_use: std::fs::File,
    /// The way to this process's sender, while it runs one.
    sender: Mutex<Option<mpsc::Sender<sending::Message>>>,
    /// What keeps that sender from working, such as a full disk.
    sender_fault: Mutex<Option<domain::Problem>>,
}

/// Runs this process as a worker if it was started as one. Every `main` calls this first.
pub fn serve_if_worker() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [flag, role] if flag == worker::FLAG && role == signer::WORKER_ROLE => signer::serve(),
        [flag, role] if flag == worker::FLAG && role == documents::crlv::WORKER_ROLE => documents::crlv::serve(),
        _ => {}
    }
}

impl Station {
    /// Opens Homologação or Produção.
    pub fn open(folder: Folder, environment: Environment) -> Result<Self> {
        Self::new(folder, environment, None)
    }

    pub fn open_training(folder: Folder, stand_ins: StandIns) -> Result<Self> {
        Self::new(folder, Environment::Treinamento, Some(stand_ins))
    }

    fn new(folder: Folder, environment: Environment, stand_ins: Option<StandIns>) -> Result<Self> {
        folder.create()?;
        let in_use = folder.lock_file(environment, "open")?;
        in_use.lock_shared().context(Code::DataReadOnly)?;
        let mut store = Store::open(&folder.file(environment, "db"), environment)?;
        if let Ok(machine) = machine_uid::get() {
            store.settle_on(&machine, Timestamp::now())?;
        }
        Ok(Self {
            store,
            session: Mutex::default(),
            faults: Mutex::default(),
            _in_use: in_use,
            program: std::env::current_exe().context(Code::WorkerCrashed)?,
            folder,
            environment,
            stand_ins,
            contracts: contracts::Cache::default(),
            keys: keys::Keeper::default(),
            bench: bench::Bench::default(),
            changes: changes::Changes::default(),
            sharing: sharing::Sharing::default(),
            sender: Mutex::default(),
            sender_fault: Mutex::default(),
        })
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// For work that the station does by itself.
    fn unattended(&self) -> Call<'_> {
        Call { station: self, by: None, role: None, at: None }
    }

    fn tell_sender(&self, message: sending::Message) {
        let _ = self.sender.lock().as_ref().map(|sender| sender.send(message));
    }
}

/// A use case's view of the station. Only [`Station::call`] makes one.
pub struct Call<'a> {
    station: &'a Station,
    by: Option<String>,
    role: Option<Role>,
    /// Set only for Treinamento's made-up past.
    at: Option<Timestamp>,
}

impl Deref for Call<'_> {
    type Target = Station;

    fn deref(&self) -> &Station {
        self.station
    }
}

impl Call<'_> {
    fn write<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.commit(change)?;
        // Hands-free work keeps its technician signed in.
        if self.by.is_some() {
            self.stir_session();
        }
        Ok(outcome)
    }

    /// As [`Call::write`], for a person who is not at this station.
    fn commit<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.store.write(self.by.as_deref(), self.at.unwrap_or_else(Timestamp::now), |writer| {
            clock::observe(writer)?;
            change(writer)
        })?;
        self.notice_commits();
        self.tell_sender(sending::Message::Wake);
        Ok(outcome)
    }
}

fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    openssl::rand::rand_bytes(&mut bytes).context(Code::CryptoFailed)?;
    Ok(bytes)
}

fn hmac_sha256(key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    use openssl::{hash::MessageDigest, pkey::PKey, sign::Signer};
    PKey::hmac(key)
        .and_then(|key| Signer::new(MessageDigest::sha256(), &key)?.sign_oneshot_to_vec(message))
        .context(Code::CryptoFailed)
}
