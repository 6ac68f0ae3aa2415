//! Who is at the bench, and what they may do.

use std::time::{Duration, Instant};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use domain::{Code, Context, Environment, Event, Fact, Result, Role, fold};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use store::{Account, Writer};
use ts_rs::TS;

use crate::{Call, Station, settings::required};

const SHORTEST_PASSWORD: usize = 8;
/// Wrong passwords that cost no wait. Each one after them doubles it.
const FREE_TRIES: u32 = 3;
const LONGEST_WAIT_S: i64 = 15 * 60;
const RECOVERY_NOTE: &str = "recovery-code";

pub(crate) struct Session {
    name: String,
    /// On both clocks: the steady one stands still while the machine sleeps, and the other can be set back.
    last_active: (Instant, Timestamp),
}

#[derive(Clone, Serialize, TS)]
pub struct Person {
    pub name: String,
    /// None for an account that is disabled.
    pub role: Option<Role>,
}

#[derive(Serialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Access {
    /// Treinamento, where anyone may do anything.
    Open,
    NoAccounts,
    SignedOut,
    SignedIn(Person),
}

impl Station {
    /// The role is read each time, so a change to an account takes effect at once.
    fn signed_in(&self) -> Result<Option<(String, Role)>> {
        let Some((name, (steady, wall))) =
            self.session.lock().as_ref().map(|session| (session.name.clone(), session.last_active))
        else {
            return Ok(None);
        };
        let limit = Duration::from_secs(60 * u64::from(self.settings()?.preferences.lock_min));
        if steady.elapsed() > limit || Timestamp::now() > wall + limit {
            *self.session.lock() = None;
            self.changes.announce();
            return Ok(None);
        }
        Ok(self.store.read(|reader| reader.account(&name))?.and_then(|account| Some((account.name, account.role?))))
    }

    /// The only way to a [`Call`] that carries a role.
    pub(crate) fn as_signed_in(&self, needs: Option<Role>) -> Result<Call<'_>> {
        let (by, role) = match self.environment {
            Environment::Treinamento => (None, Some(Role::Supervisor)),
            _ => self.signed_in()?.unzip(),
        };
        match role {
            _ if role >= needs => Ok(Call { station: self, by, role, at: None }),
            Some(_) => Err(Code::SupervisorOnly.into()),
            None if self.store.read(|reader| reader.accounts())?.is_empty() => Err(Code::NoAccounts.into()),
            None => Err(Code::SignInRequired.into()),
        }
    }

    pub(crate) fn stir_session(&self) {
        self.session.lock().iter_mut().for_each(|session| session.last_active = (Instant::now(), Timestamp::now()));
    }

    fn begin_session(&self, name: Option<String>) {
        *self.session.lock() = name.map(|name| Session { name, last_active: (Instant::now(), Timestamp::now()) });
        self.changes.announce();
    }
}

impl Call<'_> {
    pub(crate) fn access(&self) -> Access {
        match (self.by.clone(), self.role) {
            (Some(name), role) => Access::SignedIn(Person { name, role }),
            (None, Some(_)) => Access::Open,
            (None, None) => Access::SignedOut,
        }
    }
}

fn hash(secret: &str) -> Result<String> {
    Ok(Argon2::default().hash_password(secret.as_bytes()).context(Code::CryptoFailed)?.to_string())
}

fn new_password(password: &SecretString) -> Result<String> {
    if password.expose_secret().chars().count() < SHORTEST_PASSWORD {
        return Err(Code::PasswordShort.with("limit", SHORTEST_PASSWORD));
    }
    hash(password.expose_secret())
}

pub(crate) fn matches(hash: &str, secret: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(secret.as_bytes(), &hash).is_ok())
}

fn put(writer: &mut Writer, name: String, role: Option<Role>, hash: String) -> Result<()> {
    writer.put_account(&Account { name: name.clone(), role, hash, failures: None })?;
    if writer.accounts()?.iter().all(|account| account.role != Some(Role::Supervisor)) {
        return Err(Code::LastSupervisor.into());
    }
    writer.record(Event::Station(Fact::AccountChanged { name, role })).map(drop)
}

/// Eighty random bits in groups of four, stored only as a hash.
fn new_recovery_code(writer: &Writer) -> Result<String> {
    let code = crate::random_bytes::<10>()?.chunks(2).map(hex::encode_upper).collect::<Vec<_>>().join("-");
    writer.set_note(RECOVERY_NOTE, &hash(&fold(&code))?).map(|()| code)
}

/// The try is counted before it is checked, so stopping the program saves nobody the wait.
pub(crate) fn verify(call: &Call, name: &str, password: &SecretString) -> Result<Account> {
    let account = call.station.unattended().write(|writer| {
        let account =
            writer.account(name.trim())?.filter(|account| account.role.is_some()).ok_or(Code::SignInFailed)?;
        let (failures, last) = account.failures.unwrap_or((0, writer.now()));
        let wait = failures.checked_sub(FREE_TRIES).map_or(0, |extra| (2_i64 << extra.min(20)).min(LONGEST_WAIT_S));
        // A clock that went back must not lock anyone out for years.
        let waited = writer.now().duration_since(last).as_secs();
        if (0..wait).contains(&waited) {
            return Err(Code::SignInDelayed.with("count", wait - waited));
        }
        writer
            .put_account(&Account { failures: Some((failures + 1, writer.now())), ..account.clone() })
            .map(|()| account)
    })?;
    if !matches(&account.hash, password.expose_secret()) {
        return Err(Code::SignInFailed.into());
    }
    call.station.unattended().write(|writer| {
        let account = Account { failures: None, ..writer.account(&account.name)?.ok_or(Code::SignInFailed)? };
        writer.put_account(&account).map(|()| account)
    })
}

pub(crate) fn list(call: &Call) -> Result<Vec<Person>> {
    Ok(call
        .store
        .read(|reader| reader.accounts())?
        .into_iter()
        .map(|Account { name, role, .. }| Person { name, role })
        .collect())
}

pub(crate) fn create_first(call: &Call, name: String, password: SecretString) -> Result<String> {
    call.check_not_training()?;
    let (name, hash) = (required(&name)?, new_password(&password)?);
    let code = call.write(|writer| {
        if !writer.accounts()?.is_empty() {
            return Err(Code::AccountsExist.into());
        }
        put(writer, name.clone(), Some(Role::Supervisor), hash)?;
        new_recovery_code(writer)
    })?;
    call.begin_session(Some(name));
    Ok(code)
}

pub(crate) fn sign_in(call: &Call, name: String, password: SecretString) -> Result<()> {
    verify(call, &name, &password).map(|account| call.begin_session(Some(account.name)))
}

pub(crate) fn sign_out(call: &Call) -> Result<()> {
    call.begin_session(None);
    Ok(())
}

pub(crate) fn stay(call: &Call) -> Result<()> {
    call.stir_session();
    Ok(())
}

pub(crate) fn recover(call: &Call, code: SecretString, name: String, password: SecretString) -> Result<String> {
    let hash = new_password(&password)?;
    let (name, code) = call.write(|writer| {
        if !writer.note::<String>(RECOVERY_NOTE)?.is_some_and(|stored| matches(&stored, &fold(code.expose_secret()))) {
            return Err(Code::RecoveryCodeWrong.into());
        }
        let account = writer
            .account(name.trim())?
            .filter(|account| account.role == Some(Role::Supervisor))
            .ok_or(Code::SupervisorOnly)?;
        put(writer, account.name.clone(), account.role, hash)?;
        Ok((account.name, new_recovery_code(writer)?))
    })?;
    call.begin_session(Some(name));
    Ok(code)
}

pub(crate) fn change_password(call: &Call, current: SecretString, password: SecretString) -> Result<()> {
    let hash = new_password(&password)?;
    let account = verify(call, call.by.as_deref().ok_or(Code::NotInTraining)?, &current)?;
    call.write(|writer| put(writer, account.name, account.role, hash))
}

pub(crate) fn save(call: &Call, name: String, role: Option<Role>, password: Option<SecretString>) -> Result<()> {
    call.check_not_training()?;
    let (name, hash) = (required(&name)?, password.as_ref().map(new_password).transpose()?);
    call.write(|writer| {
        let (name, known) = writer.account(&name)?.map_or((name, None), |account| (account.name, Some(account.hash)));
        let hash = hash.or(known).ok_or_else(|| Code::AccountUnknown.with("name", &name))?;
        put(writer, name, role, hash)
    })
}
