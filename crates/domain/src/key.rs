use serde::{Deserialize, Serialize};

use crate::Result;

/// An RSA signature scheme: PKCS#1 v1.5 for XML and TLS 1.2, PSS for TLS 1.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheme {
    Pkcs1Sha1,
    Pkcs1Sha256,
    PssSha256,
}

/// An unlocked private key, on a card or in memory.
pub trait SigningKey: Send + Sync {
    /// DER certificates: the holder's, then any others that came with it.
    fn chain(&self) -> &[Vec<u8>];

    fn supports(&self, scheme: Scheme) -> bool;

    /// Hashes and signs `message`. A card blocks for hundreds of milliseconds.
    fn sign(&self, scheme: Scheme, message: &[u8]) -> Result<Vec<u8>>;
}
