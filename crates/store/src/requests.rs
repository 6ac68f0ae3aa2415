//! Questions about requests, for the sender and for people.

use std::{collections::BTreeMap, ops::Range};

use domain::{
    Code, Operation, Request, RequestId, Result, Seq, Tid,
    request::{State, Step},
};
use jiff::Timestamp;
use rusqlite::Params;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::sql::{Page, Reader, from_json, milliseconds};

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
            Self::Attention => "INDEXED BY requests_open WHERE open AND (stuck OR opened_at < ?1)",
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
        self.open_where("state = ?1 OR due > ?2", (<&str>::from(State::Sending), now.as_millisecond()))
    }

    /// The open requests made after the event `after` that are dated, or whose installations are, outside a period.
    pub fn opened_outside(&self, after: Seq, period: &Range<Timestamp>) -> Result<Vec<Request>> {
        let (from, to) = milliseconds(period);
        let condition = "id > ?1 AND (opened_at < ?2 OR opened_at >= ?3 OR id IN
                         (SELECT doc ->> 'binding' FROM installations WHERE id > ?1 AND (fitted_at < ?2 OR fitted_at >= ?3)))";
        self.open_where(condition, (after, from, to))
    }

    /// The latest request about a tag that has had one.
    pub fn latest_request(&self, tid: &Tid) -> Result<Request> {
        self.request(self.known_tag(tid)?.request.ok_or(Code::TagMovedOn)?)
    }

    /// The bindings that wait for this tag to be cancelled.
    pub fn waiting_for(&self, tid: &Tid) -> Result<Vec<Request>> {
        self.docs("SELECT doc FROM requests WHERE after_tag = ?1 ORDER BY id", [tid.as_str()])
    }

    /// The other half of a request's replacement, while the binding has not been sent.
    pub fn partner(&self, request: &Request) -> Result<Option<Request>> {
        let other = match (request.opening.operation, request.tid(), &request.opening.replaces) {
            _ if !request.paired || !request.is_open() => None,
            (Operation::Cancel, Some(tid), _) => self.waiting_for(tid)?.into_iter().find(|binding| binding.paired),
            (_, _, Some(old)) if request.is_unsent() => Some(self.latest_request(old)?),
            _ => None,
        };
        Ok(other.filter(|other| other.paired))
    }

    /// The open requests that lack no envelope, and hold one which `signer` did not make.
    pub fn signed_by_others(&self, signer: &str) -> Result<Vec<Request>> {
        let condition = "NOT unsigned AND json_valid(doc)
                         AND (doc ->> '$.change.signer' != ?1 OR doc ->> '$.question.signer' != ?1)";
        self.open_where(condition, [signer])
    }

    /// Passes over a damaged row, so that it keeps no other request from being sent.
    pub(crate) fn open_where(&self, condition: &str, params: impl Params) -> Result<Vec<Request>> {
        let sql = format!("SELECT doc FROM requests INDEXED BY requests_open WHERE open AND ({condition}) ORDER BY id");
        let rows =
            self.rows(&sql, params, |row| Ok(row.get_ref(0)?.as_str().ok().and_then(|doc| from_json(doc).ok())))?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// How many open requests are in each state.
    pub fn open_by_state(&self) -> Result<BTreeMap<State, i64>> {
        let sql = "SELECT state, count(*) FROM requests INDEXED BY requests_open WHERE open GROUP BY state";
        self.counts_by_state(sql, [])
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
                       OR EXISTS (SELECT * FROM requests INDEXED BY requests_open WHERE open AND state = ?1)";
        Ok(self.count(sql, [<&str>::from(State::Sending)])? == 1)
    }
}
