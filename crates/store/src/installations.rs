//! Questions about installations.

use std::ops::Range;

use domain::{Code, FleetId, Installation, InstallationId, Result, Seq, Tid, VehicleId};
use jiff::Timestamp;

use crate::sql::{Page, Reader, milliseconds};

impl Reader<'_> {
    pub fn installation(&self, id: InstallationId) -> Result<Installation> {
        let found = self.doc("SELECT doc FROM installations WHERE id = ?1", [id])?;
        found.ok_or_else(|| Code::DataDamaged.because(format!("installation {id} is missing")))
    }

    /// All that name a vehicle by its plate, RENAVAM or chassi, and were not undone. The latest is first.
    pub fn installations_on(&self, vehicle: &VehicleId) -> Result<Vec<Installation>> {
        let sql = "SELECT doc FROM installations WHERE placa = ?1 OR renavam = ?2 OR chassi = ?3";
        let mut found: Vec<Installation> = self.docs(sql, vehicle.keys())?;
        found.sort_by_key(|installation| std::cmp::Reverse(installation.id));
        Ok(found)
    }

    /// Refuses a vehicle that has a live installation, other than that of the tag `except`.
    pub fn check_has_no_live_tag(&self, vehicle: &VehicleId, except: Option<&Tid>) -> Result<()> {
        let is_in_the_way = |other: &Installation| other.state.is_live() && Some(&other.tid) != except;
        match self.installations_on(vehicle)?.into_iter().find(is_in_the_way) {
            Some(other) => Err(Code::VehicleHasTag.with("tid", other.tid).with("placa", other.vehicle.placa)),
            None => Ok(()),
        }
    }

    /// How many count as work done in a period, by who fitted them.
    pub fn installations_by_technician(&self, period: &Range<Timestamp>) -> Result<Vec<(Option<String>, i64)>> {
        let sql = "SELECT fitted_by, count(*) FROM installations WHERE counts AND fitted_at >= ?1 AND fitted_at < ?2
                   GROUP BY 1";
        self.rows(sql, milliseconds(period), |row| row.try_into())
    }

    /// It reads every installation.
    pub fn live_installations_for(&self, fleet: FleetId) -> Result<Vec<Installation>> {
        self.docs("SELECT doc FROM installations WHERE live AND doc ->> 'fleet' = ?1", [fleet])
    }

    pub fn lacking_photos(&self, page: Page) -> Result<Vec<Installation>> {
        let sql = "SELECT doc FROM installations WHERE lacks_photo ORDER BY id LIMIT ?1 OFFSET ?2";
        self.docs(sql, (page.limit, page.offset))
    }

    pub fn count_lacking_photos(&self) -> Result<i64> {
        self.count("SELECT count(*) FROM installations WHERE lacks_photo", [])
    }

    /// The names of the pictures that later events attached to installations.
    pub fn files_attached_after(&self, seq: Seq) -> Result<Vec<String>> {
        let sql = "SELECT body ->> '$.change.exhibit.file' FROM events
                   WHERE seq > ?1 AND request IS NULL AND body ->> '$.change.exhibit.file' IS NOT NULL";
        self.rows(sql, [seq], |row| row.get(0))
    }

    pub fn count_fitted_since(&self, since: Timestamp) -> Result<i64> {
        self.count("SELECT count(*) FROM installations WHERE counts AND fitted_at >= ?1", [since.as_millisecond()])
    }

    /// Those that count as work done in a period, oldest first.
    pub fn fitted_in(&self, period: &Range<Timestamp>) -> Result<Vec<InstallationId>> {
        let sql =
            "SELECT id FROM installations WHERE counts AND fitted_at >= ?1 AND fitted_at < ?2 ORDER BY fitted_at, id";
        self.rows(sql, milliseconds(period), |row| row.get(0))
    }
}
