//! Profiles that come and go by themselves, in pouches and through the hub.

use domain::{Code, Result};
use hub::Hub;

use crate::{
    runtime::{changes::Duty, data::Data},
    usecases::{
        call::Call,
        profile::{
            following, publishing,
            signed::{STANDING, Standing, TEXT},
        },
    },
};

/// This station's own or the one that it follows, for a pouch.
pub(crate) fn in_force(data: &Data) -> Result<Option<String>> {
    publishing::latest_version(data)?;
    Ok(data.read(|reader| reader.note(&TEXT))?.flatten())
}

/// Takes it only if it is a later one of the station that this one follows. Says whether it did.
pub(crate) fn offer(data: &Data, text: &str) -> Result<bool> {
    let Some(Standing::Follows { version, .. }) = data.read(|reader| reader.note(&STANDING))?.flatten() else {
        return Ok(false);
    };
    match following::take(&Call::unattended(data), text) {
        Err(problem) if problem.code == Code::ProfileOlder => Ok(false),
        // A station that has had none yet may be following one that only passes profiles on.
        Err(problem) if problem.code == Code::ProfileOfAnother && version.is_some() => Ok(false),
        taken => taken,
    }
}

/// A profile that cannot be taken is a warning, and holds up nothing else.
pub(crate) fn through_hub(data: &Data, hub: &Hub, supervises: bool) -> Result<()> {
    match data.read(|reader| reader.note(&STANDING))?.flatten() {
        Some(Standing::Follows { publisher, version, .. }) => {
            let taken = hub.profile_after(&publisher.id, version)?.map(|text| offer(data, &text));
            data.changes.report_fault(Duty::Profile, taken.and_then(Result::err));
        }
        Some(Standing::Publishes { .. }) if supervises => {
            if let Some(version) = publishing::latest_version(data)?
                && !hub.has_own_profile(version)?
                && let Some(text) = in_force(data)?
            {
                hub.publish_profile(version, &text)?;
            }
        }
        _ => {}
    }
    Ok(())
}
