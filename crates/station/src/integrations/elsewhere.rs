//! What other stations' tags mean to this one. Their word is as old as the last exchange, and the hub catches the rest.

use std::collections::HashMap;

use domain::{
    Code, Problem, Result, Tag, VehicleId,
    tag::{Change, Origin, State},
};
use hub::Hub;
use store::{Elsewhere, News, Page, Reader, RemoteTag};

use crate::{runtime::data::Data, settings::Settings};

pub(crate) fn copy(data: &Data) -> Elsewhere {
    Elsewhere(data.folder.file(data.environment, "elsewhere.db"))
}

/// A ready tag that another station has taken leaves this station's stock. Gives how many tags there was news of.
pub(crate) fn learn(data: &Data, hub: &Hub, address: &str) -> Result<usize> {
    let copy = copy(data);
    hub.pull(copy.stamp(address)?, |news| {
        data.write(|writer| {
            let ready = writer.tags(State::Ready, Page::ALL)?;
            let mut ready: HashMap<_, _> = ready.iter().map(|tag| (tag.tid.as_str(), tag)).collect();
            for News { tid, shared, .. } in &news {
                let Some((tag, theirs)) = ready.get(tid.as_str()).zip(shared.as_ref()) else { continue };
                if theirs.is_used() || (theirs.adopted && tag.origin == Origin::Here) {
                    writer.change_tag(tag, Change::Dispatched)?;
                    ready.remove(tid.as_str());
                }
            }
            Ok(())
        })?;
        copy.learn(address, &news)
    })
}

/// The tag as another station has it, where that goes further than this station's own record.
pub(crate) fn remote_tag(data: &Data, settings: &Settings, own: &Tag) -> Result<Option<RemoteTag>> {
    let is_blank = own.state == State::Blank;
    if settings.hub.is_none() || !(is_blank || own.state.is_unused()) {
        return Ok(None);
    }
    Ok(copy(data).tag(&own.tid)?.filter(|remote| is_blank || remote.tag.is_used()))
}

/// A warning and not a refusal, since that tag may have been cancelled since.
pub(crate) fn fitted_elsewhere(
    data: &Data,
    settings: &Settings,
    reader: &Reader,
    vehicle: &VehicleId,
) -> Result<Option<Problem>> {
    if settings.hub.is_none() {
        return Ok(None);
    }
    for RemoteTag { station, tid, .. } in copy(data).tags_on(vehicle)? {
        let own = tid.parse().ok().map(|tid| reader.tag(&tid)).transpose()?.flatten();
        // Where this station has had the tag on the vehicle too, its own records speak.
        if own.is_none_or(|own| own.installation.is_none()) {
            return Ok(Some(Code::VehicleFittedElsewhere.with("station", station).with("tid", tid)));
        }
    }
    Ok(None)
}

pub(crate) fn taken(remote: &RemoteTag) -> Problem {
    Code::TagElsewhere.with("station", &remote.station)
}
