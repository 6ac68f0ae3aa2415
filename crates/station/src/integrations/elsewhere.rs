//! What other stations' tags mean to this one. Their word is as old as the last exchange, and the hub catches the rest.

use std::collections::HashMap;

use domain::{
    Code, Problem, Result, Tag, TagRecord, VehicleId,
    tag::{Change, Origin, State},
};
use hub::Hub;
use store::{Elsewhere, News, Page, Reader, RemoteTag, Writer};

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
            note_cancellations(writer, &news)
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

/// Those of which this station has no installation. Where it has one, its own records speak.
fn only_elsewhere(reader: &Reader, tags: Vec<RemoteTag>) -> Result<Vec<RemoteTag>> {
    let mut theirs = Vec::new();
    for remote in tags {
        let own = remote.tid.parse().ok().map(|tid| reader.tag(&tid)).transpose()?.flatten();
        theirs.extend(own.is_none_or(|own| own.installation.is_none()).then_some(remote));
    }
    Ok(theirs)
}

/// The tags that other stations have on a vehicle.
pub(crate) fn tags_on(
    data: &Data,
    settings: &Settings,
    reader: &Reader,
    vehicle: &VehicleId,
) -> Result<Vec<RemoteTag>> {
    if settings.hub.is_none() { Ok(Vec::new()) } else { only_elsewhere(reader, copy(data).tags_on(vehicle)?) }
}

pub(crate) fn find(
    data: &Data,
    settings: &Settings,
    reader: &Reader,
    start: &str,
    limit: u32,
) -> Result<Vec<RemoteTag>> {
    if settings.hub.is_none() { Ok(Vec::new()) } else { only_elsewhere(reader, copy(data).find(start, limit)?) }
}

/// The tag, if another station has bound it and this one has no installation of it.
pub(crate) fn bound_tag(data: &Data, settings: &Settings, own: &TagRecord) -> Result<Option<RemoteTag>> {
    if settings.hub.is_none() || own.installation.is_some() {
        return Ok(None);
    }
    Ok(copy(data).tag(&own.tag.tid)?.filter(|remote| remote.tag.state == State::Bound))
}

/// An installation that is bound here ends when another station has cancelled it.
fn note_cancellations(writer: &mut Writer, news: &[News]) -> Result<()> {
    for News { tid, name, shared, .. } in news {
        let cancelled = shared.as_ref().filter(|theirs| theirs.state == State::Cancelled);
        let Some((vehicle, tid)) = cancelled.and_then(|theirs| theirs.vehicle.as_ref()).zip(tid.parse().ok()) else {
            continue;
        };
        let own = writer.record_or_unseen(&tid)?;
        if own.installation.is_some_and(|it| it.is_surely_bound() && it.vehicle.matches(vehicle)) {
            writer.change_tag(&own.tag, Change::CancelledElsewhere { station: name.clone() })?;
        }
    }
    Ok(())
}

pub(crate) fn taken(remote: &RemoteTag) -> Problem {
    Code::TagElsewhere.with("station", &remote.station)
}
