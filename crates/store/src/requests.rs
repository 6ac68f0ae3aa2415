//! Questions about requests, for the sender and for people.

use std::collections::BTreeMap;

use domain::{Code, Operation, Request, RequestId, Result, request::Step};
use jiff::Timestamp;
use rusqlite::ToSql;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Page, Reader};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RequestFilter {
    /// Unsettled, or refused with nothing yet done about it. Oldest first.
    #[default]
    Open,
    /// Open, and stuck or overdue. Oldest first.
    Attention,
    /// Newest first.
    All,
}

impl RequestFilter {
    /// `?1` is the opening time before which a request is overdue.
    fn clause(self) -> &'static str {
        match self {
            Self::Open => "INDEXED BY requests_open WHERE open AND ?1 IS NOT NULL",
            Self::Attention => {
                "INDEXED BY requests_open WHERE open AND (concern NOT IN ('unverified', 'overridden') OR opened_at < ?1)"
            }
            Self::All => "WHERE ?1 IS NOT NULL",
        }
    }
}

impl Reader<'_> {
    pub fn request(&self, id: RequestId) -> Result<Request> {
        self.doc("SELECT doc FROM requests WHERE id = ?1", [id])?.ok_or_else(|| Code::RequestUnknown.with("id", id))
    }

    pub fn requests(&self, filter: RequestFilter, overdue: Timestamp, page: Page) -> Result<Vec<Request>> {
        let order = if filter == RequestFilter::All { "DESC" } else { "ASC" };
        let sql = format!("SELECT doc FROM requests {} ORDER BY id {order} LIMIT ?2 OFFSET ?3", filter.clause());
        self.docs(&sql, (overdue.as_millisecond(), page.limit, page.offset))
    }

    pub fn count_requests(&self, filter: RequestFilter, overdue: Timestamp) -> Result<i64> {
        match filter {
            // With no condition at all, SQLite counts by the page and not by the row.
            RequestFilter::All => self.count("SELECT count(*) FROM requests", []),
            _ => self.count(&format!("SELECT count(*) FROM requests {}", filter.clause()), [overdue.as_millisecond()]),
        }
    }

    pub fn open_requests(&self) -> Result<Vec<Request>> {
        self.requests(RequestFilter::Open, Timestamp::MIN, Page::ALL)
    }

    /// The requests that are on the wire, or are not due until after `now`.
    pub fn sending_or_waiting(&self, now: Timestamp) -> Result<Vec<Request>> {
        self.open_where("state = 'sending' OR due > ?1", now.as_millisecond())
    }

    /// The open requests that lack no envelope, and hold one which `signer` did not make.
    pub fn signed_by_others(&self, signer: &str) -> Result<Vec<Request>> {
        self.open_where(
            "NOT unsigned AND (doc ->> '$.change.signer' != ?1 OR doc ->> '$.question.signer' != ?1)",
            signer,
        )
    }

    fn open_where(&self, condition: &str, parameter: impl ToSql) -> Result<Vec<Request>> {
        let sql = format!("SELECT doc FROM requests INDEXED BY requests_open WHERE open AND ({condition}) ORDER BY id");
        self.docs(&sql, [parameter])
    }

    /// How many open requests are in each state, by the state's name.
    pub fn open_by_state(&self) -> Result<BTreeMap<String, i64>> {
        let sql = "SELECT state, count(*) FROM requests INDEXED BY requests_open WHERE open GROUP BY state";
        Ok(self.rows(sql, [], |row| row.try_into())?.into_iter().collect())
    }

    /// The oldest requests that lack a signature.
    pub fn unsigned(&self, limit: usize) -> Result<Vec<RequestId>> {
        self.rows("SELECT id FROM requests WHERE unsigned ORDER BY id LIMIT ?1", [limit as i64], |row| row.get(0))
    }

    /// The requests that have waited longest for `step`.
    pub fn due(&self, step: Step, now: Timestamp, limit: usize) -> Result<Vec<RequestId>> {
        let sql = "SELECT id FROM requests WHERE step = ?1 AND due <= ?2 ORDER BY due, id LIMIT ?3";
        self.rows(sql, (<&str>::from(step), now.as_millisecond(), limit as i64), |row| row.get(0))
    }

    /// The first time after `now` at which a request is due for `step`.
    pub fn next_due(&self, step: Step, now: Timestamp) -> Result<Option<Timestamp>> {
        let sql = "SELECT due FROM requests WHERE step = ?1 AND due > ?2 ORDER BY due LIMIT 1";
        let due = self.rows(sql, (<&str>::from(step), now.as_millisecond()), |row| row.get(0))?.pop();
        Ok(due.and_then(|due| Timestamp::from_millisecond(due).ok()))
    }

    /// Whether any request is on the wire, or is signed and will be sent with no help from a person.
    pub fn has_moving_requests(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT * FROM requests WHERE step IS NOT NULL)
                       OR EXISTS (SELECT * FROM requests INDEXED BY requests_open WHERE open AND state = 'sending')";
        Ok(self.count(sql, [])? == 1)
    }

    /// Requests opened since a time and not taken back.
    pub fn count_opened_since(&self, operation: Operation, since: Timestamp) -> Result<i64> {
        let sql = "SELECT count(*) FROM requests WHERE operation = ?1 AND opened_at >= ?2 AND state != 'withdrawn'";
        self.count(sql, (operation.name(), since.as_millisecond()))
    }
}
