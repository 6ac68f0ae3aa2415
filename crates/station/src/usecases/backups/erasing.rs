//! Erasing an owner from the data file and from every copy of it that the station keeps.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use domain::{Code, Context, Result};
use progress::Stage;
use store::{Erasure, Snapshot, Store};

use crate::{
    input,
    runtime::data::Data,
    settings::Settings,
    usecases::{
        backups::{
            archive,
            locks::Locks,
            making, pictures,
            shelf::{self, Backup, Owner},
        },
        call::Call,
    },
};

pub(crate) fn erase_owner(call: &Call, document: String, reason: String) -> Result<usize> {
    let (erasure, reason) = (Erasure::of(&document.parse()?)?, input::reason(&reason)?);
    let data = call.data;
    let _lock = making::lock(&data.folder, data.environment)?;
    progress::begin(Stage::Recording);
    let struck = call.write(|writer| writer.erase_owner(&erasure, reason))?;
    let reach_copies = || {
        erasure.remember(&data.folder.site(data.environment), &data.read(|reader| reader.origin())?)?;
        data.store.forget_old_pages()?;
        remove_pictures(data, &struck.files)?;
        let outcomes: Vec<_> = copies(data)?.iter().map(|copy| erase_from(data, copy, &erasure)).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        shelf::usable(&data.folder, data.environment, &data.settings()?)
    };
    reach_copies().map(|_| struck.records).context(Code::ErasureIncomplete)
}

/// Every folder that the station has kept backups in.
fn shelves(data: &Data) -> Result<BTreeSet<PathBuf>> {
    let past = data.read(|reader| reader.past_settings::<Settings>())?;
    Ok(past
        .into_iter()
        .filter_map(|settings| settings.preferences.backup_folder)
        .chain([data.folder.backups()])
        .collect())
}

/// A copy that this misses cannot be opened, once its key has gone from every backup.
fn remove_pictures(data: &Data, files: &[String]) -> Result<()> {
    let (origin, shelves) = (data.read(|reader| reader.origin())?, shelves(data)?);
    let copies = shelves.iter().map(|shelf| pictures::on_shelf(shelf, data.environment, &origin));
    for vault in copies.chain([data.folder.pictures(data.environment), data.folder.crlv_pictures(data.environment)]) {
        files.iter().for_each(|file| vault.remove(file));
    }
    Ok(())
}

/// The station's backups under any of its ids and in any folder that it has used, and what restores and upgrades kept.
fn copies(data: &Data) -> Result<Vec<PathBuf>> {
    let ids = data.read(|reader| reader.past_ids())?;
    let prefixes: Vec<_> = ids.iter().map(|id| format!("{}-{id}-", data.environment)).collect();
    let is_own = |backup: &Backup| {
        let name = backup.path.file_name().unwrap_or_default().to_string_lossy();
        backup.own.unwrap_or_else(|| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    };
    let owner = Owner::of(&data.folder, data.environment);
    // Backups may be kept in the data folder itself, and opening the data file would drop this process's locks on it.
    let live = data.folder.file(data.environment, "db").canonicalize().ok();
    let mut copies = Vec::new();
    for shelf in shelves(data)? {
        prefixes.iter().for_each(|prefix| making::clear_partials(&shelf, prefix));
        let files = shelf::files(&shelf, "").filter(|path| path.canonicalize().ok() != live);
        copies.extend(shelf::found_among(files, &owner).into_iter().filter(is_own).map(|backup| backup.path));
    }
    for kept in ["replaced-", "format-"] {
        let prefix = format!("{}.{kept}", data.environment);
        making::clear_partials(data.folder.path(), &prefix);
        // A restore may have kept a log whose data file was missing.
        let files = shelf::files(data.folder.path(), &prefix).map(|path| path.with_extension("db"));
        copies.extend(files.collect::<BTreeSet<_>>());
    }
    Ok(copies)
}

/// A copy that is damaged, or that the station cannot open, cannot be cleared of the owner, and so is deleted.
fn erase_from(data: &Data, path: &Path, erasure: &Erasure) -> Result<()> {
    match rewrite(data, path, erasure) {
        Err(problem) if making::is_damage(&problem) || problem.code == Code::BackupLocked || !path.exists() => {
            Store::delete(path);
            if path.exists() { Err(Code::FileUnwritable.with("path", path.display())) } else { Ok(()) }
        }
        outcome => outcome,
    }
}

fn rewrite(data: &Data, path: &Path, erasure: &Erasure) -> Result<()> {
    let (label, present) = (archive::label(path)?, data.read(Locks::of)?);
    let snapshot = Snapshot::new(data.folder.file(data.environment, "copying.db"))?;
    archive::unpack(path, &present.keys, &snapshot)?;
    let store = snapshot.open(data.environment)?;
    store.read(|reader| reader.check())?;
    let struck = store.write(None, data.now(), |writer| writer.strike(erasure))?;
    // A plain file of an earlier format may name the owner in a table that its migration drops.
    if struck.is_empty() && label.recipes.is_some() {
        return Ok(());
    }
    store.forget_old_pages()?;
    // On a bare PC it is the copy's own accounts that are asked.
    let mut locks = store.read(Locks::of)?;
    locks.keys.extend(present.keys);
    drop(store);
    archive::seal(&snapshot, label, &locks, path)?;
    Store::delete_log(path);
    Ok(())
}
