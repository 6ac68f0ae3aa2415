//! The keys to a backup. A secret's stored Argon2 hash is itself an age key, so making a backup needs no password.

use age::pq::Identity;
use argon2::{
    Argon2, Params,
    password_hash::{CustomizedPasswordHasher, phc::PasswordHash},
};
use domain::{Code, Context, Result};
use store::{Account, Note, Reader};

use crate::{crypto::age_identity, usecases::accounts::RECOVERY_CODE};

/// With this the station opens its own backups, whatever has become of the passwords.
pub(super) const BACKUP_KEY: Note<[u8; 32]> = Note::named("backup-key");
/// Treinamento has no accounts, and nothing to hide.
const PUBLIC_KEY: [u8; 32] = [0; 32];
/// A backup says how dear its hashes are, and is believed up to this many KiB, and this many passes.
const DEAREST: (u32, u32) = (256 << 10, 8);

/// Whoever may open a backup.
#[derive(Default)]
pub(super) struct Locks {
    /// For each secret, its hash in PHC form with the result left out.
    pub recipes: Vec<String>,
    pub keys: Vec<Identity>,
}

impl Locks {
    /// A file's supervisors, its recovery code, and the station itself.
    pub fn of(reader: &Reader) -> Result<Self> {
        if !reader.has_accounts()? {
            return Ok(Self { recipes: Vec::new(), keys: vec![public_key()?] });
        }
        let supervisors = reader.accounts()?.into_iter().filter(Account::can_supervise);
        let mut locks = Self::default();
        for stored in supervisors.map(|account| account.hash).chain(reader.note(&RECOVERY_CODE)?) {
            let mut hash = PasswordHash::new(&stored).context(Code::DataDamaged)?;
            locks.keys.push(age_identity(hash.hash.take().ok_or(Code::DataDamaged)?.as_bytes())?);
            locks.recipes.push(hash.to_string());
        }
        locks.keys.extend(reader.note(&BACKUP_KEY)?.map(|own| age_identity(&own)).transpose()?);
        Ok(locks)
    }
}

pub(super) fn public_key() -> Result<Identity> {
    age_identity(&PUBLIC_KEY)
}

/// What `secret` comes to under each recipe. A backup does not say whose each one is.
pub(super) fn keys_for(secret: &str, recipes: &[String]) -> Vec<Identity> {
    let derive = |recipe: &String| {
        let recipe = PasswordHash::new(recipe).ok()?;
        let params =
            Params::try_from(&recipe).ok().filter(|it| it.m_cost() <= DEAREST.0 && it.t_cost() <= DEAREST.1)?;
        let (salt, algorithm) = (recipe.salt?, Some(recipe.algorithm.as_str()));
        let hash =
            Argon2::default().hash_password_customized(secret.as_bytes(), &salt, algorithm, recipe.version, params);
        age_identity(hash.ok()?.hash?.as_bytes()).ok()
    };
    recipes.iter().filter_map(derive).collect()
}
