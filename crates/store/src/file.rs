//! Opening the data file: permissions and durability settings.

use std::{
    fs::{DirBuilder, File, OpenOptions},
    io::{self, ErrorKind},
    path::Path,
    time::Duration,
};

use domain::{Code, Problem, Result};
use rusqlite::{Connection, config::DbConfig};

use crate::sql::problem;

/// Enough for the pages that every commit rewrites. Most commits walk the whole cache, so a larger one slows them.
pub(crate) const CACHE_KIB: i32 = 4 << 10;

/// Opens a file for writing. If it has to be created, only this OS user can read it, unless its folder is shared.
pub fn create_private(path: &Path) -> Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.read(true).write(true).create(true).open(path).map_err(|error| io_problem(path, &error))?;
    share(path, 0o660);
    Ok(file)
}

/// An administrator shares a folder by giving it to a group, writable and set-group-ID. What is made in it then follows.
///
/// Only the owner can change a mode, and has already done so if this is someone else.
#[cfg(unix)]
fn share(path: &Path, mode: u32) {
    use std::os::unix::fs::PermissionsExt;
    const SHARED: u32 = 0o2070;
    let parent = path.parent().and_then(|parent| parent.metadata().ok());
    if parent.is_some_and(|parent| parent.permissions().mode() & 0o2077 == SHARED) {
        let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(mode));
    }
}

/// On Windows a file inherits its folder's permissions by itself.
#[cfg(not(unix))]
fn share(_: &Path, _: u32) {}

pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    if !path.is_dir() {
        builder.recursive(true).create(path).map_err(|error| io_problem(path, &error))?;
        share(path, 0o2770);
    }
    Ok(())
}

fn io_problem(path: &Path, error: &io::Error) -> Problem {
    let code = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Code::DiskFull,
        _ => Code::DataReadOnly,
    };
    code.because(format!("{}: {error}", path.display()))
}

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    // Closing any descriptor of a file drops this process's SQLite locks on it, so an existing file is left alone.
    if !path.exists() {
        create_private(path)?;
    }
    let connection = Connection::open(path).map_err(problem)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Otherwise a statement with a LIMIT, or over a partial index, is planned anew each time that it is given values.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).map_err(problem)?;
    connection.busy_timeout(Duration::from_secs(10)).map_err(problem)?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON").map_err(problem)?;
    Ok(connection)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use domain::Environment;

    use super::*;

    #[test]
    fn only_a_folder_shared_with_a_group_gives_the_group_its_files() {
        use std::os::unix::fs::PermissionsExt;
        for (folder_mode, file_mode) in [(0o2770, 0o660), (0o770, 0o600), (0o2775, 0o600)] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(folder_mode)).unwrap();
            create_private_folder(&folder.path().join("inner")).unwrap();
            let _store = crate::Store::open(&folder.path().join("inner/a.db"), Environment::Producao).unwrap();
            for name in ["inner/a.db", "inner/a.db-wal", "inner/a.db-shm"] {
                assert_eq!(folder.path().join(name).metadata().unwrap().permissions().mode() & 0o777, file_mode);
            }
        }
    }
}
