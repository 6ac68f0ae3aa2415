//! The station's signing key: whether it is there, and unlocking it without ever wasting a PIN try.

mod choose;

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
};

use backoffice::Identity;
pub use choose::{FoundCertificate, Survey, show_file};
pub(crate) use choose::{choose_card, choose_file, export_public, survey};
use domain::{Code, Context, Event, Fact, Problem, Result, SigningKey};
use jiff::Timestamp;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
pub use signer::PinState;
use signer::{CardKey, Certificate, FileKey, Module, Readers, Token};
use ts_rs::TS;

use crate::{Call, Station, sending::Message, settings::Settings};

/// Which key a station signs with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum KeySource {
    Card {
        module: PathBuf,
        #[serde(with = "hex::serde")]
        certificate: Vec<u8>,
    },
    File {
        path: PathBuf,
        #[serde(with = "hex::serde")]
        certificate: Vec<u8>,
        /// Whether the keyring holds its password.
        remembered: bool,
    },
}

impl KeySource {
    pub fn path(&self) -> &Path {
        let (Self::Card { module: path, .. } | Self::File { path, .. }) = self;
        path
    }

    fn certificate(&self) -> Result<Certificate> {
        let (Self::Card { certificate, .. } | Self::File { certificate, .. }) = self;
        Certificate::parse(certificate)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum KeyState {
    /// Not looked at yet.
    #[default]
    Unknown,
    Unavailable {
        problem: Problem,
    },
    NeedsPin {
        pin: PinState,
        pin_pad: bool,
    },
    NeedsPassword,
    Unlocked,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct KeyStatus {
    #[serde(flatten)]
    pub state: KeyState,
    pub certificate: Option<Certificate>,
    pub is_card: bool,
}

#[derive(Default)]
pub(crate) struct Keeper {
    unlocked: Mutex<Option<Unlocked>>,
    pub status: Mutex<KeyStatus>,
    /// Held while the card is examined or offered a PIN, so that only one of those happens at a time.
    watch: Mutex<Watch>,
}

#[derive(Default)]
struct Watch {
    readers: Readers,
    /// The source that `status` describes.
    examined: Option<Option<KeySource>>,
}

struct Unlocked {
    source: Option<KeySource>,
    key: Arc<dyn SigningKey>,
    card: Option<Arc<CardKey>>,
    certificate: Certificate,
    identity: Option<(String, Arc<Identity>)>,
    /// A shared lock, which tells a sender with no key to make way for this process.
    _claim: File,
}

impl Station {
    pub(crate) fn unlocked_key(&self) -> Option<Arc<dyn SigningKey>> {
        self.keys.unlocked.lock().as_ref().map(|unlocked| unlocked.key.clone())
    }

    /// What signs requests now, if the key is unlocked and its certificate is good.
    pub(crate) fn identity(&self, settings: &Settings) -> Option<Arc<Identity>> {
        let mut unlocked = self.keys.unlocked.lock();
        let unlocked = unlocked.as_mut().filter(|unlocked| unlocked.source == settings.key)?;
        unlocked.certificate.check(Timestamp::now()).ok()?;
        let client_id = settings.client_id.as_ref()?;
        if unlocked.identity.as_ref().is_none_or(|(id, _)| id != client_id) {
            unlocked.identity =
                Some((client_id.clone(), Arc::new(Identity::new(unlocked.key.clone(), client_id).ok()?)));
        }
        unlocked.identity.as_ref().map(|(_, identity)| identity.clone())
    }

    /// Brings the key's status up to date. The card is asked only if `thoroughly`, or if a reader saw something.
    pub(crate) fn watch_key(&self, thoroughly: bool) -> Result<()> {
        let mut watch = self.keys.watch.lock();
        let source = self.settings()?.key;
        let is_card = matches!(source, Some(KeySource::Card { .. }));
        let stirred = (is_card && watch.readers.changed()) | thoroughly | (watch.examined.as_ref() != Some(&source));
        let held = self.keys.unlocked.lock().as_ref().map(|unlocked| (unlocked.source.clone(), unlocked.card.clone()));
        let lost = held.is_some_and(|(opened, card)| {
            opened != source
                || card.is_some_and(|card| card.lost().is_some() || (stirred && card.check_session().is_err()))
        });
        if lost {
            self.hold_key(None);
        }
        let unlocked = self.keys.unlocked.lock().as_ref().map(|unlocked| unlocked.certificate.clone());
        if unlocked.is_none() && !stirred && !lost {
            return Ok(());
        }
        let state = match unlocked {
            Some(certificate) => certificate.check(Timestamp::now()).map(|()| KeyState::Unlocked),
            None => self.examine(source.as_ref(), &watch.readers),
        };
        let open = self.keys.unlocked.lock().as_ref().map(|unlocked| unlocked.certificate.clone());
        let certificate = open.or_else(|| source.as_ref()?.certificate().ok());
        let state = state.unwrap_or_else(|problem| KeyState::Unavailable { problem });
        self.changes.set(&self.keys.status, KeyStatus { state, certificate, is_card });
        watch.examined = Some(source);
        Ok(())
    }

    /// What a locked key needs. One that needs nothing from a person is unlocked here.
    fn examine(&self, source: Option<&KeySource>, readers: &Readers) -> Result<KeyState> {
        let key: Arc<dyn SigningKey> = match source {
            None => self.stand_ins.as_ref().ok_or(Code::KeyNotChosen)?.key.clone(),
            Some(KeySource::File { path, remembered, .. }) => {
                let password = remembered.then(|| signer::secrets::recall(&self.secret_name("key"))).flatten();
                match FileKey::open(path, password.unwrap_or_default().expose_secret()) {
                    Err(problem) if problem.code == Code::PasswordWrong => return Ok(KeyState::NeedsPassword),
                    key => Arc::new(key?),
                }
            }
            Some(source @ KeySource::Card { module, certificate }) => {
                source.certificate()?.check(Timestamp::now())?;
                let mut module = Module::new(&self.program, module);
                let token = find_token(&mut module, certificate, readers);
                module.close();
                return token.map(|token| KeyState::NeedsPin { pin: token.pin, pin_pad: token.pin_pad });
            }
        };
        self.adopt_key(source.cloned(), key, None).map(|()| KeyState::Unlocked)
    }

    fn adopt_key(&self, source: Option<KeySource>, key: Arc<dyn SigningKey>, card: Option<Arc<CardKey>>) -> Result<()> {
        let certificate = Certificate::parse(key.chain().first().ok_or(Code::CertificateUnreadable)?)?;
        let verdict = certificate.check(Timestamp::now());
        let claim = self.folder.lock_file(self.environment, "key")?;
        claim.lock_shared().context(Code::DataReadOnly)?;
        self.hold_key(Some(Unlocked { source, key, card, certificate, identity: None, _claim: claim }));
        verdict
    }

    fn hold_key(&self, key: Option<Unlocked>) {
        *self.keys.unlocked.lock() = key;
        self.tell_sender(Message::Recheck);
    }
}

/// The token that holds `certificate`, if its PIN can still be tried.
fn find_token(module: &mut Module, certificate: &[u8], readers: &Readers) -> Result<Token> {
    let tokens = module.tokens()?;
    let others = tokens.iter().any(|token| !token.certificates.is_empty());
    match tokens.into_iter().find(|token| token.certificates.iter().any(|der| der == certificate)) {
        Some(token) if token.pin == PinState::Blocked => Err(Code::PinBlocked.into()),
        Some(token) => Ok(token),
        None if others => Err(Code::OtherCard.into()),
        None => Err(readers.why_no_token()),
    }
}

pub(crate) fn refresh(call: &Call) -> Result<KeyStatus> {
    call.watch_key(true)?;
    Ok(call.keys.status.lock().clone())
}

pub(crate) fn lock(call: &Call) -> Result<()> {
    call.hold_key(None);
    call.watch_key(true)
}

pub(crate) fn unlock(call: &Call, secret: SecretString, typed: bool, last_try: bool) -> Result<()> {
    let source = call.settings()?.key.ok_or(Code::KeyNotChosen)?;
    let outcome = match &source {
        KeySource::File { path, .. } => {
            let key = FileKey::open(path, secret.expose_secret())?;
            call.adopt_key(Some(source.clone()), Arc::new(key), None)
        }
        KeySource::Card { module, .. } => {
            log_in(call, &source, Module::new(&call.program, module), &secret, typed, last_try)
        }
    };
    call.watch_key(true)?;
    outcome
}

fn log_in(
    call: &Call,
    source: &KeySource,
    mut module: Module,
    pin: &SecretString,
    typed: bool,
    last_try: bool,
) -> Result<()> {
    // A second click that arrives while the first is at the card must not become a second try.
    static LOGGING_IN: Mutex<()> = Mutex::new(());
    let _only = LOGGING_IN.try_lock().ok_or(Code::LoginUnderWay)?;
    let mut watch = call.keys.watch.lock();
    if call.unlocked_key().is_some() {
        return Ok(());
    }
    let certificate = source.certificate()?;
    certificate.check(Timestamp::now())?;
    watch.readers.changed();
    let offered = find_token(&mut module, certificate.der(), &watch.readers).and_then(|token| {
        call.write(|writer| match () {
            () if pin.expose_secret().is_empty() && !token.pin_pad => Err(Code::Required.into()),
            () if !typed && (token.pin != PinState::Fine || writer.pin_is_suspect(&certificate.fingerprint)?) => {
                Err(Code::PinMustBeTyped.into())
            }
            () if token.pin == PinState::FinalTry && !last_try => Err(Code::PinLastTry.into()),
            () => writer.record(Event::Station(Fact::PinOffered { certificate: certificate.fingerprint.clone() })),
        })?;
        Ok(token)
    });
    let outcome = match offered {
        Ok(token) => module.login(&token, certificate.der(), pin).map(Arc::new),
        Err(problem) => {
            module.close();
            return Err(problem);
        }
    };
    let certificate = certificate.fingerprint;
    let fact = match &outcome {
        Ok(_) => Fact::PinAccepted { certificate },
        Err(problem) => Fact::PinFailed { certificate, code: problem.code },
    };
    call.write(|writer| writer.record(Event::Station(fact)))?;
    outcome.and_then(|card| call.adopt_key(Some(source.clone()), card.clone(), Some(card)))
}
