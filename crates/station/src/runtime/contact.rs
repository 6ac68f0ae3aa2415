//! Reaching the back office with what changes nothing: the unsigned probe, and the signed read that tries a set-up out.

use std::sync::Arc;

use backoffice::{ClientKey, Connection, Contract, Identity, Response, Transport};
use domain::{Code, Context, Delivery, Environment, Result, SigningKey, Values, value};
use outbox::{Outage, Trial};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use store::Note;
use tokio::runtime::{self, Runtime};

use crate::{
    crypto::random_bytes,
    runtime::{calendar, data::Data},
    settings::Settings,
};

/// Signed once for each key and contract, so it costs the card nothing more and can go while the key is locked.
const SIGNED_TRIAL: Note<SignedTrial> = Note::named("trial");

/// Whoever has the signing key, while it is unlocked.
pub(crate) trait KeyHolder: Send + Sync {
    fn unlocked_key(&self) -> Option<Arc<dyn SigningKey>>;

    /// What signs requests now, if the key is unlocked and its certificate is good.
    fn identity(&self, settings: &Settings) -> Option<Arc<Identity>>;
}

/// To `connection`, with the station's key and its proxy's password.
pub(crate) fn transport(
    data: &Data,
    keys: &dyn KeyHolder,
    settings: &Settings,
    connection: &Connection,
) -> Result<Transport> {
    let key = keys.unlocked_key().map_or(ClientKey::Locked, ClientKey::Unlocked);
    let password = match std::env::var("IVCE_PROXY_PASSWORD") {
        Ok(given) => Some(SecretString::from(given)),
        Err(_) if settings.proxy_password_kept => signer::secrets::recall(&data.secret_name("proxy")),
        Err(_) => None,
    };
    Transport::new(connection, password.as_ref().map(ExposeSecret::expose_secret), key)
}

pub(crate) fn network_runtime() -> Result<Runtime> {
    runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().context(Code::Offline)
}

pub(crate) async fn probe(data: &Data, transport: &Transport, contract: &Contract) -> Result<Response, Outage> {
    let (outcome, response) = transport.probe(contract).await;
    let response = response.unwrap_or_default();
    outcome.map_err(|problem| Outage { problem, retry_after: response.retry_after })?;
    if let Some(date) = response.date {
        data.write(|writer| {
            let finding = calendar::compare(writer, date)?;
            // Treinamento's made-up past is dated so on purpose.
            if data.environment == Environment::Treinamento { Ok(()) } else { finding.redate(writer) }
        })?;
    }
    Ok(response)
}

#[derive(Serialize, Deserialize)]
struct SignedTrial {
    /// [`SetUp::messages`], when it was signed.
    under: String,
    values: Values,
    envelope: String,
}

/// All that decides whether the back office takes a station's messages.
#[derive(Clone)]
pub(crate) struct SetUp {
    pub contract: Arc<Contract>,
    pub identity: Option<Arc<Identity>>,
    /// Stands for all of it.
    pub id: String,
    /// Stands for all but the address.
    messages: String,
    extras: Values,
    /// Treinamento has nothing that a person could have set up wrongly.
    is_training: bool,
}

impl SetUp {
    pub fn of(data: &Data, keys: &dyn KeyHolder, settings: &Settings) -> Result<Self> {
        let (contract, identity) = (data.chosen_contract(settings)?, keys.identity(settings));
        let signer = identity.as_ref().map(|identity| identity.fingerprint().to_owned()).or_else(|| settings.signer());
        let extras = settings.preferences.extras.clone();
        let is_training = data.environment == Environment::Treinamento;
        let digest = |text: String| hex::encode(&openssl::sha::sha256(text.as_bytes())[..8]);
        let messages = digest(format!("{} {signer:?} {extras:?}", contract.digest()));
        let id =
            if is_training { String::new() } else { digest(format!("{messages} {:?}", settings.connection.address)) };
        Ok(Self { contract, identity, id, messages, extras, is_training })
    }

    fn signed_trial(&self, data: &Data) -> Option<SignedTrial> {
        data.read(|reader| reader.note(&SIGNED_TRIAL)).ok()?.filter(|signed| signed.under == self.messages)
    }

    pub fn has_trial(&self, data: &Data) -> bool {
        let can_be_signed = || self.identity.is_some() || self.signed_trial(data).is_some();
        !self.is_training && self.contract.trial_operation().is_some() && can_be_signed()
    }

    /// Signs the read, if that is yet to be done and can be. It blocks for as long as the card takes.
    fn sign_trial(&self, data: &Data) -> Result<SignedTrial> {
        if let Some(signed) = self.signed_trial(data) {
            return Ok(signed);
        }
        let operation = self.contract.trial_operation().ok_or(Code::NoTrial)?;
        let mut values = self.contract.made_up_values(operation)?;
        values.extend(self.extras.clone());
        values.insert(value::REQUEST_ID.to_owned(), hex::encode(random_bytes::<16>()?));
        values.insert(value::TIME.to_owned(), calendar::stamp(data.now()));
        let envelope =
            self.contract.envelope(operation, values.clone(), self.identity.as_ref().ok_or(Code::KeyLocked)?)?;
        let envelope = String::from_utf8(envelope).context(Code::CryptoFailed)?;
        let signed = SignedTrial { under: self.messages.clone(), values, envelope };
        data.write(|writer| writer.set_note(&SIGNED_TRIAL, &signed)).map(|()| signed)
    }

    pub async fn try_out(&self, data: &Data, transport: &Transport) -> Trial {
        let operation = self.contract.trial_operation().unwrap_or_default();
        Trial::from(match tokio::task::block_in_place(|| self.sign_trial(data)) {
            Ok(signed) => transport.send(&self.contract, operation, &signed.values, signed.envelope.into()).await,
            Err(problem) => Delivery::NotSent(problem),
        })
    }
}
