//! Daily copies of the data file, and restoring one.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Environment, Result, Role};
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde::Serialize;
pub use store::Restored;
use store::Store;
use ts_rs::TS;

use crate::{
    folder::Folder,
    runtime::{
        changes::Duty,
        clock::{Clock, SystemClock},
        data::Data,
    },
    usecases::{
        accounts::{self, Credentials},
        call::Call,
    },
};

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

fn backup_folder(data: &Data) -> Result<PathBuf> {
    Ok(data.settings()?.preferences.backup_folder.unwrap_or_else(|| data.folder.backups()))
}

/// Stations may share a backup folder, so names carry the station's id and each rotates only its own.
fn back_up(data: &Data, even_if_done_today: bool) -> Result<PathBuf> {
    let (folder, prefix) = (backup_folder(data)?, format!("{}-{}-", data.environment, data.store.station()));
    let path = folder.join(format!("{prefix}{}.db", data.clock.today()));
    if even_if_done_today || !path.exists() {
        store::create_private_folder(&folder)?;
        data.store.back_up(&path)?;
        let others = found_in(&folder, &prefix).into_iter().filter(|backup| backup.path != path);
        others
            .skip(data.settings()?.preferences.backups_kept as usize - 1)
            .for_each(|old| drop(std::fs::remove_file(old.path)));
    }
    Ok(path)
}

/// The duty. Treinamento has nothing worth keeping.
pub(crate) fn daily(data: &Data) -> Duration {
    if data.environment != Environment::Treinamento {
        data.changes
            .report_fault(Duty::Backup, back_up(data, false).err().map(|problem| Code::BackupFailed.because(problem)));
    }
    CHECK_EVERY
}

pub(crate) fn now(call: &Call) -> Result<PathBuf> {
    back_up(call.data, true).inspect(|_| call.data.changes.report_fault(Duty::Backup, None))
}

pub(crate) fn list(call: &Call) -> Result<Vec<Backup>> {
    Ok(found_in(&backup_folder(call.data)?, &format!("{}-", call.data.environment)))
}

/// Replaces an environment's data file. No process may have it open, so this is not a command of a station.
///
/// The supervisor is checked against the current file or, where that no longer opens, against the backup.
pub fn restore(folder: &Folder, environment: Environment, backup: &Path, supervisor: &Credentials) -> Result<Restored> {
    let mut by = None;
    if environment != Environment::Treinamento {
        let current = accounts::open(folder, environment).ok();
        by =
            Some(match current.filter(|data| data.read(|reader| reader.accounts()).is_ok_and(|all| !all.is_empty())) {
                Some(data) => accounts::verify_supervisor(&data, supervisor)?,
                None => {
                    let account = Store::peek(backup, |reader| reader.account(&supervisor.name))?;
                    let account =
                        account.filter(|account| accounts::matches(&account.hash, supervisor.password.expose_secret()));
                    let account = account.ok_or(Code::SignInFailed)?;
                    (account.role == Some(Role::Supervisor)).then_some(account.name).ok_or(Code::SupervisorOnly)?
                }
            });
    }
    folder.create()?;
    let in_use = folder.lock_file(environment, "open")?;
    // This process's own threads may take a moment to let go.
    let pause = |_: &_| std::thread::sleep(Duration::from_millis(100));
    if !(0..30).any(|_| in_use.try_lock().inspect_err(pause).is_ok()) {
        return Err(Code::DataInUse.into());
    }
    Store::restore(&folder.file(environment, "db"), environment, backup, by.as_deref(), SystemClock::default().now())
}
