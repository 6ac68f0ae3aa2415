//! Undoes what spreadsheets do to identifiers, years and weights, where that can be done without guessing.

use domain::{Cnpj, Code, Cpf, Field, Placa, Result, fold};

use super::{
    Column, Entry, Meaning, headers,
    table::{Cell, Kind},
};

/// Above this a number cannot be tonnes, and below it hardly kilograms.
const MOST_TONNES: f64 = 250.0;
/// Spreadsheets keep only this many digits of a number.
const EXACT_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Kilograms,
    Tonnes,
}

/// Reads the cells of one column.
pub(super) struct Reader {
    meaning: Option<Meaning>,
    /// The header's words.
    words: Vec<String>,
    /// A weight column's unit, and whether its header says so.
    unit: (Unit, bool),
    /// The file was read in the wrong encoding, so an accent that looks right is wrong too.
    is_file_garbled: bool,
}

/// A weight as written.
enum Weight {
    Plain(f64),
    /// `23.500` is 23,500 kg or 23.5 t, which are the same. `750,000` is too much for either, and so is 750 kg.
    Thousands(f64, Option<Unit>),
    WithUnit(f64, Unit),
}

fn unit_named(word: &str) -> Option<Unit> {
    match word {
        "KG" | "QUILOS" => Some(Unit::Kilograms),
        "T" | "TON" | "TONS" | "TONELADAS" => Some(Unit::Tonnes),
        _ => None,
    }
}

fn weight(cell: &Cell) -> Option<Weight> {
    if cell.kind == Kind::Number {
        return cell.text.parse().ok().map(Weight::Plain);
    }
    let text = cell.text.replace(|c: char| c.is_whitespace() || c == '\'', "");
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = if suffix.is_empty() { None } else { Some(unit_named(&fold(suffix))?) };
    let (whole, fraction) = number.rsplit_once(['.', ',']).unwrap_or((number, ""));
    let grouped = whole.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let value: f64 = format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok().filter(|_| grouped)?;
    Some(match unit {
        _ if fraction.len() == 3 && whole.len() <= 3 => Weight::Thousands(value, unit),
        Some(unit) => Weight::WithUnit(value, unit),
        None => Weight::Plain(value),
    })
}

/// A whole number without the `.0` that exporters add, or the grouping that a number format does.
fn whole_number(text: &str) -> &str {
    let decimals = text.rsplit_once(['.', ',']).filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    decimals.map_or(text, |(whole, _)| whole)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1,12223E+13`: the digits that it hides were never saved.
fn is_scientific(text: &str) -> bool {
    let parts = text
        .split_once(['E', 'e'])
        .filter(|(mantissa, exponent)| exponent.starts_with('+') || mantissa.find(['.', ',']) == Some(1));
    parts.is_some_and(|(mantissa, exponent)| {
        is_digits(&mantissa.replace(['.', ','], "")) && is_digits(exponent.trim_start_matches('+'))
    })
}

/// Whether a text has a character that no CRLV's would.
pub(super) fn is_garbled(field: Field, text: &str) -> bool {
    let is_possible = |c: char| match c {
        // A program puts this in the place of a letter that it cannot write.
        '?' => field != Field::ProprietarioNome,
        '×' | '÷' | 'ƒ' => false,
        'À'..='ɏ' | 'Ḁ'..='ỿ' | '\u{300}'..='\u{36F}' | 'ª' | 'º' | '°' | '´' | '‘' | '’' | '–' | '—' | '\u{A0}' => {
            true
        }
        _ => c.is_ascii(),
    };
    !text.chars().all(is_possible)
}

impl Reader {
    pub fn new<'a>(column: &Column, cells: impl Iterator<Item = &'a Cell>, is_file_garbled: bool) -> Self {
        let words: Vec<_> = headers::words(&column.header).collect();
        let is_weight = matches!(column.meaning, Some(Meaning::Field(field)) if field.is_weight());
        let heavy = || {
            is_weight
                && cells.filter_map(weight).any(|weight| matches!(weight, Weight::Plain(value) if value > MOST_TONNES))
        };
        let unit = match words.iter().find_map(|word| unit_named(word)) {
            Some(unit) => (unit, true),
            None => (if heavy() { Unit::Kilograms } else { Unit::Tonnes }, false),
        };
        Self { meaning: column.meaning, words, unit, is_file_garbled }
    }

    /// The fields that a cell gives, as a CRLV would print them.
    pub fn read(&self, cell: &Cell) -> Vec<(Field, Result<String>)> {
        let text = cell.text.as_str();
        let field = match self.meaning {
            _ if cell.is_blank() => return Vec::new(),
            None | Some(Meaning::FleetNumber | Meaning::Tag | Meaning::Own) => return Vec::new(),
            Some(Meaning::Marca) => Field::MarcaModelo,
            Some(Meaning::Field(field)) => field,
        };
        let count = |text: &str| Ok(whole_number(text.trim()).replace(['.', ',', ' ', '\u{A0}', '\u{202F}'], ""));
        let printed = match field {
            // A count or a weight has too few digits to lose any.
            _ if field.is_number()
                && is_scientific(text)
                && let Ok(number) = text.replace(',', ".").parse::<f64>() =>
            {
                return self.read(&Cell { text: number.to_string(), kind: Kind::Number });
            }
            _ if cell.kind == Kind::Date => Err(Code::CellIsDate.into()),
            _ if is_scientific(text) || (cell.kind == Kind::Number && is_digits(text) && text.len() > EXACT_DIGITS) => {
                Err(Code::CellLostDigits.into())
            }
            // These are Excel's own error marks, and a column too narrow for its numbers.
            _ if text.starts_with('#') && (text.ends_with(['!', '?', '#']) || text.starts_with("#N/")) => {
                Err(Code::CellIsError.into())
            }
            Field::AnoFabricacao | Field::AnoModelo if let Some((made, model)) = text.split_once(['/', '-']) => {
                return vec![(Field::AnoFabricacao, count(made)), (Field::AnoModelo, count(model))];
            }
            Field::Exercicio | Field::AnoFabricacao | Field::AnoModelo => count(text),
            Field::Eixos => Ok(whole_number(text).to_owned()),
            Field::Renavam if is_digits(whole_number(text)) => Ok(format!("{:0>11}", whole_number(text))),
            Field::ProprietarioDocumento if is_digits(whole_number(text)) => self.document(whole_number(text)),
            _ if field.is_weight() && !text.contains('*') => self.tonnes(field, cell),
            _ if is_garbled(field, text) || (self.is_file_garbled && !text.is_ascii()) => Err(Code::TextGarbled.into()),
            _ => Ok(text.to_owned()),
        };
        vec![(field, printed)]
    }

    /// Gives a CPF or CNPJ back the zeros that it lost. A short number may pass as either.
    fn document(&self, digits: &str) -> Result<String> {
        let (cpf, cnpj) = (format!("{digits:0>11}"), format!("{digits:0>14}"));
        let says = |word: &str| self.words.iter().any(|own| own == word);
        match (cpf.parse::<Cpf>().is_ok(), cnpj.parse::<Cnpj>().is_ok()) {
            (true, true) if says("CPF") != says("CNPJ") => Ok(if says("CPF") { cpf } else { cnpj }),
            (true, true) if digits.len() < cpf.len() => Err(Code::DocumentoAmbiguous.into()),
            (false, true) => Ok(cnpj),
            _ => Ok(if digits.len() > cpf.len() { cnpj } else { cpf }),
        }
    }

    fn tonnes(&self, field: Field, cell: &Cell) -> Result<String> {
        // Only what a tractor unit pulls passes a hundred tonnes.
        let most_tonnes = if field == Field::CmtKg { MOST_TONNES } else { 100.0 };
        let (value, unit) = match (weight(cell).ok_or(Code::WeightFormat)?, self.unit) {
            (Weight::Thousands(value, _), _) if value <= most_tonnes => (value, Unit::Tonnes),
            (Weight::Thousands(value, Some(Unit::Kilograms)), _)
            | (Weight::Thousands(value, None), (Unit::Kilograms, _) | (Unit::Tonnes, false)) => {
                (value, Unit::Kilograms)
            }
            (Weight::Thousands(..), _) => return Err(Code::WeightUnitUnclear.into()),
            (Weight::WithUnit(value, unit), _) => (value, unit),
            // Too small for the column's kilograms, or too large for its tonnes.
            (Weight::Plain(value), (Unit::Kilograms, _)) if value > 0.0 && value < 100.0 => {
                return Err(Code::WeightUnitUnclear.into());
            }
            (Weight::Plain(value), (Unit::Tonnes, true)) if value > MOST_TONNES => {
                return Err(Code::WeightUnitUnclear.into());
            }
            (Weight::Plain(value), (unit, _)) => (value, unit),
        };
        Ok(format!("{:.3}", if unit == Unit::Kilograms { value / 1000.0 } else { value }))
    }
}

fn joined(make: &str, model: String) -> String {
    let named = model.split(['/', ' ']).next().unwrap_or_default();
    let has_make = fold(named) == fold(make) || model.starts_with(&format!("{make}/"));
    if has_make { model } else { format!("{make}/{model}") }
}

/// The plate that two texts stand for, in its Mercosul form if either has that.
fn one_plate(a: &str, b: &str) -> Option<String> {
    let (a, b): (Placa, Placa) = (a.parse().ok()?, b.parse().ok()?);
    (a.key() == b.key()).then(|| if a == b { a.to_string() } else { a.key() })
}

/// Joins a make and a model from two columns, as a CRLV prints them. Any other two columns for one field must agree.
pub(super) fn reconcile(entries: &mut Vec<Entry>, columns: &[Column]) {
    let is_make = |entry: &Entry| {
        columns.iter().any(|column| column.meaning == Some(Meaning::Marca) && column.header == entry.column)
    };
    let mut index = 1;
    while index < entries.len() {
        let Some(first) = entries[..index].iter().position(|earlier| earlier.field == entries[index].field) else {
            index += 1;
            continue;
        };
        let second = entries.remove(index);
        let read = |text: &str| second.field.read(text);
        entries[first].printed = match (entries[first].printed.clone(), second.printed.clone()) {
            (Ok(make), Ok(model)) if is_make(&entries[first]) => Ok(joined(&make, model)),
            (Ok(model), Ok(make)) if is_make(&second) => Ok(joined(&make, model)),
            (Ok(a), Ok(b))
                if second.field == Field::Placa
                    && let Some(newer) = one_plate(&a, &b) =>
            {
                Ok(newer)
            }
            (Ok(a), Ok(b)) if read(&a) != read(&b) => Err(Code::ColumnsDisagree.with("column", second.column)),
            (a, b) => b.and(a),
        };
    }
}
