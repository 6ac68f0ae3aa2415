//! Questions that a supervisor asks.

use std::ops::Range;

use domain::{
    Code, Context, Operation, Request, RequestId, Result,
    request::{Concern, State},
    tag,
};
use jiff::Timestamp;

use crate::sql::{Page, Reader, milliseconds};

impl Reader<'_> {
    /// Every request that needs a person, oldest first.
    pub fn concerns(&self, overdue: Timestamp, unwritten: Timestamp) -> Result<Vec<(RequestId, Concern)>> {
        let sql = "SELECT id, concern FROM requests INDEXED BY requests_of_concern WHERE concern IS NOT NULL";
        let mut concerns = Vec::new();
        for (id, name) in self.rows(sql, [], |row| <(RequestId, String)>::try_from(row))? {
            concerns.push((id, name.parse().context(Code::DataDamaged)?));
        }
        let sql = "SELECT id FROM requests INDEXED BY requests_open WHERE open AND concern IS NULL AND opened_at < ?1";
        concerns.extend(self.rows(sql, [overdue.as_millisecond()], |row| Ok((row.get(0)?, Concern::Overdue)))?);
        let sql = "SELECT doc ->> 'request' FROM tags WHERE state = ?1 AND unixepoch(doc ->> 'since') < ?2";
        let granted_before = (<&str>::from(tag::State::Granted), unwritten.as_second());
        concerns.extend(self.rows(sql, granted_before, |row| Ok((row.get(0)?, Concern::Unwritten)))?);
        concerns.sort_unstable();
        Ok(concerns)
    }

    /// Initialisations that wait for the back office, oldest first, and their number.
    pub fn pending_initialisations(&self, page: Page) -> Result<(Vec<Request>, i64)> {
        let from = "FROM requests INDEXED BY requests_open WHERE open AND operation = ?1 AND concern IS NULL";
        let name = Operation::Initialise.name();
        let requests =
            self.docs(&format!("SELECT doc {from} ORDER BY id LIMIT ?2 OFFSET ?3"), (name, page.limit, page.offset))?;
        Ok((requests, self.count(&format!("SELECT count(*) {from}"), [name])?))
    }

    /// When the oldest binding that has yet to reach the back office was asked for.
    pub fn oldest_unsent_binding(&self) -> Result<Option<Timestamp>> {
        let sql = "SELECT min(opened_at) FROM requests INDEXED BY requests_open
                   WHERE open AND operation = ?1 AND state IN (?2, ?3, ?4, ?5)";
        let [held, queued, handed, exhausted] =
            [State::Held, State::Queued, State::Handed, State::Exhausted].map(<&str>::from);
        let oldest = self
            .rows(sql, (Operation::Bind.name(), held, queued, handed, exhausted), |row| row.get::<_, Option<i64>>(0))?;
        Ok(oldest.into_iter().flatten().find_map(|at| Timestamp::from_millisecond(at).ok()))
    }

    pub fn count_open(&self, opened: &Range<Timestamp>) -> Result<i64> {
        self.count(
            "SELECT count(*) FROM requests INDEXED BY requests_open WHERE open AND opened_at >= ?1 AND opened_at < ?2",
            milliseconds(opened),
        )
    }

    /// The back office's words for each kind of refusal, commonest first.
    pub fn refusals(&self, period: &Range<Timestamp>) -> Result<Vec<(Option<String>, i64)>> {
        let sql =
            "SELECT min(id), count(*) FROM requests WHERE refusal IS NOT NULL AND opened_at >= ?1 AND opened_at < ?2
                   GROUP BY refusal ORDER BY 2 DESC";
        let words = |(id, count)| {
            let reason = self.request(id)?.reason.map(|reason| self.with_words(reason));
            Ok((reason.and_then(|mut reason| reason.args.remove("reason")), count))
        };
        self.rows(sql, milliseconds(period), |row| row.try_into())?.into_iter().map(words).collect()
    }

    /// The ids of the requests opened in a period, oldest first.
    pub fn opened_in(&self, period: &Range<Timestamp>) -> Result<Vec<RequestId>> {
        let sql =
            "SELECT id FROM requests INDEXED BY requests_by_age WHERE opened_at >= ?1 AND opened_at < ?2 ORDER BY id";
        self.rows(sql, milliseconds(period), |row| row.get(0))
    }
}
