//! Putting what was read into a list, after holding it against what the station knows and the contract asks.

use std::{collections::HashSet, path::PathBuf};

use documents::{fleet::Column, intake::Intake};
use domain::{
    Code, Event, Fact, Field, Problem, Result, Vehicle, VehicleForm,
    known::{self, Known},
};
use progress::{Meter, Stage};
use serde::Serialize;
use store::{KeptCrlv, Reader, Writer};
use ts_rs::TS;

use crate::{
    input::required,
    usecases::{
        call::Call,
        crlvs::{keys, reading},
        fleets::{
            batch::{Batch, Choices, Listed, RowProblem, fleet_name},
            crew,
        },
        install::form::{self, FormSpec},
        new_request::Setup,
    },
};

/// How many of each list a preview carries. Its counts cover them all.
const PREVIEWED: usize = 200;

#[derive(Serialize, TS)]
pub struct FleetPreview {
    pub name: String,
    pub columns: Vec<Column>,
    pub sheets: Vec<String>,
    /// A problem past this row of the spreadsheet is a CRLV's.
    pub last_row: usize,
    /// A person must say which column has the plates.
    pub lacks_plate_column: bool,
    pub vehicles: usize,
    /// How many of them have all that the contract in force asks for.
    pub ready: usize,
    /// Each field that some vehicle lacks, and how many do.
    pub lacks: Vec<(String, usize)>,
    /// Those that lack something are first.
    pub first_vehicles: Vec<PreviewedVehicle>,
    pub problems: usize,
    pub first_problems: Vec<RowProblem>,
    /// None where there are no CRLVs.
    pub crlvs: Option<CrlvCounts>,
    pub skipped: Vec<String>,
    /// Whether a column has tags, so that the rows can be taken as installations.
    pub has_tags: bool,
    /// How many that would begin, if they are so taken.
    pub installations: usize,
}

#[derive(Serialize, TS)]
pub struct PreviewedVehicle {
    pub form: VehicleForm,
    pub own: Vec<(String, String)>,
    pub lacks: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct CrlvCounts {
    pub read: usize,
    pub verified: usize,
    /// With a spreadsheet, how many found their row.
    pub matched: Option<usize>,
}

/// A vehicle that cannot yet be bound.
#[derive(Serialize, TS)]
pub struct Lacking {
    pub placa: String,
    pub fields: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Imported {
    pub added: usize,
    /// Already in this list, and brought up to date.
    pub updated: usize,
    pub lacking: Vec<Lacking>,
    /// Those that were begun, and wait for a supervisor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installations: Option<usize>,
    /// Files that are neither the spreadsheet nor PDFs or pictures.
    pub skipped: Vec<String>,
    /// Problems whose rows were left out.
    #[serde(skip)]
    pub problems: usize,
}

/// What every vehicle of an import is measured by.
pub struct Terms {
    spec: FormSpec,
    /// What a person set for the whole fleet.
    common: Vehicle,
}

impl Terms {
    pub fn new(spec: FormSpec, set: &VehicleForm) -> Result<Self> {
        let is_common =
            |name: &String| name.parse().is_ok_and(|field| field != Field::Placa && !Field::NUMBERS.contains(&field));
        if let Some(name) = set.keys().find(|name| !is_common(name)) {
            return Err(Code::FieldNotCommon.with("field", name));
        }
        let (common, problems) = Vehicle::read(set);
        problems
            .into_iter()
            .next()
            .map_or(Ok(Self { spec, common }), |(field, problem)| Err(problem.with("field", field)))
    }

    fn of(call: &Call, choices: &Choices) -> Result<Self> {
        Self::new(form::spec(call)?, &choices.set)
    }

    /// Fills the gaps of a listed vehicle that its CRLV and the list `name` leave too. Gives the fields that a form for it would lack.
    ///
    /// `known` is the word of the station's other sources on it.
    pub fn complete(&self, vehicle: &mut Vehicle, name: &str, known: &[Known]) -> Vec<String> {
        if known.is_empty() {
            vehicle.fill_gaps(&self.common, &Vehicle::default());
            return self.spec.unmet_by(vehicle);
        }
        let is_its_own = |known: &&Known| known.source.is_crlv() || known.source.list() == Some(name);
        let own: Vec<_> = known.iter().filter(is_its_own).cloned().collect();
        vehicle.fill_gaps(&self.common, &known::merged(&own));
        self.spec.unmet_by(&known::merged(known).updated_by(vehicle.clone()))
    }
}

impl Lacking {
    /// None if there is nothing that it lacks.
    pub fn of(vehicle: &Vehicle, fields: Vec<String>) -> Option<Self> {
        (!fields.is_empty()).then(|| Self { placa: vehicle.get(Field::Placa).unwrap_or_default().to_owned(), fields })
    }
}

/// How one vehicle of a batch stands to the station.
struct Sifted {
    /// The list's earlier word on it.
    earlier: Option<Vehicle>,
    lacks: Vec<String>,
}

/// What keeps a row out. A list can mend one of its own numbers, but not put another vehicle under the plate.
fn objection(vehicle: &Vehicle, known: &[Known], is_replaced: impl Fn(&Known) -> bool) -> Option<(Field, Problem)> {
    let shares_a_number = |known: &Known| {
        Field::NUMBERS
            .iter()
            .any(|field| vehicle.get(*field).is_some() && vehicle.get(*field) == known.vehicle.get(*field))
    };
    let others = known.iter().filter(|known| !(is_replaced(known) && shares_a_number(known)));
    others.flat_map(|known| known.contradictions(vehicle)).next()
}

/// Sets aside the rows that contradict what the station knows. Tells of each of the others, in their order.
fn sift(reader: &Reader, batch: &mut Batch, name: &str, terms: &Terms) -> Result<Vec<Sifted>> {
    let (knows_vehicles, mut sifted) = (reader.knows_vehicles()?, Vec::new());
    for mut listed in progress::over(Stage::Checking, std::mem::take(&mut batch.fleet.vehicles)) {
        let id = if knows_vehicles { listed.vehicle.id() } else { None };
        let mut known = id.map(|id| reader.known(&id)).transpose()?.unwrap_or_default();
        let has_crlv = batch.document_of(&listed.vehicle).is_some();
        let is_own = |known: &Known| known.source.list() == Some(name);
        let is_replaced = |known: &Known| {
            (is_own(known) || (has_crlv && known.source.is_crlv())) && known.vehicle.has_plate_of(&listed.vehicle)
        };
        if let Some((field, problem)) = objection(&listed.vehicle, &known, is_replaced) {
            batch.fleet.problems.push(listed.problem(field, problem));
            continue;
        }
        known.retain(|known| known.vehicle.has_plate_of(&listed.vehicle));
        let earlier = known.iter().find(|known| is_own(known)).map(|own| own.vehicle.clone());
        sifted.push(Sifted { earlier, lacks: terms.complete(&mut listed.vehicle, name, &known) });
        batch.fleet.vehicles.push(listed);
    }
    batch.fleet.problems.sort_by_key(|problem| problem.place);
    Ok(sifted)
}

/// A document that may have been altered is noted as soon as it is seen, whether or not the import goes ahead.
fn read(call: &Call, intake: &Intake, paths: &[PathBuf], choices: &Choices) -> Result<Batch> {
    let keys = keys::trusted(call)?;
    let meter = Meter::start(Stage::Reading, None);
    let batch = Batch::read(intake, paths, choices, &keys, |done| meter.reach(done as u64))?;
    reading::note_disputes(call, &batch.disputed).map(|()| batch)
}

/// With no `name`, for the one that the files suggest.
pub(crate) fn preview(
    call: &Call,
    intake: &Intake,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: Option<String>,
) -> Result<FleetPreview> {
    let (name, terms) = (name.unwrap_or_else(|| fleet_name(&paths)), Terms::of(call, &choices)?);
    let mut batch = read(call, intake, &paths, &choices)?;
    let sifted = call.data.store.read_aside(|reader| sift(reader, &mut batch, name.trim(), &terms))?;
    let mut installations = 0;
    if let Some(setup) = setup_for_installations(call, &batch, &choices)? {
        // The surest preview of so many rules is to go through them.
        let (begun, problems) = call.write(|writer| {
            writer.rehearse(|writer| {
                put_list(writer, &mut batch.fleet.vehicles, &sifted, name.trim())?;
                crew::install(call, writer, &setup, &batch.fleet.vehicles)
            })
        })?;
        installations = begun;
        batch.fleet.problems.extend(problems);
    }

    let signings: Vec<_> = batch.fleet.vehicles.iter().filter_map(|listed| batch.signing_of(&listed.vehicle)).collect();
    let counts =
        CrlvCounts { read: signings.len(), verified: signings.iter().flatten().count(), matched: batch.matched };
    let count_lacking = |field: &String| sifted.iter().filter(|sifted| sifted.lacks.contains(field)).count();
    let lacks = terms.spec.fields.iter().map(|field| (field.name.clone(), count_lacking(&field.name)));
    let mut shown: Vec<_> = batch.fleet.vehicles.iter().zip(&sifted).collect();
    shown.sort_by_key(|(_, sifted)| sifted.lacks.is_empty());
    let first_vehicles = shown.into_iter().take(PREVIEWED).map(|(listed, sifted)| PreviewedVehicle {
        form: listed.vehicle.form(),
        own: listed.own.cells.clone(),
        lacks: sifted.lacks.clone(),
    });
    Ok(FleetPreview {
        name,
        has_tags: batch.fleet.has_tags(),
        installations,
        lacks_plate_column: batch.fleet.lacks_plate_column(),
        vehicles: sifted.len(),
        ready: sifted.iter().filter(|sifted| sifted.lacks.is_empty()).count(),
        lacks: lacks.filter(|(_, count)| *count > 0).collect(),
        first_vehicles: first_vehicles.collect(),
        problems: batch.fleet.problems.len(),
        first_problems: batch.fleet.problems.into_iter().take(PREVIEWED).collect(),
        crlvs: (counts.read > 0).then_some(counts),
        last_row: batch.fleet.last_row,
        columns: batch.fleet.columns,
        sheets: batch.fleet.sheets,
        skipped: batch.skipped,
    })
}

/// None unless the rows are to be taken as installations.
fn setup_for_installations(call: &Call, batch: &Batch, choices: &Choices) -> Result<Option<Setup>> {
    match (choices.fitted, batch.fleet.has_tags()) {
        (false, _) => Ok(None),
        (true, true) => Setup::of(call.data).map(Some),
        (true, false) => Err(Code::NoTagColumn.into()),
    }
}

/// Lays the rows over the list's earlier word on each.
fn put_list(writer: &Writer, vehicles: &mut [Listed], sifted: &[Sifted], name: &str) -> Result<()> {
    progress::begin(Stage::Recording);
    let fleet = writer.put_fleet(name)?;
    for (listed, earlier) in
        vehicles.iter_mut().zip(sifted).filter_map(|(listed, it)| Some((listed, it.earlier.clone()?)))
    {
        listed.vehicle = earlier.updated_by(std::mem::take(&mut listed.vehicle));
        if let Some(stored) = listed.vehicle.id().map(|id| writer.listing(fleet, &id.placa)).transpose()?.flatten() {
            listed.own = stored.own.updated_by(std::mem::take(&mut listed.own));
        }
    }
    writer.put_listed(fleet, vehicles.iter().map(|listed| (&listed.vehicle, &listed.own)))
}

fn check_has_no_problems(problems: &[RowProblem]) -> Result<()> {
    let Some(first) = problems.first() else { return Ok(()) };
    Err(Code::FleetHasProblems
        .with("count", problems.len())
        .because(format!("row {}: {}", first.place.row, first.problem)))
}

/// A signed CRLV is kept as it was signed, whatever was mended.
fn crlvs_to_keep(call: &Call, intake: &Intake, batch: &Batch) -> Result<Vec<KeptCrlv>> {
    let documents: Vec<_> =
        batch.fleet.vehicles.iter().filter_map(|it| Some((it, batch.document_of(&it.vehicle)?))).collect();
    let pages: Vec<_> = documents.iter().map(|(_, document)| (&batch.files[document.file], document.page)).collect();
    let meter = Meter::start(Stage::Saving, Some(pages.len() as u64));
    let pictures = reading::keep_pictures(call, intake, &pages, &|done| meter.reach(done as u64))?;
    let kept = documents.into_iter().zip(pictures).map(|((listed, document), picture)| {
        let mut vehicle = document.vehicle.clone();
        if document.signing.is_none() {
            vehicle.mend_from(&listed.vehicle);
        }
        KeptCrlv { vehicle, signing: document.signing.clone(), picture }
    });
    Ok(kept.collect())
}

pub(crate) fn import(
    call: &Call,
    intake: &Intake,
    paths: Vec<PathBuf>,
    choices: Choices,
    name: String,
    skip_problems: bool,
) -> Result<Imported> {
    let (name, terms) = (required(&name)?, Terms::of(call, &choices)?);
    let mut batch = read(call, intake, &paths, &choices)?;
    batch.check_is_understood(&choices)?;
    // Pictures take a while, so none is made for an import that is already refused.
    let is_refused = !skip_problems && !batch.fleet.problems.is_empty();
    let mut crlvs = if is_refused { Vec::new() } else { crlvs_to_keep(call, intake, &batch)? };
    let setup = setup_for_installations(call, &batch, &choices)?;
    call.write(|writer| {
        let sifted = sift(writer, &mut batch, &name, &terms)?;
        let updated = sifted.iter().filter(|sifted| sifted.earlier.is_some()).count();
        let added = sifted.len() - updated;
        let lacking = batch
            .fleet
            .vehicles
            .iter()
            .zip(&sifted)
            .filter_map(|(listed, it)| Lacking::of(&listed.vehicle, it.lacks.clone()));
        let lacking = lacking.collect();
        if !sifted.is_empty() && (skip_problems || batch.fleet.problems.is_empty()) {
            writer.record(Event::Station(Fact::FleetImported { added, updated }))?;
            if !crlvs.is_empty() {
                let plates: HashSet<_> = batch.fleet.vehicles.iter().map(|listed| listed.vehicle.plate_key()).collect();
                crlvs.retain(|crlv| plates.contains(&crlv.vehicle.plate_key()));
                writer.put_crlvs(&crlvs)?;
            }
            put_list(writer, &mut batch.fleet.vehicles, &sifted, &name)?;
        }
        let mut installations = None;
        if let Some(setup) = setup.as_ref().filter(|_| skip_problems || batch.fleet.problems.is_empty()) {
            let (begun, problems) = crew::install(call, writer, setup, &batch.fleet.vehicles)?;
            installations = Some(begun);
            batch.fleet.problems.extend(problems);
        }
        if !skip_problems {
            check_has_no_problems(&batch.fleet.problems)?;
        }
        let (skipped, problems) = (std::mem::take(&mut batch.skipped), batch.fleet.problems.len());
        Ok(Imported { added, updated, lacking, installations, skipped, problems })
    })
}
