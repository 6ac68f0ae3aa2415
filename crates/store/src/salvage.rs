//! Carrying all that a replaced file holds beyond a backup into that backup.
//!
//! Each event that its hash vouches for is applied again. The file's tables of current state are a second witness,
//! asked only where an event is missing.

use std::collections::{BTreeMap, HashMap};

use domain::{
    Attachment, Code, Entry, Event, Fact, Field, Loss, Operation, Problem, Request, RequestId, Result, Seq, Tid,
    Values,
    request::{Change, State},
    tag::{self, Origin},
};
use jiff::Timestamp;

use crate::{
    Link, Writer,
    continuity::Gap,
    seals::{SEALED, seal},
    sql::{from_json, to_json},
    wreck::{Rows, Wreck},
};

pub(crate) struct Salvage<'a, 'w> {
    writer: &'a mut Writer<'w>,
    old: &'a Wreck,
    /// The last event that the two files share.
    fork: Seq,
    backup_end: Seq,
    /// The old file's numbers, and their new ones. They differ where the backup has used them for something else.
    requests: HashMap<RequestId, RequestId>,
    attachments: HashMap<i64, i64>,
    /// The time of the last event that is accounted for.
    last_at: Timestamp,
    is_in_gap: bool,
    found: Found,
}

#[derive(Default)]
pub(crate) struct Found {
    pub events: i64,
    /// Spans all the events that are missing before the last one found.
    pub gap: Option<Gap>,
    /// The time of the last event found, unless the backup went further.
    pub last_at: Option<Timestamp>,
    /// The old file went its own way from before the backup's end.
    pub has_diverged: bool,
    /// The hash that the last event has in the old file, unless something may follow it.
    pub end: Option<Vec<u8>>,
}

/// The last event that the old file shares with the backup, or zero.
pub(crate) fn fork(writer: &Writer, old: &Wreck) -> Result<Seq> {
    for seq in (1..=writer.last_seq()?).rev() {
        if let Some(link) = old.link(seq)
            && link.hash == writer.hash_at(seq)?
        {
            return Ok(seq);
        }
    }
    Ok(0)
}

impl<'a, 'w> Salvage<'a, 'w> {
    /// `marked` is the last event that the old file is known to have had.
    pub fn run(writer: &'a mut Writer<'w>, old: &'a Wreck, fork: Seq, marked: Seq) -> Result<Found> {
        let mut salvage = Self {
            backup_end: writer.last_seq()?,
            last_at: writer.last_moment()?.unwrap_or(writer.now()),
            writer,
            old,
            fork,
            requests: HashMap::new(),
            attachments: HashMap::new(),
            is_in_gap: false,
            found: Found::default(),
        };
        salvage.take_events(old.end(marked.max(fork)))?;
        if salvage.is_in_gap || salvage.found.gap.is_some() {
            for request in salvage.writer.open_requests()? {
                salvage.catch_up(&request, false)?;
            }
        }
        // A file that is merely older than the backup has nothing to add.
        if fork == salvage.backup_end || salvage.found.events > 0 {
            salvage.take_side_tables()?;
        }
        Ok(Found { last_at: (!salvage.found.has_diverged).then_some(salvage.last_at), ..salvage.found })
    }

    fn take_events(&mut self, end: Seq) -> Result<()> {
        // The hash before this event, as it is stored and as it should be. One flipped bit spoils only one of them.
        let mut previous = vec![self.writer.hash_at(self.fork)?];
        self.found.end = previous.first().cloned();
        for seq in self.fork + 1..=end {
            let link = self.old.link(seq);
            let follows =
                |link: &&Link| previous.is_empty() || previous.iter().any(|hash| link.hash == link.hash_after(hash));
            let sound = link.as_ref().filter(follows).and_then(|link| Some((link, link.entry().ok()?)));
            self.found.end = sound.as_ref().map(|(link, _)| link.hash.clone());
            match sound {
                Some((link, entry)) => {
                    self.found.has_diverged |= seq <= self.backup_end;
                    self.take(link, entry)?;
                }
                None if seq <= self.backup_end && !self.found.has_diverged => {}
                None => self.take_from_state(seq)?,
            }
            let computed = link.iter().flat_map(|link| previous.first().map(|hash| link.hash_after(hash)));
            previous = link.iter().map(|link| link.hash.clone()).chain(computed).collect();
        }
        Ok(())
    }

    fn take(&mut self, link: &Link, entry: Entry) -> Result<()> {
        let at = entry.at;
        let was_taken = self.enter(entry, Some(&link.body))?;
        self.found.events += i64::from(was_taken);
        if std::mem::take(&mut self.is_in_gap) || !was_taken {
            let earlier = self.found.gap.map(|gap| gap.loss);
            let loss = Loss { from: self.last_at.min(at), until: at }.and(earlier);
            self.found.gap = Some(Gap { loss, before: self.writer.last_seq()? });
        }
        self.last_at = at;
        Ok(())
    }

    /// An event that cannot be read may have opened a request, which its row still tells of.
    fn take_from_state(&mut self, seq: Seq) -> Result<()> {
        self.is_in_gap = true;
        if let Some(Request { opening, opened_at: at, opened_by: by, .. }) = self.old.request(seq) {
            let entry =
                Entry { seq, station: self.writer.station_id()?, at, by, event: Event::Opened(Box::new(opening)) };
            self.found.events += i64::from(self.enter(entry, None)?);
        }
        Ok(())
    }

    /// Says whether the journal took it. `body` keeps the bytes, and so the hash, of an event that needs no change.
    fn enter(&mut self, mut entry: Entry, body: Option<&str>) -> Result<bool> {
        let (old_seq, original) = (entry.seq, entry.event.clone());
        if let Event::Opened(opening) = &entry.event {
            if self.writer.request(old_seq).is_ok_and(|known| known.opening.values.digest == opening.values.digest) {
                self.requests.insert(old_seq, old_seq);
                return Ok(true);
            }
            if let Some(tid) = opening.subject.tid() {
                self.clear_the_way(tid, opening.operation)?;
            }
            while self.writer.last_seq()? + 1 < old_seq {
                self.writer.record(Event::Station(Fact::Unreadable))?;
            }
        }
        if !self.bring_attachments(&mut entry.event)? || self.rebase(&mut entry.event).is_err() {
            return Ok(false);
        }
        let body = body.filter(|_| entry.event == original).map_or_else(|| to_json(&entry.event), str::to_owned);
        let seq = self.writer.attempt(|writer| writer.enter(body, entry))?.ok();
        if let (Some(seq), Event::Opened(_)) = (seq, original) {
            self.requests.insert(old_seq, seq);
        }
        Ok(seq.is_some())
    }

    /// Has the event follow its subject as that now stands.
    fn rebase(&self, event: &mut Event) -> Result<()> {
        match event {
            Event::Request { id, follows, .. } => {
                let is_shared = *id <= self.fork || (*id <= self.backup_end && !self.found.has_diverged);
                if !is_shared {
                    *id = *self.requests.get(id).ok_or(Code::RequestMovedOn)?;
                }
                *follows = self.writer.request(*id)?.head;
            }
            Event::Tag { tid, follows, .. } => *follows = self.writer.record_or_unseen(tid)?.tag.latest(),
            Event::Station(Fact::Erased { attachments, .. } | Fact::Emptied { attachments }) => {
                attachments.iter_mut().for_each(|id| *id = *self.attachments.get(id).unwrap_or(id));
                self.writer.empty_attachments(attachments)?;
            }
            Event::Opened(_) | Event::Station(_) => {}
        }
        Ok(())
    }

    /// A damaged message or form is left empty. Says no if the event would mislead without what is damaged.
    fn bring_attachments(&mut self, event: &mut Event) -> Result<bool> {
        let vital = match event {
            Event::Request { change: Change::Accepted { learned, .. } | Change::Done { learned, .. }, .. } => {
                Some(learned.id)
            }
            Event::Opened(_) | Event::Request { .. } => None,
            Event::Tag { .. } | Event::Station(_) => event.attachments().pop().map(|attachment| attachment.id),
        };
        for attachment in event.attachments() {
            let stored = self.old.attachment(attachment);
            if stored.is_none() && vital == Some(attachment.id) {
                return Ok(false);
            }
            self.bring(attachment, stored.unwrap_or_default())?;
        }
        Ok(true)
    }

    fn bring(&mut self, attachment: &mut Attachment, (salt, bytes): (Vec<u8>, Vec<u8>)) -> Result<()> {
        let is_there =
            self.writer.attachment(attachment).is_ok_and(|stored| stored == bytes || !self.found.has_diverged);
        if !is_there && !self.attachments.contains_key(&attachment.id) {
            let sql =
                "INSERT INTO attachments SELECT iif(EXISTS (SELECT * FROM attachments WHERE id = ?1), NULL, ?1), ?2, ?3
                       RETURNING id";
            let id = self.writer.rows(sql, (attachment.id, salt, bytes), |row| row.get(0))?.pop();
            self.attachments.insert(attachment.id, id.ok_or(Code::DataDamaged)?);
        }
        attachment.id = *self.attachments.get(&attachment.id).unwrap_or(&attachment.id);
        Ok(())
    }

    /// A new request shows that the tag's last one had ended, and a binding that the tag was ready.
    fn clear_the_way(&mut self, tid: &Tid, operation: Operation) -> Result<()> {
        if let Ok(request) = self.writer.latest_request(tid) {
            self.catch_up(&request, operation == Operation::Bind)?;
        }
        let tag = self.writer.record_or_unseen(tid)?.tag;
        let change = match tag.state {
            _ if operation != Operation::Bind => return Ok(()),
            tag::State::Suspect => tag::Change::Restocked,
            tag::State::Blank | tag::State::Granted => {
                let known = self.old.tag(tid);
                let origin = known.as_ref().map_or(Origin::Unverified, |known| known.origin);
                let known = known.as_ref().unwrap_or(&tag);
                let (identifier, image) = (known.identifier.clone(), known.image.clone());
                tag::Change::Adopted { origin, identifier, image, grant: tag.grant.clone() }
            }
            _ => return Ok(()),
        };
        self.writer.change_tag(&tag, change).map(drop)
    }

    /// Gives an unsettled request the outcome that the old file's row has for it.
    fn catch_up(&mut self, request: &Request, was_fitted: bool) -> Result<()> {
        if request.state.is_settled() {
            return Ok(());
        }
        let old_id = self.requests.iter().find(|(_, new)| **new == request.id).map_or(request.id, |(old, _)| *old);
        let is_same =
            |old: &Request| old.opening.subject == request.opening.subject && old.opened_by == request.opened_by;
        let Some(old) = self.old.request(old_id).filter(is_same) else { return Ok(()) };
        let learned = old.learned.as_ref().and_then(|learned| self.old.attachment(learned));
        let learned = learned.and_then(|(_, bytes)| from_json::<Values>(String::from_utf8(bytes).ok()?).ok());
        // What an initialisation learns is written to its tag, so it is not done without that while the tag may lack it.
        let needs_none = was_fitted || matches!(request.opening.operation, Operation::Bind | Operation::Cancel);
        let learned = learned.or_else(|| needs_none.then(Values::new));
        self.writer
            .attempt(|writer| {
                let change = match (old.state, learned, old.reason) {
                    (State::Done, Some(learned), _) => {
                        Change::Done { identifier: old.identifier, learned: writer.attach_json(&learned)? }
                    }
                    (State::Refused, _, Some(reason)) => Change::Refused { reason: Problem { said: None, ..reason } },
                    (State::Withdrawn, ..) if request.corrects.is_some() => Change::Reverted,
                    (State::Withdrawn, ..) => Change::Withdrawn,
                    _ => return Ok(()),
                };
                if request.may_have_left() && old.state != State::Withdrawn {
                    writer.change_request(request, Change::Restored)?;
                }
                writer.change_request(&writer.request(request.id)?, change).map(drop)
            })
            .map(drop)
    }

    /// Their rows have no history, so the old file's are taken for the later, unless it went its own way.
    fn take_side_tables(&mut self) -> Result<()> {
        for (table, key, doc) in SEALED {
            let mut rows = self.old.rows(table);
            rows.retain(|text| {
                text(key).zip(text(doc)).is_some_and(|(key, doc)| text("seal") == Some(&seal(key, doc)))
            });
            self.take_rows(table, &rows)?;
        }
        self.take_rows("fleets", &self.old.rows("fleets"))?;
        let mut listings = self.old.rows("listings");
        listings.retain(|text| text("doc").is_some_and(|doc| from_json::<BTreeMap<Field, String>>(doc).is_ok()));
        self.take_rows("listings", &listings)
    }

    fn take_rows(&mut self, table: &str, found: &Rows) -> Result<()> {
        let can_shrink = matches!(table, "fleets" | "listings" | "forms");
        if can_shrink && found.is_whole && !self.found.has_diverged {
            self.writer.run(&format!("DELETE FROM {table}"), [])?;
        }
        let conflict = if self.found.has_diverged { "IGNORE" } else { "REPLACE" };
        let (names, places) = (found.columns.join(", "), vec!["?"; found.columns.len()].join(", "));
        let sql = format!("INSERT OR {conflict} INTO {table} ({names}) VALUES ({places})");
        for row in &found.rows {
            self.writer.attempt(|writer| writer.run(&sql, rusqlite::params_from_iter(row))).map(drop)?;
        }
        Ok(())
    }
}
