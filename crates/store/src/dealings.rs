//! Which tags each other station has a part in, and when their stories last changed.

use std::collections::HashMap;

use domain::{
    Entry, Event, Fact, FleetId, Request, Result, Seq, Tid,
    pouch::{Answered, Extent, Provenance},
    request::{Change, State},
    tag,
};
use jiff::Timestamp;

use crate::{Reader, apply::DISTRUSTED};

pub(crate) fn answer_subject(tid: &Tid, rest: &str) -> String {
    format!("answered {tid} {rest}")
}

/// The station that an event gives a part in its tag's story.
fn party_to(event: &Event) -> Option<(&str, Extent)> {
    match event {
        Event::Opened(opening) => match &opening.provenance {
            Some(Provenance::Received { from, .. }) => Some((from, Extent::Installation)),
            _ => None,
        },
        Event::Request { change: Change::HandedOver { peer: to }, .. } => Some((to, Extent::Installation)),
        Event::Tag { change: tag::Change::Consigned { peer: to, .. }, .. } => Some((to, Extent::Consignment)),
        _ => None,
    }
}

/// The sender's own steps are nothing to tell of.
fn is_routine(event: &Event) -> bool {
    use Change::{Deferred, Rescheduled, Returned, Sent, Signed, Unsigned};
    matches!(
        event,
        Event::Request {
            change: Signed { .. } | Unsigned | Sent | Returned { .. } | Deferred { .. } | Rescheduled { .. },
            ..
        }
    )
}

impl Reader<'_> {
    /// The part of `apply` that writes the table `dealings`.
    pub(crate) fn put_dealings(&self, entry: &Entry, story: Option<&str>) -> Result<()> {
        let deal = |tid: &str, peer: &str, extent: Extent| {
            let sql =
                "INSERT INTO dealings VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET seq = ?3, whole = whole OR ?4";
            self.run(sql, (tid, peer, entry.seq, extent == Extent::Installation)).map(drop)
        };
        match (&entry.event, story) {
            (Event::Station(Fact::Answered { tid, answer, extent }), _) => deal(tid.as_str(), &answer.from, *extent),
            (Event::Station(Fact::ToBeTold { to, tids, extent }), _) => {
                tids.iter().try_for_each(|tid| deal(tid.as_str(), to, *extent))
            }
            (event, Some(tid)) if !is_routine(event) => {
                self.run("UPDATE dealings SET seq = ?2 WHERE tid = ?1", (tid, entry.seq))?;
                party_to(event).map_or(Ok(()), |(peer, extent)| deal(tid, peer, extent))
            }
            _ => Ok(()),
        }
    }

    /// Up to `limit` tags whose stories changed after an event, each with its latest change, the earliest first.
    pub fn dealings_after(&self, peer: &str, seq: Seq, limit: usize) -> Result<Vec<(Tid, Seq)>> {
        let sql = "SELECT tid, seq FROM dealings WHERE peer = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3";
        let rows: Vec<(String, Seq)> = self.rows(sql, (peer, seq, limit as i64), |row| row.try_into())?;
        rows.into_iter().map(|(tid, seq)| Ok((tid.parse()?, seq))).collect()
    }

    /// How much of a tag's story a station is told, and when that last changed.
    pub fn dealing(&self, peer: &str, tid: &Tid) -> Result<Option<(Extent, Seq)>> {
        let sql = "SELECT whole, seq FROM dealings WHERE tid = ?1 AND peer = ?2";
        let row: Option<(bool, Seq)> = self.rows(sql, (tid.as_str(), peer), |row| row.try_into())?.pop();
        Ok(row.map(|(whole, seq)| (if whole { Extent::Installation } else { Extent::Consignment }, seq)))
    }

    /// The live tags on a fleet's vehicles whose installations a station is not yet told of.
    pub fn untold_in(&self, fleet: FleetId, peer: &str) -> Result<Vec<Tid>> {
        let sql = "SELECT i.doc ->> 'tid' AS tag FROM listings l CROSS JOIN installations i ON i.placa = l.placa
                   WHERE l.fleet = ?1 AND l.fitted = 1 AND i.live
                   AND NOT EXISTS (SELECT * FROM dealings WHERE tid = tag AND peer = ?2 AND whole)";
        self.rows(sql, (fleet, peer), |row| row.get::<_, String>(0))?.iter().map(|tid| tid.parse()).collect()
    }

    /// The plates and the tags of a fleet's installations that wait for their confirmation.
    pub fn pending_in(&self, fleet: FleetId) -> Result<Vec<(String, Tid)>> {
        let sql = "SELECT l.placa, i.doc ->> 'tid' FROM listings l CROSS JOIN installations i ON i.placa = l.placa
                   WHERE l.fleet = ?1 AND l.fitted = 1 AND i.live AND i.doc ->> 'confirmed_at' IS NULL";
        let rows: Vec<(String, String)> = self.rows(sql, [fleet], |row| row.try_into())?;
        rows.into_iter().map(|(plate, tid)| Ok((plate, tid.parse()?))).collect()
    }

    /// All that pouches brought about a tag and that no request stands for.
    pub fn answers_about(&self, tid: &Tid) -> Result<Vec<Answered>> {
        let sql = "SELECT doc -> 'answer' FROM facts WHERE subject >= ?1 AND subject < ?1 || '~'";
        self.docs(sql, [answer_subject(tid, "")])
    }

    /// The requests that wait for this station's answer.
    pub fn handed_to(&self, peer: &str) -> Result<Vec<Request>> {
        self.open_where("state = ?1 AND doc ->> '$.handover.to' = ?2", (<&str>::from(State::Handed), peer))
    }

    /// How many wait for each station.
    pub fn count_handed(&self) -> Result<HashMap<String, usize>> {
        let sql = "SELECT doc ->> '$.handover.to', count(*) FROM requests INDEXED BY requests_open
                   WHERE open AND state = ?1 GROUP BY 1";
        let counts =
            self.rows(sql, [<&str>::from(State::Handed)], |row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize)))?;
        Ok(counts.into_iter().collect())
    }

    /// The open requests that this station has yet to send, oldest first.
    pub fn yet_to_leave(&self) -> Result<Vec<Request>> {
        self.open_where("state IN (?1, ?2, ?3)", [State::Held, State::Queued, State::Exhausted].map(<&str>::from))
    }

    /// When the station last found that it had lost work. It cannot know what came in a pouch before that.
    pub fn distrusted_at(&self) -> Result<Option<Timestamp>> {
        Ok(match self.fact(DISTRUSTED)? {
            Some(Fact::Distrusted { at }) => Some(at),
            _ => None,
        })
    }
}
