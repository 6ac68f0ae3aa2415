//! Opening the data file: permissions, durability settings and migrations.

use std::{
    fs::{DirBuilder, File, OpenOptions},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Environment, Problem, Result};
use rusqlite::{Connection, TransactionBehavior, config::DbConfig};

use crate::sql::{Reader, problem};

/// Format version N is what the first N scripts build. A released script never changes.
pub(crate) const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql"), include_str!("../migrations/3.sql")];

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

/// Where a file is copied before it is migrated from `format`.
pub(crate) fn before_migration(path: &Path, format: usize) -> PathBuf {
    path.with_extension(format!("format-{format}.db"))
}

/// Brings the file to the latest format, and gives the station's id. A file that is refused is not written to.
pub(crate) fn prepare(
    connection: &mut Connection,
    path: &Path,
    environment: Environment,
    migrations: &[&str],
) -> Result<String> {
    let format = |connection: &Connection| Reader(connection).count("PRAGMA user_version", []).map(|n| n as usize);
    let found = format(connection)?;
    if found > migrations.len() {
        return Err(Code::DataNewer.with("found", found).with("known", migrations.len()));
    }
    connection.execute_batch("PRAGMA journal_mode = WAL").map_err(problem)?;
    Reader(connection).set_cache_kib(CACHE_KIB)?;
    if found < migrations.len() {
        if found > 0 {
            crate::backup::copy(connection, &before_migration(path, found))?;
        }
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(problem)?;
        // Another process may have migrated it while this one waited for the lock.
        for script in migrations.iter().skip(format(&transaction)?) {
            transaction.execute_batch(script).map_err(problem)?;
        }
        Reader(&transaction).run(
            "INSERT INTO station SELECT lower(hex(randomblob(8))), ?1, NULL WHERE NOT EXISTS (SELECT * FROM station)",
            [environment.to_string()],
        )?;
        transaction.pragma_update(None, "user_version", migrations.len() as i64).map_err(problem)?;
        transaction.commit().map_err(problem)?;
    }
    let station = Reader(connection).rows("SELECT id, environment FROM station", [], |row| row.try_into())?.pop();
    let (id, owner): (String, String) = station.ok_or(Code::DataDamaged)?;
    if owner != environment.to_string() {
        return Err(Code::OtherEnvironment.with("environment", owner));
    }
    Ok(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(path: &Path, migrations: &[&str]) -> Result<String> {
        prepare(&mut connect(path)?, path, Environment::Producao, migrations)
    }

    fn with_one_more(script: &'static str) -> Vec<&'static str> {
        MIGRATIONS.iter().copied().chain([script]).collect()
    }

    #[test]
    fn a_migration_first_copies_the_file_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        let station = open(&path, MIGRATIONS).unwrap();

        assert_eq!(open(&path, &with_one_more("DROP TABLE notes")).unwrap(), station);

        let copy = folder.path().join(format!("a.format-{}.db", MIGRATIONS.len()));
        assert_eq!(open(&copy, MIGRATIONS).unwrap(), station);
        assert!(connect(&copy).unwrap().prepare("SELECT * FROM notes").is_ok());
        assert!(connect(&path).unwrap().prepare("SELECT * FROM notes").is_err());
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&copy.metadata().unwrap()) & 0o777, 0o600);
    }

    #[test]
    #[cfg(unix)]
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

    #[test]
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        open(&path, MIGRATIONS).unwrap();

        open(&path, &with_one_more("DROP TABLE notes; DROP TABLE missing")).unwrap_err();

        open(&path, MIGRATIONS).unwrap();
        assert!(connect(&path).unwrap().prepare("SELECT * FROM notes").is_ok());
    }
}
