//! Reads of passing vehicles, kept in the journal until a broker confirms them.

use backoffice::{Broker, Contract};
use domain::{Code, Context, Event, Fact, Operation, Passage, Result, value};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    input::required,
    runtime::relay::{Outlet, Relay},
    usecases::{call::Call, new_request::Setup},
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
    pub(crate) fn tidied(self, contract: &Contract, now: Timestamp) -> Result<(String, String, Timestamp)> {
        let identifier = contract.read_typed(value::IDENTIFIER, &required(&self.identifier)?)?;
        Ok((identifier, required(&self.site)?, self.at.unwrap_or(now)))
    }

    /// The broker's message has no schema, so a read must suit the web service's where there is one.
    fn for_broker(self, contract: &Contract, client_id: &str, now: Timestamp) -> Result<Passage> {
        let (identifier, site, at) = self.tidied(contract, now)?;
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
                id: hex::encode(random_bytes::<16>()?),
                client_id: client_id.into(),
                identifier,
                site,
                at,
            }),
        }
    }
}

pub(crate) fn store(call: &Call, reads: Vec<Read>) -> Result<usize> {
    let count = reads.len();
    let Setup { settings, contract, .. } = Setup::of(call.data)?;
    let client_id = settings.client_id.ok_or(Code::ClientIdMissing)?;
    call.write(|writer| {
        if writer.note(&Broker::PLACE)?.is_none() {
            writer.set_note(&Broker::PLACE, &Some(writer.last_seq()?))?;
        }
        for (row, read) in (1..).zip(reads) {
            let passage =
                read.for_broker(&contract, &client_id, writer.now()).context(Code::ReadInvalid.with("row", row))?;
            writer.record(Event::Station(Fact::Passed(passage)))?;
        }
        Ok(count)
    })
}

pub(crate) fn publish(call: &Call, url: SecretString, queue: String) -> Result<usize> {
    let broker = Broker::new(url.expose_secret(), &queue, &call.settings()?.connection.roots)?;
    let mut relay = Relay::default();
    while relay.step(call.data, &broker).map_err(|outage| outage.problem)? {}
    Ok(relay.delivered)
}
