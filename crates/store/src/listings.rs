//! What a list or a CRLV has beside its vehicle: the customer's own columns, why it was not fitted, and its picture.

use std::collections::HashSet;

use domain::{Field, FleetId, Placa, Result, Vehicle, crlv::Signing, exhibit::FileKey, fold, known::OwnColumns};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    journal::Writer,
    sql::{Reader, from_json},
    vehicles::CRLV,
};

/// One vehicle of one list.
pub struct Listing {
    pub placa: Placa,
    pub vehicle: Vehicle,
    pub own: OwnColumns,
    /// Why it was not fitted, as a person said.
    pub unfitted: Option<String>,
}

pub struct KeptCrlv {
    pub vehicle: Vehicle,
    pub signing: Option<Signing>,
    pub picture: Option<FileKey>,
}

#[derive(Serialize, TS)]
pub struct FleetProgress {
    pub vehicles: i64,
    pub fitted: i64,
    /// Not fitted, for a reason that was given.
    pub excused: i64,
}

/// The column `words`: the fleet number after `#`, and each cell after `|`, all folded.
pub(crate) fn words_of(own: &OwnColumns) -> String {
    let cells = own.cells.iter().flat_map(|(_, text)| {
        // A search finds a cell by its start, or by any of its words.
        let words = text.split(' ').skip(1).map(fold);
        [fold(text)].into_iter().chain(words)
    });
    let cells = cells.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("|");
    format!("#{}#|{cells}", own.number.as_deref().map(number_key).unwrap_or_default())
}

/// Spreadsheets drop a number's zeros, and people do too.
fn number_key(number: &str) -> String {
    let folded = fold(number);
    let digits = folded.trim_start_matches('0');
    if digits.is_empty() { folded } else { digits.to_owned() }
}

impl Reader<'_> {
    fn listings(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Listing>> {
        let sql = format!("SELECT placa, doc, own, unfitted FROM listings WHERE {condition} ORDER BY placa");
        let rows: Vec<(String, String, Option<String>, Option<String>)> =
            self.rows(&sql, params, |row| row.try_into())?;
        let listing = |(placa, doc, own, unfitted): (String, String, Option<String>, _)| {
            let own = own.and_then(|own| from_json(own).ok()).unwrap_or_default();
            Ok(Listing { placa: placa.parse()?, vehicle: Vehicle::from_values(&from_json(doc)?), own, unfitted })
        };
        rows.into_iter().map(listing).collect()
    }

    pub fn listings_in(&self, fleet: FleetId) -> Result<Vec<Listing>> {
        self.listings("fleet = ?1", [fleet])
    }

    pub fn listing(&self, fleet: FleetId, placa: &Placa) -> Result<Option<Listing>> {
        Ok(self.listings("placa = ?1 AND fleet = ?2", (placa.key(), fleet))?.pop())
    }

    pub fn fleet_progress(&self, fleet: FleetId) -> Result<FleetProgress> {
        let count = |condition: &str| {
            self.count(&format!("SELECT count(*) FROM listings WHERE fleet = ?1 {condition}"), [fleet])
        };
        Ok(FleetProgress {
            vehicles: count("")?,
            fitted: count("AND fitted = 1")?,
            excused: count("AND fitted = 0 AND unfitted IS NOT NULL")?,
        })
    }

    /// The plates that a customer calls by this number, each with its fleet.
    pub fn plates_numbered(&self, number: &str) -> Result<Vec<(FleetId, Placa)>> {
        let start = format!("#{}#", number_key(number));
        let sql = "SELECT fleet, placa FROM listings WHERE words >= ?1 AND words < ?1 || '~' AND ?1 != '##'";
        let rows: Vec<(FleetId, String)> = self.rows(sql, [start], |row| row.try_into())?;
        rows.into_iter().map(|(fleet, placa)| Ok((fleet, placa.parse()?))).collect()
    }

    /// The picture of the CRLV that was last read for this plate, with that CRLV's vehicle.
    pub fn crlv_picture(&self, vehicle: &Vehicle) -> Result<Option<(Vehicle, FileKey)>> {
        let sql = "SELECT doc, picture FROM listings WHERE placa = ?1 AND fleet = ?2 AND picture IS NOT NULL";
        let place = (vehicle.get(Field::Placa).map(Placa::key_of), CRLV);
        let Some((doc, picture)): Option<(String, String)> = self.rows(sql, place, |row| row.try_into())?.pop() else {
            return Ok(None);
        };
        Ok(from_json(picture)
            .ok()
            .zip(Some(Vehicle::from_values(&from_json(doc)?)))
            .map(|(key, vehicle)| (vehicle, key)))
    }

    pub fn crlv_picture_files(&self) -> Result<HashSet<String>> {
        let sql = "SELECT picture ->> 'file' FROM listings WHERE fleet = ?1 AND json_valid(picture)";
        Ok(self.rows(sql, [CRLV], |row| row.get(0))?.into_iter().collect())
    }
}

impl Writer<'_> {
    /// Says whether the fleet has that plate.
    pub fn set_unfitted(&self, fleet: FleetId, placa: &Placa, reason: Option<&str>) -> Result<bool> {
        let sql = "UPDATE listings SET unfitted = ?3 WHERE placa = ?1 AND fleet = ?2";
        Ok(self.run(sql, (placa.key(), fleet, reason))? > 0)
    }
}
