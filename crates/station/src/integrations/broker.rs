//! Publishes the journal's reads of passing vehicles to a broker.

use backoffice::Broker;
use domain::{Entry, Event, Fact, Result, Seq};
use outbox::Outage;

use crate::runtime::{changes::Duty, contact, data::Data, relay::Outlet};

impl Outlet for Broker {
    const NAME: &'static str = "broker";
    const DUTY: Duty = Duty::Broker;

    fn deliver(&self, _: &Data, entries: &[Entry], taken: &mut dyn FnMut(Seq)) -> Result<(), Outage> {
        let read = |entry: &Entry| match &entry.event {
            Event::Station(Fact::Passed(read)) => Some((entry.seq, read.clone())),
            _ => None,
        };
        let (places, reads): (Vec<_>, Vec<_>) = entries.iter().filter_map(read).unzip();
        if reads.is_empty() {
            return Ok(());
        }
        let mut places = places.into_iter();
        let publishing = self.publish(reads, || places.next().into_iter().for_each(&mut *taken));
        Ok(contact::network_runtime()?.block_on(publishing)?)
    }
}
