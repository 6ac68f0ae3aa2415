//! A simulated back office, programmers, tags and card, for training and tests.
//!
//! Everything here works below the product's code, in bytes, APDUs and HTTP. It shares the schemas and the C14N
//! library with the product and nothing else, so a mistake on one side is not repeated on the other.

pub mod certificates;
pub mod crlv;
pub mod devices;
pub mod office;
pub mod vio;

use std::{path::Path, time::Duration};

/// Opens a file that several processes may share. A simulation need not survive a power cut, only a killed process.
fn open_database(path: &Path, schema: &str) -> rusqlite::Result<rusqlite::Connection> {
    let connection = rusqlite::Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.execute_batch(&format!("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {schema}"))?;
    Ok(connection)
}
