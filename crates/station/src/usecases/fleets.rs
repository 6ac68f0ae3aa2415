//! Customers' lists: reading, importing, mending and removing them.

use std::path::{Path, PathBuf};

pub use documents::fleet::{Choices, Fix, Meaning, RowProblem};
use documents::{
    crlv,
    fleet::{Column, Fleet},
};
use domain::{
    Code, Context, Event, Fact, Field, FleetId, Placa, Problem, Result, Vehicle, VehicleForm,
    known::{Known, Source},
};
use serde::Serialize;
use store::{FleetSummary, Reader};
use strum::IntoEnumIterator;
use ts_rs::TS;

use crate::{
    files::{Destination, own_program},
    input::required,
    text::Texts,
    usecases::call::Call,
};

/// How many problems and vehicles a preview carries. Its counts cover them all.
const PREVIEWED: usize = 200;
const MAX_PDFS: usize = 10_000;

#[derive(Serialize, TS)]
pub struct FleetPreview {
    pub name: String,
    pub columns: Vec<Column>,
    pub sheets: Vec<String>,
    pub vehicles: usize,
    pub first_vehicles: Vec<VehicleForm>,
    pub problems: usize,
    pub first_problems: Vec<RowProblem>,
}

#[derive(Serialize, TS)]
pub struct Imported {
    pub added: usize,
    /// Already in this list, and brought up to date.
    pub updated: usize,
    /// Problems whose rows were left out.
    #[serde(skip)]
    pub skipped: usize,
}

fn is_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

fn spreadsheet(paths: &[PathBuf]) -> Option<&Path> {
    match paths {
        [path] if !is_pdf(path) && !path.is_dir() => Some(path),
        _ => None,
    }
}

/// One spreadsheet, or any number of PDFs and folders of them. It needs no station.
pub fn read_fleet(paths: &[PathBuf], choices: Choices, tick: impl Fn(usize) + Sync) -> Result<Fleet> {
    if let Some(path) = spreadsheet(paths) {
        return Fleet::read(path, choices, tick);
    }
    let (mut files, mut folders): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| !path.is_dir());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(&folder).context(Code::FileUnreadable.with("path", folder.display()))?.flatten()
        {
            // Links to folders are not followed, since they can form a ring.
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder {
                folders.push(entry.path());
            } else if is_pdf(&entry.path()) {
                files.push(entry.path());
            }
        }
        if files.len() > MAX_PDFS {
            return Err(Code::FleetTooLong.with("limit", MAX_PDFS));
        }
    }
    if files.is_empty() {
        return Err(Code::NoPdfs.into());
    }
    files.sort();
    let (mut fleet, mut rows) = (Fleet::new(choices.fixes), 1..);
    for (path, forms) in files.iter().zip(crlv::read_all(&own_program()?, &files, tick)) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match forms {
            Ok(forms) => forms.iter().zip(&mut rows).for_each(|(form, row)| fleet.add_form(row, &name, form)),
            Err(problem) => fleet.refuse(rows.next().unwrap_or_default(), &name, problem),
        }
    }
    Ok(fleet)
}

fn read_with_progress(call: &Call, paths: &[PathBuf], choices: Choices) -> Result<Fleet> {
    let fleet = read_fleet(paths, choices, |count| call.data.changes.report_progress(Some(count)));
    call.data.changes.report_progress(None);
    fleet
}

/// The list that rows are going into.
struct Target<'a> {
    name: &'a str,
    /// Whether they were read from CRLVs, which then take the place of earlier ones.
    are_crlvs: bool,
}

impl Target<'_> {
    fn is_replacing(&self, known: &Known, vehicle: &Vehicle) -> bool {
        let is_own = known.source.list() == Some(self.name) || (self.are_crlvs && known.source == Source::Crlv);
        is_own && known.vehicle.has_plate_of(vehicle)
    }

    /// What keeps a row out. A list can mend one of its own numbers, but not put another vehicle under the plate.
    fn objection(&self, vehicle: &Vehicle, known: &[Known]) -> Option<(Field, Problem)> {
        let shares_a_number = |known: &Known| {
            Field::NUMBERS
                .iter()
                .any(|field| vehicle.get(*field).is_some() && vehicle.get(*field) == known.vehicle.get(*field))
        };
        let others = known.iter().filter(|known| !(self.is_replacing(known, vehicle) && shares_a_number(known)));
        others.flat_map(|known| known.contradictions(vehicle)).next()
    }

    /// Sets aside the rows that contradict what the station knows. Gives the list's earlier word on the others, by place.
    fn sift(&self, reader: &Reader, fleet: &mut Fleet) -> Result<Vec<(usize, Vehicle)>> {
        let mut earlier = Vec::new();
        if !reader.knows_vehicles()? {
            return Ok(earlier);
        }
        for (row, vehicle) in std::mem::take(&mut fleet.vehicles) {
            let known = vehicle.id().map(|id| reader.known(&id)).transpose()?.unwrap_or_default();
            if let Some((field, problem)) = self.objection(&vehicle, &known) {
                let text = vehicle.get(field).unwrap_or_default().to_owned();
                fleet.problems.push(RowProblem { row, column: field.to_string(), field: Some(field), text, problem });
                continue;
            }
            let own =
                known.into_iter().find(|known| known.source.list().is_some() && self.is_replacing(known, &vehicle));
            earlier.extend(own.map(|own| (fleet.vehicles.len(), own.vehicle)));
            fleet.vehicles.push((row, vehicle));
        }
        fleet.problems.sort_by_key(|problem| problem.row);
        Ok(earlier)
    }
}

/// The name that a list suggests for its fleet.
pub fn fleet_name(paths: &[PathBuf]) -> String {
    let source = paths.first().and_then(|first| if paths.len() > 1 { first.parent() } else { Some(first) });
    source.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().chars().take(60).collect()
}

/// With no `name`, for the one that the files suggest.
pub(crate) fn preview(
    call: &Call,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: Option<String>,
) -> Result<FleetPreview> {
    let name = name.unwrap_or_else(|| fleet_name(&paths));
    let mut fleet = read_with_progress(call, &paths, choices)?;
    let target = Target { name: name.trim(), are_crlvs: spreadsheet(&paths).is_none() };
    call.read(|reader| target.sift(reader, &mut fleet))?;
    let Fleet { vehicles, problems, columns, sheets, .. } = fleet;
    Ok(FleetPreview {
        name,
        vehicles: vehicles.len(),
        first_vehicles: vehicles.iter().take(PREVIEWED).map(|(_, vehicle)| vehicle.form()).collect(),
        problems: problems.len(),
        first_problems: problems.into_iter().take(PREVIEWED).collect(),
        columns,
        sheets,
    })
}

/// A workbook with several lists is read only once a person has said which.
pub fn check_sheet_chosen(fleet: &Fleet, chosen: bool) -> Result<()> {
    if fleet.sheets.len() > 1 && !chosen {
        Err(Code::SeveralSheets.with("sheets", fleet.sheets.join(", ")))
    } else {
        Ok(())
    }
}

pub(crate) fn import(
    call: &Call,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: String,
    skip_problems: bool,
) -> Result<Imported> {
    let name = required(&name)?;
    let sheet_chosen = choices.sheet.is_some();
    let mut fleet = read_with_progress(call, &paths, choices)?;
    check_sheet_chosen(&fleet, sheet_chosen)?;
    let target = Target { name: &name, are_crlvs: spreadsheet(&paths).is_none() };
    call.write(|writer| {
        let earlier = target.sift(writer, &mut fleet)?;
        if let Some(first) = fleet.problems.first().filter(|_| !skip_problems) {
            let problem = Code::FleetHasProblems.with("count", fleet.problems.len());
            return Err(problem.because(format!("row {}: {}", first.row, first.problem)));
        }
        let (added, updated) = (fleet.vehicles.len() - earlier.len(), earlier.len());
        let skipped = fleet.problems.len();
        if fleet.vehicles.is_empty() {
            return Ok(Imported { added, updated, skipped });
        }
        writer.record(Event::Station(Fact::FleetImported { added, updated }))?;
        if target.are_crlvs {
            writer.put_vehicles(None, fleet.vehicles.iter().map(|(_, vehicle)| vehicle))?;
        }
        for (place, earlier) in earlier {
            let (_, vehicle) = &mut fleet.vehicles[place];
            *vehicle = earlier.updated_by(std::mem::take(vehicle));
        }
        writer.put_vehicles(Some(writer.put_fleet(&name)?), fleet.vehicles.iter().map(|(_, vehicle)| vehicle))?;
        Ok(Imported { added, updated, skipped })
    })
}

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
        writer.put_vehicles(Some(id), [&vehicle].into_iter())?;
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
