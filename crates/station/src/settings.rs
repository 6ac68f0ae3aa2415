//! What a station is set up with. No secret is kept here.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use backoffice::{Connection, Proxy, contract::Per};
use domain::{Code, Context, Environment, Field, Result};
use openssl::x509::X509;
use programmer::{Choice, Connector};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use store::Writer;
use ts_rs::TS;

use crate::{Call, Language, Station, install::FieldSpec, keys::KeySource, sending::Message, sharing::Membership};

/// The client id that Treinamento signs with.
const TRAINING_CLIENT: &str = "treinamento";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub client_id: Option<String>,
    pub connection: Connection,
    /// Whether the keyring holds the proxy's password.
    pub proxy_password_kept: bool,
    /// The digest of a stored contract. With none, the shipped one.
    pub contract: Option<String>,
    pub accepts_reconstructed: bool,
    pub key: Option<KeySource>,
    pub programmer: Option<Choice>,
    pub preferences: Preferences,
    /// Where the shop's own system hears of bindings, refusals and cancellations.
    pub webhook: Option<Connection>,
    pub hub: Option<Membership>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preferences {
    pub language: Language,
    /// How long the window holds a binding, for undoing it.
    pub undo_s: u32,
    /// The age at which an open request needs a person.
    pub overdue_h: u32,
    /// Ready tags should cover this many days offline.
    pub stock_days: u32,
    pub approve_initialisations: bool,
    pub approve_bindings: bool,
    /// Minutes with no activity after which the window locks.
    pub lock_min: u32,
    /// With none, `backups` in the data folder.
    pub backup_folder: Option<PathBuf>,
    pub backups_kept: u32,
    /// The contract's extra values that are the same for the whole station.
    pub extras: BTreeMap<String, String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            language: Language::default(),
            undo_s: 30,
            overdue_h: 24,
            stock_days: 3,
            approve_initialisations: false,
            approve_bindings: false,
            lock_min: 15,
            backup_folder: None,
            backups_kept: 14,
            extras: BTreeMap::new(),
        }
    }
}

#[derive(Serialize, TS)]
pub struct SettingsView {
    pub environment: Environment,
    pub folder: PathBuf,
    pub client_id: Option<String>,
    pub connection: Connection,
    /// The subject of each added root, in the order of `connection.roots`.
    pub root_names: Vec<String>,
    pub contract: ContractView,
    /// The module's or the key file's path.
    pub key_path: Option<PathBuf>,
    pub programmer: Option<Choice>,
    pub preferences: Preferences,
    pub webhook: Option<String>,
    pub hub: Option<Membership>,
}

#[derive(Serialize, TS)]
pub struct ContractView {
    pub name: String,
    pub reconstructed: bool,
    pub shipped: bool,
    pub station_fields: Vec<FieldSpec>,
}

impl Station {
    /// The settings in force. Treinamento's back office is always its own, whatever was stored.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let mut settings: Settings = self.store.read(|reader| reader.settings())?;
        if self.environment == Environment::Treinamento {
            let address = self.stand_ins.as_ref().map(|stand_ins| stand_ins.address.clone());
            settings.connection = Connection { address, timeout_s: 10, ..Connection::default() };
            settings.client_id = Some(TRAINING_CLIENT.to_owned());
        }
        Ok(settings)
    }

    pub(crate) fn secret_name(&self, what: &str) -> String {
        format!("{} {what}", self.store.station())
    }

    pub(crate) fn proxy_password(&self, settings: &Settings) -> Option<SecretString> {
        let kept = || signer::secrets::recall(&self.secret_name("proxy"));
        std::env::var("IVCE_PROXY_PASSWORD")
            .ok()
            .map(SecretString::from)
            .or_else(|| settings.proxy_password_kept.then(kept)?)
    }
}

impl Call<'_> {
    pub(crate) fn change_settings(&self, change: impl FnOnce(&mut Settings, &mut Writer) -> Result<()>) -> Result<()> {
        self.write(|writer| {
            let mut settings = writer.settings()?;
            change(&mut settings, writer)?;
            writer.set_settings(&settings)
        })?;
        self.tell_sender(Message::Recheck);
        Ok(())
    }

    pub(crate) fn check_not_training(&self) -> Result<()> {
        if self.environment == Environment::Treinamento { Err(Code::NotInTraining.into()) } else { Ok(()) }
    }
}

pub(crate) fn view(call: &Call) -> Result<SettingsView> {
    let settings = call.settings()?;
    let contract = call.chosen_contract(&settings)?;
    let station_extras = contract.extras().iter().filter(|(_, extra)| extra.per == Per::Station);
    let subject = |pem: &String| {
        let root = X509::from_pem(pem.as_bytes()).and_then(|root| root.to_der()).ok()?;
        signer::Certificate::parse(&root).ok().map(|root| root.holder)
    };
    Ok(SettingsView {
        environment: call.environment,
        folder: call.folder.path().to_owned(),
        root_names: settings.connection.roots.iter().map(|pem| subject(pem).unwrap_or_default()).collect(),
        contract: ContractView {
            name: contract.name().to_owned(),
            reconstructed: contract.is_reconstructed(),
            shipped: settings.contract.is_none(),
            station_fields: station_extras.map(|(name, extra)| FieldSpec::extra(name, extra, None)).collect(),
        },
        key_path: settings.key.map(|key| key.path().to_owned()),
        client_id: settings.client_id,
        connection: settings.connection,
        programmer: settings.programmer,
        preferences: settings.preferences,
        webhook: settings.webhook.and_then(|webhook| webhook.address),
        hub: settings.hub,
    })
}

/// Text that will be sent: trimmed, of at most 60 characters, and none if empty.
pub(crate) fn sendable(text: &str) -> Result<Option<String>> {
    Field::ProprietarioNome.read(text)
}

fn check_range(name: &str, value: u32, range: std::ops::RangeInclusive<u32>) -> Result<()> {
    let outside = || Code::OutOfRange.with("setting", name).with("least", range.start()).with("most", range.end());
    if range.contains(&value) { Ok(()) } else { Err(outside()) }
}

pub(crate) fn set_preferences(call: &Call, mut preferences: Preferences) -> Result<()> {
    check_range("undo_s", preferences.undo_s, 0..=600)?;
    check_range("overdue_h", preferences.overdue_h, 1..=24 * 90)?;
    check_range("stock_days", preferences.stock_days, 0..=365)?;
    check_range("lock_min", preferences.lock_min, 1..=24 * 60)?;
    check_range("backups_kept", preferences.backups_kept, 1..=365)?;
    preferences.backup_folder =
        preferences.backup_folder.map(std::path::absolute).transpose().context(Code::DataReadOnly)?;
    for (name, text) in std::mem::take(&mut preferences.extras) {
        preferences.extras.extend(sendable(&text)?.map(|text| (name, text)));
    }
    call.change_settings(|settings, _| {
        settings.preferences = preferences;
        Ok(())
    })
}

pub(crate) fn set_connection(
    call: &Call,
    client_id: Option<String>,
    connection: Connection,
    proxy_password: Option<SecretString>,
) -> Result<()> {
    call.check_not_training()?;
    connection.check()?;
    check_range("timeout_s", connection.timeout_s, 1..=600)?;
    let client_id = sendable(&client_id.unwrap_or_default())?;
    if let Some(password) = &proxy_password {
        signer::secrets::keep(&call.secret_name("proxy"), password)?;
    }
    call.change_settings(|settings, _| {
        // A kept password is for the proxy that it was typed for, and goes to no other.
        let same_proxy =
            matches!(connection.proxy, Proxy::Manual { .. }) && connection.proxy == settings.connection.proxy;
        settings.proxy_password_kept = proxy_password.is_some() || (settings.proxy_password_kept && same_proxy);
        (settings.client_id, settings.connection) = (client_id, connection);
        Ok(())
    })
}

/// The certificates in a PEM or DER file, each as PEM.
pub(crate) fn read_roots(path: &Path) -> Result<Vec<String>> {
    let bytes = crate::read_file(path, 1)?;
    let roots = X509::from_der(&bytes).map(|root| vec![root]).or_else(|_| X509::stack_from_pem(&bytes));
    let roots = roots.ok().filter(|roots| !roots.is_empty()).ok_or(Code::CertificateUnreadable)?;
    let pem =
        |root: &X509| Ok(String::from_utf8_lossy(&root.to_pem().context(Code::CertificateUnreadable)?).into_owned());
    roots.iter().map(pem).collect()
}

pub(crate) fn add_root(call: &Call, path: PathBuf) -> Result<()> {
    call.check_not_training()?;
    let roots = read_roots(&path)?;
    call.change_settings(|settings, _| {
        for pem in roots {
            if !settings.connection.roots.contains(&pem) {
                settings.connection.roots.push(pem);
            }
        }
        Ok(())
    })
}

pub(crate) fn connectors(_: &Call) -> Result<Vec<Connector>> {
    Ok(programmer::connectors())
}

pub(crate) fn choose_programmer(call: &Call, choice: Option<Choice>) -> Result<()> {
    let choice = choice.map(Choice::remembered);
    call.change_settings(|settings, _| {
        settings.programmer = choice;
        Ok(())
    })
}

/// As [`sendable`], for a text that cannot be left out.
pub(crate) fn required(text: &str) -> Result<String> {
    Ok(sendable(text)?.ok_or(Code::Required)?)
}
