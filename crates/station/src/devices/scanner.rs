//! The 2D scanner's port, which stays open from one wait to the next so that no scan falls between them.

use std::time::{Duration, Instant};

use domain::Result;
use parking_lot::Mutex;
use programmer::{Scanner, ScannerChoice};

/// After so long with nobody listening, what the port holds is not what a person has just scanned.
const STALE_AFTER: Duration = Duration::from_secs(2);

struct Open {
    choice: ScannerChoice,
    scanner: Scanner,
    heard_at: Instant,
}

#[derive(Default)]
pub(crate) struct ScannerPort(Mutex<Option<Open>>);

impl ScannerPort {
    /// One that fails is opened afresh next time, which also finds a replugged one.
    pub fn listen(&self, choice: ScannerChoice, patience: Duration) -> Result<Option<Vec<u8>>> {
        let mut port = self.0.lock();
        let open = port.take().filter(|open| open.choice == choice && open.heard_at.elapsed() < STALE_AFTER);
        let mut scanner = open.map_or_else(|| choice.open(), |open| Ok(open.scanner))?;
        let sent = scanner.listen(patience)?;
        *port = Some(Open { choice, scanner, heard_at: Instant::now() });
        Ok(sent)
    }

    /// Another program, such as the command line, may then open the port.
    pub fn close(&self) {
        *self.0.lock() = None;
    }
}
