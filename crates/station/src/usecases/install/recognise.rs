//! A record here of a binding that another station made, so that it can be shown, cancelled or replaced.

use domain::{
    Authenticity, Code, Event, Field, FieldProblems, Installation, Operation, Result, Subject, TagRecord, Values,
    Vehicle, VehicleId,
    pouch::Provenance,
    request::{Change, Opening},
    tag::Origin,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{Reader, ReadyTag, RemoteTag, Writer};

use crate::{peers::signature, usecases::stock};

/// A binding that the back office holds, or may.
#[derive(Serialize, Deserialize)]
pub(crate) struct Binding {
    vehicle: VehicleId,
    /// The vehicle's fields, unless they were erased or never told.
    values: Values,
    fitted_at: Timestamp,
    fitted_by: Option<String>,
    fleet: Option<String>,
    crlv: Option<Authenticity>,
    /// None for one that was given up in doubt, and is being cancelled in case it was made.
    pub confirmed_at: Option<Timestamp>,
}

impl Binding {
    /// None if the back office has not accepted it, and nobody is asking to cancel it.
    pub fn of(reader: &Reader, installation: &Installation) -> Result<Option<Self>> {
        if installation.confirmed_at.is_none() && !installation.state.is_cancelling() {
            return Ok(None);
        }
        let Installation { vehicle, fitted_at, fitted_by, crlv, confirmed_at, .. } = installation.clone();
        Ok(Some(Self {
            values: Vehicle::from_values(&reader.legible_values(&reader.request(installation.binding)?)).values(),
            fleet: installation.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten(),
            vehicle,
            fitted_at,
            fitted_by,
            crlv,
            confirmed_at,
        }))
    }
}

/// A supervisor must see it if this station corrected the binding too, and to other numbers.
fn disagreement(reader: &Reader, record: &TagRecord, station: &str, binding: &Binding) -> Result<FieldProblems> {
    let Some(own) = &record.installation else { return Ok(FieldProblems::new()) };
    let differs = reader.request(own.binding)?.corrects.is_some() && own.vehicle.keys() != binding.vehicle.keys();
    let warning = Code::CorrectedElsewhere.with("station", station).with("placa", &own.vehicle.placa);
    Ok(differs.then(|| (Field::Placa.to_string(), warning)).into_iter().collect())
}

/// Where the tag has a refused binding here, this takes that one's place.
pub(crate) fn record(writer: &mut Writer, station: &str, tag: &ReadyTag, binding: &Binding) -> Result<()> {
    let record = writer.record_or_unseen(&tag.tid)?;
    let overridden = disagreement(writer, &record, station, binding)?;
    stock::make_ready(writer, record, tag, Origin::Imported)?;
    let opening = Opening {
        operation: Operation::Bind,
        subject: Subject::Tag(tag.tid.clone()),
        vehicle: Some(binding.vehicle.clone()),
        values: writer
            .attach_json(&Vehicle::from(&binding.vehicle).under(Vehicle::from_values(&binding.values)).values())?,
        contract: String::new(),
        terms: Default::default(),
        held_until: None,
        needs_approval: false,
        replaces: None,
        unverified: false,
        overridden,
        fleet: binding.fleet.as_ref().map(|name| writer.put_fleet(name)).transpose()?,
        crlv: binding.crlv.clone(),
        wants_photo: false,
        provenance: Some(Provenance::Recognised),
    };
    let now = writer.now();
    let by = signature(binding.fitted_by.as_deref(), station);
    let id = writer.as_of(by, binding.fitted_at.min(now), |writer| writer.record(Event::Opened(Box::new(opening))))?;
    let confirmed_at = binding.confirmed_at.map_or(now, |at| at.min(now));
    writer.as_of(station.to_owned(), confirmed_at, |writer| {
        writer.change_request(&writer.request(id)?, Change::Recognised)
    })?;
    Ok(())
}

/// The same on a hub's word, which has the vehicle's numbers and no more.
pub(crate) fn record_remote(writer: &mut Writer, RemoteTag { station, tid, tag }: RemoteTag) -> Result<()> {
    let Some(vehicle) = tag.vehicle else { return Ok(()) };
    let carried = tag.carried.unwrap_or_default();
    let identifier = carried.get(domain::value::IDENTIFIER).cloned();
    let fitted_at = tag.fitted_at.unwrap_or(writer.now());
    let binding = Binding {
        vehicle,
        values: Values::new(),
        fitted_at,
        fitted_by: None,
        fleet: None,
        crlv: None,
        confirmed_at: Some(fitted_at),
    };
    record(writer, &station, &ReadyTag { tid: tid.parse()?, identifier, image: None, carried }, &binding)
}
