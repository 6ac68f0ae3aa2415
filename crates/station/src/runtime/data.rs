//! An environment's data file, open in this process, with the clock that dates its events.

use std::{fs::File, sync::Arc};

use backoffice::{Connection, Contract};
use domain::{Code, Context, Environment, Result};
use jiff::Timestamp;
use store::{Reader, Store, Writer};

use crate::{
    folder::Folder,
    runtime::{
        calendar,
        changes::Changes,
        clock::Clock,
        contracts,
        postbox::{Message, Postbox},
    },
    settings::Settings,
};

/// The client id that Treinamento signs with.
const TRAINING_CLIENT: &str = "treinamento";

pub(crate) struct Data {
    pub folder: Folder,
    pub environment: Environment,
    pub store: Store,
    pub clock: Arc<dyn Clock>,
    pub changes: Changes,
    pub sender: Postbox,
    /// Treinamento's own back office.
    training_address: Option<String>,
    /// What Treinamento's sample CRLVs are signed under.
    pub training_crlv_key: Option<documents::crlv::Key>,
    /// Shared by every process that has this file open, so that a restore can tell.
    in_use: File,
}

impl Data {
    pub fn open(
        folder: Folder,
        environment: Environment,
        clock: Arc<dyn Clock>,
        training_address: Option<String>,
    ) -> Result<Self> {
        folder.create()?;
        let in_use = folder.lock_file(environment, "open")?;
        in_use.lock_shared().context(Code::DataReadOnly)?;
        let site = folder.site(environment);
        if folder.has_lost_data(environment) {
            if environment != Environment::Treinamento {
                return Err(Code::DataMissing.with("path", site.file.display()));
            }
            site.forget();
        }
        let store = Store::open(&site.file, environment)?.settle(site, clock.now())?;
        Ok(Self {
            folder,
            environment,
            store,
            clock,
            changes: Changes::default(),
            sender: Postbox::default(),
            training_address,
            training_crlv_key: None,
            in_use,
        })
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn read<T>(&self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.store.read(look)
    }

    /// For what the station does by itself.
    pub fn write<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        self.write_as(None, self.now(), change)
    }

    pub fn write_as<T>(
        &self,
        by: Option<&str>,
        at: Timestamp,
        change: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<T> {
        let outcome = self.store.write(by, at, |writer| {
            calendar::observe(writer, self.now())?;
            change(writer)
        })?;
        self.notice_commits();
        self.sender.tell(Message::Wake);
        Ok(outcome)
    }

    /// Announces any commit since the last call, from this process or another. Gives the store's version.
    pub fn notice_commits(&self) -> i64 {
        let version = self.store.version().unwrap_or_default();
        self.changes.report_store_version(version);
        version
    }

    /// The settings in force. Treinamento's back office is always its own, whatever was stored.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings: Settings = self.read(|reader| reader.settings())?;
        if self.environment == Environment::Treinamento {
            let address = self.training_address.clone();
            settings.connection = Connection { address, timeout_s: 10, ..Connection::default() };
            settings.client_id = Some(TRAINING_CLIENT.to_owned());
        }
        Ok(settings)
    }

    /// The contract that a sent request stays with.
    pub fn contract(&self, digest: &str) -> Result<Arc<Contract>> {
        contracts::get(&self.store, Some(digest))
    }

    pub fn chosen_contract(&self, settings: &Settings) -> Result<Arc<Contract>> {
        contracts::get(&self.store, settings.contract.as_deref())
    }

    /// The contract that new requests are made under.
    pub fn usable_contract(&self, settings: &Settings) -> Result<Arc<Contract>> {
        let contract = self.chosen_contract(settings)?;
        if self.must_confirm(&contract) && !settings.accepts_reconstructed {
            return Err(Code::ContractUnconfirmed.into());
        }
        Ok(contract)
    }

    pub fn must_confirm(&self, contract: &Contract) -> bool {
        self.environment == Environment::Producao && contract.is_reconstructed()
    }

    /// The name under which the system's keyring holds one of this station's secrets.
    pub fn secret_name(&self, what: &str) -> String {
        format!("{} {what}", self.store.station())
    }

    pub fn lock_file(&self, name: &str) -> Result<File> {
        self.folder.lock_file(self.environment, name)
    }

    /// Whether any process is sending for this folder.
    pub fn has_sender(&self) -> bool {
        self.lock_file("sender").is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Whether no other process has this file open.
    pub fn is_alone(&self) -> Result<bool> {
        // Windows does not turn a shared lock into an exclusive one.
        let look = || {
            self.in_use.unlock()?;
            let is_alone = self.in_use.try_lock().is_ok();
            if is_alone {
                self.in_use.unlock()?;
            }
            self.in_use.lock_shared().map(|()| is_alone)
        };
        look().context(Code::DataReadOnly)
    }

    pub fn any_process_has_key(&self) -> bool {
        self.lock_file("key").is_ok_and(|file| file.try_lock().is_err())
    }
}
