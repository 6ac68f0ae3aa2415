//! What other stations' tags mean to this one. Their word is as old as the last exchange, and the hub catches the rest.

use std::collections::HashMap;

use domain::{
    Code, Problem, Result, Tag, Tid, VehicleId,
    tag::{Change, Origin, State},
};
use hub::Hub;
use store::{Elsewhere, News, Page, Reader, Word};

use super::Membership;
use crate::{Station, settings::Settings};

pub(super) fn copy(station: &Station) -> Elsewhere {
    Elsewhere(station.folder.file(station.environment, "elsewhere.db"))
}

/// A ready tag that another station has taken leaves this station's stock. Gives how many tags there was news of.
pub(super) fn learn(station: &Station, hub: &Hub, Membership { address, .. }: &Membership) -> Result<usize> {
    let copy = copy(station);
    hub.pull(copy.stamp(address)?, |news| {
        station.unattended().write(|writer| {
            let ready = writer.tags(State::Ready, Page::ALL)?;
            let mut ready: HashMap<_, _> = ready.iter().map(|tag| (tag.tid.as_str(), tag)).collect();
            for News { tid, shared, .. } in &news {
                let has_left = |tag: &&Tag| {
                    shared.as_ref().is_some_and(|word| word.is_used() || (word.adopted && tag.origin == Origin::Here))
                };
                if let Some(tag) = ready.get(tid.as_str()).copied().filter(has_left) {
                    writer.change_tag(tag, Change::Dispatched)?;
                    ready.remove(tid.as_str());
                }
            }
            Ok(())
        })?;
        copy.learn(address, &news)
    })
}

impl Station {
    /// Another station's word on a tag, where it goes further than this station's own.
    pub(crate) fn word_on(&self, settings: &Settings, tid: &Tid, known: Option<&Tag>) -> Result<Option<Word>> {
        let own = known.map_or(State::Blank, |tag| tag.state);
        if settings.hub.is_none() || !matches!(own, State::Blank | State::Ready | State::Dispatched) {
            return Ok(None);
        }
        Ok(copy(self).tag(tid)?.filter(|word| own == State::Blank || word.tag.is_used()))
    }

    /// A warning and not a refusal, since that tag may have been cancelled since.
    pub(crate) fn fitted_elsewhere(
        &self,
        settings: &Settings,
        reader: &Reader,
        vehicle: &VehicleId,
    ) -> Result<Option<Problem>> {
        let words = settings.hub.as_ref().map(|_| copy(self).tags_on(vehicle)).transpose()?;
        for Word { station, tid, .. } in words.into_iter().flatten() {
            // Where this station has had the tag on the vehicle too, its own records speak.
            if tid
                .parse()
                .ok()
                .map(|tid| reader.tag(&tid))
                .transpose()?
                .flatten()
                .is_none_or(|own| own.vehicle.is_none())
            {
                return Ok(Some(Code::VehicleFittedElsewhere.with("station", station).with("tid", tid)));
            }
        }
        Ok(None)
    }
}

pub(crate) fn taken(word: &Word) -> Problem {
    Code::TagElsewhere.with("station", &word.station)
}
