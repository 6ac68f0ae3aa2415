//! What each column of a fleet list means, going by its header.

use std::collections::BTreeMap;

use domain::{Code, Field, Result, fold};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::table::{Cell, Table};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ColumnMeaning")]
pub enum Meaning {
    /// The make alone, which goes before the model.
    Marca,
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

/// Headers without their [`FILLER`] words. A column of years made may also hold `2019/2020`.
const HEADERS: [(Field, &[&str]); 22] = [
    (Field::Placa, &["PLACA", "PLACAS", "PLACAATUAL", "PLACAMERCOSUL", "PLATE"]),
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

pub(super) fn words(header: &str) -> impl Iterator<Item = String> {
    // An accent may be a character of its own, so only ASCII parts words.
    header.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(fold)
}

fn meaning(header: &str) -> Option<Meaning> {
    let key: String = words(header).filter(|word| !FILLER.contains(&word.as_str())).collect();
    let field = |key: &str| HEADERS.iter().find(|(_, names)| names.contains(&key)).map(|(field, _)| *field);
    let owners_number = || {
        field(&key.replace("PROPRIETARIO", "").replace("TRANSPORTADOR", ""))
            .filter(|field| *field == Field::ProprietarioDocumento)
    };
    if key == "MARCA" { Some(Meaning::Marca) } else { field(&key).or_else(owners_number).map(Meaning::Field) }
}

/// How many cells of a row are known headers. A row with no plate column is no header.
pub(super) fn recognised(cells: &[Cell]) -> usize {
    let meanings: Vec<_> = cells.iter().filter_map(|cell| meaning(&cell.text)).collect();
    if meanings.contains(&Meaning::Field(Field::Placa)) { meanings.len() } else { 0 }
}

pub(super) fn of(table: &Table, chosen: &BTreeMap<usize, Option<Meaning>>) -> Result<Vec<Column>> {
    let column = |(index, header): (usize, &Cell)| {
        // Some systems call the model year "Modelo".
        let years = || {
            table.column(index).next().is_some()
                && table.column(index).all(|cell| Field::AnoModelo.read(&cell.text).is_ok())
        };
        let guess = || match meaning(&header.text) {
            Some(Meaning::Field(Field::MarcaModelo)) if years() => Some(Meaning::Field(Field::AnoModelo)),
            guess => guess,
        };
        let sample = table.column(index).next().map(|cell| cell.text.chars().take(60).collect()).unwrap_or_default();
        Column { header: header.text.clone(), meaning: chosen.get(&index).copied().unwrap_or_else(guess), sample }
    };
    let columns: Vec<_> = table.header.iter().enumerate().map(column).collect();
    if columns.iter().all(|column| column.meaning != Some(Meaning::Field(Field::Placa))) {
        return Err(Code::FleetHasNoHeader.into());
    }
    Ok(columns)
}
