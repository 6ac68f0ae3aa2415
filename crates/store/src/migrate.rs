//! Bringing a data file of any released format to the latest.

use std::path::{Path, PathBuf};

use domain::{Code, Context, Environment, Result};
use rusqlite::{Connection, TransactionBehavior};

use crate::{
    file::CACHE_KIB,
    sql::{Reader, problem},
};

/// Format version N is what the first N migrations build. A released one never changes.
pub(crate) const MIGRATIONS: &[Migration] = &[
    Migration::script(include_str!("../migrations/1.sql")),
    Migration::script(include_str!("../migrations/2.sql")),
    Migration::script(include_str!("../migrations/3.sql")),
    Migration { script: include_str!("../migrations/4.sql"), finish: Some(rebuild_state) },
    Migration::script(include_str!("../migrations/5.sql")),
];

#[derive(Clone, Copy)]
pub(crate) struct Migration {
    script: &'static str,
    /// Runs once every script has, since it is written for the latest tables.
    finish: Option<fn(&Reader) -> Result<()>>,
}

impl Migration {
    const fn script(script: &'static str) -> Self {
        Self { script, finish: None }
    }
}

pub(crate) fn run(file: &Reader, migrations: &[Migration]) -> Result<()> {
    for migration in migrations {
        file.0.execute_batch(migration.script).map_err(problem)?;
    }
    migrations.iter().filter_map(|migration| migration.finish).try_for_each(|finish| finish(file))
}

/// Replays the journal into empty tables. Each request must come out as it was, or one that was sent could go again.
fn rebuild_state(file: &Reader) -> Result<()> {
    file.set_cache_kib(CACHE_KIB * 32)?;
    file.each_link(|link| {
        let applied = link.entry().and_then(|entry| file.apply(&entry, file, None));
        applied.map(drop).context(Code::JournalBroken.with("seq", link.seq))
    })?;
    let differing = "SELECT count(*) FROM former_requests old LEFT JOIN requests new USING (id)
                     WHERE old.state IS NOT new.state OR old.open IS NOT new.open";
    if file.count(differing, [])? > 0 {
        return Err(Code::StateDiffers.with("table", "requests"));
    }
    file.run("DROP TABLE former_requests", [])?;
    file.seal_all()?;
    file.set_cache_kib(CACHE_KIB)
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
    migrations: &[Migration],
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
        run(&Reader(&transaction), migrations.get(format(&transaction)?..).unwrap_or_default())?;
        Reader(&transaction).run(
            "INSERT INTO station SELECT lower(hex(randomblob(8))), ?1, NULL WHERE NOT EXISTS (SELECT * FROM station)",
            [environment.to_string()],
        )?;
        transaction.pragma_update(None, "user_version", migrations.len() as i64).map_err(problem)?;
        transaction.commit().map_err(problem)?;
    }
    let station = Reader(connection).rows("SELECT id, environment FROM station", [], |row| row.try_into())?.pop();
    let (id, owner): (String, String) = station.ok_or(Code::DataDamaged)?;
    if owner.parse::<Environment>().context(Code::DataDamaged)? != environment {
        return Err(Code::OtherEnvironment.with("environment", owner));
    }
    Ok(id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::connect;

    fn open(path: &Path, migrations: &[Migration]) -> Result<String> {
        prepare(&mut connect(path)?, path, Environment::Producao, migrations)
    }

    fn with_one_more(script: &'static str) -> Vec<Migration> {
        MIGRATIONS.iter().copied().chain([Migration::script(script)]).collect()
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
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        open(&path, MIGRATIONS).unwrap();

        open(&path, &with_one_more("DROP TABLE notes; DROP TABLE missing")).unwrap_err();

        open(&path, MIGRATIONS).unwrap();
        assert!(connect(&path).unwrap().prepare("SELECT * FROM notes").is_ok());
    }
}
