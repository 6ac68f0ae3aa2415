//! Fleet lists, as people really save them.

mod cells;
mod columns;
mod headers;
pub(crate) mod table;
mod units;
mod workbook;

use std::collections::{BTreeMap, HashMap};

pub use columns::{Column, Meaning};
use domain::{
    Code, Field, Problem, Result, Vehicle, VehicleForm,
    known::{Known, OwnColumns, Source},
    same_name,
};
use serde::{Deserialize, Serialize};
use table::Cell;
pub use table::{Table, read as read_tables};
use ts_rs::TS;
use units::Unit;

pub const MAX_ROWS: usize = 100_000;
/// Of the customer's own columns, the first so many are kept, and so much of each cell.
const MAX_OWN_COLUMNS: usize = 30;
const MAX_OWN_CHARS: usize = 200;

/// What a person has decided about a list, after seeing its preview.
#[derive(Clone, Default, Deserialize, TS)]
#[ts(rename = "FleetChoices")]
pub struct Choices {
    pub sheet: Option<String>,
    /// By column number, from 0.
    pub meanings: BTreeMap<usize, Option<Meaning>>,
    pub fixes: Vec<Fix>,
    /// For each vehicle that has no such field, such as the owner, the UF and the phone.
    #[serde(default)]
    pub set: VehicleForm,
    /// The tags in the list are on their vehicles already.
    #[serde(default)]
    pub fitted: bool,
}

/// New text for one field of one row, written as a CRLV prints it.
#[derive(Clone, Deserialize, TS)]
#[ts(rename = "FleetFix")]
pub struct Fix {
    pub row: usize,
    #[serde(default)]
    pub unit: usize,
    pub field: Field,
    pub text: String,
}

/// Where a vehicle stands in what was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[ts(rename = "FleetPlace")]
pub struct Place {
    /// As the spreadsheet program numbers it. CRLVs are numbered on from its last row.
    pub row: usize,
    /// Which of the row's vehicles it is, from 0.
    pub unit: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RowProblem {
    #[serde(flatten)]
    pub place: Place,
    /// As it is written there, right or wrong.
    pub placa: Option<String>,
    /// The column's header, or the CRLV's file.
    pub column: String,
    /// Set where a [`Fix`] can mend it.
    pub field: Option<Field>,
    pub text: String,
    pub problem: Problem,
}

/// One field of a row: where it came from, what stood there, and that text as a CRLV would print it.
struct Entry<'a> {
    field: Field,
    column: &'a str,
    raw: &'a str,
    printed: Result<String>,
}

/// The good rows of a list, and what is wrong with the others.
#[derive(Default)]
pub struct Fleet {
    /// No two share a plate, a RENAVAM or a chassi.
    pub vehicles: Vec<Listed>,
    pub problems: Vec<RowProblem>,
    pub columns: Vec<Column>,
    /// The sheets that hold a list.
    pub sheets: Vec<String>,
    /// The last row that the spreadsheet has.
    pub last_row: usize,
    fixes: HashMap<Place, Vec<Fix>>,
    /// Each identifier's place in `vehicles`.
    seen: HashMap<(Field, String), usize>,
}

pub struct Listed {
    pub place: Place,
    pub vehicle: Vehicle,
    pub own: OwnColumns,
    /// The header of its column of tags, and what stands there.
    pub tag: Option<(String, String)>,
}

impl Listed {
    pub fn problem(&self, field: Field, problem: Problem) -> RowProblem {
        RowProblem {
            place: self.place,
            placa: self.vehicle.get(Field::Placa).map(str::to_owned),
            column: field.to_string(),
            field: Some(field),
            text: self.vehicle.get(field).unwrap_or_default().to_owned(),
            problem,
        }
    }
}

impl Fleet {
    pub fn new(fixes: &[Fix]) -> Self {
        let mut fleet = Self::default();
        for fix in fixes {
            fleet.fixes.entry(Place { row: fix.row, unit: fix.unit }).or_default().push(fix.clone());
        }
        fleet
    }

    /// Of the chosen sheet, or else the first. It has no vehicles until some column is that of plates.
    pub fn of_tables(tables: Vec<Table>, choices: &Choices) -> Result<Self> {
        let sheets: Vec<_> = tables.iter().map(|table| table.name.clone()).collect();
        if sheets.is_empty() {
            return Err(Code::FleetHasNoHeader.into());
        }
        let is_chosen = |table: &Table| choices.sheet.as_ref().is_none_or(|sheet| same_name(sheet, &table.name));
        let unknown = || Code::SheetUnknown.with("sheets", sheets.join(", "));
        let table = tables.into_iter().find(is_chosen).ok_or_else(unknown)?;
        let mut fleet = Self { columns: columns::of(&table, &choices.meanings), sheets, ..Self::new(&choices.fixes) };
        fleet.add_table(table);
        Ok(fleet)
    }

    /// Whether it is a spreadsheet in which a person must still point out the plates.
    pub fn lacks_plate_column(&self) -> bool {
        !self.columns.is_empty() && units::of(&self.columns).is_empty()
    }

    pub fn has_tags(&self) -> bool {
        self.columns.iter().any(|column| column.meaning == Some(Meaning::Tag))
    }

    fn add_table(&mut self, mut table: Table) {
        self.seen.reserve(3 * table.rows.len());
        self.last_row = table.rows.last().map_or(0, |(number, _)| *number);
        let columns = self.columns.clone();
        let is_garbled = |(place, column): (usize, &Column)| match column.meaning {
            Some(Meaning::Field(field)) => {
                table.column(place).any(|cell| !cell.text.is_ascii() && cells::is_garbled(field, &cell.text))
            }
            _ => false,
        };
        let is_garbled = table.is_of_a_code_page && columns.iter().enumerate().any(is_garbled);
        let reader = |(place, column)| cells::Reader::new(column, table.column(place), is_garbled);
        let readers: Vec<_> = columns.iter().enumerate().map(reader).collect();
        let units = units::of(&columns);
        for (place, column) in
            columns.iter().enumerate().filter(|(_, column)| column.is_in_question && !units.is_empty())
        {
            let row = table.rows.iter().find(|(_, cells)| cells.get(place).is_some_and(Cell::has_only_plates));
            let (row, placa) = row.map(|(row, cells)| (*row, cells[place].text.clone())).unzip();
            self.refuse(row.unwrap_or(0), &column.header, placa, Code::ColumnHasPlates.with("number", place + 1));
        }
        let is_header = |cells: &[Cell]| {
            table.header.strip_prefix(cells).is_some_and(|rest| rest.iter().all(|cell| cell.text.is_empty()))
        };
        // Exports repeat the header on each printed page. Each row's memory goes to the vehicles that follow.
        for (row, cells) in std::mem::take(&mut table.rows).into_iter().filter(|(_, cells)| !is_header(cells)) {
            // In a CSV, a stray separator or quote moves every later value into the wrong field.
            if table.is_text && (cells.len() > table.width || cells.iter().any(|cell| table.swallows_rows(cell))) {
                let placa = cells.iter().find(|cell| cell.is_a_plate()).map(|cell| cell.text.clone());
                self.refuse(row, "", placa, Code::RowMisaligned.into());
                continue;
            }
            for (unit, of_unit) in units.iter().enumerate() {
                let entries_of = |place: &usize| {
                    let (cell, column) = (cells.get(*place), columns[*place].header.as_str());
                    let read = cell
                        .into_iter()
                        .flat_map(|cell| readers[*place].read(cell).into_iter().zip(std::iter::repeat(cell)));
                    read.map(move |((field, printed), cell)| Entry { field, column, raw: &cell.text, printed })
                        .collect::<Vec<_>>()
                };
                let mut entries: Vec<_> = of_unit.own.iter().flat_map(entries_of).collect();
                // Not every tractor unit has a trailer, and one table may end before the other.
                if units.len() > 1 && entries.is_empty() {
                    continue;
                }
                entries.extend(of_unit.shared.iter().flat_map(entries_of));
                cells::reconcile(&mut entries, &columns);
                let own = own_columns(&columns, of_unit, &cells);
                let tags = of_unit.own.iter().filter(|place| columns[**place].meaning == Some(Meaning::Tag));
                let tag =
                    tags.filter_map(|place| Some((*place, cells.get(*place).filter(|cell| !cell.is_blank())?))).next();
                let tag = tag.map(|(place, cell)| (columns[place].header.clone(), cell.text.clone()));
                let blank = Listed { place: Place { row, unit }, vehicle: Vehicle::default(), own, tag };
                self.add_row(blank, &columns[of_unit.plate].header, entries);
            }
        }
    }

    /// Adds a CRLV's vehicle. Of several years' documents for one vehicle, the latest is kept.
    pub fn add_form(&mut self, row: usize, source: &str, form: &VehicleForm) {
        let entry = |(name, text): (&String, _)| {
            Some(Entry { field: name.parse().ok()?, column: source, raw: text, printed: Ok(String::from(text)) })
        };
        let entries = form.iter().map(|(name, text)| (name, text.as_str())).filter_map(entry).collect();
        let blank = Listed {
            place: Place { row, unit: 0 },
            vehicle: Vehicle::default(),
            own: OwnColumns::default(),
            tag: None,
        };
        self.add_row(blank, source, entries);
    }

    pub fn refuse(&mut self, row: usize, column: &str, placa: Option<String>, problem: Problem) {
        let (place, column) = (Place { row, unit: 0 }, column.to_owned());
        self.problems.push(RowProblem { place, placa, column, field: None, text: String::new(), problem });
    }

    /// Lays each CRLV over the row of its vehicle. One that has no row is added, and a row that it contradicts is a
    /// problem. Gives how many found their row.
    pub fn match_with(&mut self, crlvs: Self) -> usize {
        self.problems.extend(crlvs.problems);
        let mut rows: Vec<_> = std::mem::take(&mut self.vehicles).into_iter().map(Some).collect();
        let (mut matched, mut added) = (0, Vec::new());
        for crlv in crlvs.vehicles {
            let known = Known { source: Source::Crlv(None), as_of: 0, vehicle: crlv.vehicle.clone() };
            let mut own_row = None;
            for key in crlv.vehicle.keys() {
                let Some(slot) = self.seen.get(&key).and_then(|index| rows.get_mut(*index)) else { continue };
                match slot.as_ref().map(|row| (row, known.contradictions(&row.vehicle).pop())) {
                    Some((row, Some((field, problem)))) => {
                        self.problems.push(row.problem(field, problem));
                        *slot = None;
                    }
                    Some((_, None)) => own_row = self.seen.get(&key).copied(),
                    None => {}
                }
            }
            match own_row.and_then(|index| rows[index].as_mut()) {
                Some(row) => {
                    row.vehicle = std::mem::take(&mut row.vehicle).updated_by(crlv.vehicle);
                    matched += 1;
                }
                None => added.push(crlv),
            }
        }
        self.vehicles = rows.into_iter().flatten().chain(added).collect();
        self.problems.sort_by_key(|problem| problem.place);
        matched
    }

    /// `blank` has all but the vehicle.
    fn add_row<'a>(&mut self, blank: Listed, plate_column: &'a str, mut entries: Vec<Entry<'a>>) {
        let place = blank.place;
        for Fix { field, text, .. } in self.fixes.remove(&place).unwrap_or_default() {
            let column =
                entries.extract_if(.., |entry| entry.field == field).last().map_or(plate_column, |entry| entry.column);
            entries.push(Entry { field, column, raw: "", printed: Ok(text) });
        }
        let entry_of = |field| entries.iter().find(|entry| entry.field == field);
        let blame = |field, problem| RowProblem {
            place,
            placa: entry_of(Field::Placa).map(|entry| entry.written().to_owned()),
            column: entry_of(field).map_or(plate_column, |entry| entry.column).to_owned(),
            field: Some(field),
            text: entry_of(field).map_or("", Entry::written).to_owned(),
            problem,
        };
        let (mut vehicle, known) = (Vehicle::default(), self.problems.len());
        for entry in &entries {
            let outcome =
                entry.printed.as_ref().map_err(Problem::clone).and_then(|text| vehicle.set(entry.field, text));
            self.problems.extend(outcome.err().map(|problem| blame(entry.field, problem)));
        }
        let is_plate_blamed = self.problems[known..].iter().any(|problem| problem.field == Some(Field::Placa));
        if vehicle.get(Field::Placa).is_none() && !is_plate_blamed {
            self.problems.push(blame(Field::Placa, Code::Required.into()));
        }
        if self.problems.len() == known
            && let Err((field, problem)) = self.keep(Listed { vehicle, ..blank })
        {
            self.problems.push(blame(field, problem));
        }
    }

    /// Rows for one plate become one vehicle, if they agree or are documents of different years.
    fn keep(&mut self, listed: Listed) -> Result<(), (Field, Problem)> {
        let keys = listed.vehicle.keys();
        let place = keys.first().and_then(|plate| self.seen.get(plate)).copied().unwrap_or(self.vehicles.len());
        let repeats = |field, index: usize| (field, Code::RowRepeats.with("row", self.vehicles[index].place.row));
        if let Some((key, other)) =
            keys.iter().find_map(|key| Some((key, *self.seen.get(key).filter(|other| **other != place)?)))
        {
            return Err(repeats(key.0, other));
        }
        match self.vehicles.get(place).map(|earlier| &earlier.vehicle) {
            None => self.vehicles.push(listed),
            Some(earlier) => {
                let vehicle = listed.vehicle;
                let years = earlier.get(Field::Exercicio).zip(vehicle.get(Field::Exercicio)).filter(|(a, b)| a != b);
                let identity = |field: &Field| matches!(field, Field::Renavam | Field::Chassi);
                if let Some(field) = earlier
                    .disagreements(&vehicle)
                    .find(|field| *field != Field::Placa && (years.is_none() || identity(field)))
                {
                    return Err(repeats(field, place));
                }
                let merged = if years.is_some_and(|(a, b)| a > b) {
                    vehicle.under(earlier.clone())
                } else {
                    earlier.clone().under(vehicle)
                };
                // One vehicle cannot have been given two tags.
                if self.vehicles[place].tag.as_ref().zip(listed.tag.as_ref()).is_some_and(|(a, b)| a.1 != b.1) {
                    return Err(repeats(Field::Placa, place));
                }
                let earlier = &mut self.vehicles[place];
                earlier.vehicle = merged;
                earlier.tag = earlier.tag.take().or(listed.tag);
            }
        }
        self.seen.extend(keys.into_iter().map(|key| (key, place)));
        Ok(())
    }
}

impl Entry<'_> {
    /// As a person wrote it, in the sheet or in a fix.
    fn written(&self) -> &str {
        if self.raw.is_empty() { self.printed.as_deref().unwrap_or_default() } else { self.raw }
    }
}

fn own_columns(columns: &[Column], unit: &Unit, cells: &[Cell]) -> OwnColumns {
    let mut own = OwnColumns::default();
    let is_kept =
        |place: &&usize| matches!(columns[**place].meaning, Some(Meaning::FleetNumber | Meaning::Tag | Meaning::Own));
    for place in unit.shared.iter().chain(&unit.own).filter(is_kept).take(MAX_OWN_COLUMNS) {
        let words =
            cells.get(*place).map_or("", |cell| &cell.text).split(|c: char| c.is_whitespace() || c.is_control());
        let text: String = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let text: String = text.chars().take(MAX_OWN_CHARS).collect();
        if columns[*place].meaning == Some(Meaning::FleetNumber) && !text.is_empty() {
            own.number = Some(text.clone());
        }
        own.cells.push((columns[*place].header.chars().take(MAX_OWN_CHARS).collect(), text));
    }
    own
}
