//! Fleet lists, as people really save them.

mod cells;
mod columns;
mod table;

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

pub use columns::{Column, Meaning};
use domain::{Code, Field, Problem, Result, Vehicle, VehicleForm};
use serde::{Deserialize, Serialize};
use table::Table;
use ts_rs::TS;

pub const MAX_ROWS: usize = 100_000;

/// What a person has decided about a list, after seeing its preview.
#[derive(Clone, Default, Deserialize, TS)]
#[ts(rename = "FleetChoices")]
pub struct Choices {
    pub sheet: Option<String>,
    /// By column number, from 0.
    pub meanings: BTreeMap<usize, Option<Meaning>>,
    pub fixes: Vec<Fix>,
}

/// New text for one field of one row, written as a CRLV prints it.
#[derive(Clone, Deserialize, TS)]
#[ts(rename = "FleetFix")]
pub struct Fix {
    pub row: usize,
    pub field: Field,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RowProblem {
    /// As the spreadsheet program numbers it.
    pub row: usize,
    /// The column's header, or the PDF's name.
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
    /// With their row numbers. No two share a plate, a RENAVAM or a chassi.
    pub vehicles: Vec<(usize, Vehicle)>,
    pub problems: Vec<RowProblem>,
    pub columns: Vec<Column>,
    /// The sheets that hold a list.
    pub sheets: Vec<String>,
    fixes: HashMap<usize, Vec<Fix>>,
    /// Each identifier's place in `vehicles`.
    seen: HashMap<(Field, String), usize>,
}

impl Fleet {
    pub fn new(fixes: Vec<Fix>) -> Self {
        let mut fleet = Self::default();
        fixes.into_iter().for_each(|fix| fleet.fixes.entry(fix.row).or_default().push(fix));
        fleet
    }

    /// Reads xlsx, xls, ods or CSV. `tick` hears how many rows have been read.
    pub fn read(path: &Path, choices: Choices, tick: impl Fn(usize)) -> Result<Self> {
        let mut tables = table::read(path, tick)?;
        let sheets: Vec<_> = tables.iter().map(|table| table.name.clone()).collect();
        tables.retain(|table| choices.sheet.as_ref().is_none_or(|sheet| *sheet == table.name));
        let table = tables.into_iter().next().ok_or(Code::FleetHasNoHeader)?;
        let mut fleet = Self { columns: columns::of(&table, &choices.meanings)?, sheets, ..Self::new(choices.fixes) };
        fleet.add_table(table);
        Ok(fleet)
    }

    fn add_table(&mut self, mut table: Table) {
        self.seen.reserve(3 * table.rows.len());
        let columns = self.columns.clone();
        let readers: Vec<_> =
            columns.iter().enumerate().map(|(index, column)| cells::Reader::new(column, table.column(index))).collect();
        // Exports repeat the header on each printed page. Each row's memory goes to the vehicles that follow.
        for (number, cells) in std::mem::take(&mut table.rows).into_iter().filter(|(_, cells)| *cells != table.header) {
            // In a CSV, a stray separator or quote moves every later value into the wrong field.
            if table.is_text && (cells.len() > table.width || cells.iter().any(|cell| table.swallows_rows(cell))) {
                self.refuse(number, "", Code::RowMisaligned.into());
                continue;
            }
            let mut entries: Vec<Entry> = Vec::new();
            for ((cell, reader), column) in cells.iter().zip(&readers).zip(&columns) {
                entries.extend(reader.read(cell).into_iter().map(|(field, printed)| Entry {
                    field,
                    column: &column.header,
                    raw: &cell.text,
                    printed,
                }));
            }
            cells::reconcile(&mut entries, &columns);
            let plates = columns.iter().find(|column| column.meaning == Some(Meaning::Field(Field::Placa)));
            self.add_row(number, plates.map_or("", |column| &column.header), entries);
        }
    }

    /// Adds a CRLV's vehicle. Of several years' documents for one vehicle, the latest is kept.
    pub fn add_form(&mut self, row: usize, source: &str, form: &VehicleForm) {
        let entry = |(name, text): (&String, _)| {
            Some(Entry { field: name.parse().ok()?, column: source, raw: text, printed: Ok(String::from(text)) })
        };
        self.add_row(row, source, form.iter().map(|(name, text)| (name, text.as_str())).filter_map(entry).collect());
    }

    pub fn refuse(&mut self, row: usize, column: &str, problem: Problem) {
        self.problems.push(RowProblem { row, column: column.to_owned(), field: None, text: String::new(), problem });
    }

    fn add_row<'a>(&mut self, row: usize, plate_column: &'a str, mut entries: Vec<Entry<'a>>) {
        for Fix { field, text, .. } in self.fixes.remove(&row).unwrap_or_default() {
            let column =
                entries.extract_if(.., |entry| entry.field == field).last().map_or(plate_column, |entry| entry.column);
            entries.push(Entry { field, column, raw: "", printed: Ok(text) });
        }
        let (mut vehicle, known) = (Vehicle::default(), self.problems.len());
        let mut blame = |entry: &Entry, text: &str, problem| {
            self.problems.push(RowProblem {
                row,
                column: entry.column.to_owned(),
                field: Some(entry.field),
                text: text.to_owned(),
                problem,
            });
        };
        for entry in &entries {
            let text = entry.printed.as_deref().unwrap_or_default();
            if let Err(problem) =
                entry.printed.as_ref().map_err(Problem::clone).and_then(|text| vehicle.set(entry.field, text))
            {
                blame(entry, if entry.raw.is_empty() { text } else { entry.raw }, problem);
            }
        }
        if entries.iter().all(|entry| {
            entry.field != Field::Placa || entry.printed.as_ref().is_ok_and(|text| Field::Placa.read(text) == Ok(None))
        }) {
            blame(
                &Entry { field: Field::Placa, column: plate_column, raw: "", printed: Ok(String::new()) },
                "",
                Code::Required.into(),
            );
        }
        if self.problems.len() == known
            && let Err((field, problem)) = self.keep(row, vehicle)
        {
            let (column, text) = entries
                .iter()
                .find(|entry| entry.field == field)
                .map_or((plate_column, ""), |entry| (entry.column, entry.raw));
            self.problems.push(RowProblem {
                row,
                column: column.to_owned(),
                field: Some(field),
                text: text.to_owned(),
                problem,
            });
        }
    }

    /// Rows for one plate become one vehicle, if they agree or are documents of different years.
    fn keep(&mut self, row: usize, vehicle: Vehicle) -> Result<(), (Field, Problem)> {
        let keys = vehicle.keys();
        let place = keys.first().and_then(|plate| self.seen.get(plate)).copied().unwrap_or(self.vehicles.len());
        let repeats = |field, index: usize| (field, Code::RowRepeats.with("row", self.vehicles[index].0));
        if let Some((key, other)) =
            keys.iter().find_map(|key| Some((key, *self.seen.get(key).filter(|other| **other != place)?)))
        {
            return Err(repeats(key.0, other));
        }
        match self.vehicles.get(place).map(|(_, earlier)| earlier) {
            None => self.vehicles.push((row, vehicle)),
            Some(earlier) => {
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
                self.vehicles[place].1 = merged;
            }
        }
        self.seen.extend(keys.into_iter().map(|key| (key, place)));
        Ok(())
    }
}
