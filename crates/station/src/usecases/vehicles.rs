//! What the station knows of vehicles: from CRLVs, from lists and from their installations.

use std::collections::HashSet;

use domain::{
    Installation, Placa, Result, Vehicle, VehicleForm, fold,
    installation::State,
    known::{self, Known, Source},
    rules::Asker,
    tag,
};
use serde::Serialize;
use store::{Page, Reader, RemoteTag};
use ts_rs::TS;

use crate::{
    claims,
    integrations::elsewhere,
    usecases::{call::Call, install::form::Purpose, stock::TagView},
};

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
    /// The customer's own columns, in the list that is shown or else the latest.
    pub own: Vec<(String, String)>,
    /// Why that list has it as not fitted.
    pub unfitted: Option<String>,
    /// The station that has fitted it, while that waits for its confirmation.
    pub fitted_by_station: Option<String>,
}

#[derive(Default, Serialize, TS)]
pub struct Matches {
    pub vehicles: Vec<VehicleView>,
    /// With those of a plate that is otherwise forgotten.
    pub tags: Vec<TagView>,
    /// Those that only other stations of the hub know.
    pub elsewhere: Vec<RemoteTagView>,
    /// Whether more match than are given.
    pub more: bool,
}

#[derive(Serialize, TS)]
pub struct RemoteTagView {
    pub station: String,
    pub tid: String,
    pub state: tag::State,
    /// The plate, RENAVAM and chassi of the vehicle that it is on.
    pub form: VehicleForm,
    /// Whether it can be cancelled or replaced from here.
    pub is_bound: bool,
}

impl From<RemoteTag> for RemoteTagView {
    fn from(RemoteTag { station, tid, tag }: RemoteTag) -> Self {
        let form = tag.vehicle.map(|vehicle| Vehicle::from(&vehicle).form()).unwrap_or_default();
        Self { station, tid, state: tag.state, form, is_bound: tag.state == tag::State::Bound }
    }
}

/// All that the station has under one plate.
struct Plate {
    placa: Placa,
    /// The sources of each vehicle that goes by it. There are several only where they contradict each other.
    vehicles: Vec<Vec<Known>>,
    installations: Vec<Installation>,
    tags: Vec<TagView>,
}

impl Plate {
    fn read(reader: &Reader, asker: Asker, placa: Placa) -> Result<Self> {
        let id = placa.clone().into();
        let mut installations = reader.installations_on(&id)?;
        installations.sort_by_key(|installation| (!installation.state.is_live(), !installation.state.is_standing()));
        let tags =
            installations.iter().map(|installation| Ok(TagView::new(reader.known_record(&installation.tid)?, asker)));
        Ok(Self {
            placa,
            vehicles: known::told_apart(reader.known(&id)?),
            tags: tags.collect::<Result<_>>()?,
            installations,
        })
    }

    /// The vehicle that this fleet has under the plate, or else the most trusted one.
    fn view_for(&self, reader: &Reader, fleet: &str) -> Result<Option<VehicleView>> {
        let is_this_fleets = |sources: &&Vec<Known>| sources.iter().any(|known| known.source.list() == Some(fleet));
        let sources = self.vehicles.iter().find(is_this_fleets).or(self.vehicles.first());
        sources.map(|sources| self.view(reader, sources, fleet)).transpose()
    }

    fn view(&self, reader: &Reader, sources: &[Known], fleet: &str) -> Result<VehicleView> {
        let lists = sources.iter().filter_map(|known| match &known.source {
            Source::List { name, id } => Some((name == fleet, known.as_of, *id)),
            _ => None,
        });
        let listing = lists.max().map(|(.., id)| reader.listing(id, &self.placa)).transpose()?.flatten();
        let (own, unfitted) = listing.map(|listing| (listing.own.cells, listing.unfitted)).unwrap_or_default();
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
        let fitted_by_station = claims::on(reader, &self.placa)?.map(|claim| claim.station);
        let form = known::merged(sources).form();
        Ok(VehicleView { form, tags: self.tags.clone(), fleets, next, own, unfitted, fitted_by_station })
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
            views.extend(Plate::read(reader, asker, placa)?.view_for(reader, &fleet)?);
        }
        Ok(views)
    })
}

/// The one vehicle that a whole plate or a customer's number stands for. The fleet in hand is asked first.
pub(crate) fn find(call: &Call, text: String, fleet: String) -> Result<Option<VehicleView>> {
    call.read(|reader| {
        let (in_hand, mut numbered) = (reader.fleet_id(&fleet)?, reader.plates_numbered(&text)?);
        if numbered.iter().any(|(list, _)| Some(*list) == in_hand) {
            numbered.retain(|(list, _)| Some(*list) == in_hand);
        }
        let placa = match (text.parse::<Placa>(), &numbered[..]) {
            (Ok(placa), _) => placa,
            (Err(_), [(_, first), others @ ..]) if others.iter().all(|(_, other)| other == first) => first.clone(),
            (Err(_), _) => return Ok(None),
        };
        let plate = Plate::read(reader, call.asker(reader)?, placa)?;
        let view = plate.view_for(reader, &fleet)?;
        // Sources that contradict each other leave the choice to a person.
        Ok(view.filter(|view| plate.vehicles.len() == 1 || view.fleets.contains(&fleet)))
    })
}

pub(crate) fn search(call: &Call, text: String) -> Result<Matches> {
    let (start, settings) = (fold(&text), call.settings()?);
    call.read(|reader| {
        let asker = call.asker(reader)?;
        let mut plates: Vec<_> = reader.plates_numbered(&text)?.into_iter().map(|(_, placa)| placa).collect();
        let (mut tags, mut remote) = (Vec::new(), Vec::new());
        if start.len() >= SHORTEST_SEARCH {
            plates.extend(reader.find_plates(&start, MATCHES + 1)?);
            tags = reader.find_tags(&start, MATCHES + 1)?;
            remote = elsewhere::find(call.data, &settings, reader, &start, MATCHES + 1)?;
            // Of a tag that is only in some stock, this station's own record says enough.
            remote.retain(|theirs| theirs.tag.is_used() || tags.iter().all(|own| own.tid.as_str() != theirs.tid));
        }
        let mut seen = HashSet::new();
        plates.retain(|placa| seen.insert(placa.key()));

        let more = plates.len().max(tags.len()).max(remote.len()) > MATCHES as usize;
        let elsewhere = remote.into_iter().take(MATCHES as usize).map(RemoteTagView::from).collect();
        let mut matches = Matches { more, elsewhere, ..Matches::default() };
        for tag in tags.into_iter().take(MATCHES as usize) {
            matches.tags.push(TagView::new(reader.record_of(tag)?, asker));
        }
        for placa in plates.into_iter().take(MATCHES as usize) {
            let plate = Plate::read(reader, asker, placa)?;
            for sources in &plate.vehicles {
                matches.vehicles.push(plate.view(reader, sources, "")?);
            }
            if plate.vehicles.is_empty() {
                matches.tags.extend(plate.tags);
            }
        }
        Ok(matches)
    })
}
