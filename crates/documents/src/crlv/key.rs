//! The public keys that CRLVs are signed under.

use domain::{Code, Context, Result};
use jiff::{
    Timestamp,
    civil::{Date, date},
    tz::Offset,
};
use openssl::{
    pkey::{Id, PKey},
    pkey_ctx::PkeyCtx,
    x509::X509,
};
use serde::{Deserialize, Serialize};

/// A key's last day ends in Brasília.
const BRASILIA: Offset = Offset::constant(-3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// A SubjectPublicKeyInfo, in DER.
    #[serde(with = "hex::serde")]
    der: Vec<u8>,
    pub last_day: Option<Date>,
}

impl Key {
    /// The key that real CRLVs have been signed under since August 2019.
    pub fn senatran() -> Self {
        const DER: &str = "305a301406072a8648ce3d020106092b2403030208010107034200047c4a5378163249f927852faaf8503b0d929a\
            2390cbf752d98626ef83df82c1775ac71dc5b75d3bb77e515ccc93df0cac7a6ee2a3bc57a9bcf4d484f0e4b689b8";
        Self { der: hex::decode(DER).unwrap_or_default(), last_day: Some(date(2029, 8, 13)) }
    }

    /// Takes an elliptic-curve public key, or a certificate of one, as PEM or DER.
    pub fn parse(bytes: &[u8], last_day: Option<Date>) -> Result<Self> {
        let certificate = || X509::from_pem(bytes).or_else(|_| X509::from_der(bytes))?.public_key();
        // With no callback, OpenSSL would ask the terminal for the password of a private key given by mistake.
        let pem = PKey::public_key_from_pem_passphrase(bytes, b"");
        let key = pem.or_else(|_| PKey::public_key_from_der(bytes)).or_else(|_| certificate());
        let key = key.ok().filter(|key| key.id() == Id::EC).ok_or(Code::NotACrlvKey)?;
        Ok(Self { der: key.public_key_to_der().context(Code::NotACrlvKey)?, last_day })
    }

    /// The SHA-256 of the key in DER, by which people compare it with its publisher's.
    pub fn fingerprint(&self) -> String {
        hex::encode(openssl::sha::sha256(&self.der))
    }

    pub(super) fn was_in_force(&self, issued: Timestamp) -> bool {
        self.last_day.is_none_or(|last_day| BRASILIA.to_datetime(issued).date() <= last_day)
    }

    pub(super) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        self.has_signed_digest(&openssl::sha::sha256(message), signature)
    }

    /// Whether this is the key's ECDSA signature, in DER, of a message with this SHA-256.
    pub fn has_signed_digest(&self, digest: &[u8], signature: &[u8]) -> bool {
        let verify = || {
            let key = PKey::public_key_from_der(&self.der)?;
            let mut context = PkeyCtx::new(&key)?;
            context.verify_init()?;
            context.verify(digest, signature)
        };
        verify().unwrap_or(false)
    }
}
