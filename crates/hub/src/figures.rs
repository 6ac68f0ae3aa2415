//! Counts over all stations, for the charts.

use std::ops::Range;

use domain::Result;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use crate::Hub;

#[derive(Deserialize)]
pub struct Totals {
    pub days: Vec<DayTotals>,
    pub ages: Vec<i64>,
    pub refusals: Vec<(Option<String>, i64)>,
}

#[derive(Deserialize)]
pub struct DayTotals {
    /// By shop or, for one shop, by technician.
    pub installations: Vec<(Option<String>, i64)>,
    pub ready: i64,
}

impl Hub {
    /// `days` follow one another. `ages` are the times, latest first, that part the open requests into steps.
    pub fn totals(&self, days: &[Range<Timestamp>], ages: &[Timestamp], shop: Option<&str>) -> Result<Totals> {
        let sql = "
            WITH days AS (SELECT * FROM ROWS FROM (json_to_recordset($1::json) AS (start timestamptz, \"end\" timestamptz))
                          WITH ORDINALITY),
            chosen AS (SELECT id, revoked_at FROM stations WHERE shop_of(name) = coalesce($3, shop_of(name))),
            live AS (SELECT id FROM chosen WHERE revoked_at IS NULL),
            hours AS (SELECT greatest(hour, (SELECT extract(epoch FROM min(start))::bigint / 3600 FROM days)) AS hour,
                             sum(change) AS change
                      FROM stock WHERE station IN (TABLE live) GROUP BY 1),
            edges AS (SELECT value::timestamptz AS edge FROM json_array_elements_text($2::json)),
            steps AS (SELECT (SELECT count(*) FROM edges WHERE opened_at < edge) AS step, count(*) FROM requests
                      WHERE open AND station IN (TABLE live) GROUP BY 1)
            SELECT
                (SELECT json_agg(json_build_object(
                    'installations', (SELECT coalesce(json_agg(json_build_array(name, count)), '[]') FROM (
                        SELECT CASE WHEN $3 IS NULL THEN shop ELSE fitted_by END AS name, count(*) FROM installations
                        WHERE fitted_at >= start AND fitted_at < \"end\" AND shop = coalesce($3, shop) GROUP BY 1) c),
                    'ready', (SELECT coalesce(sum(change), 0) FROM hours WHERE hour < extract(epoch FROM \"end\")::bigint / 3600)
                 ) ORDER BY ordinality) FROM days) AS days,
                (SELECT json_agg(coalesce(count, 0) ORDER BY step)
                 FROM generate_series(0, (SELECT count(*) FROM edges)) step LEFT JOIN steps USING (step)) AS ages,
                (SELECT coalesce(json_agg(json_build_array(refusal, count) ORDER BY count DESC), '[]') FROM (
                    SELECT min(refusal) AS refusal, count(*) FROM requests
                    WHERE state = 'refused' AND station IN (SELECT id FROM chosen) AND opened_at >= (SELECT min(start) FROM days)
                      AND opened_at < (SELECT max(\"end\") FROM days) GROUP BY result) r) AS refusals";
        self.row(sql, &[json!(days), json!(ages), json!(shop)])
    }
}
