//! Reads of passing vehicles, kept in the journal until a broker confirms them.

use backoffice::{Broker, Contract};
use domain::{Code, Context, Entry, Event, Fact, Operation, Passage, Result, Seq, value};
use jiff::Timestamp;
use outbox::Outage;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::{
    Call, Station,
    relay::{Outlet, Relay},
    sending,
    settings::required,
};

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Read {
    pub identifier: String,
    pub site: String,
    /// Now, unless given.
    #[ts(type = "string | null")]
    pub at: Option<Timestamp>,
}

impl Read {
    pub(crate) fn tidied(self, contract: &Contract) -> Result<(String, String, Timestamp)> {
        let identifier = contract.read_typed(value::IDENTIFIER, &required(&self.identifier)?)?;
        Ok((identifier, required(&self.site)?, self.at.unwrap_or_else(Timestamp::now)))
    }

    /// The broker's message has no schema, so a read must suit the web service's where there is one.
    fn for_broker(self, contract: &Contract, client_id: &str) -> Result<Passage> {
        let (identifier, site, at) = self.tidied(contract)?;
        let time = at.to_string();
        let values = [
            (value::IDENTIFIER, &*identifier),
            (value::SITE, &site),
            (value::READ_AT, &time),
            (value::CLIENT_ID, client_id),
        ];
        let values = values.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
        match contract.validate(Operation::Passage.name(), &values) {
            Err(problem) if problem.code == Code::SchemaViolation => Err(problem),
            _ => Ok(Passage {
                id: hex::encode(crate::random_bytes::<16>()?),
                client_id: client_id.into(),
                identifier,
                site,
                at,
            }),
        }
    }
}

pub(crate) fn store(call: &Call, reads: Vec<Read>) -> Result<usize> {
    let (settings, count) = (call.settings()?, reads.len());
    let contract = call.usable_contract(&settings)?;
    let client_id = settings.client_id.ok_or(Code::ClientIdMissing)?;
    call.write(|writer| {
        if writer.note::<Seq>(Broker::NAME)?.is_none() {
            writer.set_note(Broker::NAME, &writer.last_seq()?)?;
        }
        for (row, read) in (1..).zip(reads) {
            let passage = read.for_broker(&contract, &client_id).context(Code::ReadInvalid.with("row", row))?;
            writer.record(Event::Station(Fact::Passed(passage)))?;
        }
        Ok(count)
    })
}

impl Outlet for Broker {
    const NAME: &'static str = "broker";

    fn deliver(&self, _: &Station, entries: &[Entry], taken: &mut dyn FnMut(Seq)) -> Result<(), Outage> {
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
        Ok(sending::network_runtime()?.block_on(publishing)?)
    }
}

pub(crate) fn publish(call: &Call, url: SecretString, queue: String) -> Result<usize> {
    let (broker, mut relay) = (Broker::new(url.expose_secret(), &queue)?, Relay::default());
    while relay.step(call, &broker).map_err(|outage| outage.problem)? {}
    Ok(relay.delivered)
}
