//! Reading a customer's spreadsheet or CRLVs into a list.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use documents::fleet::{Choices, Fix, Meaning, RowProblem};
use documents::{
    fleet::{Column, Fleet},
    intake::{self, File, Holds, Intake},
};
use domain::{Code, Event, Fact, Field, Placa, Problem, Result, Vehicle, VehicleForm, crlv::Signing, known::Known};
use serde::Serialize;
use store::Reader;
use ts_rs::TS;

use crate::{
    files::own_program,
    input::required,
    usecases::{
        call::Call,
        crlvs::{
            keys::{self, Key},
            reading,
        },
    },
};

/// How many problems and vehicles a preview carries. Its counts cover them all.
const PREVIEWED: usize = 200;

#[derive(Serialize, TS)]
pub struct FleetPreview {
    pub name: String,
    pub columns: Vec<Column>,
    pub sheets: Vec<String>,
    pub vehicles: usize,
    pub first_vehicles: Vec<VehicleForm>,
    pub problems: usize,
    pub first_problems: Vec<RowProblem>,
    /// How many of the vehicles have a CRLV with a good signature. None for a spreadsheet.
    pub verified: Option<usize>,
    pub skipped: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Imported {
    pub added: usize,
    /// Already in this list, and brought up to date.
    pub updated: usize,
    /// Files that are neither PDFs nor pictures.
    pub skipped: Vec<String>,
    /// Problems whose rows were left out.
    #[serde(skip)]
    pub problems: usize,
}

/// What was read for one import.
#[derive(Default)]
pub struct Batch {
    pub fleet: Fleet,
    /// Files in a folder or a zip that are neither PDFs nor pictures.
    pub skipped: Vec<String>,
    are_crlvs: bool,
    /// The latest document with a good signature for each plate, in Mercosul form.
    signed: HashMap<String, (Vehicle, Signing)>,
    disputed: Vec<Vec<String>>,
}

fn plate_key(vehicle: &Vehicle) -> String {
    vehicle.get(Field::Placa).map(Placa::key_of).unwrap_or_default()
}

impl Batch {
    /// One spreadsheet, or any number of PDFs, pictures, zips and folders. It needs no station.
    pub fn read_without_station(paths: &[PathBuf], choices: Choices, keys: &[Key]) -> Result<Self> {
        Self::read(&Intake::new(own_program()?), paths, choices, keys, |_| {})
    }

    fn read(
        intake: &Intake,
        paths: &[PathBuf],
        choices: Choices,
        keys: &[Key],
        tick: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        let sources: Vec<_> = paths.iter().cloned().map(intake::Source::Path).collect();
        let files = intake.read(&sources, keys, &tick)?;
        let is_named = |file: &File| paths.iter().any(|path| file.path.as_ref() == Some(path));
        if let [file @ File { holds: Holds::Other, path: Some(path), .. }] = &files[..]
            && is_named(file)
        {
            return Ok(Self { fleet: Fleet::read(path, choices, tick)?, ..Self::default() });
        }
        let mut batch = Self { fleet: Fleet::new(choices.fixes), are_crlvs: true, ..Self::default() };
        let mut findings = Vec::new();
        for file in &files {
            match &file.holds {
                Holds::Crlvs(found) => findings.extend(found.iter().map(|finding| (&file.name, finding.clone()))),
                Holds::Other if is_named(file) => findings.push((&file.name, Err(Code::NotAPdf.into()))),
                Holds::Other => batch.skipped.push(file.name.clone()),
            }
        }
        if findings.is_empty() {
            return Err(Code::NoPdfs.into());
        }
        findings.iter().flat_map(|(_, finding)| finding).for_each(|crlv| batch.note_signed(crlv));
        for ((name, finding), row) in findings.into_iter().zip(1..) {
            match finding {
                Ok(crlv) if batch.is_outdone(&crlv) => {}
                Ok(crlv) => batch.fleet.add_form(row, name, &crlv.form),
                Err(refusal) => {
                    batch.fleet.refuse(row, name, refusal.problem);
                    batch.disputed.push(refusal.disputed);
                }
            }
        }
        Ok(batch)
    }

    fn note_signed(&mut self, crlv: &reading::Crlv) {
        let (vehicle, Some(signing)) = reading::to_keep(crlv) else { return };
        // Of a PDF and a photo of one document, the PDF has the whole of what the code cuts short.
        let rank = |vehicle: &Vehicle, signing: &Signing| {
            (signing.issued, vehicle.fields().values().map(String::len).sum::<usize>())
        };
        let earlier = self.signed.get(&plate_key(&vehicle));
        if earlier.is_none_or(|(earlier, signed)| rank(earlier, signed) < rank(&vehicle, &signing)) {
            self.signed.insert(plate_key(&vehicle), (vehicle, signing));
        }
    }

    /// Whether it is signed, and so is a later or fuller document of the same vehicle.
    fn is_outdone(&self, crlv: &reading::Crlv) -> bool {
        let (vehicle, Some(_)) = reading::to_keep(crlv) else { return false };
        self.signed
            .get(&plate_key(&vehicle))
            .is_some_and(|(best, _)| *best != vehicle && !best.numbers_differ(&vehicle))
    }

    /// What the station is to keep as each vehicle's CRLV. A signed one is kept as it was signed, whatever was mended.
    fn crlvs(&self) -> impl Iterator<Item = (&Vehicle, Option<&Signing>)> {
        self.fleet.vehicles.iter().map(|(_, vehicle)| match self.signed.get(&plate_key(vehicle)) {
            Some((signed, signing)) if signed.get(Field::Exercicio) >= vehicle.get(Field::Exercicio) => {
                (signed, Some(signing))
            }
            _ => (vehicle, None),
        })
    }

    /// For each vehicle, the good signature that its values stand under. None for a spreadsheet.
    pub fn signings(&self) -> Option<Vec<Option<&Signing>>> {
        let pairs = self.fleet.vehicles.iter().zip(self.crlvs());
        let signings = pairs
            .map(|((_, vehicle), (crlv, signing))| signing.filter(|_| crlv.disagreements(vehicle).next().is_none()));
        self.are_crlvs.then(|| signings.collect())
    }
}

/// A document that may have been altered is noted as soon as it is seen, whether or not the import goes ahead.
fn read_with_progress(call: &Call, intake: &Intake, paths: &[PathBuf], choices: Choices) -> Result<Batch> {
    let tick = |count| call.data.changes.report_progress(Some(count));
    let batch = Batch::read(intake, paths, choices, &keys::trusted(call)?, tick);
    call.data.changes.report_progress(None);
    let batch = batch?;
    reading::note_disputes(call, &batch.disputed).map(|()| batch)
}

/// The list that rows are going into.
struct Target<'a> {
    name: &'a str,
    /// Whether they were read from CRLVs, which then take the place of earlier ones.
    are_crlvs: bool,
}

impl Target<'_> {
    fn is_replacing(&self, known: &Known, vehicle: &Vehicle) -> bool {
        let is_own = known.source.list() == Some(self.name) || (self.are_crlvs && known.source.is_crlv());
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
    intake: &Intake,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: Option<String>,
) -> Result<FleetPreview> {
    let name = name.unwrap_or_else(|| fleet_name(&paths));
    let mut batch = read_with_progress(call, intake, &paths, choices)?;
    let target = Target { name: name.trim(), are_crlvs: batch.are_crlvs };
    call.read(|reader| target.sift(reader, &mut batch.fleet))?;
    let verified = batch.signings().map(|signings| signings.iter().flatten().count());
    let Fleet { vehicles, problems, columns, sheets, .. } = batch.fleet;
    Ok(FleetPreview {
        verified,
        skipped: batch.skipped,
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
    intake: &Intake,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: String,
    skip_problems: bool,
) -> Result<Imported> {
    let name = required(&name)?;
    let sheet_chosen = choices.sheet.is_some();
    let mut batch = read_with_progress(call, intake, &paths, choices)?;
    check_sheet_chosen(&batch.fleet, sheet_chosen)?;
    let target = Target { name: &name, are_crlvs: batch.are_crlvs };
    call.write(|writer| {
        let earlier = target.sift(writer, &mut batch.fleet)?;
        let problems = batch.fleet.problems.len();
        if let Some(first) = batch.fleet.problems.first().filter(|_| !skip_problems) {
            let problem = Code::FleetHasProblems.with("count", problems);
            return Err(problem.because(format!("row {}: {}", first.row, first.problem)));
        }
        let (added, updated) = (batch.fleet.vehicles.len() - earlier.len(), earlier.len());
        let imported = Imported { added, updated, skipped: std::mem::take(&mut batch.skipped), problems };
        if batch.fleet.vehicles.is_empty() {
            return Ok(imported);
        }
        writer.record(Event::Station(Fact::FleetImported { added, updated }))?;
        if target.are_crlvs {
            writer.put_crlvs(batch.crlvs())?;
        }
        for (place, earlier) in earlier {
            let (_, vehicle) = &mut batch.fleet.vehicles[place];
            *vehicle = earlier.updated_by(std::mem::take(vehicle));
        }
        writer.put_listed(writer.put_fleet(&name)?, batch.fleet.vehicles.iter().map(|(_, vehicle)| vehicle))?;
        Ok(imported)
    })
}
