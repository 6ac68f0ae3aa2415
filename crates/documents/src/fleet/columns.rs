//! What each column of a fleet list means: by its header, by what stands under it and by its neighbours.

use std::collections::BTreeMap;

use domain::{Field, fold};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    headers::{meaning, says, says_another_thing},
    table::{Cell, Table},
    units,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ColumnMeaning")]
pub enum Meaning {
    /// The make alone, which goes before the model.
    Marca,
    /// What the customer calls the vehicle, and a technician can type in place of its plate.
    FleetNumber,
    /// The tag that a crew put on the vehicle.
    Tag,
    /// Any other of the customer's own, which is kept and given back.
    Own,
    #[serde(untagged)]
    Field(Field),
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "FleetColumn")]
pub struct Column {
    pub header: String,
    pub meaning: Option<Meaning>,
    /// Its first value.
    pub sample: String,
    /// It holds what look like plates, and neither its header nor a person has said whether they are vehicles.
    #[serde(skip)]
    pub(super) is_in_question: bool,
}

impl Column {
    /// Whether it is empty, as between two tables.
    pub(super) fn is_gap(&self) -> bool {
        self.header.is_empty() && self.sample.is_empty()
    }
}

/// A column that may hold an owner's secrets is not kept unless a person asks for that.
const SECRETS: [&str; 4] = ["SEGURANCA", "CRV", "CLA", "SENHA"];
const DRIVERS: [&str; 4] = ["MOTORISTA", "MOTORISTAS", "CONDUTOR", "CONDUTORES"];
/// So many of a column's first values show whether it holds plates.
const SAMPLED_CELLS: usize = 50;

/// How many cells of a row are known headers. A row with no plate column is no header, and nor is one with a plate.
pub(super) fn recognised(cells: &[Cell]) -> usize {
    let meanings: Vec<_> = cells.iter().filter_map(|cell| meaning(&cell.text)).collect();
    let is_header = meanings.contains(&Meaning::Field(Field::Placa)) && !cells.iter().any(Cell::is_a_plate);
    if is_header { meanings.len() } else { 0 }
}

/// Some systems call the model year "Modelo", and some models are numbers such as 1938. A model year is within one of
/// the year made.
fn holds_model_years(table: &Table, place: usize) -> bool {
    let is_year_made = |header: &Cell| meaning(&header.text) == Some(Meaning::Field(Field::AnoFabricacao));
    let Some(made) = table.header.iter().position(is_year_made) else { return false };
    let year = |cells: &[Cell], place: usize| cells.get(place)?.text.parse::<i32>().ok();
    let is_near = |cells: &[Cell]| Some(year(cells, place)?.abs_diff(year(cells, made)?) <= 1);
    let near = table.rows.iter().filter(|(_, cells)| is_near(cells) == Some(true)).count();
    2 * near > table.column(place).count()
}

fn holds_plates(table: &Table, place: usize) -> bool {
    let cells = table.column(place).take(SAMPLED_CELLS);
    let plates = cells.clone().filter(|cell| cell.has_only_plates()).count();
    plates > 0 && 2 * plates >= cells.count()
}

/// A bare "Nome" or "CPF" is the driver's under a heading that says so. A bare number is also that of the nearest person.
fn is_the_drivers(table: &Table, place: usize) -> bool {
    let header = |place: usize| table.header[place].text.as_str();
    let is_bare = |names: &[&str]| names.contains(&fold(header(place)).as_str());
    let is_drivers = |other: usize| says(header(other), &DRIVERS) || says(table.heading_over(other), &DRIVERS);
    let names_a_person = |other: &usize| {
        says(header(*other), &DRIVERS) || meaning(header(*other)) == Some(Meaning::Field(Field::ProprietarioNome))
    };
    let nearest = || (0..table.header.len()).filter(names_a_person).min_by_key(|other| other.abs_diff(place));
    (is_bare(&["NOME", "CPF", "DOCUMENTO"]) && is_drivers(place))
        || (is_bare(&["CPF", "DOCUMENTO"]) && nearest().is_some_and(is_drivers))
}

fn guess(table: &Table, place: usize) -> Option<Meaning> {
    let header = &table.header[place].text;
    let says_plate = || says(header, &["PLACA", "PLACAS", "PLATE", "EMPLACAMENTO"]);
    let holds_other_things = || table.column(place).next().is_some() && !table.column(place).any(Cell::has_only_plates);
    match meaning(header) {
        Some(Meaning::Field(Field::MarcaModelo)) if holds_model_years(table, place) => {
            Some(Meaning::Field(Field::AnoModelo))
        }
        Some(Meaning::Field(Field::Placa)) if !says_plate() && holds_other_things() => Some(Meaning::Own),
        Some(_) if is_the_drivers(table, place) => Some(Meaning::Own),
        None if header.is_empty() || says(header, &SECRETS) => None,
        // A customer's own codes can look like plates.
        None if !says_another_thing(header) && holds_plates(table, place) => {
            says_plate().then_some(Meaning::Field(Field::Placa))
        }
        None => Some(Meaning::Own),
        known => known,
    }
}

pub(super) fn of(table: &Table, chosen: &BTreeMap<usize, Option<Meaning>>) -> Vec<Column> {
    let column = |(place, header): (usize, &Cell)| {
        let meaning = chosen.get(&place).copied().unwrap_or_else(|| guess(table, place));
        Column {
            header: header.text.split_whitespace().collect::<Vec<_>>().join(" "),
            meaning,
            sample: table.column(place).next().map(|cell| cell.text.chars().take(60).collect()).unwrap_or_default(),
            is_in_question: meaning.is_none() && !chosen.contains_key(&place) && holds_plates(table, place),
        }
    };
    let mut columns: Vec<_> = table.header.iter().enumerate().map(column).collect();
    for place in units::strays(&columns).into_iter().filter(|place| !chosen.contains_key(place)) {
        columns[place].meaning = Some(Meaning::Own);
    }
    columns
}
