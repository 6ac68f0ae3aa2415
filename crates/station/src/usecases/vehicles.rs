//! What the station knows of vehicles: from CRLVs, from lists and from their installations.

use domain::{
    Installation, Placa, Result, VehicleForm, fold,
    installation::State,
    known::{self, Known},
    rules::Asker,
};
use serde::Serialize;
use store::{Page, Reader};
use ts_rs::TS;

use crate::usecases::{call::Call, install::form::Purpose, stock::TagView};

const MATCHES: u32 = 20;
const SHORTEST_SEARCH: usize = 3;

#[derive(Serialize, TS)]
pub struct VehicleView {
    pub form: VehicleForm,
    /// Its live tag first, then its earlier ones.
    pub tags: Vec<TagView>,
    /// The lists that have it. The empty name stands for a CRLV that is in none.
    pub fleets: Vec<String>,
    /// What a form for it would be for. None while its binding is open.
    pub next: Option<Purpose>,
}

#[derive(Default, Serialize, TS)]
pub struct Matches {
    pub vehicles: Vec<VehicleView>,
    /// With those of a plate that is otherwise forgotten.
    pub tags: Vec<TagView>,
}

/// All that the station has under one plate.
struct Plate {
    /// The sources of each vehicle that goes by it. There are several only where they contradict each other.
    vehicles: Vec<Vec<Known>>,
    installations: Vec<Installation>,
    tags: Vec<TagView>,
}

impl Plate {
    fn read(reader: &Reader, asker: Asker, placa: Placa) -> Result<Self> {
        let id = placa.into();
        let mut installations = reader.installations_on(&id)?;
        installations.sort_by_key(|installation| (!installation.state.is_live(), !installation.state.is_standing()));
        let tags =
            installations.iter().map(|installation| Ok(TagView::new(reader.known_record(&installation.tid)?, asker)));
        Ok(Self { vehicles: known::told_apart(reader.known(&id)?), tags: tags.collect::<Result<_>>()?, installations })
    }

    fn view(&self, sources: &[Known]) -> VehicleView {
        let mut fleets: Vec<_> = sources.iter().filter_map(|known| known.source.list().map(str::to_owned)).collect();
        if fleets.is_empty() && sources.iter().any(|known| known.source.is_crlv()) {
            fleets.push(String::new());
        }
        let next = match self.installations.first() {
            Some(latest) if latest.state == State::Pending => None,
            Some(latest) if latest.state == State::Bound => Some(Purpose::Replacement { tid: latest.tid.clone() }),
            Some(latest) if latest.state == State::Refused => Some(Purpose::Correction { request: latest.binding }),
            _ => Some(Purpose::New),
        };
        VehicleView { form: known::merged(sources).form(), tags: self.tags.clone(), fleets, next }
    }
}

pub(crate) fn list(call: &Call, fleet: String, fitted: bool, page: Page) -> Result<Vec<VehicleView>> {
    call.read(|reader| {
        let id = reader.fleet_id(&fleet)?;
        if id.is_none() && !fleet.is_empty() {
            return Ok(Vec::new());
        }
        let asker = call.asker(reader)?;
        let mut views = Vec::new();
        for placa in reader.fleet_plates(id, fitted, page)? {
            let plate = Plate::read(reader, asker, placa)?;
            let is_this_fleets =
                |sources: &&Vec<Known>| sources.iter().any(|known| known.source.list() == Some(&fleet));
            let sources = plate.vehicles.iter().find(is_this_fleets).or(plate.vehicles.first());
            views.extend(sources.map(|sources| plate.view(sources)));
        }
        Ok(views)
    })
}

pub(crate) fn search(call: &Call, text: String) -> Result<Matches> {
    let start = fold(&text);
    let mut matches = Matches::default();
    if start.len() < SHORTEST_SEARCH {
        return Ok(matches);
    }
    call.read(|reader| {
        let asker = call.asker(reader)?;
        for tag in reader.find_tags(&start, MATCHES)? {
            matches.tags.push(TagView::new(reader.record_of(tag)?, asker));
        }
        for placa in reader.find_plates(&start, MATCHES)? {
            let plate = Plate::read(reader, asker, placa)?;
            matches.vehicles.extend(plate.vehicles.iter().map(|sources| plate.view(sources)));
            if plate.vehicles.is_empty() {
                matches.tags.extend(plate.tags);
            }
        }
        Ok(matches)
    })
}
