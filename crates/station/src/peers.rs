//! This station's own keys, and the other stations that it is paired with.

use std::collections::HashMap;

use age::pq;
use domain::{Code, Context, Environment, FleetId, Problem, Result, Seq, pouch::PeerId, same_name};
use hub::Health;
use jiff::Timestamp;
use openssl::{
    pkey::{Id, PKey, Private},
    sha::sha256,
    sign::{Signer, Verifier},
};
use serde::{Deserialize, Serialize};
use store::{Note, Reader, Writer};

use crate::{
    crypto::{age_identity, random_bytes},
    settings::Settings,
};

/// The seeds of the keys that sign and decrypt. They are in the data file, so a restored station is still paired.
const SEEDS: Note<[[u8; 32]; 2]> = Note::named("station-keys");
const PEERS: Note<Vec<Peer>> = Note::named("peers");
pub(crate) const CARD_FORMAT: &str = "ivce-station-card/1";

pub(crate) struct StationKeys {
    signing: PKey<Private>,
    pub decrypting: pq::Identity,
}

impl StationKeys {
    /// None until [`StationKeys::make`].
    pub fn read(reader: &Reader) -> Result<Option<Self>> {
        reader.note(&SEEDS)?.map(Self::of_seeds).transpose()
    }

    /// Keeps those that the station has.
    pub fn make(writer: &Writer) -> Result<Self> {
        if let Some(keys) = Self::read(writer)? {
            return Ok(keys);
        }
        let seeds = [random_bytes()?, random_bytes()?];
        writer.set_note(&SEEDS, &seeds)?;
        Self::of_seeds(seeds)
    }

    fn of_seeds([signing, decrypting]: [[u8; 32]; 2]) -> Result<Self> {
        Ok(Self {
            signing: PKey::private_key_from_raw_bytes(&signing, Id::ED25519).context(Code::CryptoFailed)?,
            decrypting: age_identity(&decrypting)?,
        })
    }

    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        let signer = Signer::new_without_digest(&self.signing);
        signer.and_then(|mut signer| signer.sign_oneshot_to_vec(message)).context(Code::CryptoFailed)
    }

    pub fn card(&self, reader: &Reader, environment: Environment, settings: &Settings) -> Result<Card> {
        Ok(Card {
            format: CARD_FORMAT.to_owned(),
            id: reader.origin()?,
            environment,
            verifying_key: self.signing.raw_public_key().context(Code::CryptoFailed)?,
            recipient: self.decrypting.to_public().to_string(),
            sends: has_certificate(environment, settings) && settings.hands_to.is_none(),
            client_id: settings.client_id.clone(),
        })
    }
}

/// Treinamento comes with one.
pub(crate) fn has_certificate(environment: Environment, settings: &Settings) -> bool {
    settings.key.is_some() || environment == Environment::Treinamento
}

/// All that another station needs in order to pair with this one. None of it is secret.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Card {
    pub format: String,
    pub id: PeerId,
    pub environment: Environment,
    /// Ed25519.
    #[serde(with = "hex::serde")]
    verifying_key: Vec<u8>,
    /// A recipient of age's: ML-KEM-768 with X25519.
    recipient: String,
    /// It has a certificate, and has chosen no other station to send for it. This and the next are as of its latest word.
    pub sends: bool,
    pub client_id: Option<String>,
}

impl Card {
    pub fn parse(text: &str) -> Result<Self> {
        let card: Self = serde_json::from_str(text).context(Code::NotAStationCard)?;
        PKey::public_key_from_raw_bytes(&card.verifying_key, Id::ED25519).context(Code::NotAStationCard)?;
        card.recipient()?;
        if card.format == CARD_FORMAT { Ok(card) } else { Err(Code::NotAStationCard.because(card.format)) }
    }

    pub fn recipient(&self) -> Result<pq::Recipient> {
        self.recipient.parse().context(Code::NotAStationCard)
    }

    /// Stands for its id and its keys, and is short enough to be read out over the phone.
    pub fn fingerprint(&self) -> String {
        let hash = sha256(&[self.id.as_bytes(), &self.verifying_key, self.recipient.as_bytes()].concat());
        hash[..12].chunks(2).map(hex::encode_upper).collect::<Vec<_>>().join("-")
    }

    pub fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        let key = PKey::public_key_from_raw_bytes(&self.verifying_key, Id::ED25519);
        key.and_then(|key| Verifier::new_without_digest(&key)?.verify_oneshot(signature, message)).unwrap_or(false)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Peer {
    pub name: String,
    pub card: Card,
    /// By a supervisor here. Only a supervisor undoes that.
    pub revoked: bool,
    pub at_hub: Option<AtHub>,
    /// It has handed work to this station, and so is given none.
    pub hands_over: bool,
    pub fleets: Vec<SharedFleet>,
    /// When it wrote its latest pouch, and what that said of it. A hub's members tell the hub.
    pub word: Option<(Timestamp, Health)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AtHub {
    Bench,
    Supervision,
    Revoked,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedFleet {
    pub id: FleetId,
    /// What both stations know it by, whatever either renames it to.
    pub name: String,
    /// The event at which this station began to share it.
    pub since: Seq,
}

impl Peer {
    pub fn new(name: String, card: Card) -> Self {
        Self { name, card, revoked: false, at_hub: None, hands_over: false, fleets: Vec::new(), word: None }
    }

    pub fn is_trusted(&self) -> bool {
        !self.revoked && self.at_hub != Some(AtHub::Revoked)
    }

    pub fn is_member(&self) -> bool {
        self.is_trusted() && self.at_hub.is_some()
    }

    /// How this station's records name one of its people.
    pub fn person(&self, name: Option<&str>) -> String {
        signature(name, &self.name)
    }
}

/// How another station's records name a person.
pub(crate) fn signature(person: Option<&str>, station: &str) -> String {
    person.map_or_else(|| station.to_owned(), |person| format!("{person} ({station})"))
}

pub(crate) struct Peers(pub Vec<Peer>);

impl Peers {
    pub fn read(reader: &Reader) -> Result<Self> {
        Ok(Self(reader.note(&PEERS)?.unwrap_or_default()))
    }

    pub fn change<T>(writer: &mut Writer, change: impl FnOnce(&mut Self, &mut Writer) -> Result<T>) -> Result<T> {
        let mut peers = Self::read(writer)?;
        let before = peers.0.clone();
        let outcome = change(&mut peers, writer)?;
        if peers.0 != before {
            writer.set_note(&PEERS, &peers.0)?;
        }
        Ok(outcome)
    }

    pub fn get(&self, id: &str) -> Option<&Peer> {
        self.0.iter().find(|peer| peer.card.id == id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Peer> {
        self.0.iter_mut().find(|peer| peer.card.id == id)
    }

    /// Its id, if it is not known here.
    pub fn name_of(&self, id: &str) -> String {
        self.get(id).map_or(id, |peer| &peer.name).to_owned()
    }

    pub fn trusted(&self) -> impl Iterator<Item = &Peer> {
        self.0.iter().filter(|peer| peer.is_trusted())
    }

    pub fn named(&self, name: &str) -> Result<&Peer> {
        self.trusted().find(|peer| same_name(&peer.name, name)).ok_or_else(|| Code::PeerUnknown.with("name", name))
    }

    /// The station that this one's work is meant for: the one that was chosen or, for want of a certificate here, the
    /// likeliest to have one.
    pub fn receiver(&self, environment: Environment, settings: &Settings) -> Option<&Peer> {
        if let Some(chosen) = &settings.hands_to {
            return self.get(chosen).filter(|peer| peer.is_trusted());
        }
        // A hub's cards are always current, and one in a file may be older than its station's certificate.
        let may_sign = |peer: &&Peer| !peer.hands_over && (peer.card.sends || peer.at_hub.is_none());
        let candidates = self.trusted().filter(may_sign).filter(|_| !has_certificate(environment, settings));
        candidates.min_by_key(|peer| (!peer.card.sends, peer.at_hub != Some(AtHub::Supervision)))
    }

    /// A warning for each revoked station that still has requests of this one's.
    pub fn stranding(&self, reader: &Reader) -> Result<Vec<Problem>> {
        let revoked: Vec<_> = self.0.iter().filter(|peer| !peer.is_trusted()).collect();
        let handed = if revoked.is_empty() { HashMap::new() } else { reader.count_handed()? };
        let warning = |peer: &Peer| {
            Some(Code::ReceiverRevoked.with("name", &peer.name).with("count", handed.get(&peer.card.id)?))
        };
        Ok(revoked.into_iter().filter_map(warning).collect())
    }
}
