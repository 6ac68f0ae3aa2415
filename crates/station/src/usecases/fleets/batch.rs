//! What is read for one import: a customer's spreadsheet, CRLVs, or both.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use documents::fleet::{Choices, Fix, Listed, Meaning, RowProblem};
use documents::{
    crlv::Crlv,
    fleet::Fleet,
    intake::{File, Holds, Intake, Source},
};
use domain::{Code, Field, Placa, Result, Vehicle, crlv::Signing};

use crate::{
    files::own_program,
    usecases::crlvs::{keys::Key, reading},
};

/// The best CRLV that was read for one plate.
pub(super) struct Document {
    pub vehicle: Vehicle,
    pub signing: Option<Signing>,
    /// Its place in [`Batch::files`], and its page there.
    pub file: usize,
    pub page: usize,
}

#[derive(Default)]
pub struct Batch {
    pub fleet: Fleet,
    /// Files that are neither the spreadsheet nor PDFs or pictures.
    pub skipped: Vec<String>,
    /// With a spreadsheet and CRLVs, how many of those found their row.
    pub matched: Option<usize>,
    pub(super) files: Vec<File>,
    /// By plate, in Mercosul form.
    documents: HashMap<String, Document>,
    pub(super) disputed: Vec<Vec<String>>,
}

/// The name that the files suggest for their fleet: the spreadsheet's, or else their folder's.
pub fn fleet_name(paths: &[PathBuf]) -> String {
    let sheet = paths.iter().find(|path| documents::intake::is_named_as_a_sheet(path)).map(PathBuf::as_path);
    let first = paths.first().and_then(|first| if paths.len() > 1 { first.parent() } else { Some(first) });
    sheet.or(first).and_then(Path::file_stem).unwrap_or_default().to_string_lossy().chars().take(60).collect()
}

/// The file that is the list: one named by itself, or else the only spreadsheet in the folders and zips.
fn the_sheet(files: &[File], paths: &[PathBuf], has_crlvs: bool) -> Result<Option<usize>> {
    let others = || files.iter().enumerate().filter(|(_, file)| matches!(file.holds, Holds::Other));
    let is_a_sheet = |file: &File| documents::intake::is_named_as_a_sheet(Path::new(&file.name));
    let named: Vec<_> =
        others().filter(|(_, file)| is_named(file, paths) && (files.len() == 1 || is_a_sheet(file))).collect();
    let is_found = named.is_empty();
    let sheets = if is_found { others().filter(|(_, file)| is_a_sheet(file)).collect() } else { named };
    match sheets[..] {
        [] => Ok(None),
        [(only, _)] => Ok(Some(only)),
        // They are then named as skipped.
        _ if is_found && has_crlvs => Ok(None),
        _ => {
            let names: Vec<_> = sheets.iter().map(|(_, file)| file.name.as_str()).collect();
            Err(Code::SeveralLists.with("names", names.join(", ")))
        }
    }
}

fn is_named(file: &File, paths: &[PathBuf]) -> bool {
    file.path().is_some_and(|path| paths.iter().any(|named| named == path))
}

impl Document {
    /// Of a PDF and a photo of one document, the PDF has the whole of what the code cuts short.
    fn rank(&self) -> impl Ord {
        let length: usize = self.vehicle.fields().values().map(String::len).sum();
        (self.vehicle.get(Field::Exercicio), self.signing.as_ref().map(|signing| signing.issued), length)
    }
}

impl Batch {
    pub fn read_without_station(paths: &[PathBuf], choices: &Choices, keys: &[Key]) -> Result<Self> {
        Self::read(&Intake::new(own_program()?), paths, choices, keys, |_| {})
    }

    pub(super) fn read(
        intake: &Intake,
        paths: &[PathBuf],
        choices: &Choices,
        keys: &[Key],
        tick: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        let sources: Vec<_> = paths.iter().cloned().map(Source::Path).collect();
        let files = intake.read(&sources, keys, tick)?;
        let has_crlvs = files.iter().any(|file| matches!(file.holds, Holds::Crlvs(_)));
        let sheet = the_sheet(&files, paths, has_crlvs)?;
        let mut batch = Self::default();
        match sheet.map(|place| intake.tables(&files[place]).and_then(|tables| Fleet::of_tables(tables, choices))) {
            Some(Ok(fleet)) => batch.fleet = fleet,
            // A folder of CRLVs may hold a spreadsheet about something else.
            Some(Err(problem)) if !has_crlvs || sheet.is_some_and(|place| is_named(&files[place], paths)) => {
                return Err(problem);
            }
            None if !has_crlvs => return Err(Code::NoPdfs.into()),
            Some(Err(_)) | None => {}
        }
        let sheet = sheet.filter(|_| batch.has_sheet());
        let is_skipped = |(place, file): &(usize, &File)| matches!(file.holds, Holds::Other) && Some(*place) != sheet;
        batch.skipped = files.iter().enumerate().filter(is_skipped).map(|(_, file)| file.name.clone()).collect();
        if has_crlvs {
            let crlvs = batch.take_crlvs(&files, choices);
            let matched = batch.fleet.match_with(crlvs);
            batch.matched = sheet.map(|_| matched);
        }
        Ok(Self { files, ..batch })
    }

    pub fn has_sheet(&self) -> bool {
        !self.fleet.columns.is_empty()
    }

    fn take_crlvs(&mut self, files: &[File], choices: &Choices) -> Fleet {
        let findings =
            files.iter().enumerate().flat_map(|(place, file)| file.findings().iter().map(move |it| (place, it)));
        for (file, finding) in findings.clone() {
            finding.iter().for_each(|crlv| self.note(file, crlv));
        }
        let mut fleet = Fleet::new(&choices.fixes);
        for ((file, finding), row) in findings.zip(self.fleet.last_row + 1..) {
            match finding {
                Ok(crlv) if self.is_outdone(crlv) => {}
                Ok(crlv) => fleet.add_form(row, &files[file].name, &crlv.form),
                Err(refusal) => {
                    let placa = refusal.disputed.iter().find(|number| number.parse::<Placa>().is_ok()).cloned();
                    fleet.refuse(row, &files[file].name, placa, refusal.problem.clone());
                    self.disputed.push(refusal.disputed.clone());
                }
            }
        }
        fleet
    }

    fn note(&mut self, file: usize, crlv: &Crlv) {
        let (vehicle, signing) = reading::to_keep(crlv);
        let document = Document { vehicle, signing, file, page: crlv.page };
        let plate = document.vehicle.plate_key();
        if self.documents.get(&plate).is_none_or(|earlier| earlier.rank() < document.rank()) {
            self.documents.insert(plate, document);
        }
    }

    /// Whether a later or fuller document of the same vehicle has a good signature.
    fn is_outdone(&self, crlv: &Crlv) -> bool {
        let vehicle = reading::to_keep(crlv).0;
        let best = self.documents.get(&vehicle.plate_key()).filter(|best| best.signing.is_some());
        best.is_some_and(|best| best.vehicle != vehicle && !best.vehicle.numbers_differ(&vehicle))
    }

    pub(super) fn document_of(&self, vehicle: &Vehicle) -> Option<&Document> {
        if self.documents.is_empty() { None } else { self.documents.get(&vehicle.plate_key()) }
    }

    /// None for a vehicle that came with no CRLV. Otherwise the good signature that its values stand under, if any.
    pub fn signing_of(&self, vehicle: &Vehicle) -> Option<Option<&Signing>> {
        let document = self.document_of(vehicle)?;
        Some(document.signing.as_ref().filter(|_| document.vehicle.disagreements(vehicle).next().is_none()))
    }

    /// Refuses a list about which a person must first say more.
    pub fn check_is_understood(&self, choices: &Choices) -> Result<()> {
        if self.fleet.sheets.len() > 1 && choices.sheet.is_none() {
            return Err(Code::SeveralSheets.with("sheets", self.fleet.sheets.join(", ")));
        }
        let last_row = self.fleet.last_row + self.files.iter().map(|file| file.findings().len()).sum::<usize>();
        let columns =
            choices.meanings.keys().map(|place| place + 1).filter(|number| *number > self.fleet.columns.len());
        let rows = choices.fixes.iter().map(|fix| fix.row).filter(|row| *row > last_row);
        if let Some(number) = columns.chain(rows).next() {
            return Err(Code::ChoiceUnknown.with("number", number));
        }
        if self.fleet.lacks_plate_column() { Err(Code::FleetHasNoHeader.into()) } else { Ok(()) }
    }
}
