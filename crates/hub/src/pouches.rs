//! The members' cards, and the pouches that wait for them. What is in either is the stations' own business.

use base64::prelude::{BASE64_STANDARD, Engine};
use domain::{Code, Context, Result};
use serde::Deserialize;
use serde_json::json;

use crate::{Health, Hub};

#[derive(Deserialize)]
pub struct Meeting {
    /// Stands for the list of members.
    pub digest: String,
    /// In the order of their enrolment. None if they are those of the digest that was given.
    pub members: Option<Vec<Fellow>>,
    pub has_pouches: bool,
}

/// Another station of the hub.
#[derive(Deserialize)]
pub struct Fellow {
    pub origin: String,
    pub name: String,
    /// None until it has published one.
    pub card: Option<String>,
    pub supervises: bool,
    pub revoked: bool,
}

#[derive(Deserialize)]
struct Waiting {
    id: i64,
    base64: String,
}

impl Hub {
    pub fn meet(&self, own_card: &str, health: &Health, known: Option<&str>) -> Result<Meeting> {
        self.row("SELECT * FROM meet($1, $2::json, $3)", &[json!(own_card), json!(health), json!(known)])
    }

    pub fn has_pouches(&self) -> Result<bool> {
        Ok(self.run("SELECT FROM pouches WHERE receiver = (SELECT my_origin()) LIMIT 1", &[])? > 0)
    }

    /// Whether one that this station posted has yet to be taken.
    pub fn holds_pouch_for(&self, receiver: &str) -> Result<bool> {
        Ok(self.run("SELECT FROM pouches WHERE receiver = $1 LIMIT 1", &[json!(receiver)])? > 0)
    }

    pub fn post_pouch(&self, receiver: &str, bytes: &[u8]) -> Result<()> {
        let sql = "INSERT INTO pouches (receiver, bytes) VALUES ($1, decode($2, 'base64')) RETURNING 1";
        self.run(sql, &[json!(receiver), json!(BASE64_STANDARD.encode(bytes))]).map(drop)
    }

    /// The oldest that waits for this station after the one numbered `after`, with its own number.
    pub fn next_pouch(&self, after: i64) -> Result<Option<(i64, Vec<u8>)>> {
        let sql = r"SELECT id, replace(encode(bytes, 'base64'), E'\n', '') AS base64 FROM pouches
                    WHERE id = (SELECT min(id) FROM pouches WHERE receiver = (SELECT my_origin()) AND id > $1::bigint)";
        let Some(Waiting { id, base64 }) = self.rows(sql, &[json!(after)])?.pop() else { return Ok(None) };
        Ok(Some((id, BASE64_STANDARD.decode(base64).context(Code::HubFailed)?)))
    }

    pub fn remove_pouch(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM pouches WHERE id = $1::bigint RETURNING 1", &[json!(id)]).map(drop)
    }
}
