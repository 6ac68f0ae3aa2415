//! The read message of the manual's section 3.6, published to RabbitMQ. Broker and fields are both reconstructed.

use std::{net::IpAddr, time::Duration};

use domain::{Code, Context, Passage, Result};
use lapin::{
    BasicProperties, Confirmation, Connection, ConnectionProperties, ErrorKind,
    options::{BasicPublishOptions, ConfirmSelectOptions, QueueBindOptions, QueueDeclareOptions},
    tcp::OwnedTLSConfig,
    types::{FieldTable, ShortString},
    uri::{AMQPScheme, AMQPUri},
};
use prost::Message;

const TIMEOUT: Duration = Duration::from_secs(30);
const PERSISTENT: u8 = 2;
const NOT_FOUND: u16 = 404;

/// As `xsd/leitura.proto` declares it.
#[derive(Message)]
struct Leitura {
    #[prost(string, tag = "1")]
    id: String,
    #[prost(string, tag = "2")]
    cliente: String,
    #[prost(string, tag = "3")]
    ivce: String,
    #[prost(string, tag = "4")]
    local: String,
    #[prost(int64, tag = "5")]
    instante_ms: i64,
}

impl From<Passage> for Leitura {
    fn from(Passage { id, client_id, identifier, site, at }: Passage) -> Self {
        Self { id, cliente: client_id, ivce: identifier, local: site, instante_ms: at.as_millisecond() }
    }
}

pub struct Broker {
    uri: AMQPUri,
    queue: ShortString,
    /// PEM certificates trusted beside the system's.
    roots: String,
}

impl Broker {
    /// The URL holds a password, so no problem repeats it, and it travels in the clear only on loopback.
    pub fn new(url: &str, queue: &str, roots: &[String]) -> Result<Self> {
        let uri: AMQPUri = url.parse().map_err(|_| Code::BrokerAddress)?;
        let host = uri.authority.host.trim_matches(['[', ']']);
        let local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        if (uri.scheme == AMQPScheme::AMQP && !local) || !(1..=255).contains(&queue.len()) {
            return Err(Code::BrokerAddress.into());
        }
        Ok(Self { uri, queue: queue.into(), roots: roots.concat() })
    }

    /// Calls `confirmed` for each read, in order, once the broker has it on disk in a durable queue.
    pub async fn publish(&self, reads: Vec<Passage>, confirmed: impl FnMut()) -> Result<()> {
        let outcome = tokio::time::timeout(TIMEOUT, self.exchange(reads, confirmed)).await;
        let all_taken = outcome.context(Code::BrokerFailing)?.context(Code::BrokerFailing)?;
        if all_taken { Ok(()) } else { Err(Code::BrokerFailing.because("a message was turned away")) }
    }

    /// Makes the queue only if it is missing. One that exists may be of another kind, or not this account's to declare.
    async fn find_or_declare(&self, connection: &Connection) -> lapin::Result<()> {
        let declare = async |options| {
            connection.create_channel().await?.queue_declare(self.queue.clone(), options, FieldTable::default()).await
        };
        let is_missing = |error: &lapin::Error| matches!(error.kind(), ErrorKind::ProtocolError(error) if error.get_id() == NOT_FOUND);
        match declare(QueueDeclareOptions { passive: true, ..QueueDeclareOptions::default() }).await {
            Err(error) if is_missing(&error) => declare(QueueDeclareOptions::durable()).await?,
            // Publishing shows whether it is there.
            _ => return Ok(()),
        };
        self.secure_declaration(connection).await
    }

    /// RabbitMQ 3 can acknowledge a new queue up to two seconds before its disk has it. A crash in that time forgets the
    /// queue, with every confirmed message. The next durable change flushes it, so a binding follows the declaration.
    async fn secure_declaration(&self, connection: &Connection) -> lapin::Result<()> {
        let (channel, name) = (connection.create_channel().await?, self.queue.clone());
        let (options, none) = (QueueBindOptions::default(), FieldTable::default());
        // An account that may not bind loses only this channel, and still publishes.
        let _ = channel.queue_bind(name.clone(), "amq.direct".into(), name, options, none).await;
        Ok(())
    }

    async fn exchange(&self, reads: Vec<Passage>, mut confirmed: impl FnMut()) -> lapin::Result<bool> {
        let tls = OwnedTLSConfig { identity: None, cert_chain: Some(self.roots.clone()) };
        let (properties, runtime) = (ConnectionProperties::default(), lapin::runtime::default_runtime()?);
        let connection = Connection::connect_uri_with_config(self.uri.clone(), properties, tls, runtime).await?;
        self.find_or_declare(&connection).await?;
        let channel = connection.create_channel().await?;
        channel.confirm_select(ConfirmSelectOptions::default()).await?;
        // Without `mandatory`, a message for a queue that was deleted meanwhile would be confirmed and dropped.
        let options = BasicPublishOptions { mandatory: true, ..BasicPublishOptions::default() };
        let mut confirmations = Vec::new();
        for read in reads {
            let properties = BasicProperties::default()
                .with_delivery_mode(PERSISTENT)
                .with_message_id(read.id.as_str().into())
                .with_content_type("application/x-protobuf".into());
            let bytes = Leitura::from(read).encode_to_vec();
            confirmations
                .push(channel.basic_publish("".into(), self.queue.clone(), options, &bytes, properties).await?);
        }
        for confirmation in confirmations {
            match confirmation.await? {
                Confirmation::Ack(None) => confirmed(),
                _ => return Ok(false),
            }
        }
        let _ = connection.close(200, "".into()).await;
        Ok(true)
    }
}
