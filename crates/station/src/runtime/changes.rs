//! Lets a screen wait until something that it shows may have changed.

use std::{collections::BTreeMap, time::Duration};

use domain::Problem;
use parking_lot::{Condvar, Mutex};

/// Work that the station does by itself, and whose failure a person must hear of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Duty {
    Sender,
    Backup,
    Broker,
    Webhook,
    Pouch,
    Profile,
}

#[derive(Default)]
pub(crate) struct Changes {
    count: Mutex<u64>,
    counted: Condvar,
    store_version: Mutex<i64>,
    faults: Mutex<BTreeMap<Duty, Problem>>,
}

impl Changes {
    pub fn count(&self) -> u64 {
        *self.count.lock()
    }

    pub fn announce(&self) {
        *self.count.lock() += 1;
        self.counted.notify_all();
    }

    /// Waits for the count to pass `seen`, and gives the count.
    pub fn wait(&self, seen: u64, patience: Duration) -> u64 {
        let mut count = self.count.lock();
        self.counted.wait_while_for(&mut count, |count| *count == seen, patience);
        *count
    }

    /// Sets a value that screens show, and announces it if it differs.
    pub fn set<T: PartialEq>(&self, place: &Mutex<T>, value: T) {
        let mut place = place.lock();
        if *place != value {
            *place = value;
            self.announce();
        }
    }

    /// The same for a value that is changed in place.
    pub fn update<T: Clone + PartialEq, R>(&self, place: &Mutex<T>, change: impl FnOnce(&mut T) -> R) -> R {
        let mut place = place.lock();
        let before = place.clone();
        let outcome = change(&mut place);
        if *place != before {
            self.announce();
        }
        outcome
    }

    pub fn report_store_version(&self, version: i64) {
        self.set(&self.store_version, version);
    }

    /// Shows, or stops showing, what keeps a duty from working.
    pub fn report_fault(&self, duty: Duty, fault: Option<Problem>) {
        let mut faults = self.faults.lock();
        let before = match fault.clone() {
            Some(problem) => faults.insert(duty, problem),
            None => faults.remove(&duty),
        };
        if before != fault {
            self.announce();
        }
    }

    pub fn faults(&self) -> BTreeMap<Duty, Problem> {
        self.faults.lock().clone()
    }
}
