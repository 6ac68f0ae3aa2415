//! Daily copies of the data file, and restoring one.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Environment, Result, Role};
use jiff::{Timestamp, ZonedDateTime};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
pub use store::Restored;
use store::Store;
use ts_rs::TS;

use crate::{Call, Folder, Station, accounts};

const CHECK_EVERY: Duration = Duration::from_secs(10 * 60);

#[derive(Serialize, TS)]
pub struct Backup {
    pub path: PathBuf,
    #[ts(type = "string")]
    pub made_at: Timestamp,
    pub bytes: u64,
}

/// The backups whose names start with `prefix`, the latest first.
fn found_in(folder: &Path, prefix: &str) -> Vec<Backup> {
    let describe = |entry: std::fs::DirEntry| {
        entry.file_name().to_str().filter(|name| name.starts_with(prefix) && name.ends_with(".db"))?;
        let file = entry.metadata().ok()?;
        Some(Backup { path: entry.path(), made_at: file.modified().ok()?.try_into().ok()?, bytes: file.len() })
    };
    let mut backups: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.made_at));
    backups
}

impl Station {
    fn backup_folder(&self) -> Result<PathBuf> {
        Ok(self.settings()?.preferences.backup_folder.unwrap_or_else(|| self.folder.backups()))
    }

    /// Stations may share a backup folder, so names carry the station's id and each rotates only its own.
    fn back_up(&self, even_if_done_today: bool) -> Result<PathBuf> {
        let (folder, prefix) = (self.backup_folder()?, format!("{}-{}-", self.environment, self.store.station()));
        let path = folder.join(format!("{prefix}{}.db", ZonedDateTime::now().date()));
        if even_if_done_today || !path.exists() {
            store::create_private_folder(&folder)?;
            self.store.back_up(&path)?;
            let others = found_in(&folder, &prefix).into_iter().filter(|backup| backup.path != path);
            others
                .skip(self.settings()?.preferences.backups_kept as usize - 1)
                .for_each(|old| drop(std::fs::remove_file(old.path)));
        }
        Ok(path)
    }
}

/// The duty. Treinamento has nothing worth keeping.
pub(crate) fn daily(station: &Station) -> Duration {
    if station.environment != Environment::Treinamento {
        station.report_fault("backup", station.back_up(false).err().map(|problem| Code::BackupFailed.because(problem)));
    }
    CHECK_EVERY
}

pub(crate) fn now(call: &Call) -> Result<PathBuf> {
    call.back_up(true).inspect(|_| call.report_fault("backup", None))
}

pub(crate) fn list(call: &Call) -> Result<Vec<Backup>> {
    Ok(found_in(&call.backup_folder()?, &format!("{}-", call.environment)))
}

/// Replaces an environment's data file. No process may have it open, so this is not a command of a station.
///
/// The supervisor is checked against the current file or, where that no longer opens, against the backup.
pub fn restore(
    folder: &Folder,
    environment: Environment,
    backup: &Path,
    name: &str,
    password: &SecretString,
) -> Result<Restored> {
    let mut by = None;
    if environment != Environment::Treinamento {
        let current = Station::open(folder.clone(), environment).ok();
        let account = match current
            .filter(|station| station.store.read(|reader| reader.accounts()).is_ok_and(|all| !all.is_empty()))
        {
            Some(station) => Some(accounts::verify(&station.unattended(), name, password)?),
            None => Store::peek(backup, |reader| reader.account(name))?
                .filter(|account| accounts::matches(&account.hash, password.expose_secret())),
        };
        let account = account.ok_or(Code::SignInFailed)?;
        by = Some((account.role == Some(Role::Supervisor)).then_some(account.name).ok_or(Code::SupervisorOnly)?);
    }
    folder.create()?;
    let in_use = folder.lock_file(environment, "open")?;
    // This process's own threads may take a moment to let go.
    let pause = |_: &_| std::thread::sleep(Duration::from_millis(100));
    if !(0..30).any(|_| in_use.try_lock().inspect_err(pause).is_ok()) {
        return Err(Code::DataInUse.into());
    }
    Store::restore(&folder.file(environment, "db"), environment, backup, by.as_deref(), Timestamp::now())
}
