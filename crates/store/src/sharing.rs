//! Questions that sending the journal to a hub asks.

use domain::{Request, Result, Seq, tag};

use crate::{Link, Reader};

impl Reader<'_> {
    /// Up to `limit` rows of the journal after `seq`, as they are stored.
    pub fn links_after(&self, seq: Seq, limit: u32) -> Result<Vec<Link>> {
        self.links("WHERE seq > ?1 ORDER BY seq LIMIT ?2", (seq, limit))
    }

    /// Empty where there is no such event.
    pub fn hash_at(&self, seq: Seq) -> Result<Vec<u8>> {
        Ok(self.rows("SELECT hash FROM events WHERE seq = ?1", [seq], |row| row.get(0))?.pop().unwrap_or_default())
    }

    pub fn last_seq(&self) -> Result<Seq> {
        self.count("SELECT coalesce(max(seq), 0) FROM events", [])
    }

    /// The stories whose latest event comes after one place, and no later than another.
    pub fn stories_ending_in(&self, after: Seq, last: Seq) -> Result<Vec<String>> {
        let sql = "SELECT story FROM events e WHERE seq > ?1 AND seq <= ?2 AND story IS NOT NULL
                   AND NOT EXISTS (SELECT * FROM stories WHERE story = e.story AND seq > e.seq)";
        self.rows(sql, [after, last], |row| row.get(0))
    }

    pub fn requests_of(&self, story: &str) -> Result<Vec<Request>> {
        self.docs("SELECT doc FROM events JOIN requests ON id = seq WHERE story = ?1 AND request IS NULL", [story])
    }

    /// The change in the count of ready tags, for each hour in which these events fall.
    pub fn ready_flows(&self, after: Seq, last: Seq) -> Result<Vec<(i64, i64)>> {
        let sql = "SELECT hour, change FROM flows
                   WHERE state = ?3 AND hour IN (SELECT at / 3600000 FROM events WHERE seq > ?1 AND seq <= ?2)";
        self.rows(sql, (after, last, <&str>::from(tag::State::Ready)), |row| row.try_into())
    }
}
