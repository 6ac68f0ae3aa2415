//! The daily backup, which is also the daily check of the data file.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Context, Environment, Problem, Result, Seq};
use store::{Reader, Snapshot, Store};

use crate::{
    crypto::random_bytes,
    folder::Folder,
    runtime::{changes::Duty, data::Data},
    settings::Settings,
    usecases::{
        backups::{
            archive::{self, Label, PARTIAL},
            locks::{BACKUP_KEY, Locks},
            pictures,
            shelf::{self, ENDING, Logbook, Owner},
        },
        call::Call,
    },
};

const CHECK_EVERY: Duration = Duration::from_secs(10 * 60);
/// A journal up to this long is replayed at each check. A longer one is replayed on one day in seven.
const SHORT_JOURNAL: Seq = 100_000;

/// Held while a plain copy of the data lies in the data folder, since each kind of copy has one name.
pub(super) fn lock(folder: &Folder, environment: Environment) -> Result<File> {
    let lock = folder.lock_file(environment, "backup")?;
    lock.lock().context(Code::DataReadOnly)?;
    clear_copies(folder, environment);
    Ok(lock)
}

fn clear_copies(folder: &Folder, environment: Environment) {
    for copy in ["copying.db", "restoring.db", "salvaging.db"] {
        Store::delete(&folder.file(environment, copy));
    }
}

pub(super) fn is_damage(problem: &Problem) -> bool {
    matches!(problem.code, Code::DataDamaged | Code::JournalBroken | Code::StateDiffers | Code::BackupDamaged)
}

/// Removes what a cut left half written.
pub(super) fn clear_partials(shelf: &Path, prefix: &str) {
    let is_partial = |path: &PathBuf| path.extension().is_some_and(|it| it.to_string_lossy().starts_with(PARTIAL));
    shelf::files(shelf, prefix).filter(is_partial).for_each(|path| drop(fs::remove_file(path)));
}

/// Stations may share a backup folder, so names carry the station's id and each rotates only its own.
fn prefix(data: &Data) -> String {
    format!("{}-{}-", data.environment, data.store.station())
}

fn todays(data: &Data, shelf: &Path) -> PathBuf {
    shelf.join(format!("{}{}.{ENDING}", prefix(data), data.clock.today()))
}

/// A copy that has passed the check. It is the copy that is checked, so nothing unchecked becomes a backup.
fn checked_copy(data: &Data) -> Result<Snapshot> {
    let snapshot = Snapshot::new(data.folder.file(data.environment, "copying.db"))?;
    let logbook = Logbook::read(&data.folder, data.environment);
    let today = data.clock.today();
    let is_due_in_full = logbook.damage.is_some()
        || logbook.replayed_on.is_none_or(|day| (today - day).get_days().abs() >= 7)
        || data.read(|reader| reader.last_seq()).is_ok_and(|events| events <= SHORT_JOURNAL);
    let check = |reader: &Reader| if is_due_in_full { reader.audit().map(drop) } else { reader.check() };
    let outcome = snapshot
        .copy_from(&data.folder.file(data.environment, "db"))
        .and_then(|()| Store::peek(snapshot.path(), check));
    if outcome.as_ref().err().is_none_or(is_damage) {
        Logbook::change(&data.folder, data.environment, |logbook| {
            logbook.checked_on = Some(today);
            logbook.replayed_on = is_due_in_full.then_some(today).or(logbook.replayed_on);
            logbook.damage = outcome.as_ref().err().map(|problem| Code::DataDamaged.because(problem));
        })?;
    }
    outcome.map(|()| snapshot)
}

fn names(settings: &Settings) -> Vec<String> {
    let holder = settings.key.as_ref().and_then(|key| key.certificate().ok()).map(|certificate| certificate.holder);
    let at_hub = settings.hub.as_ref().map(|hub| hub.name.clone());
    [whoami::hostname().ok(), at_hub, holder].into_iter().flatten().filter(|name| !name.is_empty()).collect()
}

fn back_up(data: &Data, settings: &Settings, shelf: &Path) -> Result<PathBuf> {
    if data.read(|reader| reader.note(&BACKUP_KEY))?.is_none() {
        data.write(|writer| writer.set_note(&BACKUP_KEY, &random_bytes::<32>()?))?;
    }
    clear_partials(shelf, &prefix(data));
    let snapshot = checked_copy(data)?;
    let (holds, locks) = Store::peek(snapshot.path(), |reader| Ok((reader.summary()?, Locks::of(reader)?)))?;
    let label = Label { holds, made_at: data.now(), names: names(settings), recipes: None };
    let path = todays(data, shelf);
    // First, so that no backup names a picture that is not there.
    pictures::back_up(data, shelf)?;
    archive::seal(&snapshot, label, &locks, &path)?;
    Logbook::change(&data.folder, data.environment, |logbook| logbook.made_at = Some(data.now()))?;

    let others = shelf::found_among(shelf::files(shelf, &prefix(data)), &Owner::of(&data.folder, data.environment));
    let others = others.into_iter().filter(|backup| backup.path != path);
    others.skip(settings.preferences.backups_kept as usize - 1).for_each(|old| drop(fs::remove_file(old.path)));
    Ok(path)
}

/// Keeps how `work` went for the status bar and the doctor.
fn logged<T>(data: &Data, work: impl FnOnce(&Settings) -> Result<T>) -> Result<T> {
    let outcome = data.settings().and_then(|settings| work(&settings));
    let failure = outcome.as_ref().err().map(|problem| match problem.code {
        Code::BackupFolderMissing => problem.clone(),
        _ if is_damage(problem) => Code::DataDamaged.because(problem),
        _ => Code::BackupFailed.because(problem),
    });
    let logged = Logbook::change(&data.folder, data.environment, |logbook| logbook.failure.clone_from(&failure));
    // On a full disk the logbook cannot tell of it.
    data.changes.report_fault(Duty::Backup, logged.err().and(failure));
    data.changes.announce();
    outcome
}

/// Makes today's backup, unless there is one that today's supervisors can open.
fn keep_up(data: &Data, settings: &Settings) -> Result<()> {
    let logbook = Logbook::read(&data.folder, data.environment);
    let was_checked = logbook.checked_on == Some(data.clock.today());
    if let Some(damage) = logbook.damage.filter(|_| was_checked) {
        return Err(damage);
    }
    let shelf = shelf::usable(&data.folder, data.environment, settings);
    if shelf.is_err() && !was_checked {
        checked_copy(data)?;
    }
    let (shelf, recipes) = (shelf?, data.read(Locks::of)?.recipes);
    // With no accounts there is no work yet, and nobody to lock it for.
    if !recipes.is_empty()
        && archive::label(&todays(data, &shelf)).ok().and_then(|label| label.recipes) != Some(recipes)
    {
        back_up(data, settings, &shelf)?;
        data.folder
            .crlv_pictures(data.environment)
            .sweep(&data.store.read_aside(|reader| reader.crlv_picture_files())?);
    }
    Ok(())
}

/// The duty. Treinamento has nothing worth keeping.
pub(crate) fn daily(data: &Data) -> Duration {
    // It never waits for the lock, which a restore holds while it waits for the duties to end.
    if data.environment != Environment::Treinamento
        && let Ok(lock) = data.lock_file("backup")
        && lock.try_lock().is_ok()
    {
        clear_copies(&data.folder, data.environment);
        let _ = logged(data, |settings| keep_up(data, settings));
    }
    CHECK_EVERY
}

pub(crate) fn now(call: &Call) -> Result<PathBuf> {
    let data = call.data;
    let _lock = lock(&data.folder, data.environment)?;
    logged(data, |settings| back_up(data, settings, &shelf::usable(&data.folder, data.environment, settings)?))
}
