//! What each column of a fleet list means, going by its header.

use std::collections::BTreeMap;

use domain::{Field, fold};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::table::{Cell, Table};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ColumnMeaning")]
pub enum Meaning {
    /// The make alone, which goes before the model.
    Marca,
    /// What the customer calls the vehicle, and a technician can type in place of its plate.
    FleetNumber,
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
}

impl Column {
    /// Whether it is empty, as between two tables.
    pub(super) fn is_gap(&self) -> bool {
        self.header.is_empty() && self.sample.is_empty()
    }
}

/// Headers without their [`FILLER`] words. A column of years made may also hold `2019/2020`.
const HEADERS: [(Field, &[&str]); 22] = [
    (Field::Placa, &["PLACA", "PLACAS", "PLACAATUAL", "PLACAMERCOSUL", "PLATE", "EMPLACAMENTO"]),
    (Field::Renavam, &["RENAVAM", "RENAVAN"]),
    (Field::Chassi, &["CHASSI", "CHASSIS", "VIN", "CHASSIVIN"]),
    (Field::Uf, &["UF", "ESTADO", "UFPLACA", "STATE"]),
    (Field::Exercicio, &["EXERCICIO", "ANOEXERCICIO", "ANOCRLV", "ANOLICENCIAMENTO", "LICENSINGYEAR"]),
    (
        Field::AnoFabricacao,
        &[
            "ANO",
            "ANOFAB",
            "ANOFABRICACAO",
            "FABRICACAO",
            "ANOFABMOD",
            "ANOFABMODELO",
            "ANOFABRICACAOMODELO",
            "FABMOD",
            "ANOFABANOMOD",
            "YEARMADE",
        ],
    ),
    (Field::AnoModelo, &["ANOMODELO", "ANOMOD", "MODELYEAR"]),
    (Field::MarcaModelo, &["MARCAMODELO", "MARCAMODELOVERSAO", "MODELO", "MAKEMODELVERSION"]),
    (Field::Especie, &["ESPECIE", "SPECIES"]),
    (Field::Tipo, &["TIPO", "TYPE"]),
    (Field::Categoria, &["CATEGORIA", "CATEGORY"]),
    (Field::Carroceria, &["CARROCERIA", "TIPOCARROCERIA", "BODY"]),
    (Field::Cor, &["COR", "CORPREDOMINANTE", "COLOUR"]),
    (Field::Combustivel, &["COMBUSTIVEL", "TIPOCOMBUSTIVEL", "FUEL"]),
    (Field::Motor, &["MOTOR", "ENGINE"]),
    (Field::Eixos, &["EIXOS", "EIXO", "AXLES"]),
    (Field::PbtKg, &["PBT", "PESOBRUTO", "PESOBRUTOTOTAL", "GROSSWEIGHT"]),
    (Field::CmtKg, &["CMT", "CAPACIDADEMAXIMATRACAO", "TOWINGLIMIT"]),
    (Field::CapacidadeKg, &["CAPACIDADE", "CAPACIDADECARGA", "CAP", "PAYLOAD"]),
    (
        Field::ProprietarioNome,
        &[
            "NOME",
            "PROPRIETARIO",
            "NOMEPROPRIETARIO",
            "PROPRIETARIONOME",
            "RAZAOSOCIAL",
            "NOMERAZAOSOCIAL",
            "TRANSPORTADOR",
            "OWNERSNAME",
        ],
    ),
    (Field::ProprietarioDocumento, &["CPFCNPJ", "CNPJCPF", "CNPJ", "CPF", "DOCUMENTO"]),
    (Field::Telefone, &["TELEFONE", "CELULAR", "FONE", "TELEFONEMOTORISTA", "DRIVERSPHONE"]),
];
const FILLER: [&str; 25] = [
    "DE",
    "DO",
    "DA",
    "E",
    "OU",
    "EM",
    "N",
    "NO",
    "NR",
    "NRO",
    "NUM",
    "NUMERO",
    "NUMBER",
    "COD",
    "CODIGO",
    "QTD",
    "QTDE",
    "QUANTIDADE",
    "VEICULO",
    "KG",
    "T",
    "TON",
    "TONS",
    "TONELADAS",
    "QUILOS",
];

const FLEET_NUMBERS: [&str; 6] = ["FROTA", "PREFIXO", "PREFIXOFROTA", "FROTAPREFIXO", "FLEET", "INTERNO"];
/// What the trade calls the parts of a rig.
const UNITS: [&str; 8] = ["CAVALO", "CAMINHAO", "TRATOR", "TRACAO", "CARRETA", "REBOQUE", "SEMIRREBOQUE", "DOLLY"];
/// Words that go with those.
const OF_UNITS: [&str; 3] = ["MECANICO", "SEMI", "TRUCK"];
/// A column that may hold an owner's secrets is not kept unless a person asks for that.
const SECRETS: [&str; 4] = ["SEGURANCA", "CRV", "CLA", "SENHA"];

pub(super) fn words(header: &str) -> impl Iterator<Item = String> {
    // An accent may be a character of its own, so only ASCII parts words.
    header.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(fold)
}

fn is_a_units(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    word.is_empty() || UNITS.contains(&word) || OF_UNITS.contains(&word)
}

/// The part of a rig that a header speaks of, such as `CARRETA2` in "Placa da carreta 2", or just `2` in "Placa 2".
pub(super) fn unit_name(header: &str) -> Option<String> {
    let names = words(header).filter(|word| is_a_units(word) && !OF_UNITS.contains(&word.as_str()));
    Some(names.collect()).filter(|name: &String| !name.is_empty())
}

fn of_key(key: &str) -> Option<Meaning> {
    let field = |key: &str| HEADERS.iter().find(|(_, names)| names.contains(&key)).map(|(field, _)| *field);
    let owners_number = || {
        field(&key.replace("PROPRIETARIO", "").replace("TRANSPORTADOR", ""))
            .filter(|field| *field == Field::ProprietarioDocumento)
    };
    match key {
        "MARCA" => Some(Meaning::Marca),
        _ if FLEET_NUMBERS.contains(&key) => Some(Meaning::FleetNumber),
        _ => field(key).or_else(owners_number).map(Meaning::Field),
    }
}

fn of_words(header: &str) -> Option<Meaning> {
    let words: Vec<_> = words(header).filter(|word| !FILLER.contains(&word.as_str())).collect();
    let without_unit: String = words.iter().filter(|word| !is_a_units(word)).map(String::as_str).collect();
    match without_unit.as_str() {
        // "Cavalo" and "Carreta" alone head their plates.
        "" => words.iter().any(|word| UNITS.contains(&word.as_str())).then_some(Meaning::Field(Field::Placa)),
        key => of_key(&words.concat()).or_else(|| of_key(key)),
    }
}

/// A header may have a gloss, as in "PBT (Peso Bruto Total)". One that makes it another thing, as in "Placa (anterior)",
/// is not passed over.
fn meaning(header: &str) -> Option<Meaning> {
    const OTHER_THINGS: [&str; 8] =
        ["ANTERIOR", "ANTIGA", "ANTIGO", "MOTORISTA", "CONDUTOR", "TAG", "FILIAL", "CLIENTE"];
    of_words(header).or_else(|| {
        let (name, gloss) = header.split_once(['(', '[', '\n', ':']).or_else(|| header.split_once(" - "))?;
        of_words(name).filter(|_| !words(gloss).any(|word| OTHER_THINGS.contains(&word.as_str())))
    })
}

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
    let mut filled = table.rows.iter().filter(|(_, cells)| cells.get(place).is_some_and(|cell| !cell.text.is_empty()));
    let is_near = |(_, cells): &(usize, Vec<Cell>)| Some(year(cells, place)?.abs_diff(year(cells, made)?) <= 1);
    table.column(place).all(|cell| Field::AnoModelo.read(&cell.text).is_ok())
        && filled.clone().any(|row| is_near(row) == Some(true))
        && !filled.any(|row| is_near(row) == Some(false))
}

fn guess(table: &Table, place: usize) -> Option<Meaning> {
    let header = &table.header[place].text;
    let says_plate = || words(header).any(|word| word.starts_with("PLA"));
    let holds_other_things = || table.column(place).next().is_some() && !table.column(place).any(Cell::is_a_plate);
    match meaning(header) {
        Some(Meaning::Field(Field::MarcaModelo)) if holds_model_years(table, place) => {
            Some(Meaning::Field(Field::AnoModelo))
        }
        Some(Meaning::Field(Field::Placa)) if !says_plate() && holds_other_things() => Some(Meaning::Own),
        None if header.is_empty() || words(header).any(|word| SECRETS.contains(&word.as_str())) => None,
        None => Some(Meaning::Own),
        known => known,
    }
}

pub(super) fn of(table: &Table, chosen: &BTreeMap<usize, Option<Meaning>>) -> Vec<Column> {
    let column = |(place, header): (usize, &Cell)| Column {
        header: header.text.split_whitespace().collect::<Vec<_>>().join(" "),
        meaning: chosen.get(&place).copied().unwrap_or_else(|| guess(table, place)),
        sample: table.column(place).next().map(|cell| cell.text.chars().take(60).collect()).unwrap_or_default(),
    };
    table.header.iter().enumerate().map(column).collect()
}
