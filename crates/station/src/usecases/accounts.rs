//! Who is at the bench.

use std::sync::Arc;

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use domain::{Code, Context, Environment, Event, Fact, Problem, Result, Role, fold, same_name};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use store::{Account, Note, Reader, Store, Writer};
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    folder::Folder,
    input::required,
    runtime::{clock::SystemClock, data::Data, session::Session},
    usecases::call::Call,
};

const SHORTEST_PASSWORD: usize = 8;
/// Wrong passwords that cost no wait. Each one after them doubles it.
const FREE_TRIES: u32 = 3;
const LONGEST_WAIT_S: i64 = 15 * 60;
/// Its hash.
pub(crate) const RECOVERY_CODE: Note<String> = Note::named("recovery-code");
/// The people of the profile that the station follows.
const ROSTER: Note<Vec<Member>> = Note::named("roster");

fn departure(name: &str) -> Note<Timestamp> {
    Note::keyed("left", name)
}

#[derive(Clone, Deserialize, TS)]
pub struct Credentials {
    pub name: String,
    #[ts(type = "string")]
    pub password: SecretString,
}

#[derive(Clone, Serialize, TS)]
pub struct Person {
    pub name: String,
    /// None for an account that is disabled.
    pub role: Option<Role>,
    /// Without one, a supervisor here must give them one before they can sign in.
    pub has_password: bool,
}

/// A person as a profile lists them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Member {
    name: String,
    role: Option<Role>,
    /// When they were last disabled, for a station that has missed that version.
    left_at: Option<Timestamp>,
}

#[derive(Serialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Access {
    /// Treinamento, where anyone may do anything.
    Open,
    NoAccounts {
        /// The environment whose supervisor must vouch for the first account here.
        voucher: Option<Environment>,
    },
    SignedOut,
    SignedIn(Person),
}

pub(crate) fn access(call: &Call) -> Result<Access> {
    Ok(match (call.by.clone(), call.role) {
        (Some(name), role) => Access::SignedIn(Person { name, role, has_password: true }),
        (None, Some(_)) => Access::Open,
        (None, None) if !call.read(|reader| reader.has_accounts())? => {
            Access::NoAccounts { voucher: voucher(call.data) }
        }
        (None, None) => Access::SignedOut,
    })
}

/// A file that cannot be read is taken to have some.
pub(crate) fn exist_in(folder: &Folder, environment: Environment) -> bool {
    let file = folder.file(environment, "db");
    let is_empty = || Store::peek(&file, |reader| reader.has_accounts()) == Ok(false);
    environment != Environment::Treinamento && folder.has_data(environment) && !is_empty()
}

/// Opens an environment for the sake of its accounts.
pub(crate) fn open(folder: &Folder, environment: Environment) -> Result<Data> {
    Data::open(folder.clone(), environment, Arc::new(SystemClock::default()), None)
}

fn voucher(data: &Data) -> Option<Environment> {
    let others =
        [Environment::Producao, Environment::Homologacao].into_iter().filter(|other| *other != data.environment);
    others.into_iter().find(|other| exist_in(&data.folder, *other))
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

fn matches(hash: &str, secret: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(secret.as_bytes(), &hash).is_ok())
}

fn put(writer: &mut Writer, name: String, role: Option<Role>, hash: String) -> Result<()> {
    let roster = writer.note(&ROSTER)?.unwrap_or_default();
    if roster.iter().any(|member| same_name(&member.name, &name) && member.role < role) {
        return Err(Code::RoleByProfile.with("name", name));
    }
    if role.is_none() {
        writer.set_note(&departure(&name), &writer.now())?;
    }
    record(writer, Account { name, role, hash, failures: None })?;
    if writer.accounts()?.iter().any(Account::can_supervise) { Ok(()) } else { Err(Code::LastSupervisor.into()) }
}

fn record(writer: &mut Writer, account: Account) -> Result<()> {
    writer.put_account(&account)?;
    writer.record(Event::Station(Fact::AccountChanged { name: account.name, role: account.role })).map(drop)
}

pub(crate) fn members(reader: &Reader) -> Result<Vec<Member>> {
    let member = |Account { name, role, .. }| Ok(Member { left_at: reader.note(&departure(&name))?, name, role });
    reader.accounts()?.into_iter().map(member).collect()
}

/// Only a profile can leave a station so. Accounts that cannot be read are told of elsewhere.
pub(crate) fn lack_of_supervisor(reader: &Reader) -> Result<Option<Problem>> {
    let is_lacking = reader.accounts().is_ok_and(|accounts| !accounts.iter().any(Account::can_supervise));
    Ok((is_lacking && reader.has_accounts()?).then(|| Code::NoSupervisorHere.into()))
}

/// Nobody keeps a higher role than the profile gives. A lower one stands until the profile changes that person's.
///
/// Whoever it disables loses their password too, so that no later profile lets them in again by itself.
pub(crate) fn follow_roster(writer: &mut Writer, roster: Vec<Member>) -> Result<()> {
    let (before, accounts) = (writer.note(&ROSTER)?.unwrap_or_default(), writer.accounts()?);
    for Member { name, role, left_at } in roster.iter().cloned() {
        let old = before.iter().find(|old| same_name(&old.name, &name));
        let has_changed = old.is_some_and(|old| old.role != role);
        let has_left = role.is_none() || old.is_some_and(|old| old.left_at < left_at);
        let own: Vec<_> = accounts.iter().filter(|account| same_name(&account.name, &name)).collect();
        if own.is_empty() {
            record(writer, Account { name, role, hash: String::new(), failures: None })?;
        }
        for account in own {
            let role = if has_changed { role } else { role.min(account.role) };
            let hash = if has_left || account.role.is_none() { String::new() } else { account.hash.clone() };
            if (role, &hash) != (account.role, &account.hash) {
                record(writer, Account { name: account.name.clone(), role, hash, failures: None })?;
            }
        }
    }
    writer.set_note(&ROSTER, &roster)
}

/// Eighty random bits in groups of four, stored only as a hash.
fn new_recovery_code(writer: &Writer) -> Result<String> {
    let code = random_bytes::<10>()?.chunks(2).map(hex::encode_upper).collect::<Vec<_>>().join("-");
    writer.set_note(&RECOVERY_CODE, &hash(&fold(&code))?).map(|()| code)
}

fn check_not_delayed(account: &Account, now: Timestamp) -> Result<()> {
    let Some((failures, last)) = account.failures else { return Ok(()) };
    let wait = failures.checked_sub(FREE_TRIES).map_or(0, |extra| (2_i64 << extra.min(20)).min(LONGEST_WAIT_S));
    // A clock that went back must not lock anyone out for years.
    let waited = now.duration_since(last).as_secs();
    if (0..wait).contains(&waited) { Err(Code::SignInDelayed.with("count", wait - waited)) } else { Ok(()) }
}

/// The verdict is told only by the transaction that counts it, so tries made side by side gain nothing.
fn verify(store: &Store, Credentials { name, password }: &Credentials, now: Timestamp) -> Result<Account> {
    let enabled = |account: Option<Account>| account.filter(|account| account.role.is_some()).ok_or(Code::SignInFailed);
    let checked = enabled(store.read(|reader| reader.account(name))?)?;
    let is_right = matches(&checked.hash, password.expose_secret());
    // Past the calendar, which would write on a full disk.
    let account = store.write(None, now, |writer| {
        let account = enabled(writer.account(&checked.name)?)?;
        check_not_delayed(&account, writer.now())?;
        let count = account.failures.map_or(0, |(count, _)| count);
        let failures = (!is_right).then_some((count + 1, writer.now()));
        if failures != account.failures {
            writer.put_account(&Account { failures, ..account.clone() })?;
        }
        Ok(account)
    })?;
    if is_right { Ok(account) } else { Err(Code::SignInFailed.into()) }
}

/// Gives the supervisor's name, as the account spells it.
pub(crate) fn verify_supervisor(store: &Store, credentials: &Credentials, now: Timestamp) -> Result<String> {
    let account = verify(store, credentials, now)?;
    if account.role == Some(Role::Supervisor) { Ok(account.name) } else { Err(Code::SupervisorOnly.into()) }
}

pub(crate) fn check_recovery_code(reader: &Reader, code: &SecretString) -> Result<()> {
    let is_right = reader.note(&RECOVERY_CODE)?.is_some_and(|stored| matches(&stored, &fold(code.expose_secret())));
    if is_right { Ok(()) } else { Err(Code::RecoveryCodeWrong.into()) }
}

pub(crate) fn list(call: &Call) -> Result<Vec<Person>> {
    let accounts = call.read(|reader| reader.accounts())?;
    Ok(accounts
        .into_iter()
        .map(|it| Person { has_password: it.has_password(), name: it.name, role: it.role })
        .collect())
}

/// Where the folder's other environment has accounts, one of its supervisors must agree.
pub(crate) fn create_first(
    call: &Call,
    session: &Session,
    name: String,
    password: SecretString,
    vouched_by: Option<Credentials>,
) -> Result<String> {
    call.check_not_training()?;
    let (name, hash) = (required(&name)?, new_password(&password)?);
    if let Access::NoAccounts { voucher: Some(other) } = access(call)? {
        let credentials = vouched_by.ok_or(Code::SupervisorMustVouch)?;
        verify_supervisor(&open(&call.data.folder, other)?.store, &credentials, call.data.now())?;
    }
    let (name, code) = call.write(|writer| {
        if writer.has_accounts()? {
            return Err(Code::AccountsExist.into());
        }
        let name = writer.account(&name)?.map_or(name, |listed| listed.name);
        put(writer, name.clone(), Some(Role::Supervisor), hash)?;
        Ok((name, new_recovery_code(writer)?))
    })?;
    session.begin(name);
    Ok(code)
}

pub(crate) fn sign_in(call: &Call, session: &Session, name: String, password: SecretString) -> Result<()> {
    session.begin(verify(&call.data.store, &Credentials { name, password }, call.data.now())?.name);
    Ok(())
}

pub(crate) fn sign_out(_: &Call, session: &Session) -> Result<()> {
    session.end();
    Ok(())
}

pub(crate) fn stay(_: &Call, session: &Session) -> Result<()> {
    session.note_activity();
    Ok(())
}

pub(crate) fn recover(
    call: &Call,
    session: &Session,
    code: SecretString,
    name: String,
    password: SecretString,
) -> Result<String> {
    let hash = new_password(&password)?;
    let (name, code) = call.write(|writer| {
        check_recovery_code(writer, &code)?;
        let account = writer.account(&name)?.filter(|account| account.role == Some(Role::Supervisor));
        let account = account.ok_or(Code::SupervisorOnly)?;
        put(writer, account.name.clone(), account.role, hash)?;
        Ok((account.name, new_recovery_code(writer)?))
    })?;
    session.begin(name);
    Ok(code)
}

pub(crate) fn change_password(call: &Call, current: SecretString, password: SecretString) -> Result<()> {
    let hash = new_password(&password)?;
    let name = call.by.clone().ok_or(Code::NotInTraining)?;
    let account = verify(&call.data.store, &Credentials { name, password: current }, call.data.now())?;
    call.write(|writer| put(writer, account.name, account.role, hash))
}

pub(crate) fn add(call: &Call, name: String, role: Role, password: Option<SecretString>) -> Result<()> {
    call.check_not_training()?;
    let (name, hash) = (required(&name)?, password.as_ref().map(new_password).transpose()?.unwrap_or_default());
    call.write(|writer| match writer.account(&name)? {
        Some(account) => Err(Code::AccountExists.with("name", account.name)),
        None => put(writer, name, Some(role), hash),
    })
}

pub(crate) fn change(call: &Call, name: String, role: Option<Role>, password: Option<SecretString>) -> Result<()> {
    call.check_not_training()?;
    let hash = password.as_ref().map(new_password).transpose()?;
    call.write(|writer| {
        let account = writer.account(&name)?.ok_or_else(|| Code::AccountUnknown.with("name", &name))?;
        put(writer, account.name, role, hash.unwrap_or(account.hash))
    })
}
