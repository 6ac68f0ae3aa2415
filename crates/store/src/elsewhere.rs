//! What a hub has told of other stations' tags, for use offline.
//!
//! It is only a copy, and can be far larger than the journal. So it has a file of its own, which backups leave out.

use std::{cmp::Reverse, path::PathBuf};

use domain::{
    Placa, Result, Tag, TagRecord, Tid, Values, VehicleId,
    tag::{Image, Origin, State},
};
use jiff::Timestamp;
use rusqlite::{Connection, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use crate::{
    Reader, file,
    sql::{from_json, problem, to_json},
};

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA cache_size = -65536;
    CREATE TABLE IF NOT EXISTS place (source TEXT NOT NULL, stamp INTEGER NOT NULL) STRICT;
    -- The vehicle's numbers are set only while the tag is in use on it.
    CREATE TABLE IF NOT EXISTS tags (
        tid TEXT, station INTEGER, name TEXT, placa TEXT, renavam TEXT, chassi TEXT, doc TEXT, UNIQUE (tid, station)) STRICT;
    CREATE INDEX IF NOT EXISTS tags_by_ending ON tags (substr(tid, -6));
    CREATE INDEX IF NOT EXISTS tags_by_placa ON tags (placa) WHERE placa IS NOT NULL;
    CREATE INDEX IF NOT EXISTS tags_by_renavam ON tags (renavam) WHERE renavam IS NOT NULL;
    CREATE INDEX IF NOT EXISTS tags_by_chassi ON tags (chassi) WHERE chassi IS NOT NULL;";

/// All that one bench tells the others of a tag. It holds no password and names no owner.
#[derive(Clone, Serialize, Deserialize)]
pub struct SharedTag {
    pub state: State,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vehicle: Option<VehicleId>,
    /// Set while it can be fitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ready: Option<ReadyTag>,
    /// It is in the stock of a station that did not prepare it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    /// What a cancellation carries from the grant. It is set while the tag is bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Values>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fitted_at: Option<Timestamp>,
    /// Its installation is a copy of another station's, and so no second use of the tag.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub copied: bool,
}

/// What another station needs in order to fit a tag.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReadyTag {
    pub tid: Tid,
    pub identifier: Option<String>,
    pub image: Option<Image>,
    /// What the contract carries from the grant into the binding.
    pub carried: Values,
}

impl ReadyTag {
    pub fn of(reader: &Reader, tag: &Tag) -> Result<Self> {
        let Tag { tid, identifier, image, .. } = tag.clone();
        Ok(Self { tid, identifier, image, carried: reader.carried(tag)? })
    }
}

impl SharedTag {
    /// None for a tag that any station is free to initialise.
    pub fn of(reader: &Reader, record: &TagRecord) -> Result<Option<Self>> {
        let tag = &record.tag;
        let ready = tag.state.is_unused().then(|| ReadyTag::of(reader, tag));
        let adopted = tag.state == State::Ready && tag.origin == Origin::Imported;
        let shared = Self {
            adopted,
            state: tag.state,
            vehicle: record.vehicle().cloned(),
            ready: ready.transpose()?,
            carried: (tag.state == State::Bound).then(|| reader.carried(tag)).transpose()?,
            fitted_at: record.installation.as_ref().map(|installation| installation.fitted_at),
            copied: record.installation.as_ref().is_some_and(|installation| installation.provenance.is_some()),
        };
        Ok((!record.can_be_initialised()).then_some(shared))
    }

    /// Whether it has gone on a vehicle or been scrapped, which no other station's word can undo.
    pub fn is_used(&self) -> bool {
        !(matches!(self.state, State::Requested | State::Granted) || self.state.is_unused())
    }

    /// Of several stations' words on one tag, the greatest is the latest.
    fn progress(&self) -> impl Ord + use<> {
        let stage = [State::Bound, State::Cancelling, State::Cancelled].iter().position(|state| *state == self.state);
        (stage, self.is_used(), self.ready.is_some(), self.state == State::Ready, !self.copied)
    }
}

/// A change to one station's word on one tag.
pub struct News {
    pub stamp: i64,
    pub tid: String,
    pub station: i32,
    pub name: String,
    pub shared: Option<SharedTag>,
}

/// A tag as another station has it.
pub struct RemoteTag {
    pub station: String,
    pub tid: String,
    pub tag: SharedTag,
}

/// The file is opened for each use, so that any process can discard it.
pub struct Elsewhere(pub PathBuf);

impl Elsewhere {
    fn open(&self) -> Result<Connection> {
        let connection = file::connect(&self.0)?;
        connection.execute_batch(SCHEMA).map_err(problem).map(|()| connection)
    }

    pub fn discard(&self) {
        crate::Store::delete(&self.0);
    }

    /// The stamp of the last news from `source`. News from any other is dropped.
    pub fn stamp(&self, source: &str) -> Result<i64> {
        let place = Reader(&self.open()?).rows("SELECT source, stamp FROM place", [], |row| row.try_into())?.pop();
        match place as Option<(String, i64)> {
            Some((known, stamp)) if known == source => Ok(stamp),
            Some(_) => self
                .open()?
                .execute_batch("BEGIN; DELETE FROM tags; DELETE FROM place; COMMIT")
                .map_err(problem)
                .map(|()| 0),
            None => Ok(0),
        }
    }

    /// Passes over what another process has stored meanwhile.
    pub fn learn(&self, source: &str, news: &[News]) -> Result<()> {
        let mut connection = self.open()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(problem)?;
        let file = Reader(&transaction);
        let known = file.count("SELECT stamp FROM place", [])?;
        for News { tid, station, name, shared, .. } in news.iter().filter(|news| news.stamp > known) {
            let live = shared.as_ref().filter(|tag| tag.state.is_live() || tag.state == State::Refused);
            let (placa, renavam, chassi) = VehicleId::keys_of(live.and_then(|tag| tag.vehicle.as_ref()));
            let row = params![tid, station, name, placa, renavam, chassi, shared.as_ref().map(to_json)];
            file.run("REPLACE INTO tags VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", row)?;
        }
        let stamp = news.last().map_or(known, |last| last.stamp.max(known));
        file.run("REPLACE INTO place (rowid, source, stamp) VALUES (1, ?1, ?2)", (source, stamp))?;
        transaction.commit().map_err(problem)
    }

    /// For each tag that `tids` selects, the word of the station at which it has gone furthest.
    fn furthest(&self, tids: &str, params: impl rusqlite::Params) -> Result<Vec<RemoteTag>> {
        let sql = format!("SELECT name, tid, doc FROM tags WHERE doc IS NOT NULL AND tid IN ({tids})");
        let rows: Vec<(String, String, String)> = Reader(&self.open()?).rows(&sql, params, |row| row.try_into())?;
        let read = |(station, tid, doc)| Ok(RemoteTag { station, tid, tag: from_json::<SharedTag>(doc)? });
        let mut words = rows.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        words.sort_by_cached_key(|word| (word.tid.clone(), Reverse(word.tag.progress())));
        words.dedup_by(|later, first| later.tid == first.tid);
        Ok(words)
    }

    pub fn tag(&self, tid: &Tid) -> Result<Option<RemoteTag>> {
        Ok(self.furthest("?1", [tid.as_str()])?.pop())
    }

    /// The tags in use on a vehicle, by its plate, RENAVAM or chassi.
    pub fn tags_on(&self, vehicle: &VehicleId) -> Result<Vec<RemoteTag>> {
        let mut tags =
            self.furthest("SELECT tid FROM tags WHERE placa = ?1 OR renavam = ?2 OR chassi = ?3", vehicle.keys())?;
        tags.retain(|remote| !matches!(remote.tag.state, State::Cancelling | State::Cancelled));
        Ok(tags)
    }

    /// As [`Reader::find_tags`] and [`Reader::find_plates`] do, with up to `limit` for each kind of match.
    pub fn find(&self, start: &str, limit: u32) -> Result<Vec<RemoteTag>> {
        let starts = [("tid", "?2"), ("placa", "?1"), ("renavam", "?2"), ("renavam", "?3"), ("chassi", "?2")];
        let conditions = starts.map(|(column, start)| format!("{column} >= {start} AND {column} < {start} || '~'"));
        let conditions = conditions.into_iter().chain(["substr(tid, -6) = ?2".to_owned()]);
        let branches: Vec<_> =
            conditions.map(|it| format!("SELECT * FROM (SELECT tid FROM tags WHERE {it} LIMIT ?4)")).collect();
        self.furthest(&branches.join(" UNION ALL "), (Placa::key_of(start), start, format!("{start:0>11}"), limit))
    }
}
