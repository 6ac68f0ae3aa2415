//! Joining a hub, and what a station enrolled for supervision asks of it.

use std::{path::PathBuf, time::Duration};

use domain::{Code, Result};
use hub::{Conflict, Hub};
use secrecy::SecretString;

use crate::{
    files::read_roots,
    input,
    integrations::hub::{Exchange, HubLink, Steps},
    peers::signature,
    settings::Membership,
    usecases::{call::Call, pouch::post, profile::travel, queue::remote},
};

/// How often the journal is looked at for new events.
const GLANCE: Duration = Duration::from_secs(1);

/// The duty.
pub(crate) fn keep_in_step(call: &Call, link: &HubLink) -> Duration {
    if link.is_due(|| post::has_work_due(call.data)) {
        // The link keeps the problem, for the status bar.
        let _ = share_now(call, link);
    }
    GLANCE
}

pub(crate) fn share_now(_: &Call, link: &HubLink) -> Result<Exchange> {
    link.share(&Steps {
        obey: remote::obey,
        profile: travel::through_hub,
        collect: post::collect,
        dispatch: post::dispatch,
    })
}

/// With no `root`, a station that is still joined keeps the one that it has.
pub(crate) fn join(
    call: &Call,
    link: &HubLink,
    address: String,
    password: Option<SecretString>,
    root: Option<PathBuf>,
) -> Result<()> {
    let roots = match root {
        Some(path) => read_roots(&path)?,
        None => call.settings()?.hub.map(|hub| hub.roots).unwrap_or_default(),
    };
    set_membership(call, Some(link.join(address.trim().to_owned(), roots, password)?))
}

pub(crate) fn leave(call: &Call, link: &HubLink) -> Result<()> {
    let membership = call.settings()?.hub.ok_or(Code::HubNotJoined)?;
    set_membership(call, None)?;
    link.forget(&membership);
    Ok(())
}

fn set_membership(call: &Call, hub: Option<Membership>) -> Result<()> {
    call.change_settings(|settings, _| {
        settings.hub = hub;
        Ok(())
    })
}

pub(crate) fn conflicts(_: &Call, link: &HubLink) -> Result<Vec<Conflict>> {
    link.oversee(Hub::conflicts)
}

pub(crate) fn close_conflict(call: &Call, link: &HubLink, id: i32, reason: String) -> Result<()> {
    let reason = input::reason(&reason)?;
    let membership = call.settings()?.hub.ok_or(Code::HubNotJoined)?;
    link.change(|hub| hub.close_conflict(id, &signature(call.by.as_deref(), &membership.name), &reason))
}
