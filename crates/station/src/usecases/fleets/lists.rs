//! Customers' lists: listing, mending and removing them.

use domain::{Code, Event, Fact, Field, FleetId, Placa, Problem, Result, Vehicle, VehicleForm, known::Known};
use store::{FleetSummary, Listing, Reader};
use strum::IntoEnumIterator;

use crate::{
    files::Destination,
    input::{line, required},
    text::Texts,
    usecases::call::Call,
};

/// An empty list whose columns are text, so that Excel keeps every zero.
pub fn save_template(texts: &Texts, file: &Destination) -> Result<()> {
    let header: Vec<_> = Field::iter().map(|field| texts.term("field", field)).collect();
    file.save_sheet(&header, std::iter::empty()).map(drop)
}

pub(crate) fn template(call: &Call, file: Destination) -> Result<()> {
    save_template(&call.texts()?, &file)
}

pub(crate) fn list(call: &Call) -> Result<Vec<FleetSummary>> {
    call.read(|reader| reader.fleets())
}

fn listed(reader: &Reader, fleet: &str, placa: &Placa) -> Result<Option<Vehicle>> {
    let known = reader.known(&placa.clone().into())?.into_iter().find(|known| known.source.list() == Some(fleet));
    Ok(known.map(|known| known.vehicle))
}

fn not_listed(fleet: &str, placa: &Placa) -> Problem {
    Code::VehicleUnknown.with("placa", placa).with("name", fleet)
}

/// One list's own word on a vehicle.
pub(crate) fn vehicle(call: &Call, fleet: String, placa: Placa) -> Result<VehicleForm> {
    let vehicle = call.read(|reader| listed(reader, &fleet, &placa))?;
    Ok(vehicle.ok_or_else(|| not_listed(&fleet, &placa))?.form())
}

/// An empty text clears its field. Another source that disagrees stays as it is, and forms are warned of it.
pub(crate) fn edit(call: &Call, fleet: String, placa: Placa, changes: VehicleForm) -> Result<VehicleForm> {
    let (changed, problems) = Vehicle::read(&changes);
    let unknown = changes.keys().find(|name| name.parse::<Field>().is_err());
    if let Some((field, problem)) =
        problems.into_iter().next().or(unknown.map(|name| (name.clone(), Code::FieldUnknown.into())))
    {
        return Err(problem.with("field", field));
    }
    call.write(|writer| {
        let id = writer.known_fleet(&fleet)?;
        let old = listed(writer, &fleet, &placa)?.ok_or_else(|| not_listed(&fleet, &placa))?;
        let mut kept = old.values();
        kept.retain(|name, _| !changes.contains_key(name));
        if old.owner_differs(&Vehicle::from_values(&kept).under(changed.clone())) {
            kept.remove(&Field::Telefone.to_string());
        }
        let vehicle = Vehicle::from_values(&kept).under(changed);
        let new = vehicle.id().ok_or_else(|| Code::Required.with("field", Field::Placa))?;
        let is_another_row = |known: &&Known| known.source.list() == Some(&fleet) && !known.vehicle.has_plate_of(&old);
        if let Some(other) = writer.known(&new)?.iter().find(is_another_row) {
            return Err(Code::VehicleListed.with("placa", other.vehicle.get(Field::Placa).unwrap_or_default()));
        }
        writer.record(Event::Station(Fact::FleetEdited { fleet: Some(id) }))?;
        let Listing { own, unfitted, .. } = writer.listing(id, &placa)?.ok_or_else(|| not_listed(&fleet, &placa))?;
        writer.put_listed(id, [(&vehicle, &own)].into_iter())?;
        writer.set_unfitted(id, &new.placa, unfitted.as_deref())?;
        if !vehicle.has_plate_of(&old) {
            writer.remove_vehicles(Some(id), Some(&placa))?;
        }
        Ok(vehicle.form())
    })
}

/// Takes out one vehicle or, with no plate, the whole list. Installations stay. Gives how many went.
pub(crate) fn remove(call: &Call, fleet: String, placa: Option<Placa>) -> Result<usize> {
    call.write(|writer| {
        let id: Option<FleetId> = match (fleet.as_str(), &placa) {
            ("", Some(_)) => None,
            _ => Some(writer.known_fleet(&fleet)?),
        };
        match (writer.remove_vehicles(id, placa.as_ref())?, &placa) {
            (0, Some(placa)) => Err(not_listed(&fleet, placa)),
            (removed, _) => writer.record(Event::Station(Fact::FleetEdited { fleet: id })).map(|_| removed),
        }
    })
}

/// Records why a listed vehicle was not fitted. With no reason, it is to be fitted again.
pub(crate) fn excuse(call: &Call, fleet: String, placa: Placa, reason: Option<String>) -> Result<()> {
    let reason = reason.as_deref().map(line).transpose()?;
    if reason.as_deref() == Some("") {
        return Err(Code::ReasonRequired.into());
    }
    call.write(|writer| {
        let id = writer.known_fleet(&fleet)?;
        if reason.is_some() {
            writer.check_has_no_live_tag(&placa.clone().into(), None)?;
        }
        writer.record(Event::Station(Fact::FleetEdited { fleet: Some(id) }))?;
        if writer.set_unfitted(id, &placa, reason.as_deref())? { Ok(()) } else { Err(not_listed(&fleet, &placa)) }
    })
}

pub(crate) fn rename(call: &Call, fleet: String, name: String) -> Result<()> {
    let name = required(&name)?;
    call.write(|writer| {
        let id = writer.known_fleet(&fleet)?;
        if writer.fleet_id(&name)?.is_some_and(|other| other != id) {
            return Err(Code::FleetExists.with("name", &name));
        }
        writer.rename_fleet(id, &name)?;
        writer.record(Event::Station(Fact::FleetEdited { fleet: Some(id) })).map(drop)
    })
}
