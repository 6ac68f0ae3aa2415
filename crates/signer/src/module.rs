//! The worker's side of a card: one vendor's PKCS#11 module, and at most one open session.

use std::path::{Path, PathBuf};

use cryptoki::{
    context::{CInitializeArgs, CInitializeFlags, Pkcs11},
    error::{Error, RvError},
    mechanism::{
        Mechanism, MechanismType,
        rsa::{PkcsMgfType, PkcsPssParams},
    },
    object::{Attribute, AttributeType, ObjectClass, ObjectHandle},
    session::{Session, SessionState, UserType},
    slot::Slot,
    types::AuthPin,
};
use domain::{Code, Context, Problem, Result, Scheme};
use openssl::sha::{sha1, sha256};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub const WORKER_ROLE: &str = "pkcs11";

/// The DER that goes before a hash in a PKCS#1 v1.5 signature (RFC 8017, 9.2).
const SHA1_INFO: &[u8] = b"\x30\x21\x30\x09\x06\x05\x2b\x0e\x03\x02\x1a\x05\x00\x04\x14";
const SHA256_INFO: &[u8] = b"\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20";

/// Has no `Debug`, so that no trace can hold a PIN.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Tokens {
        module: PathBuf,
    },
    /// With no PIN, the reader's own pad asks for it.
    Login {
        module: PathBuf,
        certificate: Vec<u8>,
        pin: Option<String>,
    },
    Sign {
        scheme: Scheme,
        message: Vec<u8>,
    },
    CheckSession,
    Finalize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Tokens(Vec<Token>),
    Signature(Vec<u8>),
    Done,
}

/// A card or token, as seen without a PIN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub label: String,
    pub pin: PinState,
    pub pin_pad: bool,
    pub pss: bool,
    /// DER.
    pub certificates: Vec<Vec<u8>>,
}

/// PKCS#11 gives no count of tries, only these flags. Reading them spends none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PinState {
    Fine,
    CountLow,
    FinalTry,
    Blocked,
}

#[derive(Default)]
struct Host {
    context: Option<Pkcs11>,
    key: Option<OpenKey>,
}

struct OpenKey {
    session: Session,
    handle: ObjectHandle,
    /// Set for a key that wants the PIN before each signature; the inner value is empty with a PIN pad.
    pin_each_time: Option<Option<AuthPin>>,
}

/// Runs this process as the worker for one module.
pub fn serve() -> ! {
    let mut host = Host::default();
    worker::serve(|request| match request {
        Request::Tokens { module } => host.tokens(&module).map(Answer::Tokens),
        Request::Login { module, certificate, pin } => host.login(&module, &certificate, pin).map(|()| Answer::Done),
        Request::Sign { scheme, message } => host.with_key(|key| key.sign(scheme, &message)).map(Answer::Signature),
        Request::CheckSession => {
            // OpenSC goes on reporting a login until something makes it look at its slots.
            let _ = host.context.as_ref().map(Pkcs11::get_slots_with_token);
            host.with_key(OpenKey::check).map(|()| Answer::Done)
        }
        Request::Finalize => {
            host.context.take().map_or(Ok(()), Pkcs11::finalize).map(|()| Answer::Done).map_err(problem)
        }
    })
}

/// Sorts a module's error by what the person must do. The failing call and its code stay in the detail.
fn problem(error: Error) -> Problem {
    let (code, detail) = match &error {
        Error::Pkcs11(rv, function) => {
            let code = match rv {
                RvError::PinIncorrect | RvError::PinInvalid | RvError::PinLenRange => Code::PinWrong,
                RvError::PinLocked => Code::PinBlocked,
                RvError::PinExpired => Code::PinExpired,
                RvError::DeviceRemoved | RvError::TokenNotPresent | RvError::SessionHandleInvalid => Code::CardRemoved,
                RvError::UserNotLoggedIn | RvError::SessionClosed => Code::KeyLocked,
                _ => Code::CardFailed,
            };
            (code, format!("{function}: {rv:?}"))
        }
        other => (Code::CardFailed, other.to_string()),
    };
    code.because(detail)
}

impl Host {
    fn context(&mut self, module: &Path) -> Result<&Pkcs11> {
        let context = match self.context.take() {
            Some(context) => context,
            None => {
                let unusable = || Code::ModuleUnusable.with("path", module.display());
                let context = Pkcs11::new(module).context(unusable())?;
                context.initialize(CInitializeArgs::new(CInitializeFlags::OS_LOCKING_OK)).context(unusable())?;
                context
            }
        };
        Ok(self.context.insert(context))
    }

    fn tokens(&mut self, module: &Path) -> Result<Vec<Token>> {
        let context = self.context(module)?;
        // A slot that fails, such as the programmer's with a tag on it, must not hide the others.
        Ok(context
            .get_slots_with_token()
            .map_err(problem)?
            .into_iter()
            .filter_map(|slot| token(context, slot).ok())
            .collect())
    }

    /// Offers the PIN once, and only to the token that holds `certificate`.
    fn login(&mut self, module: &Path, certificate: &[u8], pin: Option<String>) -> Result<()> {
        self.key = None;
        let context = self.context(module)?;
        let holder = context.get_slots_with_token().map_err(problem)?.into_iter().find_map(|slot| {
            let session = context.open_ro_session(slot).ok()?;
            let stored = certificates(&session).ok()?.into_iter().find(|stored| stored.der == certificate)?;
            Some((session, stored.id))
        });
        let (session, id) = holder.ok_or(Code::CardAbsent)?;
        let pin = pin.map(AuthPin::from);
        session.login(UserType::User, pin.as_ref()).map_err(|error| match problem(error) {
            // Some cards answer a wrong PIN with a general error.
            failed @ Problem { code: Code::CardFailed, .. } => Problem { code: Code::LoginFailed, ..failed },
            other => other,
        })?;
        let keys = session.find_objects(&[Attribute::Class(ObjectClass::PRIVATE_KEY), Attribute::Id(id)]);
        let handle = keys.map_err(problem)?.into_iter().next().ok_or(Code::KeyMissing)?;
        let attributes = session.get_attributes(handle, &[AttributeType::AlwaysAuthenticate]).unwrap_or_default();
        let pin_each_time = attributes.contains(&Attribute::AlwaysAuthenticate(true)).then_some(pin);
        self.key = Some(OpenKey { session, handle, pin_each_time });
        Ok(())
    }

    /// Any failure ends the login, so a PIN held for the session is never offered after an error.
    fn with_key<T>(&mut self, act: impl FnOnce(&OpenKey) -> Result<T>) -> Result<T> {
        let key = self.key.take().ok_or(Code::KeyLocked)?;
        let outcome = act(&key)?;
        self.key = Some(key);
        Ok(outcome)
    }
}

fn token(context: &Pkcs11, slot: Slot) -> Result<Token, Error> {
    let info = context.get_token_info(slot)?;
    let pin = match () {
        () if info.user_pin_locked() => PinState::Blocked,
        () if info.user_pin_final_try() => PinState::FinalTry,
        () if info.user_pin_count_low() => PinState::CountLow,
        () => PinState::Fine,
    };
    Ok(Token {
        label: info.label().to_owned(),
        pin,
        pin_pad: info.protected_authentication_path(),
        pss: context.get_mechanism_list(slot)?.contains(&MechanismType::RSA_PKCS_PSS),
        certificates: certificates(&context.open_ro_session(slot)?)?.into_iter().map(|stored| stored.der).collect(),
    })
}

struct StoredCertificate {
    der: Vec<u8>,
    /// Shared with its key.
    id: Vec<u8>,
}

fn certificates(session: &Session) -> Result<Vec<StoredCertificate>, Error> {
    let mut found = Vec::new();
    for object in session.find_objects(&[Attribute::Class(ObjectClass::CERTIFICATE)])? {
        let attributes = session.get_attributes(object, &[AttributeType::Value, AttributeType::Id])?;
        if let [Attribute::Value(der), Attribute::Id(id)] = &attributes[..] {
            found.push(StoredCertificate { der: der.clone(), id: id.clone() });
        }
    }
    Ok(found)
}

impl OpenKey {
    fn check(&self) -> Result<()> {
        match self.session.get_session_info().map_err(problem)?.session_state() {
            SessionState::RoUser | SessionState::RwUser => Ok(()),
            _ => Err(Code::KeyLocked.into()),
        }
    }

    fn sign(&self, scheme: Scheme, message: &[u8]) -> Result<Vec<u8>> {
        let pss = PkcsPssParams { hash_alg: MechanismType::SHA256, mgf: PkcsMgfType::MGF1_SHA256, s_len: 32.into() };
        let Some(pin) = &self.pin_each_time else {
            // Hashing here leaves the card only the mechanism that every module has.
            let (mechanism, data) = match scheme {
                Scheme::Pkcs1Sha1 => (Mechanism::RsaPkcs, [SHA1_INFO, &sha1(message)].concat()),
                Scheme::Pkcs1Sha256 => (Mechanism::RsaPkcs, [SHA256_INFO, &sha256(message)].concat()),
                Scheme::PssSha256 => (Mechanism::RsaPkcsPss(pss), sha256(message).to_vec()),
            };
            return self.session.sign(&mechanism, self.handle, &data).map_err(problem);
        };
        // The extra login goes between the steps of a signature, and only the hashing mechanisms have steps.
        let mechanism = match scheme {
            Scheme::Pkcs1Sha1 => Mechanism::Sha1RsaPkcs,
            Scheme::Pkcs1Sha256 => Mechanism::Sha256RsaPkcs,
            Scheme::PssSha256 => Mechanism::Sha256RsaPkcsPss(pss),
        };
        let sign = || {
            self.session.sign_init(&mechanism, self.handle)?;
            self.session.login(UserType::ContextSpecific, pin.as_ref())?;
            self.session.sign_update(message)?;
            self.session.sign_final()
        };
        sign().map_err(problem)
    }
}
