//! What a station knows of a vehicle. Its sources are kept apart, and none ever overwrites another.

use serde::{Deserialize, Serialize};

use crate::{Code, Field, FieldProblems, Problem, Seq, Vehicle, crlv::Signing};

/// Numbers a customer's list. The journal holds this and not the name, which may be a person's.
pub type FleetId = i64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A binding that the back office has not accepted, or whose tag is being cancelled.
    Attempt,
    List {
        name: String,
        id: FleetId,
    },
    Crlv(Option<Signing>),
    /// A binding that the back office accepted.
    Accepted,
}

impl Source {
    /// The list's name, if it is one.
    pub fn list(&self) -> Option<&str> {
        if let Self::List { name, .. } = self { Some(name) } else { None }
    }

    pub fn is_crlv(&self) -> bool {
        matches!(self, Self::Crlv(_))
    }
}

/// What a list has of a vehicle that only its customer cares for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnColumns {
    /// Each header and its cell, in the list's order.
    pub cells: Vec<(String, String)>,
    /// The one of them that the customer calls the vehicle by.
    pub number: Option<String>,
}

impl OwnColumns {
    /// The columns that `newer` does not have stay as they are.
    pub fn updated_by(mut self, newer: Self) -> Self {
        let is_replaced = |header: &String| newer.cells.iter().any(|(other, _)| other == header);
        self.cells.retain(|(header, _)| !is_replaced(header));
        let number = self.number.filter(|number| self.cells.iter().any(|(_, text)| text == number));
        Self { cells: [self.cells, newer.cells].concat(), number: newer.number.or(number) }
    }
}

/// One source's word on one vehicle.
#[derive(Clone, Debug)]
pub struct Known {
    pub source: Source,
    /// The place in the journal at which it was last told.
    pub as_of: Seq,
    pub vehicle: Vehicle,
}

impl Known {
    fn trust(&self) -> (u8, Seq) {
        let rank = match self.source {
            Source::Attempt => 0,
            Source::List { .. } => 1,
            Source::Crlv(_) => 2,
            Source::Accepted => 3,
        };
        (rank, self.as_of)
    }

    /// Each number of `vehicle` that this contradicts.
    pub fn contradictions(&self, vehicle: &Vehicle) -> Vec<(Field, Problem)> {
        let (source, list) = match &self.source {
            // An attempt says what someone typed, which proves nothing.
            Source::Attempt => return Vec::new(),
            Source::List { name, .. } => ("list", name.as_str()),
            Source::Crlv(_) => ("crlv", ""),
            Source::Accepted => ("binding", ""),
        };
        let placa = self.vehicle.get(Field::Placa).unwrap_or_default();
        let same_plate = self.vehicle.has_plate_of(vehicle);
        let mut found = Vec::new();
        for field in Field::NUMBERS {
            let Some((theirs, ours)) = self.vehicle.get(field).zip(vehicle.get(field)) else { continue };
            let problem = match (same_plate, theirs == ours) {
                (true, false) => Code::NumberDiffers.with("known", theirs),
                (false, true) => Code::NumberOfAnother.into(),
                _ => continue,
            };
            found.push((field, problem.with("placa", placa).with("source", source).with("list", list)));
        }
        found
    }
}

/// What any source contradicts in `vehicle`, by field. The most trusted source speaks for each.
pub fn contradictions(vehicle: &Vehicle, known: &[Known]) -> FieldProblems {
    let mut by_trust: Vec<_> = known.iter().collect();
    by_trust.sort_by_key(|known| known.trust());
    let found = by_trust.into_iter().flat_map(|known| known.contradictions(vehicle));
    found.map(|(field, problem)| (field.to_string(), problem)).collect()
}

/// Sorts one plate's sources into the vehicles that they describe, the most trusted first.
pub fn told_apart(mut known: Vec<Known>) -> Vec<Vec<Known>> {
    known.sort_by_key(|known| std::cmp::Reverse(known.trust()));
    let mut vehicles: Vec<Vec<Known>> = Vec::new();
    for next in known {
        let agrees = |sources: &Vec<Known>| sources.iter().all(|known| !known.vehicle.numbers_differ(&next.vehicle));
        match vehicles.iter().position(agrees) {
            Some(place) => vehicles[place].push(next),
            None if next.source == Source::Attempt && !vehicles.is_empty() => {}
            None => vehicles.push(vec![next]),
        }
    }
    vehicles
}

/// One vehicle from sources that agree on its numbers, the latest on top. An attempt only fills gaps.
pub fn merged(sources: &[Known]) -> Vehicle {
    let mut sources: Vec<_> = sources.iter().collect();
    sources.sort_by_key(|known| (known.source != Source::Attempt, known.as_of));
    sources.into_iter().fold(Vehicle::default(), |older, newer| older.updated_by(newer.vehicle.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vehicle(fields: &str) -> Vehicle {
        let pairs = fields.split(' ').map(|pair| pair.split_once('=').unwrap());
        let (vehicle, problems) = Vehicle::read(&pairs.map(|(name, text)| (name.into(), text.into())).collect());
        assert_eq!(problems, FieldProblems::new());
        vehicle
    }

    fn listed(as_of: Seq, fields: &str) -> Known {
        Known { source: Source::List { name: "Sul".into(), id: as_of }, as_of, vehicle: vehicle(fields) }
    }

    #[test]
    fn a_phone_stays_only_under_the_owner_that_it_came_with() {
        let old = "placa=ABC1234 proprietario_nome=ANA proprietario_documento=52998224725 telefone=41999990000";
        for (new, keeps_phone) in [
            ("proprietario_documento=11222333000181", false),
            ("proprietario_nome=BIA", false),
            ("proprietario_nome=ANA proprietario_documento=11222333000181", false),
            ("proprietario_nome=Ana", true),
            ("proprietario_nome=ANA-MARIA proprietario_documento=52998224725", true),
            ("cor=AZUL", true),
        ] {
            let merged = merged(&[listed(2, &format!("placa=ABC1C34 {new}")), listed(1, old)]);
            assert_eq!(merged.get(Field::Telefone).is_some(), keeps_phone, "{new}");
        }
    }

    #[test]
    fn a_source_that_names_another_vehicle_lends_it_no_field() {
        let crlv = Known { source: Source::Crlv(None), ..listed(1, "placa=ABC1234 renavam=12345678900") };
        let list = listed(2, "placa=ABC1234 renavam=00639884962 chassi=9BWZZZ377VT004251");
        let vehicles: Vec<_> =
            told_apart(vec![list.clone(), crlv.clone()]).iter().map(|sources| merged(sources)).collect();
        assert_eq!(vehicles, [crlv.vehicle, list.vehicle]);
    }

    #[test]
    fn a_plate_in_its_other_form_contradicts_nothing() {
        let known = [listed(1, "placa=ABC1234 renavam=12345678900")];
        let code = |fields| contradictions(&vehicle(fields), &known).get("renavam").map(|problem| problem.code);
        assert_eq!(code("placa=ABC1C34 renavam=12345678900"), None);
        assert_eq!(code("placa=ABC1C34 renavam=00639884962"), Some(Code::NumberDiffers));
        assert_eq!(code("placa=ABC1C43 renavam=12345678900"), Some(Code::NumberOfAnother));
    }
}
