//! Whether a data file is the one that the station last worked in, and what follows if it is not.

use std::collections::HashMap;

use domain::{
    Code, Event, Fact, Loss, Result, Seq, Tag,
    request::Change,
    tag::{self, State},
};
use jiff::Timestamp;

use crate::{
    Erasure, Note, Page, Reader, Store, Writer,
    apply::LOSS,
    marks::{Mark, Site},
};

/// The hashes of marks that the journal lacks, and whose loss it has recorded.
const ANSWERED: Note<Vec<String>> = Note::named("marks-answered");

/// Something that the journal lacks, or may lack.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub loss: Loss,
    /// Requests opened after this event are fully accounted for.
    pub before: Seq,
}

impl Gap {
    /// From the last event known to the latest of the marks that are unmet or, where nothing tells, to the present.
    pub fn at_end(last_known: Option<Timestamp>, unmet: &[&Mark], now: Timestamp) -> Self {
        let until = unmet.iter().map(|mark| mark.at).max().unwrap_or(now);
        Self { loss: Loss { from: last_known.unwrap_or(until).min(until), until }, before: Seq::MAX }
    }
}

impl Reader<'_> {
    /// The station's first id, which it is known by through every restore.
    pub fn origin(&self) -> Result<String> {
        let sql = "SELECT coalesce((SELECT station FROM events WHERE seq = 1), id) FROM station";
        Ok(self.rows(sql, [], |row| row.get(0))?.pop().ok_or(Code::DataDamaged)?)
    }

    /// Every id that the station has had.
    pub fn past_ids(&self) -> Result<Vec<String>> {
        self.rows("SELECT DISTINCT station FROM events UNION SELECT id FROM station", [], |row| row.get(0))
    }

    pub(crate) fn station_id(&self) -> Result<String> {
        Ok(self.rows("SELECT id FROM station", [], |row| row.get(0))?.pop().ok_or(Code::DataDamaged)?)
    }

    /// The lost work that no supervisor has dealt with yet.
    pub fn loss(&self) -> Result<Option<Loss>> {
        Ok(match self.fact(LOSS)? {
            Some(Fact::WorkLost(loss)) => Some(loss),
            _ => None,
        })
    }

    /// Those of the marks that tell of events which this journal lacks.
    pub(crate) fn unmet<'m>(&self, marks: &'m [Mark]) -> Result<Vec<&'m Mark>> {
        let mut unmet = Vec::new();
        for mark in marks {
            let is_met = hex::encode(self.hash_at(mark.seq)?) == mark.hash;
            if !is_met && !self.note(&ANSWERED)?.unwrap_or_default().contains(&mark.hash) {
                unmet.push(mark);
            }
        }
        Ok(unmet)
    }

    pub(crate) fn is_from_another_machine(&self, site: &Site) -> Result<bool> {
        Ok(self.machine()?.zip(site.machine()).is_some_and(|(known, present)| known != present))
    }

    fn machine(&self) -> Result<Option<String>> {
        Ok(self.rows("SELECT machine FROM station", [], |row| row.get::<_, Option<String>>(0))?.pop().flatten())
    }

    pub(crate) fn last_moment(&self) -> Result<Option<Timestamp>> {
        Ok(self.last_link()?.and_then(|link| Timestamp::from_millisecond(link.at).ok()))
    }

    pub(crate) fn mark(&self, site: &Site, origin: &str) -> Result<Option<Mark>> {
        let station = self.station_id()?;
        Ok(self.last_link()?.map(|link| Mark {
            origin: origin.to_owned(),
            station,
            folder: site.folder(),
            seq: link.seq,
            hash: hex::encode(link.hash),
            at: Timestamp::from_millisecond(link.at).unwrap_or_default(),
        }))
    }

    /// Stops a sender whose file mixes older pages with newer, where a request that was sent may seem unsent.
    pub fn check_queue_is_current(&self) -> Result<()> {
        let sql = "SELECT id, doc ->> 'head' FROM requests INDEXED BY requests_open
                   WHERE open AND (unsigned OR step IS NOT NULL) AND json_valid(doc) AND doc ->> 'head' >= id";
        let heads: HashMap<Seq, Seq> = self.rows(sql, [], |row| row.try_into())?.into_iter().collect();
        let Some(oldest) = heads.values().min() else { return Ok(()) };
        let sql = "SELECT seq, request FROM events NOT INDEXED WHERE seq > ?1";
        let later: Vec<(Seq, Option<Seq>)> = self.rows(sql, [oldest], |row| row.try_into())?;
        let is_unheard =
            |(seq, id): &(Seq, Option<Seq>)| id.and_then(|id| heads.get(&id)).is_some_and(|head| head < seq);
        if later.len() as Seq != self.last_seq()? - oldest || later.iter().any(is_unheard) {
            return Err(Code::DataDamaged.because("the queue is older than the journal"));
        }
        Ok(())
    }
}

impl Writer<'_> {
    /// Takes a new station id, since another file has events, or may have, under the same numbers.
    pub(crate) fn begin_anew(&mut self, site: &Site, marks: &[Mark], salvaged: i64) -> Result<()> {
        let sql = "UPDATE station SET id = lower(hex(randomblob(8))), machine = coalesce(?1, machine) RETURNING id";
        let id = self.rows(sql, [site.machine()], |row| row.get(0))?.pop();
        self.rename_station(id.ok_or(Code::DataDamaged)?);
        self.set_note(&ANSWERED, &marks.iter().map(|mark| mark.hash.clone()).collect())?;
        self.record(Event::Station(Fact::Restored { salvaged })).map(drop)
    }

    /// Doubts every change that may have left in the gap, and every ready tag that may have been fitted in it.
    ///
    /// Gives how many of each.
    pub(crate) fn distrust(&mut self, gap: Gap, is_surely_ready: impl Fn(&Tag) -> bool) -> Result<(usize, usize)> {
        self.record(Event::Station(Fact::WorkLost(gap.loss.and(self.loss()?))))?;
        self.record(Event::Station(Fact::Distrusted { at: self.now() }))?;
        let mut requests = self.open_requests()?;
        requests.retain(|request| request.may_have_left() && request.id <= gap.before);
        requests.iter().try_for_each(|request| self.change_request(request, Change::Restored).map(drop))?;
        let mut tags = self.tags(State::Ready, Page::ALL)?;
        tags.retain(|tag| !is_surely_ready(tag));
        tags.iter().try_for_each(|tag| self.change_tag(tag, tag::Change::Suspected).map(drop))?;
        Ok((requests.len(), tags.len()))
    }
}

impl Store {
    /// Takes up work in this file. One that went back in time, or comes from another machine, counts as restored.
    ///
    /// From here on, each commit moves the marks, and is refused if they are ahead of the file.
    pub fn settle(mut self, site: Site, now: Timestamp) -> Result<Self> {
        let former = self.station.clone();
        let marks = site.marks(&former);
        let is_in_order = |reader: &Reader| Ok(reader.unmet(&marks)?.is_empty() && reader.machine()? == site.machine());
        if !self.read(is_in_order)? {
            self.station = self.write(None, now, |writer| {
                let (unmet, has_moved) = (writer.unmet(&marks)?, writer.is_from_another_machine(&site)?);
                if has_moved || !unmet.is_empty() {
                    // The original may be going on still.
                    let gap = Gap::at_end(writer.last_moment()?, if has_moved { &[] } else { &unmet }, now);
                    writer.begin_anew(&site, &marks, 0)?;
                    writer.distrust(gap, |_| false)?;
                    writer.catch_up_on(&Erasure::all_at(&site, &writer.origin()?))?;
                    writer.account_for_emptied()?;
                }
                writer.run("UPDATE station SET machine = coalesce(?1, machine)", [site.machine()])?;
                writer.station_id()
            })?;
            self.forget_old_pages()?;
        }
        self.take_site(site, &[former])
    }

    /// `former` has the ids that the station may just have left.
    pub(crate) fn take_site(mut self, site: Site, former: &[String]) -> Result<Self> {
        let origin = self.read(|reader| reader.origin())?;
        if let Some(mark) = self.read(|reader| reader.mark(&site, &origin))? {
            former.iter().filter(|id| **id != mark.station).for_each(|id| site.retire(id, &mark));
            site.advance(&mark);
        }
        self.site = Some((site, origin));
        Ok(self)
    }

    pub fn sync_marks(&self) {
        self.site.iter().for_each(|(site, _)| site.sync(&self.station));
    }

    pub fn check_marks(&self) -> Result<()> {
        self.site.iter().try_for_each(|(site, _)| site.check(&self.station))
    }
}
