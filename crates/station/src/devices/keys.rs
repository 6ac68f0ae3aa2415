//! The station's signing key: whether it is there, and unlocking it without ever wasting a PIN try.

use std::{fs::File, path::Path, sync::Arc};

use backoffice::Identity;
use domain::{Code, Context, Event, Fact, Problem, Result, SigningKey};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use signer::{CardKey, Certificate, FileKey, Module, PinState, Readers, Token};
use ts_rs::TS;

use crate::{
    files::own_program,
    runtime::{contact::KeyHolder, data::Data, postbox::Message},
    settings::{KeySource, Settings},
};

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

/// A PIN or a key file's password, as someone offers it.
pub(crate) struct Offer<'a> {
    pub secret: &'a SecretString,
    pub by: Option<&'a str>,
    /// False for a secret from the environment.
    pub typed: bool,
    /// The person knows that a wrong PIN will block the card.
    pub last_try: bool,
}

pub(crate) struct Keys {
    data: Arc<Data>,
    stand_in: Option<Arc<dyn SigningKey>>,
    unlocked: Mutex<Option<Unlocked>>,
    status: Mutex<KeyStatus>,
    /// Held while the card is examined or offered a PIN, so that only one of those happens at a time.
    watch: Mutex<Watch>,
    /// A second click that arrives while the first is at the card must not become a second try.
    logging_in: Mutex<()>,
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

impl KeyHolder for Keys {
    fn unlocked_key(&self) -> Option<Arc<dyn SigningKey>> {
        self.unlocked.lock().as_ref().map(|unlocked| unlocked.key.clone())
    }

    fn identity(&self, settings: &Settings) -> Option<Arc<Identity>> {
        let mut unlocked = self.unlocked.lock();
        let unlocked = unlocked.as_mut().filter(|unlocked| unlocked.source == settings.key)?;
        unlocked.certificate.check(self.data.now()).ok()?;
        let client_id = settings.client_id.as_ref()?;
        if unlocked.identity.as_ref().is_none_or(|(id, _)| id != client_id) {
            unlocked.identity =
                Some((client_id.clone(), Arc::new(Identity::new(unlocked.key.clone(), client_id).ok()?)));
        }
        unlocked.identity.as_ref().map(|(_, identity)| identity.clone())
    }
}

impl Keys {
    pub fn new(data: Arc<Data>, stand_in: Option<Arc<dyn SigningKey>>) -> Self {
        Self {
            data,
            stand_in,
            unlocked: Mutex::default(),
            status: Mutex::default(),
            watch: Mutex::default(),
            logging_in: Mutex::default(),
        }
    }

    /// As of the last look.
    pub fn status(&self) -> KeyStatus {
        self.status.lock().clone()
    }

    /// Asks the card now.
    pub fn refresh(&self) -> Result<KeyStatus> {
        self.watch.lock().examined = None;
        self.watch()?;
        Ok(self.status())
    }

    /// Brings the status up to date. The card is asked only if the choice has changed, or a reader saw something.
    pub fn watch(&self) -> Result<()> {
        let mut watch = self.watch.lock();
        let source = self.data.settings()?.key;
        let is_card = matches!(source, Some(KeySource::Card { .. }));
        let stirred = (is_card && watch.readers.changed()) | (watch.examined.as_ref() != Some(&source));
        let held = self.unlocked.lock().as_ref().map(|unlocked| (unlocked.source.clone(), unlocked.card.clone()));
        let lost = held.is_some_and(|(opened, card)| {
            opened != source
                || card.is_some_and(|card| card.lost().is_some() || (stirred && card.check_session().is_err()))
        });
        if lost {
            self.hold_key(None);
        }
        let unlocked = self.unlocked.lock().as_ref().map(|unlocked| unlocked.certificate.clone());
        if unlocked.is_none() && !stirred && !lost {
            return Ok(());
        }
        let state = match unlocked {
            Some(certificate) => certificate.check(self.data.now()).map(|()| KeyState::Unlocked),
            None => self.examine(source.as_ref(), &watch.readers),
        };
        let open = self.unlocked.lock().as_ref().map(|unlocked| unlocked.certificate.clone());
        let certificate = open.or_else(|| source.as_ref()?.certificate().ok());
        let state = state.unwrap_or_else(|problem| KeyState::Unavailable { problem });
        self.data.changes.set(&self.status, KeyStatus { state, certificate, is_card });
        watch.examined = Some(source);
        Ok(())
    }

    /// What a locked key needs. One that needs nothing from a person is unlocked here.
    fn examine(&self, source: Option<&KeySource>, readers: &Readers) -> Result<KeyState> {
        let key: Arc<dyn SigningKey> = match source {
            None => self.stand_in.clone().ok_or(Code::KeyNotChosen)?,
            Some(source @ KeySource::File { path, remembered, .. }) => {
                let password = remembered.then(|| signer::secrets::recall(&self.data.secret_name("key"))).flatten();
                match FileKey::open(path, password.unwrap_or_default().expose_secret()) {
                    Err(problem) if problem.code == Code::PasswordWrong => {
                        return source.certificate()?.check(self.data.now()).map(|()| KeyState::NeedsPassword);
                    }
                    key => Arc::new(key?),
                }
            }
            Some(source @ KeySource::Card { module, certificate }) => {
                source.certificate()?.check(self.data.now())?;
                let mut module = open_module(module)?;
                let token = find_token(&mut module, certificate, readers);
                module.close();
                return token.map(|token| KeyState::NeedsPin { pin: token.pin, pin_pad: token.pin_pad });
            }
        };
        self.adopt_key(source.cloned(), key, None).map(|()| KeyState::Unlocked)
    }

    fn adopt_key(&self, source: Option<KeySource>, key: Arc<dyn SigningKey>, card: Option<Arc<CardKey>>) -> Result<()> {
        let certificate = Certificate::parse(key.chain().first().ok_or(Code::CertificateUnreadable)?)?;
        let verdict = certificate.check(self.data.now());
        let claim = self.data.lock_file("key")?;
        claim.lock_shared().context(Code::DataReadOnly)?;
        self.hold_key(Some(Unlocked { source, key, card, certificate, identity: None, _claim: claim }));
        verdict
    }

    fn hold_key(&self, key: Option<Unlocked>) {
        *self.unlocked.lock() = key;
        self.data.sender.tell(Message::Recheck);
    }

    /// Takes a key file that was just opened.
    pub fn adopt_file(&self, source: KeySource, key: FileKey) -> Result<()> {
        let adopted = self.adopt_key(Some(source), Arc::new(key), None);
        self.refresh()?;
        adopted
    }

    pub fn lock(&self) -> Result<()> {
        self.hold_key(None);
        self.refresh().map(drop)
    }

    pub fn unlock(&self, offer: &Offer) -> Result<()> {
        let source = self.data.settings()?.key.ok_or(Code::KeyNotChosen)?;
        if let KeySource::File { path, .. } = &source {
            return self.adopt_file(source.clone(), FileKey::open(path, offer.secret.expose_secret())?);
        }
        let outcome = self.log_in(&source, offer);
        self.refresh()?;
        outcome
    }

    fn log_in(&self, source: &KeySource, offer: &Offer) -> Result<()> {
        let _only = self.logging_in.try_lock().ok_or(Code::LoginUnderWay)?;
        let mut watch = self.watch.lock();
        if self.unlocked_key().is_some() {
            return Ok(());
        }
        let certificate = source.certificate()?;
        certificate.check(self.data.now())?;
        watch.readers.changed();
        let mut module = open_module(source.path())?;
        let token = find_token(&mut module, certificate.der(), &watch.readers)
            .and_then(|token| self.record_try(&token, &certificate, offer).map(|()| token));
        let outcome = match token {
            Ok(token) => module.login(&token, certificate.der(), offer.secret).map(Arc::new),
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
        self.data.write_as(offer.by, self.data.now(), |writer| writer.record(Event::Station(fact)))?;
        let card = outcome?;
        self.adopt_key(Some(source.clone()), card.clone(), Some(card))
    }

    /// Refuses a try that nobody asked for, and journals any other before the card sees it.
    fn record_try(&self, token: &Token, certificate: &Certificate, offer: &Offer) -> Result<()> {
        self.data.write_as(offer.by, self.data.now(), |writer| {
            if offer.secret.expose_secret().is_empty() && !token.pin_pad {
                return Err(Code::Required.into());
            }
            if !offer.typed && (token.pin != PinState::Fine || writer.pin_is_suspect(&certificate.fingerprint)?) {
                return Err(Code::PinMustBeTyped.into());
            }
            if token.pin == PinState::FinalTry && !offer.last_try {
                return Err(Code::PinLastTry.into());
            }
            writer.record(Event::Station(Fact::PinOffered { certificate: certificate.fingerprint.clone() })).map(drop)
        })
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

pub(crate) fn open_module(path: &Path) -> Result<Module> {
    Ok(Module::new(&own_program()?, path))
}
