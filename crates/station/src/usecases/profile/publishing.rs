//! Making this station's set-up into a profile. Each change to it is a new version.

use std::time::Duration;

use backoffice::Connection;
use domain::{Code, Context, Event, Fact, Result};
use jiff::{Timestamp, Unit};
use store::{Reader, Writer};

use crate::{
    files::Destination,
    peers::StationKeys,
    runtime::data::Data,
    settings::{Preferences, Settings},
    usecases::{
        accounts,
        call::Call,
        papers::stationery::LOGO,
        profile::signed::{Profile, STANDING, SetUp, Standing, TEXT},
    },
};

/// With a digest of it.
fn set_up(reader: &Reader) -> Result<(SetUp, String)> {
    let settings: Settings = reader.settings()?;
    let set_up = SetUp {
        client_id: settings.client_id,
        connection: Connection { proxy: Connection::default().proxy, ..settings.connection },
        contract: settings.contract,
        accepts_reconstructed: settings.accepts_reconstructed,
        crlv_keys: settings.crlv_keys,
        preferences: settings.preferences.with_own_of(Preferences::default()),
        logo: reader.note(&LOGO)?.flatten(),
        people: accounts::members(reader)?,
    };
    let digest = hex::encode(openssl::sha::sha256(serde_json::json!(set_up).to_string().as_bytes()));
    Ok((set_up, digest))
}

/// Makes a version, unless the last one still has the station's set-up.
fn renew(data: &Data, writer: &mut Writer) -> Result<()> {
    let (set_up, digest) = set_up(writer)?;
    let now = writer.now().round(Unit::Millisecond).context(Code::Unexpected)?;
    let version = match writer.note(&STANDING)?.flatten() {
        Some(Standing::Follows { name, .. }) => return Err(Code::ProfileFollowed.with("name", name)),
        Some(Standing::Publishes { digest: last, .. }) if last == digest => return Ok(()),
        Some(Standing::Publishes { version, .. }) => now.max(version + Duration::from_millis(1)),
        None => now,
    };
    let (settings, keys): (Settings, _) = (writer.settings()?, StationKeys::make(writer)?);
    let publisher = keys.card(writer, data.environment, &settings)?;
    let profile = Profile {
        name: settings
            .own_name()
            .or(Some(&settings.preferences.company))
            .filter(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| publisher.fingerprint()),
        contract_files: set_up.contract.as_deref().map(|digest| writer.contract(digest)).transpose()?,
        publisher,
        version,
        set_up,
    };
    writer.set_note(&TEXT, &Some(profile.sign(&keys)?))?;
    writer.set_note(&STANDING, &Some(Standing::Publishes { version, digest }))?;
    writer.record(Event::Station(Fact::ProfilePublished { version })).map(drop)
}

/// After a loss, the station may have forgotten whom it disabled. Until that is closed, only a person makes a version.
pub(crate) fn is_paused(reader: &Reader) -> Result<bool> {
    Ok(reader.loss()?.is_some() && matches!(reader.note(&STANDING)?.flatten(), Some(Standing::Publishes { .. })))
}

/// The version that has the present set-up, at a station that publishes one.
pub(super) fn latest_version(data: &Data) -> Result<Option<Timestamp>> {
    let published = || {
        data.read(|reader| match reader.note(&STANDING)?.flatten() {
            Some(Standing::Publishes { version, digest }) => {
                Ok(Some((version, is_paused(reader)? || digest == set_up(reader)?.1)))
            }
            _ => Ok(None),
        })
    };
    if matches!(published()?, Some((_, false))) {
        data.write(|writer| renew(data, writer))?;
    }
    Ok(published()?.map(|(version, _)| version))
}

/// From now on, the station's set-up goes to those that follow it.
pub(crate) fn publish(call: &Call) -> Result<()> {
    if call.settings()?.hub.is_some_and(|hub| !hub.supervises) {
        return Err(Code::HubNotSupervising.into());
    }
    call.write(|writer| renew(call.data, writer))
}

/// A station that follows another's profile saves that one, as it was signed.
pub(crate) fn export(call: &Call, file: Destination) -> Result<()> {
    let followed = call.read(|reader| match reader.note(&STANDING)?.flatten() {
        Some(Standing::Follows { .. }) => Ok(reader.note(&TEXT)?.flatten()),
        _ => Ok(None),
    })?;
    let own = || {
        publish(call)?;
        Ok::<_, domain::Problem>(call.read(|reader| reader.note(&TEXT))?.flatten().ok_or(Code::DataDamaged)?)
    };
    file.save(followed.map_or_else(own, Ok)?)
}
