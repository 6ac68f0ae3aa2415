//! Each publisher's latest profile. The hub neither reads nor checks one: the stations do.

use domain::Result;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use crate::Hub;

#[derive(Deserialize)]
struct Published {
    text: String,
}

impl Hub {
    pub fn has_own_profile(&self, version: Timestamp) -> Result<bool> {
        let sql = "SELECT FROM profiles WHERE publisher = (SELECT my_origin()) AND version >= $1::timestamptz";
        Ok(self.run(sql, &[json!(version)])? > 0)
    }

    pub fn publish_profile(&self, version: Timestamp, text: &str) -> Result<()> {
        let sql = "INSERT INTO profiles (version, text) VALUES ($1::timestamptz, $2)
                   ON CONFLICT (publisher) DO UPDATE SET (version, text) = (excluded.version, excluded.text)
                   WHERE profiles.version < excluded.version RETURNING 1";
        self.run(sql, &[json!(version), json!(text)]).map(drop)
    }

    pub fn profile_after(&self, publisher: &str, version: Option<Timestamp>) -> Result<Option<String>> {
        let sql = "SELECT text FROM profiles WHERE publisher = $1 AND version > coalesce($2::timestamptz, '-infinity')";
        Ok(self.rows::<Published>(sql, &[json!(publisher), json!(version)])?.pop().map(|published| published.text))
    }
}
