use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, ser::SerializeMap};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};
use ts_rs::TS;
use unicode_normalization::UnicodeNormalization;

use crate::{Chassi, Code, Documento, Placa, Problem, Renavam, Result, Values};

/// The manual's limit for text whose length it does not state.
const TEXT_CHARS: usize = 60;
/// No road vehicle weighs this much: a larger number of tonnes was meant as kilograms.
const MAX_KG: u32 = 999_999;
/// As CRLVs print them, and then as the trade says them.
const CARGO_TYPES: [&str; 13] = [
    "CAMINHAO",
    "CAMINHONETE",
    "REBOQUE",
    "CHASSI",
    "CAVALO",
    "CARRETA",
    "TRUCK",
    "TOCO",
    "BITREM",
    "RODOTREM",
    "DOLLY",
    "JULIETA",
    "VUC",
];
pub const UFS: [&str; 27] = [
    "AC", "AL", "AM", "AP", "BA", "CE", "DF", "ES", "GO", "MA", "MG", "MS", "MT", "PA", "PB", "PE", "PI", "PR", "RJ",
    "RN", "RO", "RR", "RS", "SC", "SE", "SP", "TO",
];

/// What the console knows of a vehicle. All but the phone are printed on its CRLV.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, Display, EnumIter, EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Placa,
    Renavam,
    Chassi,
    Uf,
    Exercicio,
    AnoFabricacao,
    AnoModelo,
    MarcaModelo,
    Especie,
    Tipo,
    Categoria,
    Carroceria,
    Cor,
    Combustivel,
    Motor,
    Eixos,
    PbtKg,
    CmtKg,
    CapacidadeKg,
    ProprietarioNome,
    ProprietarioDocumento,
    /// For calling the truck back if its binding is refused after it has left.
    Telefone,
}

impl Field {
    /// With the plate, these tell one vehicle from another.
    pub const NUMBERS: [Self; 2] = [Self::Renavam, Self::Chassi];
    /// These go when the vehicle changes hands.
    pub const OWNERS: [Self; 3] = [Self::ProprietarioNome, Self::ProprietarioDocumento, Self::Telefone];

    pub fn is_weight(self) -> bool {
        matches!(self, Self::PbtKg | Self::CmtKg | Self::CapacidadeKg)
    }

    pub fn is_number(self) -> bool {
        self.is_weight() || matches!(self, Self::Exercicio | Self::AnoFabricacao | Self::AnoModelo | Self::Eixos)
    }

    /// Turns text as the CRLV prints it (weights in tonnes) into the stored form (weights in kilograms).
    pub fn read(self, text: &str) -> Result<Option<String>> {
        let text = text.trim();
        // The CRLV fills empty fields with `*`, `*.*` or `*******/**`.
        if text.is_empty() || (text.contains('*') && text.chars().all(|c| matches!(c, '*' | '.' | '/'))) {
            return Ok(None);
        }
        Ok(Some(match self {
            Self::Placa => text.parse::<Placa>()?.to_string(),
            Self::Renavam => text.parse::<Renavam>()?.to_string(),
            Self::Chassi => text.parse::<Chassi>()?.to_string(),
            Self::ProprietarioDocumento => text.parse::<Documento>()?.to_string(),
            Self::Uf => UFS.into_iter().find(|uf| uf.eq_ignore_ascii_case(text)).ok_or(Code::UfUnknown)?.to_owned(),
            Self::Exercicio | Self::AnoFabricacao | Self::AnoModelo => number(text, 1900..=2199, Code::YearFormat)?,
            Self::Eixos => number(text, 1..=30, Code::EixosFormat)?,
            Self::PbtKg | Self::CmtKg | Self::CapacidadeKg => kilograms(text)?.to_string(),
            Self::Telefone => phone(text)?,
            Self::MarcaModelo
            | Self::Especie
            | Self::Tipo
            | Self::Categoria
            | Self::Carroceria
            | Self::Cor
            | Self::Combustivel
            | Self::Motor
            | Self::ProprietarioNome => free_text(text)?,
        }))
    }

    /// The reverse of [`Field::read`].
    pub(crate) fn show(self, stored: &str) -> String {
        match stored.parse::<u32>() {
            Ok(kg) if self.is_weight() => (f64::from(kg) / 1000.0).to_string().replace('.', ","),
            _ => stored.to_owned(),
        }
    }
}

fn number(text: &str, range: std::ops::RangeInclusive<u32>, code: Code) -> Result<String> {
    Ok(text.parse().ok().filter(|n| range.contains(n)).ok_or(code)?.to_string())
}

fn kilograms(tonnes: &str) -> Result<u32> {
    let (whole, fraction) = tonnes.split_once(['.', ',']).unwrap_or((tonnes, ""));
    let plain = fraction.len() <= 3 && whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit());
    let kg = format!("{whole}{fraction:0<3}").parse().ok().filter(|_| plain && !whole.is_empty());
    Ok(kg.filter(|kg| *kg <= MAX_KG).ok_or(Code::WeightFormat)?)
}

fn phone(text: &str) -> Result<String> {
    let count = text.chars().filter(char::is_ascii_digit).count();
    if !(10..=13).contains(&count) || !text.chars().all(|c| c.is_ascii_digit() || " +-().".contains(c)) {
        return Err(Code::TelefoneFormat.into());
    }
    free_text(text)
}

fn free_text(text: &str) -> Result<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = if text.is_ascii() { text } else { text.nfc().collect() };
    // XML cannot carry these, and U+FFFD marks a character that an earlier program destroyed.
    if let Some(c) = text.chars().find(|c| c.is_control() || matches!(c, '\u{FFFD}'..='\u{FFFF}')) {
        return Err(Code::StrayCharacter.with("character", c.escape_debug()));
    }
    if text.chars().count() > TEXT_CHARS {
        return Err(Code::TextTooLong.with("limit", TEXT_CHARS));
    }
    Ok(text)
}

/// Upper-case letters and digits without accents, for comparing words as people write them.
pub fn fold(text: &str) -> String {
    text.nfkd().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

/// Whether two names differ at most in case, in spacing, or in how their accents are encoded.
pub fn same_name(one: &str, other: &str) -> bool {
    let words =
        |name: &str| name.split_whitespace().map(|word| word.to_lowercase().nfc().collect()).collect::<Vec<String>>();
    words(one) == words(other)
}

/// What a person typed, by field name. Names other than a [`Field`]'s are a contract's extra values.
pub type VehicleForm = BTreeMap<String, String>;

/// What is wrong in a form, by field name.
pub type FieldProblems = BTreeMap<String, Problem>;

/// The three numbers by which a vehicle is recognised. Any one that matches makes two vehicles the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct VehicleId {
    pub placa: Placa,
    pub renavam: Option<Renavam>,
    pub chassi: Option<Chassi>,
}

impl VehicleId {
    /// The plate in Mercosul form, the RENAVAM and the chassi, as tables are searched by them.
    pub fn keys(&self) -> (String, Option<&str>, Option<&str>) {
        (self.placa.key(), self.renavam.as_ref().map(Renavam::as_str), self.chassi.as_ref().map(Chassi::as_str))
    }

    /// Whether the two are one vehicle, by any of their numbers.
    pub fn matches(&self, other: &Self) -> bool {
        self.placa.key() == other.placa.key()
            || (self.renavam.is_some() && self.renavam == other.renavam)
            || (self.chassi.is_some() && self.chassi == other.chassi)
    }

    /// As [`VehicleId::keys`], for a row that may name no vehicle.
    pub fn keys_of(vehicle: Option<&Self>) -> (Option<String>, Option<&str>, Option<&str>) {
        vehicle.map(Self::keys).map_or((None, None, None), |(placa, renavam, chassi)| (Some(placa), renavam, chassi))
    }
}

/// Valid fields, in stored form.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vehicle(BTreeMap<Field, String>);

impl Vehicle {
    /// Reads every field of a form that is valid, and says what is wrong with the others.
    pub fn read(form: &VehicleForm) -> (Self, FieldProblems) {
        let (mut vehicle, mut problems) = (Self::default(), FieldProblems::new());
        for (name, text) in form {
            let outcome = match name.parse() {
                Ok(field) => vehicle.set(field, text),
                Err(_) => free_text(text).map(drop),
            };
            problems.extend(outcome.err().map(|problem| (name.clone(), problem)));
        }
        (vehicle, problems)
    }

    /// Picks the vehicle's fields out of values that [`Vehicle::values`] once gave.
    pub fn from_values(values: &Values) -> Self {
        Self(values.iter().filter_map(|(name, value)| Some((name.parse().ok()?, value.clone()))).collect())
    }

    /// Sets a field from text as the CRLV prints it.
    pub fn set(&mut self, field: Field, text: &str) -> Result<()> {
        self.0.extend(field.read(text)?.map(|value| (field, value)));
        Ok(())
    }

    pub fn get(&self, field: Field) -> Option<&str> {
        self.0.get(&field).map(String::as_str)
    }

    fn number(&self, field: Field) -> Option<i32> {
        self.get(field)?.parse().ok()
    }

    /// None without a plate.
    pub fn id(&self) -> Option<VehicleId> {
        Some(VehicleId {
            placa: self.get(Field::Placa)?.parse().ok()?,
            renavam: self.get(Field::Renavam).and_then(|text| text.parse().ok()),
            chassi: self.get(Field::Chassi).and_then(|text| text.parse().ok()),
        })
    }

    /// The fields that identify it, the plate first and in Mercosul form.
    pub fn keys(&self) -> Vec<(Field, String)> {
        let key = |field| {
            self.get(field)
                .map(|text| (field, if field == Field::Placa { Placa::key_of(text) } else { text.to_owned() }))
        };
        [Field::Placa, Field::Renavam, Field::Chassi].into_iter().filter_map(key).collect()
    }

    /// The fields that both have, with different values.
    pub fn disagreements(&self, other: &Self) -> impl Iterator<Item = Field> {
        self.0
            .iter()
            .filter(|(field, value)| other.0.get(field).is_some_and(|theirs| theirs != *value))
            .map(|(field, _)| *field)
    }

    /// Its fields, where `newer` does not have them.
    #[must_use]
    pub fn under(mut self, newer: Self) -> Self {
        self.0.extend(newer.0);
        self
    }

    /// As [`Vehicle::under`], for a later word on it: nothing of a former owner stays.
    #[must_use]
    pub fn updated_by(mut self, newer: Self) -> Self {
        if self.owner_differs(&newer) {
            self.0.retain(|field, _| !Field::OWNERS.contains(field));
        }
        self.under(newer)
    }

    /// Takes each field of `common` that neither it nor what is `known` of it has. One owner's name never joins another's number.
    pub fn fill_gaps(&mut self, common: &Self, known: &Self) {
        let has_another_owner = self.owner_differs(common) || known.owner_differs(common);
        for (field, value) in &common.0 {
            let is_of_owner = matches!(field, Field::ProprietarioNome | Field::ProprietarioDocumento);
            if !(known.0.contains_key(field) || (is_of_owner && has_another_owner)) {
                self.0.entry(*field).or_insert_with(|| value.clone());
            }
        }
    }

    /// Takes `other`'s values for its numbers, and for the fields that it has.
    pub fn mend_from(&mut self, other: &Self) {
        let is_taken =
            |field: &Field| self.0.contains_key(field) || *field == Field::Placa || Field::NUMBERS.contains(field);
        let taken: Vec<_> = other.0.clone().into_iter().filter(|(field, _)| is_taken(field)).collect();
        self.0.extend(taken);
    }

    /// Its plate in Mercosul form, or nothing.
    pub fn plate_key(&self) -> String {
        self.get(Field::Placa).map(Placa::key_of).unwrap_or_default()
    }

    /// Whether both name an owner, and nothing shows that it is the same one.
    pub fn owner_differs(&self, other: &Self) -> bool {
        let both = |field| self.get(field).zip(other.get(field));
        let names_owner = |vehicle: &Self| {
            vehicle.get(Field::ProprietarioNome).or(vehicle.get(Field::ProprietarioDocumento)).is_some()
        };
        match (both(Field::ProprietarioDocumento), both(Field::ProprietarioNome)) {
            (Some((ours, theirs)), _) => ours != theirs,
            (None, Some((ours, theirs))) => fold(ours) != fold(theirs),
            (None, None) => names_owner(self) && names_owner(other),
        }
    }

    /// Whether the two plates are the same, in either form.
    pub fn has_plate_of(&self, other: &Self) -> bool {
        self.get(Field::Placa).map(Placa::key_of) == other.get(Field::Placa).map(Placa::key_of)
    }

    pub fn numbers_differ(&self, other: &Self) -> bool {
        self.disagreements(other).any(|field| Field::NUMBERS.contains(&field))
    }

    pub fn fields(&self) -> &BTreeMap<Field, String> {
        &self.0
    }

    pub fn values(&self) -> Values {
        self.0.iter().map(|(field, value)| (field.to_string(), value.clone())).collect()
    }

    pub fn form(&self) -> VehicleForm {
        self.0.iter().map(|(field, value)| (field.to_string(), field.show(value))).collect()
    }

    /// What is lawful but more often a mistake. A technician may confirm it against the document.
    pub fn warnings(&self, this_year: i32) -> FieldProblems {
        let chassi = self.get(Field::Chassi).and_then(|text| text.parse::<Chassi>().ok()?.check_standard().err());
        let (pbt, made) = (self.number(Field::PbtKg), self.number(Field::AnoFabricacao));
        let outside =
            |field, range: std::ops::RangeInclusive<i32>| self.number(field).is_some_and(|n| !range.contains(&n));
        // Tipo decides: espécie CARGA includes motorcycles and leaves out tractor units.
        let cargo = |tipo: String| CARGO_TYPES.iter().any(|word| tipo.contains(word));
        let checks = [
            (Field::PbtKg, outside(Field::PbtKg, 500..=74_000), Code::WeightImplausible),
            (Field::CmtKg, outside(Field::CmtKg, 0..=250_000), Code::WeightImplausible),
            (Field::CapacidadeKg, outside(Field::CapacidadeKg, 0..=pbt.unwrap_or(74_000)), Code::WeightImplausible),
            // Licensing runs through the year, so last year's document is still the current one for many.
            (Field::Exercicio, outside(Field::Exercicio, this_year - 1..=this_year + 1), Code::ExercicioStale),
            (Field::AnoFabricacao, outside(Field::AnoFabricacao, 0..=this_year), Code::YearImplausible),
            (Field::AnoModelo, made.is_some_and(|y| outside(Field::AnoModelo, y - 1..=y + 1)), Code::YearImplausible),
            (Field::Tipo, self.get(Field::Tipo).is_some_and(|tipo| !cargo(fold(tipo))), Code::NotForCargo),
        ];
        let failed = checks.into_iter().filter(|(_, failed, _)| *failed).map(|(field, _, code)| (field, code.into()));
        failed
            .chain(chassi.map(|problem| (Field::Chassi, problem)))
            .map(|(f, problem)| (f.to_string(), problem))
            .collect()
    }
}

impl From<&VehicleId> for Vehicle {
    fn from(id: &VehicleId) -> Self {
        let (_, renavam, chassi) = id.keys();
        let fields = [(Field::Placa, Some(id.placa.as_str())), (Field::Renavam, renavam), (Field::Chassi, chassi)];
        Self(fields.into_iter().filter_map(|(field, text)| Some((field, text?.to_owned()))).collect())
    }
}

impl From<Placa> for VehicleId {
    fn from(placa: Placa) -> Self {
        Self { placa, renavam: None, chassi: None }
    }
}

/// The CRLV's fields, for scripts: identifiers as text, counts and weights as numbers, and null where empty.
impl Serialize for Vehicle {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for field in Field::iter().filter(|field| *field != Field::Telefone) {
            match field.is_number() {
                true => map.serialize_entry(&field, &self.number(field))?,
                false => map.serialize_entry(&field, &self.get(field))?,
            }
        }
        map.end()
    }
}
