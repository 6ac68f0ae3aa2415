//! Installations' pictures, beside the backups. Each is copied once, so a day's backup costs only that day's pictures.

use std::{fs, path::Path};

use domain::{Code, Context, Environment, Result, Seq};

use crate::{folder::Folder, runtime::data::Data, vault::Vault};

/// A station keeps its origin through restores, and so its pictures too.
pub(super) fn on_shelf(shelf: &Path, environment: Environment, origin: &str) -> Vault {
    Vault(shelf.join(format!("{environment}-{origin}.pictures")))
}

/// Where it left off is noted on the shelf, so a new drive gets them all.
pub(super) fn back_up(data: &Data, shelf: &Path) -> Result<()> {
    let copies = on_shelf(shelf, data.environment, &data.read(|reader| reader.origin())?);
    let bookmark = copies.0.join(format!("{}.copied", data.store.station()));
    let copied: Seq = fs::read_to_string(&bookmark).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
    let (files, last) =
        data.store.read_aside(|reader| Ok((reader.files_attached_after(copied)?, reader.last_seq()?)))?;
    let own = data.folder.pictures(data.environment);
    for file in &files {
        own.copy_to(&copies, file)?;
    }
    if copies.0.is_dir() {
        fs::write(&bookmark, last.to_string()).context(Code::FileUnwritable.with("path", bookmark.display()))?;
    }
    Ok(())
}

/// Brings back each picture that the data folder lacks, or has damaged.
pub(super) fn restore(folder: &Folder, environment: Environment, backup: &Path, origin: &str) -> Result<()> {
    let (copies, own) = (on_shelf(&backup.with_file_name(""), environment, origin), folder.pictures(environment));
    copies.files().try_for_each(|file| copies.mend(&own, &file))
}
