//! Who may restore which backup. No process may have the data file open at the end, so this is no command of a station.

use std::{fs::File, path::Path, time::Duration};

use domain::{Code, Environment, Result, fold};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
pub use store::Restored;
use store::{Snapshot, Store};
use ts_rs::TS;

use crate::{
    folder::Folder,
    runtime::clock::{Clock, SystemClock},
    usecases::{
        accounts::{self, Credentials},
        backups::{
            archive::{self, Label},
            locks::{self, Locks},
            making, pictures,
            shelf::{Logbook, Owner},
        },
    },
};

#[derive(Deserialize, TS)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Authority {
    Supervisor(Credentials),
    RecoveryCode {
        #[ts(type = "string")]
        code: SecretString,
    },
    /// Enough in Treinamento.
    Nobody,
}

impl Authority {
    fn secret(&self) -> String {
        match self {
            Self::Supervisor(credentials) => credentials.password.expose_secret().to_owned(),
            Self::RecoveryCode { code } => fold(code.expose_secret()),
            Self::Nobody => String::new(),
        }
    }

    /// Gives the supervisor's name, unless it is the code.
    fn verify(&self, store: &Store, now: Timestamp) -> Result<Option<String>> {
        match self {
            Self::Supervisor(credentials) => accounts::verify_supervisor(store, credentials, now).map(Some),
            Self::RecoveryCode { code } => {
                store.read(|reader| accounts::check_recovery_code(reader, code)).map(|()| None)
            }
            Self::Nobody => Err(Code::SignInRequired.into()),
        }
    }
}

/// A backup that was allowed, opened and checked. Nothing of the station has changed yet, but for lost pictures.
pub struct Prepared {
    folder: Folder,
    environment: Environment,
    snapshot: Snapshot,
    by: Option<String>,
    _lock: File,
}

/// The person is checked against the station's own file or, where that has no accounts to read, against the backup.
pub fn prepare(folder: &Folder, environment: Environment, backup: &Path, authority: &Authority) -> Result<Prepared> {
    let label = archive::label(backup)?;
    if label.holds.environment != environment.to_string() {
        return Err(Code::OtherEnvironment.with("environment", &label.holds.environment));
    }
    let is_training = environment == Environment::Treinamento;
    let own = Owner::of(folder, environment).owns(&label.holds);
    if own == Some(false) && !is_training {
        return Err(Code::BackupOfAnother.with("name", name(&label)));
    }
    let now = SystemClock::default().now();
    let mut keys = vec![locks::public_key()?];
    let mut verified = is_training.then_some(None);
    if let Some(current) = open_current(folder, environment).filter(|_| own.is_some()) {
        verified = match authority.verify(&current, now) {
            Err(problem) if making::is_damage(&problem) => None,
            outcome => Some(outcome?),
        };
        keys.extend(verified.iter().flat_map(|_| current.read(Locks::of)).flat_map(|locks| locks.keys));
    }
    keys.extend(locks::keys_for(&authority.secret(), label.recipes.as_deref().unwrap_or_default()));

    folder.create()?;
    let lock = making::lock(folder, environment)?;
    let snapshot = Snapshot::new(folder.file(environment, "restoring.db"))?;
    let unpacked = archive::unpack(backup, &keys, &snapshot).and_then(|()| snapshot.make_ready(environment, now));
    unpacked.map_err(|problem| {
        if making::is_damage(&problem) {
            Code::BackupDamaged.with("path", backup.display()).because(problem)
        } else {
            problem
        }
    })?;
    let by = verified.map_or_else(|| authority.verify(&snapshot.open(environment)?, now), Ok)?;
    pictures::restore(folder, environment, backup, &label.holds.origin)?;
    Ok(Prepared { folder: folder.clone(), environment, snapshot, by, _lock: lock })
}

fn name(label: &Label) -> String {
    if label.names.is_empty() { label.holds.station.clone() } else { label.names.join(", ") }
}

/// The station's file, if it still opens and has accounts.
fn open_current(folder: &Folder, environment: Environment) -> Option<Store> {
    let store = folder.has_data(environment).then(|| Store::open(&folder.file(environment, "db"), environment))?;
    store.ok().filter(|store| store.read(|reader| reader.has_accounts()) == Ok(true))
}

impl Prepared {
    pub fn restore(self) -> Result<Restored> {
        let Self { folder, environment, snapshot, by, _lock } = self;
        let in_use = folder.lock_file(environment, "open")?;
        // This process's own threads may take a moment to let go.
        let pause = |_: &_| std::thread::sleep(Duration::from_millis(100));
        if !(0..30).any(|_| in_use.try_lock().inspect_err(pause).is_ok()) {
            return Err(Code::DataInUse.into());
        }
        let restored =
            snapshot.restore(&folder.site(environment), environment, by.as_deref(), SystemClock::default().now())?;
        Logbook::change(&folder, environment, |logbook| (logbook.damage, logbook.failure) = (None, None))?;
        Ok(restored)
    }
}

/// Gives up a data file that is missing, and begins another station in its folder. The backups stay.
pub fn start_over(folder: &Folder, environment: Environment) -> Result<()> {
    if !folder.has_lost_data(environment) {
        return Err(Code::DataNotMissing.into());
    }
    let site = folder.site(environment);
    site.forget();
    Store::delete(&site.file);
    Store::open(&site.file, environment)?;
    Logbook::change(folder, environment, |logbook| *logbook = Logbook::default())
}
