//! Where backups are kept, and which are there. Looking needs no data file, since that may be what is missing.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use domain::{Code, Context, Environment, Problem, Result};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use store::{Store, Summary};
use ts_rs::TS;

pub use crate::usecases::backups::archive::Label;
use crate::{
    folder::Folder,
    settings::Settings,
    usecases::{backups::archive, call::Call},
};

pub(super) const ENDING: &str = "backup";
/// Tells a backup folder from the empty one that an unplugged drive leaves in its place.
const SIGN: &str = ".ivce-backups";

#[derive(Serialize, TS)]
pub struct Backup {
    pub path: PathBuf,
    #[ts(type = "string")]
    pub made_at: Timestamp,
    pub bytes: u64,
    /// None for a file that cannot be read as a backup.
    pub label: Option<Label>,
    /// Whether it is of the station in this data folder. None where the folder has had no station's work.
    pub own: Option<bool>,
}

#[derive(Serialize, TS)]
#[ts(rename = "BackupShelf")]
pub struct Shelf {
    pub folder: PathBuf,
    /// The station's own first, and the latest first among those.
    pub backups: Vec<Backup>,
}

/// How backups last went. It is a file of its own, since it matters most when the data file is damaged.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Logbook {
    /// The chosen folder, once it has been given its sign.
    pub folder: Option<PathBuf>,
    pub checked_on: Option<Date>,
    /// When a check last replayed the journal.
    pub replayed_on: Option<Date>,
    /// What the last check found wrong with the data file.
    pub damage: Option<Problem>,
    pub failure: Option<Problem>,
    pub made_at: Option<Timestamp>,
}

impl Logbook {
    pub fn read(folder: &Folder, environment: Environment) -> Self {
        let bytes = fs::read(folder.file(environment, "backups.json")).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn change(folder: &Folder, environment: Environment, change: impl FnOnce(&mut Self)) -> Result<()> {
        let before = Self::read(folder, environment);
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return Ok(());
        }
        folder.replace_file(&folder.file(environment, "backups.json"), &serde_json::json!(after).to_string())
    }
}

/// What a person must hear of the last backup.
pub(crate) fn trouble(folder: &Folder, environment: Environment) -> Option<Problem> {
    let Logbook { damage, failure, .. } = Logbook::read(folder, environment);
    damage.or(failure)
}

/// When the station last made a backup that passed its check.
pub(crate) fn last_made(folder: &Folder, environment: Environment) -> Option<Timestamp> {
    Logbook::read(folder, environment).made_at
}

/// Makes a folder that a person has chosen ready for backups. Nothing else creates it.
pub(crate) fn set_up(folder: &Folder, environment: Environment, chosen: &Path) -> Result<()> {
    let sign = || store::create_private_folder(chosen).and_then(|()| store::create_private(&chosen.join(SIGN)));
    if !chosen.join(SIGN).exists() {
        sign().context(Code::FileUnwritable.with("path", chosen.display()))?;
    }
    Logbook::change(folder, environment, |logbook| logbook.folder = Some(chosen.to_owned()))
}

/// The folder that backups go to, if it is there.
pub(crate) fn usable(folder: &Folder, environment: Environment, settings: &Settings) -> Result<PathBuf> {
    let Some(chosen) = &settings.preferences.backup_folder else {
        return store::create_private_folder(&folder.backups()).map(|()| folder.backups());
    };
    let was_signed = Logbook::read(folder, environment).folder.as_ref() == Some(chosen);
    if !chosen.is_dir() || (was_signed && !chosen.join(SIGN).exists()) {
        return Err(Code::BackupFolderMissing.with("path", chosen.display()));
    }
    set_up(folder, environment, chosen).map(|()| chosen.clone())
}

/// The files of a folder whose names start so.
pub(super) fn files(folder: &Path, prefix: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix)).map(|entry| entry.path())
}

fn is_backup(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == ENDING || ending == "db")
}

/// The station whose work a data folder holds, or held.
pub(super) struct Owner {
    file: Option<Summary>,
    marked: Option<String>,
}

impl Owner {
    pub fn of(folder: &Folder, environment: Environment) -> Self {
        let site = folder.site(environment);
        Self { file: Store::peek(&site.file, |reader| reader.summary()).ok(), marked: site.last_origin() }
    }

    /// None where the folder has no work that another station's backup would put out of sight.
    pub fn owns(&self, backup: &Summary) -> Option<bool> {
        let is_same = |file: &Summary| file.origin == backup.origin || file.station == backup.station;
        let is_own = self.file.as_ref().is_some_and(is_same) || self.marked.as_ref() == Some(&backup.origin);
        let has_work = self.file.as_ref().map_or(self.marked.is_some(), |file| file.requests > 0);
        (is_own || has_work).then_some(is_own)
    }
}

pub(super) fn found_among(files: impl Iterator<Item = PathBuf>, owner: &Owner) -> Vec<Backup> {
    let describe = |path: PathBuf| {
        let (file, label) = (path.metadata().ok()?, archive::label(&path).ok());
        let made_at = label.as_ref().map(|label| label.made_at).or_else(|| file.modified().ok()?.try_into().ok())?;
        let own = label.as_ref().and_then(|label| owner.owns(&label.holds));
        Some(Backup { path, made_at, bytes: file.len(), label, own })
    };
    let mut backups: Vec<_> = files.filter(|path| is_backup(path)).filter_map(describe).collect();
    backups.sort_by_key(|backup| (backup.own != Some(true), Reverse(backup.made_at)));
    backups
}

/// Looks in the folder given, or in that of the file given, or else in the one that the station last used.
pub fn look(folder: &Folder, environment: Environment, given: Option<PathBuf>) -> Shelf {
    let chosen = || match Store::peek(&folder.file(environment, "db"), |reader| reader.settings::<Settings>()) {
        Ok(settings) => settings.preferences.backup_folder,
        Err(_) => Logbook::read(folder, environment).folder,
    };
    let given = given.and_then(|path| if path.is_file() { path.parent().map(Path::to_owned) } else { Some(path) });
    let shelf = given.or_else(chosen).unwrap_or_else(|| folder.backups());
    let backups = found_among(files(&shelf, &format!("{environment}-")), &Owner::of(folder, environment));
    Shelf { backups, folder: shelf }
}

pub(crate) fn list(call: &Call) -> Result<Vec<Backup>> {
    let shelf = usable(&call.data.folder, call.data.environment, &call.settings()?)?;
    Ok(look(&call.data.folder, call.data.environment, Some(shelf)).backups)
}
