//! The simulated back office: it checks schema and signature, then applies the life of a tag.

mod faults;
mod ledger;
mod lots;
mod message;
mod rules;
mod server;
mod verify;

use std::{path::Path, time::Duration};

use anyhow::Result;
pub use faults::{Fault, Faults};
use ledger::Ledger;
pub use ledger::Report;
use message::{Answer, Message, Service};
use parking_lot::Mutex;
pub use rules::Role;
pub use server::Server;

pub struct Office {
    ledger: Mutex<Ledger>,
    services: Vec<Service>,
    /// How long an initialisation stays pending.
    grant_after: Duration,
    pub faults: Mutex<Faults>,
}

impl Office {
    /// Keeps its state in the file at `path`.
    pub fn open(path: &Path, grant_after: Duration) -> Result<Self> {
        Ok(Self {
            ledger: Mutex::new(Ledger::open(path)?),
            services: Service::all()?,
            grant_after,
            faults: Mutex::default(),
        })
    }

    /// From the first registration on, only registered clients are served, each with its own key and role.
    pub fn register(&self, client_id: &str, role: Role, public_key_pem: &[u8]) -> Result<()> {
        let key = openssl::pkey::PKey::public_key_from_pem(public_key_pem)?;
        self.ledger.lock().register(client_id, role, &key.public_key_to_der()?)
    }

    /// Sells these tags as if a factory had made them. Gives the sale's number.
    pub fn offer(&self, buyer: &str, tids: &[String]) -> Result<String> {
        self.ledger.lock().transact(|ledger| lots::offer(ledger, buyer, tids))
    }

    pub fn report(&self) -> Result<Report> {
        self.ledger.lock().report()
    }

    fn service(&self, path: &str) -> Option<&Service> {
        self.services.iter().find(|service| service.path == path)
    }

    /// Answers one envelope. With `busy`, a request that is in order is told to try later.
    fn answer(&self, service: &Service, body: &[u8], busy: bool) -> Answer {
        let answer = || {
            let document = uppsala::Parser::new().with_forbid_dtd(true).parse(str::from_utf8(body)?)?;
            let message = Message::read(service, &document)?;
            let registered = self.ledger.lock().key_of(message.client())?;
            let reply = match registered.map(|key| verify::signature(&document, message.body, key.as_deref())) {
                None => message.reply("CLIENTE_DESCONHECIDO"),
                Some(Err(error)) => message.reply("ASSINATURA_INVALIDA").with("mensagem", error),
                Some(Ok(())) if busy => message.reply("SERVICO_OCUPADO"),
                Some(Ok(())) => {
                    match self.ledger.lock().transact(|ledger| rules::apply(ledger, &message, self.grant_after)) {
                        Ok(reply) => reply,
                        Err(error) => return Ok(Answer::fault("Server", &error.to_string())),
                    }
                }
            };
            anyhow::Ok(reply.into_answer(service))
        };
        answer().unwrap_or_else(|error| Answer::fault("Client", &error.to_string()))
    }
}
