//! Who is signed in, in this process.

use std::{sync::Arc, time::Duration};

use domain::{Result, Role};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::runtime::data::Data;

pub(crate) struct Session {
    data: Arc<Data>,
    presence: Mutex<Option<Presence>>,
}

/// When a person was last active, on both clocks: one stands still while the machine sleeps, and one can be set back.
#[derive(Clone)]
struct Presence {
    name: String,
    steady: Duration,
    wall: Timestamp,
}

impl Session {
    pub fn new(data: Arc<Data>) -> Self {
        Self { data, presence: Mutex::default() }
    }

    /// The role is read each time, so a change to an account takes effect at once.
    pub fn person(&self) -> Result<Option<(String, Role)>> {
        let Some(Presence { name, steady, wall }) = self.presence.lock().clone() else { return Ok(None) };
        let limit = Duration::from_secs(60 * u64::from(self.data.settings()?.preferences.lock_min));
        if self.data.clock.steady() > steady + limit || self.data.now() > wall + limit {
            self.end();
            return Ok(None);
        }
        Ok(self.data.read(|reader| reader.account(&name))?.and_then(|account| Some((account.name, account.role?))))
    }

    pub fn begin(&self, name: String) {
        *self.presence.lock() = Some(Presence { name, steady: self.data.clock.steady(), wall: self.data.now() });
        self.data.changes.announce();
    }

    pub fn note_activity(&self) {
        if let Some(presence) = &mut *self.presence.lock() {
            presence.steady = self.data.clock.steady();
            presence.wall = self.data.now();
        }
    }

    pub fn end(&self) {
        *self.presence.lock() = None;
        self.data.changes.announce();
    }
}
