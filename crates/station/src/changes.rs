//! Lets a screen wait until something that it shows may have changed.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::Station;

#[derive(Default)]
pub(crate) struct Changes {
    count: Mutex<u64>,
    counted: Condvar,
    store_version: Mutex<i64>,
    /// Rows or files read so far by the long job under way.
    pub progress: Mutex<Option<usize>>,
}

impl Changes {
    pub fn count(&self) -> u64 {
        *self.count.lock()
    }

    pub fn announce(&self) {
        *self.count.lock() += 1;
        self.counted.notify_all();
    }

    /// Sets a value that screens show, and announces it if it differs.
    pub fn set<T: PartialEq>(&self, place: &Mutex<T>, value: T) {
        let mut place = place.lock();
        if *place != value {
            *place = value;
            self.announce();
        }
    }
}

impl Station {
    /// Waits for the count of changes to pass `seen`, and gives the count.
    pub fn wait_for_change(&self, seen: u64, patience: Duration) -> u64 {
        let mut count = self.changes.count.lock();
        self.changes.counted.wait_while_for(&mut count, |count| *count == seen, patience);
        *count
    }

    /// Shows, or stops showing, what keeps a duty from working.
    pub(crate) fn report_fault(&self, duty: &'static str, fault: Option<domain::Problem>) {
        let mut faults = self.faults.lock().clone();
        faults.remove(duty);
        faults.extend(fault.map(|problem| (duty, problem)));
        self.changes.set(&self.faults, faults);
    }

    pub(crate) fn report_progress(&self, count: Option<usize>) {
        // Small counts are files, each worth showing; large ones are rows.
        if count.is_none_or(|count| count < 1000 || count.is_multiple_of(1000)) {
            self.changes.set(&self.changes.progress, count);
        }
    }

    /// Announces any commit since the last call, from this process or another. Gives the store's version.
    pub(crate) fn notice_commits(&self) -> i64 {
        let version = self.store.version().unwrap_or_default();
        self.changes.set(&self.changes.store_version, version);
        version
    }
}
