//! Passwords that a person chose to keep in the operating system's keyring. A card's PIN never goes there.

use domain::{Code, Context, Result};
use keyring::Entry;
use secrecy::{ExposeSecret, SecretString};

const SERVICE: &str = "ivce-console";

pub fn keep(name: &str, secret: &SecretString) -> Result<()> {
    Entry::new(SERVICE, name)
        .and_then(|entry| entry.set_password(secret.expose_secret()))
        .context(Code::KeyringUnavailable)
}

pub fn recall(name: &str) -> Option<SecretString> {
    Entry::new(SERVICE, name).and_then(|entry| entry.get_password()).ok().map(SecretString::from)
}

pub fn forget(name: &str) -> Result<()> {
    match Entry::new(SERVICE, name).and_then(|entry| entry.delete_credential()) {
        Err(keyring::Error::NoEntry) => Ok(()),
        outcome => outcome.context(Code::KeyringUnavailable),
    }
}
