//! Finding certificates, choosing the one to sign with, and unlocking it.

use std::path::{Path, PathBuf};

use domain::{Code, Context, Problem, Result, SigningKey};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use signer::{Certificate, FileKey, Readers};
use ts_rs::TS;

use crate::{
    devices::keys::{KeyStatus, Keys, Offer, open_module},
    files::Destination,
    runtime::clock::{Clock, SystemClock},
    settings::KeySource,
    usecases::call::Call,
};

#[derive(Serialize, TS)]
pub struct Survey {
    pub certificates: Vec<FoundCertificate>,
    /// Each module that failed, or why there is nothing to list.
    pub problems: Vec<Problem>,
}

#[derive(Serialize, TS)]
pub struct FoundCertificate {
    #[serde(flatten)]
    pub certificate: Certificate,
    /// The module or file that has it.
    pub path: PathBuf,
    pub days_left: i64,
    /// Why it cannot sign requests.
    pub problem: Option<Problem>,
}

impl FoundCertificate {
    fn new(der: &[u8], path: &Path, now: Timestamp) -> Result<Self> {
        let certificate = Certificate::parse(der)?;
        Ok(Self {
            days_left: certificate.days_left(now),
            problem: certificate.check(now).err(),
            path: path.to_owned(),
            certificate,
        })
    }
}

/// Describes a key file, with no station.
pub fn show_file(path: &Path, password: &SecretString) -> Result<FoundCertificate> {
    FoundCertificate::new(
        &FileKey::open(path, password.expose_secret())?.chain()[0],
        path,
        SystemClock::default().now(),
    )
}

pub(crate) fn survey(call: &Call, module: Option<PathBuf>) -> Result<Survey> {
    let paths = module.map_or_else(signer::installed_modules, |module| vec![module]);
    let mut survey = Survey { certificates: Vec::new(), problems: Vec::new() };
    for path in &paths {
        let mut module = open_module(path)?;
        let tokens = module.tokens().map_err(|problem| survey.problems.push(problem)).unwrap_or_default();
        module.close();
        for der in tokens.iter().flat_map(|token| &token.certificates) {
            let known = survey.certificates.iter().any(|found| found.certificate.der() == der);
            survey.certificates.extend(FoundCertificate::new(der, path, call.data.now()).ok().filter(|_| !known));
        }
    }
    if survey.certificates.is_empty() {
        let mut readers = Readers::default();
        readers.changed();
        survey.problems.push(readers.why_no_token());
        survey.problems.extend(paths.is_empty().then(|| Code::ModuleMissing.into()));
    }
    Ok(survey)
}

fn choose(call: &Call, source: KeySource) -> Result<()> {
    source.certificate()?.check(call.data.now())?;
    if let Some(KeySource::File { remembered: true, .. }) = call.settings()?.key
        && !matches!(source, KeySource::File { remembered: true, .. })
    {
        signer::secrets::forget(&call.data.secret_name("key"))?;
    }
    call.change_settings(|settings, _| {
        settings.key = Some(source);
        Ok(())
    })
}

/// `fingerprint` may be shortened, as long as it names one certificate.
pub(crate) fn choose_card(call: &Call, keys: &Keys, module: PathBuf, fingerprint: String) -> Result<()> {
    let module = std::path::absolute(module).context(Code::ModuleMissing)?;
    let Survey { mut certificates, mut problems } = survey(call, Some(module.clone()))?;
    certificates.retain(|found| found.certificate.fingerprint.starts_with(&fingerprint.to_lowercase()));
    let [found] = &certificates[..] else {
        return Err(problems.drain(..).next().unwrap_or(Code::CertificateNotFound.into()));
    };
    choose(call, KeySource::Card { module, certificate: found.certificate.der().to_vec() })?;
    keys.refresh().map(drop)
}

pub(crate) fn choose_file(
    call: &Call,
    keys: &Keys,
    path: PathBuf,
    password: SecretString,
    remember: bool,
) -> Result<()> {
    let key = FileKey::open(&path, password.expose_secret())?;
    let path = std::path::absolute(&path).context(Code::FileUnreadable.with("path", path.display()))?;
    let source = KeySource::File { path, certificate: key.chain()[0].clone(), remembered: remember };
    source.certificate()?.check(call.data.now())?;
    if remember {
        signer::secrets::keep(&call.data.secret_name("key"), &password)?;
    }
    choose(call, source.clone())?;
    keys.adopt_file(source, key)
}

pub(crate) fn export_public(_: &Call, keys: &Keys, file: Destination) -> Result<()> {
    let (public_key, certificate) = keys.refresh()?.certificate.ok_or(Code::KeyNotChosen)?.to_pem()?;
    file.save(public_key + &certificate)
}

pub(crate) fn refresh(_: &Call, keys: &Keys) -> Result<KeyStatus> {
    keys.refresh()
}

pub(crate) fn lock(_: &Call, keys: &Keys) -> Result<()> {
    keys.lock()
}

pub(crate) fn unlock(call: &Call, keys: &Keys, secret: SecretString, typed: bool, last_try: bool) -> Result<()> {
    keys.unlock(&Offer { secret: &secret, by: call.by.as_deref(), typed, last_try })
}
