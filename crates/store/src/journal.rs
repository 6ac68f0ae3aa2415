//! Appending to the journal, and reading it back.

use std::{borrow::Cow, cell::Cell, ops::Deref};

use domain::{Code, Context, Entry, Event, Request, RequestId, Result, Seq, Tag, request, tag};
use jiff::Timestamp;
use openssl::sha::Sha256;
use rusqlite::{Params, params};

use crate::sql::{Reader, from_json, to_json};

/// The version of the JSON in `events.body`.
const EVENT_VERSION: i64 = 1;

/// A row of the journal, as stored.
pub struct Link {
    pub seq: Seq,
    pub station: String,
    pub at: i64,
    pub user: Option<String>,
    pub version: i64,
    pub body: String,
    pub hash: Vec<u8>,
    pub story: Option<String>,
}

impl Link {
    /// The hub's `extend_chain` computes the same.
    pub(crate) fn hash_after(&self, previous: &[u8]) -> Vec<u8> {
        let mut hasher = Sha256::new();
        hasher.update(previous);
        hasher.update(to_json(&(self.seq, &self.station, self.at, &self.user, self.version)).as_bytes());
        hasher.update(self.body.as_bytes());
        hasher.finish().to_vec()
    }

    pub(crate) fn entry(&self) -> Result<Entry> {
        let at = Timestamp::from_millisecond(self.at).context(Code::DataDamaged)?;
        Ok(Entry {
            seq: self.seq,
            station: self.station.clone(),
            at,
            by: self.user.clone(),
            event: from_json(&self.body)?,
        })
    }
}

impl Reader<'_> {
    pub(crate) fn links(&self, clause: &str, params: impl Params) -> Result<Vec<Link>> {
        let sql = format!("SELECT seq, station, at, user, version, body, hash, story FROM events {clause}");
        self.rows(&sql, params, |row| {
            let (seq, station, at, user, version, body, hash, story) = row.try_into()?;
            Ok(Link { seq, station, at, user, version, body, hash, story })
        })
    }

    pub(crate) fn append(&self, link: &Link) -> Result<()> {
        let row = params![link.seq, link.station, link.at, link.user, link.version, link.body, link.hash, link.story];
        self.run("INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)", row).map(drop)
    }

    /// Up to `limit` events after `seq`.
    pub fn entries_after(&self, seq: Seq, limit: u32) -> Result<Vec<Entry>> {
        self.links_after(seq, limit)?.iter().map(Link::entry).collect()
    }

    /// Goes through the whole journal, in memory that does not grow with it.
    pub(crate) fn each_link(&self, mut visit: impl FnMut(Link) -> Result<()>) -> Result<()> {
        const BATCH: u32 = 1000;
        let mut after = 0;
        loop {
            let links = self.links_after(after, BATCH)?;
            let Some(last) = links.last() else { return Ok(()) };
            after = last.seq;
            links.into_iter().try_for_each(&mut visit)?;
        }
    }

    pub(crate) fn last_link(&self) -> Result<Option<Link>> {
        Ok(self.links("ORDER BY seq DESC LIMIT 1", [])?.pop())
    }

    /// Every event of a story, oldest first: see [`Request::story`].
    pub fn history(&self, story: &str) -> Result<Vec<Entry>> {
        self.links("WHERE seq IN (SELECT seq FROM stories WHERE story = ?1) ORDER BY seq", [story])?
            .iter()
            .map(Link::entry)
            .collect()
    }
}

/// The journal keeps no more, and a replay must see the same time as the live change.
fn to_the_millisecond(time: Timestamp) -> Timestamp {
    Timestamp::from_millisecond(time.as_millisecond()).unwrap_or(time)
}

/// A transaction in which one person, or the program, changes things at one moment.
pub struct Writer<'a> {
    reader: Reader<'a>,
    station: Cow<'a, str>,
    by: Option<String>,
    now: Timestamp,
    /// The end of the chain, once this transaction has looked it up.
    last: Option<(Seq, Vec<u8>)>,
    /// A request read since the last event. The next event is usually about it, and parsing is most of a read.
    just_read: Cell<Option<Request>>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(reader: Reader<'a>, station: &'a str, by: Option<&'a str>, at: Timestamp) -> Self {
        let (by, now) = (by.map(str::to_owned), to_the_millisecond(at));
        Self { reader, station: station.into(), by, now, last: None, just_read: Cell::new(None) }
    }

    /// Records `change` under another station's person and time.
    pub fn as_of<T>(&mut self, by: String, at: Timestamp, change: impl FnOnce(&mut Self) -> T) -> T {
        let own = (self.by.replace(by), std::mem::replace(&mut self.now, to_the_millisecond(at)));
        let outcome = change(self);
        (self.by, self.now) = own;
        outcome
    }

    pub(crate) fn rename_station(&mut self, id: String) {
        self.station = id.into();
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn request(&self, id: RequestId) -> Result<Request> {
        self.reader.request(id).inspect(|request| self.just_read.set(Some(request.clone())))
    }

    pub(crate) fn has_recorded(&self) -> bool {
        self.last.is_some()
    }

    /// Applies `event` to the current-state tables and appends it to the journal.
    pub fn record(&mut self, event: Event) -> Result<Seq> {
        let (station, by) = (self.station.to_string(), self.by.clone());
        self.enter(to_json(&event), Entry { seq: 0, station, at: self.now, by, event })
    }

    /// The same for an entry with its own author and time. It takes the next number, and `body` is its event's JSON.
    pub(crate) fn enter(&mut self, body: String, mut entry: Entry) -> Result<Seq> {
        let (last_seq, last_hash) = match self.last.take() {
            Some(last) => last,
            None => self.last_link()?.map(|link| (link.seq, link.hash)).unwrap_or_default(),
        };
        entry.seq = last_seq + 1;
        let story = self.apply(&entry, self, self.just_read.take())?;
        let link = Link {
            seq: entry.seq,
            station: entry.station,
            at: entry.at.as_millisecond(),
            user: entry.by,
            version: EVENT_VERSION,
            body,
            hash: Vec::new(),
            story,
        };
        let hash = link.hash_after(&last_hash);
        self.append(&Link { hash: hash.clone(), ..link })?;
        self.last = Some((entry.seq, hash));
        Ok(entry.seq)
    }

    /// Runs `change`, and takes it back if it fails. A disk that fails ends the whole transaction.
    pub fn attempt<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        self.in_savepoint(change, Result::is_ok)
    }

    /// Gives what `change` would come to, and keeps none of it.
    pub fn rehearse<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.in_savepoint(change, |_| false)?
    }

    fn in_savepoint<T>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T>,
        is_kept: fn(&Result<T>) -> bool,
    ) -> Result<Result<T>> {
        self.run("SAVEPOINT attempt", [])?;
        let last = self.last.clone();
        let outcome = match change(self) {
            Err(problem) if matches!(problem.code, Code::DiskFull | Code::DiskFailed) => return Err(problem),
            outcome => outcome,
        };
        if !is_kept(&outcome) {
            self.run("ROLLBACK TO attempt", [])?;
            (self.last, self.just_read) = (last, Cell::new(None));
        }
        self.run("RELEASE attempt", []).map(|_| outcome)
    }

    /// Records a change that needs no reply or reason kept with it.
    pub fn change_request(&mut self, request: &Request, change: request::Change) -> Result<Seq> {
        self.record(Event::Request { id: request.id, follows: request.head, change, reply: None, note: None })
    }

    pub fn change_tag(&mut self, tag: &Tag, change: tag::Change) -> Result<Seq> {
        self.record(Event::Tag { tid: tag.tid.clone(), follows: tag.latest(), change })
    }
}
