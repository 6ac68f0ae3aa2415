//! Known vehicles and parked forms. They hold owners' data, so they stand beside the journal and not in it.

use domain::{Field, Placa, Result, Tag, Values, Vehicle, VehicleId};
use serde::{Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::{
    Page, Reader, Writer,
    file::CACHE_KIB,
    sql::{from_json, problem, to_json},
};

/// Whether a live tag names the plate `?1`. The column `fitted` keeps the answer.
const FITTED: &str = "EXISTS (SELECT * FROM tags t WHERE t.placa = ?1 AND t.state IN ('fitted', 'bound'))";

#[derive(Debug, Serialize, TS)]
pub struct FleetSummary {
    /// Empty for vehicles that came in no list.
    pub name: String,
    pub vehicles: i64,
    pub fitted: i64,
}

struct Row<'v> {
    placa: Option<String>,
    renavam: Option<&'v str>,
    chassi: Option<&'v str>,
    doc: String,
}

impl<'v> Row<'v> {
    fn of(vehicle: &'v Vehicle) -> Self {
        Self {
            placa: vehicle.get(Field::Placa).map(Placa::key_of),
            renavam: vehicle.get(Field::Renavam),
            chassi: vehicle.get(Field::Chassi),
            doc: to_json(vehicle.fields()),
        }
    }
}

impl Reader<'_> {
    fn vehicles(&self, clause: &str, params: impl rusqlite::Params) -> Result<Vec<Vehicle>> {
        Ok(self
            .docs::<Values>(&format!("SELECT doc FROM vehicles v {clause}"), params)?
            .iter()
            .map(Vehicle::from_values)
            .collect())
    }

    pub fn fleets(&self) -> Result<Vec<FleetSummary>> {
        let sql = "SELECT fleet, count(*), sum(fitted) FROM vehicles WHERE fleet > '' GROUP BY fleet";
        let named = self.rows(sql, [], |row| {
            row.try_into().map(|(name, vehicles, fitted)| FleetSummary { name, vehicles, fitted })
        })?;
        // The rest grow with every installation, so they are found by subtraction.
        let vehicles = self.count_vehicles()? - named.iter().map(|fleet| fleet.vehicles).sum::<i64>();
        let fitted = vehicles - self.count("SELECT count(*) FROM vehicles WHERE fleet = '' AND fitted = 0", [])?;
        let rest = (vehicles > 0).then(|| FleetSummary { name: String::new(), vehicles, fitted });
        Ok(rest.into_iter().chain(named).collect())
    }

    pub(crate) fn mark_fitted(&self, placa: &str) -> Result<()> {
        self.run(&format!("UPDATE vehicles SET fitted = {FITTED} WHERE placa = ?1"), [placa]).map(drop)
    }

    pub(crate) fn mark_all_fitted(&self) -> Result<()> {
        self.run(&format!("UPDATE vehicles SET fitted = {}", FITTED.replace("?1", "vehicles.placa")), []).map(drop)
    }

    /// A fleet's vehicles that have, or lack, a live tag.
    pub fn fleet(&self, name: &str, fitted: bool, page: Page) -> Result<Vec<Vehicle>> {
        self.vehicles(
            "WHERE fleet = ?1 AND fitted = ?2 ORDER BY placa LIMIT ?3 OFFSET ?4",
            (name, fitted, page.limit, page.offset),
        )
    }

    /// Vehicles whose plate, in either form, or whose RENAVAM or chassi starts with these letters and digits.
    pub fn find_vehicles(&self, start: &str, limit: u32) -> Result<Vec<Vehicle>> {
        let branch = |column, parameter| {
            format!(
                "SELECT * FROM (SELECT placa FROM vehicles WHERE {column} >= {parameter} AND {column} < {parameter} || '~' LIMIT ?4)"
            )
        };
        let branches =
            [branch("placa", "?1"), branch("renavam", "?2"), branch("renavam", "?3"), branch("chassi", "?2")]
                .join(" UNION ");
        let clause = format!("WHERE placa IN ({branches}) ORDER BY placa LIMIT ?4");
        self.vehicles(&clause, (Placa::key_of(start), start, format!("{start:0>11}"), limit))
    }

    /// Tags whose id starts with these hex digits, or ends with these six, which are the ones that screens stress.
    pub fn find_tags(&self, digits: &str, limit: u32) -> Result<Vec<Tag>> {
        self.docs(
            "SELECT doc FROM tags WHERE (tid >= ?1 AND tid < ?1 || '~') OR substr(tid, -6) = ?1 LIMIT ?2",
            (digits, limit),
        )
    }

    /// Every tag that names this plate, the latest first.
    pub fn tags_of(&self, placa: &Placa) -> Result<Vec<Tag>> {
        self.docs(
            "SELECT doc FROM tags WHERE placa = ?1 ORDER BY state IN ('fitted', 'bound') DESC, head DESC",
            [placa.key()],
        )
    }

    /// Which of a vehicle's numbers a known vehicle with another plate already has, and that plate.
    pub fn other_holder(&self, id: &VehicleId) -> Result<Option<(Field, String)>> {
        let sql = "SELECT renavam IS ?2, doc ->> 'placa' FROM vehicles WHERE (renavam = ?2 OR chassi = ?3) AND placa != ?1 LIMIT 1";
        let found = self.rows(sql, id.keys(), |row| row.try_into())?.pop();
        Ok(found.map(|(renavam, placa): (bool, String)| {
            (if renavam && id.renavam.is_some() { Field::Renavam } else { Field::Chassi }, placa)
        }))
    }

    pub fn count_vehicles(&self) -> Result<i64> {
        self.count("SELECT count(*) FROM vehicles", [])
    }

    /// Parked forms by their ids, the latest first.
    pub fn drafts<T: DeserializeOwned>(&self) -> Result<Vec<(String, T)>> {
        let rows = self.rows("SELECT id, doc FROM drafts ORDER BY saved_at DESC", [], |row| row.try_into())?;
        rows.into_iter().map(|(id, doc): (String, String)| Ok((id, from_json(doc)?))).collect()
    }
}

impl Writer<'_> {
    /// Adds a vehicle, or lays its fields over those known for its plate. It stays in its fleet.
    pub fn put_vehicle(&self, vehicle: &Vehicle) -> Result<()> {
        self.put_rows(&[Row::of(vehicle)], None)
    }

    /// The same for a whole list, whose vehicles all join the fleet `name`.
    pub fn put_fleet<'v>(&self, name: &str, vehicles: impl Iterator<Item = &'v Vehicle>) -> Result<()> {
        let mut rows: Vec<_> = vehicles.map(Row::of).collect();
        // In the table's own order, which SQLite inserts fastest. The other indexes are filled at random, in the cache.
        rows.sort_unstable_by(|a, b| a.placa.cmp(&b.placa));
        self.set_cache_kib(CACHE_KIB * 8)?;
        self.put_rows(&rows, Some(name)).and(self.set_cache_kib(CACHE_KIB))
    }

    fn put_rows(&self, rows: &[Row], fleet: Option<&str>) -> Result<()> {
        let sql = format!("INSERT INTO vehicles VALUES (?1, ?2, ?3, coalesce(?4, ''), ?5, {FITTED}) ON CONFLICT DO UPDATE SET
                   renavam = coalesce(?2, renavam), chassi = coalesce(?3, chassi), fleet = coalesce(?4, fleet), doc = json_patch(doc, ?5)");
        let mut put = self.0.prepare_cached(&sql).map_err(problem)?;
        rows.iter()
            .try_for_each(|row| put.execute((&row.placa, row.renavam, row.chassi, fleet, &row.doc)).map(drop))
            .map_err(problem)
    }

    /// Forgets this vehicle under any other plate that came in no list, and that no tag names.
    pub fn drop_mistyped(&self, id: &VehicleId) -> Result<()> {
        let sql = "DELETE FROM vehicles AS v WHERE (renavam = ?2 OR chassi = ?3) AND placa != ?1 AND +fleet = ''
                   AND NOT EXISTS (SELECT * FROM tags t WHERE t.placa = v.placa)";
        self.run(sql, id.keys()).map(drop)
    }

    /// With no `draft`, removes it.
    pub fn put_draft(&self, id: &str, draft: Option<&impl Serialize>) -> Result<()> {
        match draft {
            Some(draft) => {
                self.run("REPLACE INTO drafts VALUES (?1, ?2, ?3)", (id, self.now().as_millisecond(), to_json(draft)))
            }
            None => self.run("DELETE FROM drafts WHERE id = ?1", [id]),
        }
        .map(drop)
    }
}
