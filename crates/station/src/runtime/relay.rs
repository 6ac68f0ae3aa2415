//! Passes events of the journal on to another system: in order, at least once, with the sender's pauses between tries.

use std::time::Duration;

use domain::{Entry, Result, Seq};
use outbox::{Outage, Pacer, Policy};
use store::Note;

use crate::runtime::{changes::Duty, data::Data};

const GLANCE: Duration = Duration::from_secs(1);
const BATCH: u32 = 500;

/// A system that hears of some events.
pub(crate) trait Outlet {
    /// Names its lock, and its place.
    const NAME: &'static str;
    const DUTY: Duty;
    /// The last event that it has taken. With none, it is off.
    const PLACE: Note<Option<Seq>> = Note::named(Self::NAME);

    /// Returns only once the other system has taken every one of these events that concerns it.
    fn deliver(&self, data: &Data, entries: &[Entry], taken: &mut dyn FnMut(Seq)) -> Result<(), Outage>;
}

#[derive(Default)]
pub(crate) struct Relay {
    failures: u32,
    /// How far the journal has been looked through. Only a delivery is worth a commit.
    scanned: Seq,
    pub delivered: usize,
}

impl Relay {
    /// One round of the duty. Gives how long to pause.
    pub fn run<O: Outlet>(&mut self, data: &Data, outlet: &O) -> Duration {
        let outcome = self.step(data, outlet);
        data.changes.report_fault(O::DUTY, outcome.as_ref().err().map(|outage| outage.problem.clone()));
        self.failures = if outcome.is_ok() { 0 } else { self.failures + 1 };
        let mut pacer = Pacer { policy: Policy::default(), random: fastrand::Rng::new() };
        match outcome {
            Ok(more) => GLANCE * u32::from(!more),
            Err(outage) => pacer.pause(self.failures - 1, pacer.policy.longest_retry_pause, outage.retry_after),
        }
    }

    /// Says whether there may be more.
    pub fn step<O: Outlet>(&mut self, data: &Data, outlet: &O) -> Result<bool, Outage> {
        let unheard = |limit| {
            data.read(|reader| match reader.note(&O::PLACE)?.flatten() {
                Some(place) => reader.entries_after(place.max(self.scanned), limit),
                None => Ok(Vec::new()),
            })
        };
        if unheard(1)?.is_empty() {
            return Ok(false);
        }
        // The batch is read under the lock, so that two processes do not deliver the same one.
        let lock = data.lock_file(O::NAME)?;
        let entries = if lock.try_lock().is_ok() { unheard(BATCH)? } else { Vec::new() };
        let Some(last) = entries.last() else { return Ok(false) };
        let mut taken = None;
        let outcome = outlet.deliver(data, &entries, &mut |seq| {
            (taken, self.delivered) = (Some(seq), self.delivered + 1);
        });
        if let Some(seq) = taken {
            // It may have been turned off meanwhile.
            data.write(|writer| {
                writer.set_note(&O::PLACE, &writer.note(&O::PLACE)?.flatten().map(|place| place.max(seq)))
            })?;
        }
        outcome?;
        self.scanned = last.seq;
        Ok(true)
    }
}
