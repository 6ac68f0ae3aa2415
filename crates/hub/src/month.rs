//! A period's installations at all stations, each once.

use std::ops::Range;

use domain::{Authenticity, InstallationId, Result, installation::State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::Hub;

/// An installation as a report has it, but for its owner.
#[derive(Deserialize)]
pub struct Fitting {
    /// At the station that speaks for it.
    pub number: InstallationId,
    /// Where the tag was fitted, whichever station sent the binding.
    pub shop: String,
    pub fitted_at: Timestamp,
    pub fitted_by: Option<String>,
    pub fleet: Option<String>,
    pub state: State,
    pub confirmed_at: Option<Timestamp>,
    pub tid: String,
    pub identifier: Option<String>,
    pub replaces: Option<String>,
    pub placa: Option<String>,
    pub renavam: Option<String>,
    pub chassi: Option<String>,
    pub crlv: Option<Authenticity>,
}

/// A station that a report covers.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Covered {
    pub station: String,
    /// None for one that has never been heard from.
    #[ts(type = "string | null")]
    pub until: Option<Timestamp>,
}

impl Hub {
    /// Oldest first.
    pub fn fittings(&self, period: &Range<Timestamp>) -> Result<Vec<Fitting>> {
        let sql = "SELECT i.request AS number, shop, fitted_at, fitted_by, fleet, confirmed_at, tid, identifier, replaces,
                          i.placa, renavam, chassi, crlv,
                          CASE WHEN i.state = 'refused' THEN 'refused' WHEN i.state <> 'done' THEN 'pending'
                               WHEN t.state IN ('cancelling', 'cancelled', 'scrapped') THEN t.state ELSE 'bound' END AS state
                   FROM installations i LEFT JOIN tags t USING (tid, station)
                   WHERE fitted_at >= $1::timestamptz AND fitted_at < $2::timestamptz";
        let mut fittings: Vec<Fitting> = self.rows(sql, &[json!(period.start), json!(period.end)])?;
        fittings.sort_by(|a, b| (a.fitted_at, &a.tid).cmp(&(b.fitted_at, &b.tid)));
        Ok(fittings)
    }

    /// By name. A station that was revoked, and did not come back, is there if it was heard from since `start`.
    pub fn covered(&self, start: Timestamp) -> Result<Vec<Covered>> {
        let sql = "SELECT shop_of(name) AS station, max(heard_at) AS until FROM stations
                   WHERE access <> 'reports' AND (revoked_at IS NULL OR heard_at >= $1::timestamptz) GROUP BY 1 ORDER BY 1";
        self.rows(sql, &[json!(start)])
    }
}
