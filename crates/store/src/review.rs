//! Questions that a supervisor asks.

use std::ops::Range;

use domain::{Code, Context, Operation, Request, RequestId, Result, request::Concern};
use jiff::Timestamp;
use strum::IntoEnumIterator;

use crate::{Page, Reader, sql::to_json};

fn milliseconds(period: &Range<Timestamp>) -> (i64, i64) {
    (period.start.as_millisecond(), period.end.as_millisecond())
}

impl Reader<'_> {
    /// Every request that needs a person, oldest first.
    pub fn concerns(&self, overdue: Timestamp, unwritten: Timestamp) -> Result<Vec<(RequestId, Concern)>> {
        let sql = "SELECT id, concern FROM requests INDEXED BY requests_of_concern WHERE concern IS NOT NULL
                   UNION ALL SELECT id, 'overdue' FROM requests INDEXED BY requests_open WHERE open AND concern IS NULL AND opened_at < ?1
                   UNION ALL SELECT doc ->> 'request', 'unwritten' FROM tags WHERE state = 'granted' AND unixepoch(doc ->> 'since') < ?2
                   ORDER BY 1";
        let rows = self.rows(sql, (overdue.as_millisecond(), unwritten.as_second()), |row| row.try_into())?;
        rows.into_iter()
            .map(|(id, concern): (_, String)| Ok((id, concern.parse().context(Code::DataDamaged)?)))
            .collect()
    }

    /// Initialisations that wait for the back office, oldest first, and their number.
    pub fn pending_initialisations(&self, page: Page) -> Result<(Vec<Request>, i64)> {
        let from = "FROM requests INDEXED BY requests_open WHERE open AND operation = ?1 AND state IN ('queued', 'sending', 'polling')";
        let name = Operation::Initialise.name();
        let requests =
            self.docs(&format!("SELECT doc {from} ORDER BY id LIMIT ?2 OFFSET ?3"), (name, page.limit, page.offset))?;
        Ok((requests, self.count(&format!("SELECT count(*) {from}"), [name])?))
    }

    /// Bindings confirmed in a period and not given up, by who confirmed them.
    pub fn installations(&self, period: &Range<Timestamp>) -> Result<Vec<(Option<String>, i64)>> {
        let sql = "SELECT opened_by, count(*) FROM requests WHERE operation = ?3 AND opened_at >= ?1 AND opened_at < ?2
                   AND state NOT IN ('withdrawn', 'abandoned', 'refused') GROUP BY 1";
        let (from, to) = milliseconds(period);
        self.rows(sql, (from, to, Operation::Bind.name()), |row| row.try_into())
    }

    pub fn count_open(&self, opened: &Range<Timestamp>) -> Result<i64> {
        self.count(
            "SELECT count(*) FROM requests INDEXED BY requests_open WHERE open AND opened_at >= ?1 AND opened_at < ?2",
            milliseconds(opened),
        )
    }

    /// The back office's words for each kind of refusal, commonest first.
    pub fn refusals(&self, period: &Range<Timestamp>) -> Result<Vec<(Option<String>, i64)>> {
        let sql = "SELECT min(doc ->> '$.reason.args.reason'), count(*) FROM requests WHERE state = 'refused' AND opened_at >= ?1 AND opened_at < ?2
                   GROUP BY doc ->> '$.reason.args.result' ORDER BY 2 DESC";
        self.rows(sql, milliseconds(period), |row| row.try_into())
    }

    /// The ids of the requests opened in a period, oldest first.
    pub fn opened_in(&self, period: &Range<Timestamp>) -> Result<Vec<RequestId>> {
        // The index starts with the operation, so naming them all spares a scan.
        let sql = "SELECT id FROM requests INDEXED BY requests_by_age
                   WHERE operation IN (SELECT value FROM json_each(?3)) AND opened_at >= ?1 AND opened_at < ?2 ORDER BY id";
        let ((from, to), operations) =
            (milliseconds(period), Operation::iter().map(Operation::name).collect::<Vec<_>>());
        self.rows(sql, (from, to, to_json(&operations)), |row| row.get(0))
    }
}
