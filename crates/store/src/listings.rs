//! What a list or a CRLV has beside its vehicle: the customer's own columns, why it was not fitted, and its picture.

use std::collections::HashSet;

use domain::{
    Field, FleetId, Placa, Result, Seq, Values, Vehicle, crlv::Signing, exhibit::FileKey, fold, known::OwnColumns,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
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

/// A list's row, as it goes to another station that shares the list.
#[derive(Serialize, Deserialize)]
pub struct SharedListing {
    pub vehicle: Values,
    pub own: Option<OwnColumns>,
    pub unfitted: Option<String>,
    /// In Unix milliseconds.
    pub changed_at: i64,
    /// The vehicle's CRLV, and its signature if that was good.
    pub crlv: Option<(Values, Option<Signing>)>,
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

    /// The rows that have changed since an event.
    pub fn listings_after(&self, fleet: FleetId, seq: Seq) -> Result<Vec<SharedListing>> {
        let sql = "SELECT json_object('vehicle', json(doc), 'own', json(own), 'unfitted', unfitted, 'changed_at', changed_at,
                          'crlv', json((SELECT json_array(json(doc), json(signing)) FROM listings WHERE placa = l.placa AND fleet = ?3)))
                   FROM listings l WHERE fleet = ?1 AND as_of > ?2";
        self.docs(sql, (fleet, seq, CRLV))
    }

    pub fn fleet_changed_at(&self, fleet: FleetId) -> Result<Seq> {
        self.count("SELECT coalesce(max(as_of), 0) FROM listings WHERE fleet = ?1", [fleet])
    }

    /// Whether a row from another station is later than this one's own.
    pub fn is_news(&self, fleet: FleetId, row: &SharedListing) -> Result<bool> {
        let sql = "SELECT count(*) FROM listings WHERE placa = ?1 AND fleet = ?2 AND changed_at >= ?3";
        Ok(self.count(sql, (Vehicle::from_values(&row.vehicle).plate_key(), fleet, row.changed_at))? == 0)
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
        self.set_unfitted_at(fleet, &placa.key(), reason, self.now())
    }

    fn set_unfitted_at(&self, fleet: FleetId, plate: &str, reason: Option<&str>, at: Timestamp) -> Result<bool> {
        let sql = "UPDATE listings SET unfitted = iif(fitted, NULL, ?3), as_of = ?4, changed_at = ?5 WHERE placa = ?1 AND fleet = ?2";
        Ok(self.run(sql, (plate, fleet, reason, self.last_seq()?, at.as_millisecond()))? > 0)
    }

    /// A CRLV that was read here stays, with its picture.
    pub fn put_shared(&self, fleet: FleetId, rows: Vec<SharedListing>) -> Result<()> {
        let listed: Vec<_> =
            rows.iter().map(|row| (Vehicle::from_values(&row.vehicle), row.own.clone().unwrap_or_default())).collect();
        self.put_listed(fleet, listed.iter().map(|(vehicle, own)| (vehicle, own)))?;
        for (row, (vehicle, _)) in rows.into_iter().zip(&listed) {
            let (plate, at) = (vehicle.plate_key(), Timestamp::from_millisecond(row.changed_at).unwrap_or_default());
            self.set_unfitted_at(fleet, &plate, row.unfitted.as_deref(), at)?;
            let has_crlv =
                self.count("SELECT count(*) FROM listings WHERE placa = ?1 AND fleet = ?2", (&plate, CRLV))? > 0;
            if let Some((values, signing)) = row.crlv.filter(|_| !has_crlv) {
                self.put_crlvs(&[KeptCrlv { vehicle: Vehicle::from_values(&values), signing, picture: None }])?;
            }
        }
        Ok(())
    }
}
