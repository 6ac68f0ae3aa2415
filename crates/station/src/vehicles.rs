//! Vehicles before and after they get a tag: CRLVs, fleet lists, search and parked forms.

use std::path::{Path, PathBuf};

pub use documents::fleet::{Choices, Fix, Meaning};
use documents::{
    crlv,
    fleet::{Column, Fleet, RowProblem},
    save_sheet,
};
use domain::{Code, Context, Event, Fact, Field, Result, Vehicle, VehicleForm, fold};
use serde::{Deserialize, Serialize};
use store::{FleetSummary, Page, Reader};
use strum::IntoEnumIterator;
use ts_rs::TS;

use crate::{Call, Texts, settings::sendable, stock::TagView};

/// How many problems and vehicles a preview carries. Its counts cover them all.
const PREVIEWED: usize = 200;
const MATCHES: u32 = 20;
const SHORTEST_SEARCH: usize = 3;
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
    /// Already known, and brought up to date.
    pub updated: usize,
}

#[derive(Serialize, TS)]
pub struct VehicleView {
    pub form: VehicleForm,
    /// Its live tag first, then its earlier ones.
    pub tags: Vec<TagView>,
}

#[derive(Default, Serialize, TS)]
pub struct Matches {
    pub vehicles: Vec<VehicleView>,
    pub tags: Vec<TagView>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Draft {
    pub id: String,
    pub form: VehicleForm,
}

fn program() -> Result<PathBuf> {
    std::env::current_exe().context(Code::WorkerCrashed)
}

/// The CRLVs of one PDF, as printed. It needs no station.
pub fn read_crlv(path: &Path) -> Result<Vec<VehicleForm>> {
    crlv::read_all(&program()?, &[path.to_owned()], |_| {}).pop().unwrap_or(Err(Code::PdfDamaged.into()))
}

pub(crate) fn crlv(_: &Call, path: PathBuf) -> Result<Vec<VehicleForm>> {
    read_crlv(&path)
}

fn is_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

/// One spreadsheet, or any number of PDFs and folders of them. It needs no station.
pub fn read_fleet(paths: &[PathBuf], choices: Choices, tick: impl Fn(usize) + Sync) -> Result<Fleet> {
    if let [path] = paths
        && !is_pdf(path)
        && !path.is_dir()
    {
        return Fleet::read(path, choices, tick);
    }
    let (mut files, mut folders): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| !path.is_dir());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(&folder).context(Code::FileUnreadable.with("path", folder.display()))?.flatten()
        {
            // Links to folders are not followed, since they can form a ring.
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folders } else { &mut files }
                .extend((is_folder || is_pdf(&entry.path())).then(|| entry.path()));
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
    for (path, forms) in files.iter().zip(crlv::read_all(&program()?, &files, tick)) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match forms {
            Ok(forms) => forms.iter().zip(&mut rows).for_each(|(form, row)| fleet.add_form(row, &name, form)),
            Err(problem) => fleet.refuse(rows.next().unwrap_or_default(), &name, problem),
        }
    }
    Ok(fleet)
}

/// Reads a list, and sets aside the rows that contradict a vehicle that the station knows.
fn read_against_known(call: &Call, paths: &[PathBuf], choices: Choices) -> Result<Fleet> {
    let fleet = read_fleet(paths, choices, |count| call.report_progress(Some(count)));
    call.report_progress(None);
    let mut fleet = fleet?;
    call.store.read(|reader| {
        if reader.count_vehicles()? == 0 {
            return Ok(());
        }
        for (row, vehicle) in std::mem::take(&mut fleet.vehicles) {
            match vehicle.id().map(|id| reader.other_holder(&id)).transpose()?.flatten() {
                None => fleet.vehicles.push((row, vehicle)),
                Some((field, placa)) => {
                    let (text, problem) =
                        (vehicle.get(field).unwrap_or_default().to_owned(), Code::NumberOfAnother.with("placa", placa));
                    fleet.problems.push(RowProblem {
                        row,
                        column: field.to_string(),
                        field: Some(field),
                        text,
                        problem,
                    });
                }
            }
        }
        Ok(())
    })?;
    fleet.problems.sort_by_key(|problem| problem.row);
    Ok(fleet)
}

/// The name that a list suggests for its fleet.
pub fn fleet_name(paths: &[PathBuf]) -> String {
    let source = paths.first().and_then(|first| if paths.len() > 1 { first.parent() } else { Some(first) });
    source.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().chars().take(60).collect()
}

pub(crate) fn preview(call: &Call, paths: Vec<PathBuf>, choices: Choices) -> Result<FleetPreview> {
    let Fleet { vehicles, problems, columns, sheets, .. } = read_against_known(call, &paths, choices)?;
    Ok(FleetPreview {
        name: fleet_name(&paths),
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
    let (name, sheet_chosen) = (sendable(&name)?.ok_or(Code::Required)?, choices.sheet.is_some());
    let fleet = read_against_known(call, &paths, choices)?;
    check_sheet_chosen(&fleet, sheet_chosen)?;
    if let Some(first) = fleet.problems.first().filter(|_| !skip_problems) {
        return Err(Code::FleetHasProblems
            .with("count", fleet.problems.len())
            .because(format!("row {}: {}", first.row, first.problem)));
    }
    call.write(|writer| {
        let before = writer.count_vehicles()?;
        writer.put_fleet(&name, fleet.vehicles.iter().map(|(_, vehicle)| vehicle))?;
        let added = (writer.count_vehicles()? - before) as usize;
        let updated = fleet.vehicles.len() - added;
        writer.record(Event::Station(Fact::FleetImported { added, updated })).map(|_| Imported { added, updated })
    })
}

/// An empty list whose columns are text, so that Excel keeps every zero.
pub fn save_template(texts: &Texts, path: &Path) -> Result<()> {
    let header: Vec<_> = Field::iter().map(|field| texts.term("field", field)).collect();
    save_sheet(path, &header, std::iter::empty()).map(drop)
}

pub(crate) fn template(call: &Call, path: PathBuf) -> Result<()> {
    save_template(&Texts::new(call.settings()?.preferences.language), &path)
}

fn views(reader: &Reader, vehicles: Vec<Vehicle>) -> Result<Vec<VehicleView>> {
    let view = |vehicle: Vehicle| {
        let tags = vehicle.id().map(|id| reader.tags_of(&id.placa)).transpose()?.unwrap_or_default();
        Ok(VehicleView { form: vehicle.form(), tags: tags.into_iter().map(TagView::from).collect() })
    };
    vehicles.into_iter().map(view).collect()
}

pub(crate) fn fleets(call: &Call) -> Result<Vec<FleetSummary>> {
    call.store.read(|reader| reader.fleets())
}

pub(crate) fn list(call: &Call, fleet: String, fitted: bool, page: Page) -> Result<Vec<VehicleView>> {
    call.store.read(|reader| views(reader, reader.fleet(&fleet, fitted, page)?))
}

pub(crate) fn search(call: &Call, text: String) -> Result<Matches> {
    let start = fold(&text);
    if start.len() < SHORTEST_SEARCH {
        return Ok(Matches::default());
    }
    call.store.read(|reader| {
        let tags = reader.find_tags(&start, MATCHES)?.into_iter().map(TagView::from).collect();
        Ok(Matches { vehicles: views(reader, reader.find_vehicles(&start, MATCHES)?)?, tags })
    })
}

pub(crate) fn drafts(call: &Call) -> Result<Vec<Draft>> {
    Ok(call.store.read(|reader| reader.drafts())?.into_iter().map(|(id, form)| Draft { id, form }).collect())
}

/// An empty form removes the draft.
pub(crate) fn save_draft(call: &Call, Draft { id, mut form }: Draft) -> Result<()> {
    form.retain(|_, text| !text.is_empty());
    call.write(|writer| writer.put_draft(&id, Some(&form).filter(|form| !form.is_empty())))
}
