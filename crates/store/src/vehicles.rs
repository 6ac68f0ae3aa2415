//! Customers' lists and CRLVs. They hold owners' data, so they stand beside the journal and not in it.

use domain::{
    Code, Field, FleetId, Placa, Result, Seq, Values, Vehicle, VehicleId, installation,
    known::{Known, OwnColumns, Source},
};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    apply::dispute_subject,
    file::CACHE_KIB,
    journal::Writer,
    listings::{KeptCrlv, words_of},
    sql::{Page, Reader, from_json, problem, to_json},
};

/// Takes a fleet's place in the row of a CRLV.
pub(crate) const CRLV: FleetId = 0;

/// Whether a live installation has the plate `?1`. The column `fitted` keeps the answer.
const FITTED: &str = "EXISTS (SELECT * FROM installations i WHERE i.placa = ?1 AND live)";

/// Whether the plate of the row `v` is in no list.
const UNLISTED: &str = "NOT EXISTS (SELECT * FROM listings l WHERE l.placa = v.placa AND l.fleet > 0)";

#[derive(Debug, Serialize, TS)]
pub struct FleetSummary {
    /// Empty for vehicles that came in no list.
    pub name: String,
    pub vehicles: i64,
    pub fitted: i64,
}

/// The plates that are in no list and have no live tag: of a CRLV, or of a tag that is refused or being cancelled.
fn unlisted_and_unfitted() -> String {
    format!(
        "SELECT placa FROM listings v WHERE fleet = {CRLV} AND fitted = 0 AND {UNLISTED}
         UNION SELECT placa FROM installations v INDEXED BY installations_troubled
         WHERE standing AND NOT live AND {UNLISTED} AND NOT {}",
        FITTED.replace("?1", "v.placa")
    )
}

impl Reader<'_> {
    pub fn fleet_id(&self, name: &str) -> Result<Option<FleetId>> {
        Ok(self.rows("SELECT id FROM fleets WHERE name = ?1", [name], |row| row.get(0))?.pop())
    }

    pub fn known_fleet(&self, name: &str) -> Result<FleetId> {
        self.fleet_id(name)?.ok_or_else(|| Code::FleetUnknown.with("name", name))
    }

    /// None once it has been removed.
    pub fn fleet_name(&self, id: FleetId) -> Result<Option<String>> {
        Ok(self.rows("SELECT name FROM fleets WHERE id = ?1", [id], |row| row.get(0))?.pop())
    }

    pub fn fleets(&self) -> Result<Vec<FleetSummary>> {
        let sql = "SELECT name, vehicles, fitted FROM fleets JOIN
                   (SELECT fleet AS id, count(*) AS vehicles, sum(fitted) AS fitted FROM listings WHERE fleet > 0 GROUP BY 1)
                   USING (id) ORDER BY name";
        let named = self.rows(sql, [], |row| {
            row.try_into().map(|(name, vehicles, fitted)| FleetSummary { name, vehicles, fitted })
        })?;
        // The rest grow with every installation, so they are found by subtraction.
        let live: i64 = self.tags_by_state()?.iter().filter(|(state, _)| state.is_live()).map(|(_, count)| count).sum();
        let listed = "SELECT count(DISTINCT placa) FROM listings WHERE fleet IN (SELECT id FROM fleets) AND fitted = 1";
        let fitted = live - self.count(listed, [])?;
        let vehicles = fitted + self.count(&format!("SELECT count(*) FROM ({})", unlisted_and_unfitted()), [])?;
        let rest = (vehicles > 0).then(|| FleetSummary { name: String::new(), vehicles, fitted });
        Ok(rest.into_iter().chain(named).collect())
    }

    pub(crate) fn mark_fitted(&self, placa: &str) -> Result<()> {
        // A reason for not fitting it does not outlast its being fitted.
        let sql =
            format!("UPDATE listings SET fitted = {FITTED}, unfitted = iif({FITTED}, NULL, unfitted) WHERE placa = ?1");
        self.run(&sql, [placa]).map(drop)
    }

    pub(crate) fn mark_all_fitted(&self) -> Result<()> {
        self.run(&format!("UPDATE listings SET fitted = {}", FITTED.replace("?1", "listings.placa")), []).map(drop)
    }

    fn plates(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Placa>> {
        self.rows(sql, params, |row| row.get::<_, String>(0))?.iter().map(|placa| placa.parse()).collect()
    }

    /// The plates of a fleet that have, or lack, a live tag. With no fleet, those that are in none.
    pub fn fleet_plates(&self, fleet: Option<FleetId>, fitted: bool, page: Page) -> Result<Vec<Placa>> {
        let plates = match (fleet, fitted) {
            (Some(fleet), _) => {
                format!("SELECT placa FROM listings WHERE fleet = {fleet} AND fitted = {}", u8::from(fitted))
            }
            (None, true) => {
                format!("SELECT placa FROM installations v WHERE placa IS NOT NULL AND live AND {UNLISTED}")
            }
            (None, false) => unlisted_and_unfitted(),
        };
        self.plates(&format!("{plates} ORDER BY placa LIMIT ?1 OFFSET ?2"), (page.limit, page.offset))
    }

    /// Plates that start with these letters and digits, in either form, or whose RENAVAM or chassi does, or a word of
    /// the customer's own columns.
    pub fn find_plates(&self, start: &str, limit: u32) -> Result<Vec<Placa>> {
        let mut branches = Vec::new();
        for table in ["listings", "installations"] {
            for (column, start) in [("placa", "?1"), ("renavam", "?2"), ("renavam", "?3"), ("chassi", "?2")] {
                branches.push(format!(
                    "SELECT * FROM (SELECT DISTINCT placa FROM {table} WHERE {column} >= {start} AND {column} < {start} || '~' LIMIT ?4)"
                ));
            }
        }
        let own = "SELECT DISTINCT placa FROM listings INDEXED BY listings_by_words WHERE words IS NOT NULL AND instr(words, '|' || ?2)";
        branches.push(format!("SELECT * FROM ({own} LIMIT ?4)"));
        let sql = format!("{} ORDER BY 1 LIMIT ?4", branches.join(" UNION "));
        self.plates(&sql, (Placa::key_of(start), start, format!("{start:0>11}"), limit))
    }

    /// Whether any list, CRLV or installation names a vehicle.
    pub fn knows_vehicles(&self) -> Result<bool> {
        Ok(self.count("SELECT EXISTS (SELECT * FROM listings) OR EXISTS (SELECT * FROM installations)", [])? == 1)
    }

    /// Whether a CRLV that may have been altered had this plate in Mercosul form, RENAVAM or chassi.
    pub fn is_disputed(&self, number: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM facts WHERE subject = ?1", [dispute_subject(number)])? > 0)
    }

    /// The word of each list and CRLV on a vehicle with any of this one's numbers, which need not include a plate.
    pub fn listings_of(&self, vehicle: &Vehicle) -> Result<Vec<Known>> {
        let sql = "SELECT fleet, name, as_of, signing, doc FROM listings LEFT JOIN fleets ON id = fleet
                   WHERE placa = ?1 OR renavam = ?2 OR chassi = ?3";
        let [renavam, chassi] = Field::NUMBERS.map(|field| vehicle.get(field));
        let numbers = (vehicle.get(Field::Placa).map(Placa::key_of), renavam, chassi);
        type Row = (FleetId, Option<String>, Seq, Option<String>, String);
        let rows: Vec<Row> = self.rows(sql, numbers, |row| row.try_into())?;
        let mut known = Vec::new();
        for (id, name, as_of, signing, doc) in rows {
            let source = match name {
                Some(name) => Source::List { name, id },
                // One that cannot be read proves nothing.
                None => Source::Crlv(signing.and_then(|signing| from_json(signing).ok())),
            };
            known.push(Known { source, as_of, vehicle: Vehicle::from_values(&from_json(doc)?) });
        }
        Ok(known)
    }

    /// Every source's word on a vehicle with this plate, RENAVAM or chassi.
    pub fn known(&self, vehicle: &VehicleId) -> Result<Vec<Known>> {
        let mut known = self.listings_of(&vehicle.into())?;
        for installation in self.installations_on(vehicle)? {
            let source = match installation.state {
                installation::State::Bound => Source::Accepted,
                state if state.is_standing() => Source::Attempt,
                _ => continue,
            };
            let binding = self.request(installation.binding)?;
            // The numbers outlast an erasure of the values.
            let values: Values = self.attached_json(&binding.opening.values)?;
            let vehicle = Vehicle::from(&installation.vehicle).under(Vehicle::from_values(&values));
            known.push(Known { source, as_of: binding.id, vehicle });
        }
        Ok(known)
    }
}

impl Writer<'_> {
    /// Gives the id of the fleet with this name, which is made if there is none.
    pub fn put_fleet(&self, name: &str) -> Result<FleetId> {
        if self.fleet_id(name)?.is_none() {
            self.run("INSERT INTO fleets (name) VALUES (?1)", [name])?;
        }
        self.known_fleet(name)
    }

    pub fn rename_fleet(&self, fleet: FleetId, name: &str) -> Result<()> {
        self.run("UPDATE fleets SET name = ?2 WHERE id = ?1", (fleet, name)).map(drop)
    }

    /// Puts each vehicle in the place of the fleet's own word on its plate. One that comes with none of the customer's
    /// columns keeps those that it had.
    pub fn put_listed<'v>(
        &self,
        fleet: FleetId,
        rows: impl Iterator<Item = (&'v Vehicle, &'v OwnColumns)>,
    ) -> Result<()> {
        let mut rows: Vec<_> = rows.map(|(vehicle, own)| (vehicle.plate_key(), vehicle, own)).collect();
        // In the table's own order, which SQLite inserts fastest. The other indexes are filled at random, in the cache.
        rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (as_of, now) = (self.last_seq()?, self.now().as_millisecond());
        let sql = format!(
            "INSERT INTO listings (placa, fleet, renavam, chassi, fitted, as_of, doc, own, words, changed_at)
             VALUES (?1, ?2, ?3, ?4, {FITTED}, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
             SET renavam = ?3, chassi = ?4, as_of = ?5, doc = ?6, own = coalesce(?7, own), words = coalesce(?8, words),
                 changed_at = ?9"
        );
        let mut statement = self.0.prepare_cached(&sql).map_err(problem)?;
        self.set_cache_kib(CACHE_KIB * 8)?;
        let stored = rows.iter().try_for_each(|(placa, vehicle, own)| {
            let [renavam, chassi] = Field::NUMBERS.map(|field| vehicle.get(field));
            let (own, words) = (!own.cells.is_empty()).then(|| (to_json(own), words_of(own))).unzip();
            statement
                .execute((placa, fleet, renavam, chassi, as_of, to_json(vehicle.fields()), own, words, now))
                .map(drop)
        });
        stored.map_err(problem).and(self.set_cache_kib(CACHE_KIB))
    }

    /// Puts each in the place of the last CRLV of its plate.
    pub fn put_crlvs(&self, crlvs: &[KeptCrlv]) -> Result<()> {
        let sql = format!(
            "REPLACE INTO listings (placa, fleet, renavam, chassi, fitted, as_of, doc, signing, picture)
             VALUES (?1, {CRLV}, ?2, ?3, {FITTED}, ?4, ?5, ?6, ?7)"
        );
        let as_of = self.last_seq()?;
        for KeptCrlv { vehicle, signing, picture } in crlvs {
            let [renavam, chassi] = Field::NUMBERS.map(|field| vehicle.get(field));
            let (signing, picture) = (signing.as_ref().map(to_json), picture.as_ref().map(to_json));
            self.run(&sql, (vehicle.plate_key(), renavam, chassi, as_of, to_json(vehicle.fields()), signing, picture))?;
        }
        Ok(())
    }

    pub fn forget_signatures_under(&self, key: &str) -> Result<()> {
        self.run("UPDATE listings SET signing = NULL WHERE signing ->> 'key' = ?1", [key]).map(drop)
    }

    /// Takes one vehicle, or all, out of a fleet. A CRLV goes with its last list. Gives how many were taken out.
    pub fn remove_vehicles(&self, fleet: Option<FleetId>, placa: Option<&Placa>) -> Result<usize> {
        let chosen = (fleet.unwrap_or(CRLV), placa.map(Placa::key));
        let sql = "DELETE FROM listings WHERE fleet = ?1 AND placa = coalesce(?2, placa) RETURNING placa";
        let removed: Vec<String> = self.rows(sql, chosen, |row| row.get(0))?;
        for placa in &removed {
            self.run(&format!("DELETE FROM listings AS v WHERE placa = ?1 AND {UNLISTED}"), [placa])?;
        }
        self.run("DELETE FROM fleets WHERE NOT EXISTS (SELECT * FROM listings WHERE fleet = id)", [])?;
        Ok(removed.len())
    }
}
