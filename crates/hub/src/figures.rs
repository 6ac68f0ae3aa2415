//! Counts over all stations, for the charts and the list of stations.

use std::ops::Range;

use domain::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::Hub;

#[derive(Deserialize)]
pub struct Totals {
    pub days: Vec<DayTotals>,
    pub ages: Vec<i64>,
    pub refusals: Vec<(Option<String>, i64)>,
}

#[derive(Deserialize)]
pub struct DayTotals {
    /// By station.
    pub installations: Vec<(Option<String>, i64)>,
    pub ready: i64,
}

#[derive(Serialize, Deserialize, TS)]
pub struct StationSummary {
    pub name: String,
    pub supervises: bool,
    #[ts(type = "string | null")]
    pub heard_at: Option<Timestamp>,
    /// When a copied or restored data folder last came with its credential.
    #[ts(type = "string | null")]
    pub copy_seen_at: Option<Timestamp>,
    pub events: i64,
    pub open: i64,
    pub ready: i64,
}

impl Hub {
    /// `days` follow one another. `ages` are the times, latest first, that part the open requests into steps.
    pub fn totals(&self, days: &[Range<Timestamp>], ages: &[Timestamp]) -> Result<Totals> {
        let sql = "
            WITH days AS (SELECT * FROM ROWS FROM (json_to_recordset($1::json) AS (start timestamptz, \"end\" timestamptz))
                          WITH ORDINALITY),
            live AS (SELECT id FROM stations WHERE revoked_at IS NULL),
            hours AS (SELECT greatest(hour, (SELECT extract(epoch FROM min(start))::bigint / 3600 FROM days)) AS hour,
                             sum(change) AS change
                      FROM stock WHERE station IN (TABLE live) GROUP BY 1),
            edges AS (SELECT value::timestamptz AS edge FROM json_array_elements_text($2::json)),
            steps AS (SELECT (SELECT count(*) FROM edges WHERE opened_at < edge) AS step, count(*) FROM requests
                      WHERE open AND station IN (TABLE live) GROUP BY 1)
            SELECT
                (SELECT json_agg(json_build_object(
                    'installations', (SELECT coalesce(json_agg(json_build_array(name, count)), '[]') FROM stations s JOIN (
                        SELECT station, count(*) FROM requests
                        WHERE operation = 'bind' AND opened_at >= start AND opened_at < \"end\"
                          AND (open OR state = 'done') GROUP BY station) c ON s.id = station),
                    'ready', (SELECT coalesce(sum(change), 0) FROM hours WHERE hour < extract(epoch FROM \"end\")::bigint / 3600)
                 ) ORDER BY ordinality) FROM days) AS days,
                (SELECT json_agg(coalesce(count, 0) ORDER BY step)
                 FROM generate_series(0, (SELECT count(*) FROM edges)) step LEFT JOIN steps USING (step)) AS ages,
                (SELECT coalesce(json_agg(json_build_array(refusal, count) ORDER BY count DESC), '[]') FROM (
                    SELECT min(refusal) AS refusal, count(*) FROM requests
                    WHERE state = 'refused' AND opened_at >= (SELECT min(start) FROM days)
                      AND opened_at < (SELECT max(\"end\") FROM days) GROUP BY result) r) AS refusals";
        self.row(sql, &[json!(days), json!(ages)])
    }

    /// Those that are not revoked: the longest silent first, then those in touch by name.
    pub fn stations(&self) -> Result<Vec<StationSummary>> {
        let sql = "SELECT name, access = 'supervision' AS supervises, heard_at, copy_seen_at, head AS events,
                          coalesce(open, 0) AS open, coalesce(ready, 0) AS ready
                   FROM stations
                   LEFT JOIN (SELECT station AS id, count(*) AS open FROM requests WHERE open GROUP BY 1) o USING (id)
                   LEFT JOIN (SELECT station AS id, count(*) AS ready FROM tags WHERE state = 'ready' GROUP BY 1) r USING (id)
                   WHERE revoked_at IS NULL AND access <> 'reports'
                   ORDER BY least(coalesce(heard_at, '-infinity'), now() - interval '5 minutes'), name";
        self.rows(sql, &[])
    }
}
