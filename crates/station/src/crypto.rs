//! Random bytes, keyed hashes and keys made from bytes.

use age::pq::Identity;
use bech32::{Bech32, Hrp};
use domain::{Code, Context, Result};
use openssl::{hash::MessageDigest, pkey::PKey, sign::Signer};

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    openssl::rand::rand_bytes(&mut bytes).context(Code::CryptoFailed)?;
    Ok(bytes)
}

pub(crate) fn hmac_sha256(key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    PKey::hmac(key)
        .and_then(|key| Signer::new(MessageDigest::sha256(), &key)?.sign_oneshot_to_vec(message))
        .context(Code::CryptoFailed)
}

/// An identity of age's, which it reads only as Bech32.
pub(crate) fn age_identity(bytes: &[u8]) -> Result<Identity> {
    let prefix = Hrp::parse_unchecked("AGE-SECRET-KEY-PQ-");
    bech32::encode_upper::<Bech32>(prefix, bytes).context(Code::CryptoFailed)?.parse().context(Code::DataDamaged)
}
