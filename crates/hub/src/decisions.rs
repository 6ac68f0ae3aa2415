//! Decisions on their way from a supervisor to the station that owns the request, and their answers.

use domain::{Problem, RequestId, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::Hub;

/// A request of another station.
#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "RemoteRequest")]
pub struct Target {
    pub station: String,
    pub id: RequestId,
    /// Its `since` as the person saw it. With none, as the hub has it now.
    #[ts(type = "string | null")]
    pub seen: Option<Timestamp>,
}

/// A decision that waits for this station.
#[derive(Deserialize)]
pub struct Order {
    pub id: String,
    pub request: RequestId,
    pub seen: Timestamp,
    pub decision: Value,
    pub note: Option<String>,
    pub author: Option<String>,
    pub posted_from: String,
}

/// A decision in a request's history.
#[derive(Deserialize)]
pub struct Decided {
    pub action: String,
    pub note: Option<String>,
    pub author: Option<String>,
    pub posted_at: Timestamp,
    pub answered_at: Option<Timestamp>,
    pub refusal: Option<Problem>,
}

impl Hub {
    /// Passes over a request that already has a decision on its way. Gives how many were posted.
    pub fn post(&self, targets: &[Target], decision: Value, note: Option<&str>, author: Option<&str>) -> Result<usize> {
        let sql = "INSERT INTO decisions (station, request, seen, decision, note, author)
                   SELECT s.id, t.id, seen, $2::json, $3, $4
                   FROM json_to_recordset($1::json) t (station text, id bigint, seen timestamptz)
                   JOIN stations s ON name = t.station ON CONFLICT DO NOTHING RETURNING 1";
        self.run(sql, &[json!(targets), decision, json!(note), json!(author)])
    }

    /// Gives up bindings of revoked stations, and frees their tags and vehicles. Gives how many it did.
    pub fn write_off(&self, targets: &[Target], note: Option<&str>, author: Option<&str>) -> Result<usize> {
        let sql =
            "SELECT FROM json_to_recordset($1::json) t (station text, id bigint) WHERE write_off(station, id, $2, $3)";
        self.run(sql, &[json!(targets), json!(note), json!(author)])
    }

    pub fn orders(&self) -> Result<Vec<Order>> {
        self.rows("SELECT * FROM decisions_for_me()", &[])
    }

    /// Each order's id, with why it was not carried out if it was not.
    pub fn answer(&self, answers: &[(String, Option<Problem>)]) -> Result<()> {
        let answers = answers.iter().map(|(id, refusal)| json!({ "id": id, "refusal": refusal })).collect();
        let sql = "UPDATE decisions d SET answered_at = now(), refusal = a.refusal
                   FROM json_to_recordset($1::json) a (id uuid, refusal json) WHERE d.id = a.id RETURNING 1";
        self.run(sql, &[answers]).map(drop)
    }

    pub fn decided(&self, station: &str, id: RequestId) -> Result<Vec<Decided>> {
        let sql = "SELECT decision ->> 'action' AS action, note, author, posted_at, answered_at, refusal FROM decisions
                   WHERE station = (SELECT id FROM stations WHERE name = $1) AND request = $2::bigint ORDER BY posted_at";
        self.rows(sql, &[json!(station), json!(id)])
    }
}
