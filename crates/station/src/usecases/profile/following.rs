//! Taking a profile, and choosing whose to take.

use std::path::{Path, PathBuf};

use backoffice::{Connection, Contract};
use domain::{Code, Environment, Event, Fact, Result};
use jiff::Timestamp;
use serde::Serialize;
use store::Writer;
use ts_rs::TS;

use crate::{
    files::read_text,
    folder::Folder,
    peers::{Peers, StationKeys},
    settings::Settings,
    usecases::{
        accounts,
        call::Call,
        contracts,
        papers::stationery::LOGO,
        profile::signed::{MOST_MEGABYTES, Profile, STANDING, Standing, TEXT},
    },
};

#[derive(Serialize, TS)]
pub struct ProfileView {
    pub environment: Environment,
    /// Whether this station makes it.
    pub publishes: bool,
    /// The station that this one follows.
    pub publisher: Option<String>,
    /// Of the keys that sign it.
    pub fingerprint: Option<String>,
    #[ts(type = "string | null")]
    pub version: Option<Timestamp>,
}

pub(crate) fn view(call: &Call) -> Result<ProfileView> {
    let none = ProfileView {
        environment: call.data.environment,
        publishes: false,
        publisher: None,
        fingerprint: None,
        version: None,
    };
    Ok(match call.read(|reader| reader.note(&STANDING))?.flatten() {
        Some(Standing::Publishes { version, .. }) => {
            let settings = call.settings()?;
            let card = call.read(|reader| {
                StationKeys::read(reader)?.map(|keys| keys.card(reader, none.environment, &settings)).transpose()
            })?;
            ProfileView {
                publishes: true,
                fingerprint: card.map(|card| card.fingerprint()),
                version: Some(version),
                ..none
            }
        }
        Some(Standing::Follows { publisher, name, version }) => {
            ProfileView { publisher: Some(name), fingerprint: Some(publisher.fingerprint()), version, ..none }
        }
        None => none,
    })
}

/// Refuses one that this station must not take. Says no for the one that it has.
fn is_new(standing: Option<Standing>, profile: &Profile) -> Result<bool> {
    match standing {
        None => Ok(true),
        Some(Standing::Publishes { .. }) => Err(Code::ProfileOwn.into()),
        Some(Standing::Follows { publisher, name, .. })
            if publisher.fingerprint() != profile.publisher.fingerprint() =>
        {
            Err(Code::ProfileOfAnother.with("name", name))
        }
        Some(Standing::Follows { version, .. }) if version > Some(profile.version) => Err(Code::ProfileOlder.into()),
        Some(Standing::Follows { version, .. }) => Ok(version < Some(profile.version)),
    }
}

fn apply(writer: &mut Writer, settings: &mut Settings, profile: Profile, contract: &Contract) -> Result<()> {
    let Profile { publisher, name, version, set_up, .. } = profile;
    settings.client_id = set_up.client_id;
    settings.connection = Connection { proxy: settings.connection.proxy.clone(), ..set_up.connection };
    settings.accepts_reconstructed = set_up.accepts_reconstructed;
    settings.preferences = set_up.preferences.with_own_of(settings.preferences.clone());
    let is_dropped = |fingerprint: &String| set_up.crlv_keys.iter().all(|key| key.fingerprint() != *fingerprint);
    let mut dropped = settings.crlv_keys.iter().map(|key| key.fingerprint()).filter(is_dropped);
    dropped.try_for_each(|fingerprint| writer.forget_signatures_under(&fingerprint))?;
    settings.crlv_keys = set_up.crlv_keys;
    contracts::put_in_force(writer, settings, contract, set_up.contract.is_none())?;
    writer.set_note(&LOGO, &set_up.logo)?;
    accounts::follow_roster(writer, set_up.people)?;
    writer.record(Event::Station(Fact::ProfileTaken { publisher: publisher.fingerprint(), version }))?;
    writer.set_note(&STANDING, &Some(Standing::Follows { publisher, name, version: Some(version) }))
}

/// A station that follows nobody follows this one's publisher from now on. Says whether it was new.
pub(super) fn take(call: &Call, text: &str) -> Result<bool> {
    let mut profile = Profile::open(text)?;
    if profile.publisher.environment != call.data.environment {
        return Err(Code::OtherEnvironment.with("environment", profile.publisher.environment));
    }
    if !is_new(call.read(|reader| reader.note(&STANDING))?.flatten(), &profile)? {
        return Ok(false);
    }
    let contract = profile.contract_files.take().map_or_else(Contract::shipped, Contract::from_files)?;
    call.change_settings(|settings, writer| {
        // Another process may have taken it meanwhile.
        if is_new(writer.note(&STANDING)?.flatten(), &profile)? {
            writer.set_note(&TEXT, &Some(text.to_owned()))?;
            apply(writer, settings, profile, &contract)?;
        }
        Ok(())
    })?;
    Ok(true)
}

pub(crate) fn import(call: &Call, path: PathBuf) -> Result<ProfileView> {
    take(call, &read_text(&path, MOST_MEGABYTES)?)?;
    view(call)
}

/// Whether nobody has an account in any environment of the folder.
pub fn is_unclaimed(folder: &Folder) -> bool {
    ![Environment::Producao, Environment::Homologacao].into_iter().any(|it| accounts::exist_in(folder, it))
}

/// Sets a new PC up, in the profile's environment. Its first supervisor comes next.
pub fn start_in(folder: &Folder, path: &Path) -> Result<ProfileView> {
    if !is_unclaimed(folder) {
        return Err(Code::AccountsExist.into());
    }
    let text = read_text(path, MOST_MEGABYTES)?;
    let environment = Profile::open(&text)?.publisher.environment;
    if ![Environment::Treinamento, environment].contains(&folder.environment()?) {
        return Err(Code::OtherEnvironment.with("environment", environment));
    }
    let data = accounts::open(folder, environment)?;
    let call = Call::unattended(&data);
    take(&call, &text)?;
    folder.choose_environment(environment)?;
    view(&call)
}

pub(crate) fn start(call: &Call, path: PathBuf) -> Result<ProfileView> {
    start_in(&call.data.folder, &path)
}

/// Trusts a paired station for the profile. With no name, this one follows nobody and publishes nothing.
pub(crate) fn follow(call: &Call, name: Option<String>) -> Result<()> {
    call.change_settings(|_, writer| {
        let peer = name.map(|name| Peers::read(writer)?.named(&name).cloned()).transpose()?;
        if let (Some(peer), Some(Standing::Follows { publisher, .. })) = (&peer, writer.note(&STANDING)?.flatten())
            && publisher.fingerprint() == peer.card.fingerprint()
        {
            return Ok(());
        }
        let publisher = peer.as_ref().map(|peer| peer.card.fingerprint());
        writer.record(Event::Station(Fact::ProfileFollowed { publisher }))?;
        writer.set_note(&TEXT, &None)?;
        accounts::follow_roster(writer, Vec::new())?;
        writer.set_note(
            &STANDING,
            &peer.map(|peer| Standing::Follows { publisher: peer.card, name: peer.name, version: None }),
        )
    })
}
