//! Letting go of work, and gathering all that another station is owed.

use std::collections::BTreeSet;

use domain::{
    Event, Fact, Request, Result, Seq, Tid,
    pouch::Extent,
    request::{Change, State},
};
use jiff::Timestamp;
use progress::Stage;
use store::{Reader, Writer};

use crate::{
    claims::Claims,
    peers::{Card, Peer},
    usecases::pouch::{
        contents::{Contents, Fleet},
        ledger::{Ledger, Place},
        story,
    },
    vault::Vault,
};

/// So many requests may wait for one station, and a pouch tells of so many other tags.
const MOST_STORIES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Which {
    Every,
    /// Those whose time to undo has run out.
    Due(Timestamp),
}

/// The requests that can go to a station now, oldest first.
pub(super) fn to_hand_over(reader: &Reader, peer: &Peer, which: Which) -> Result<Vec<Request>> {
    let id = peer.card.id.as_str();
    let mut going: Vec<Request> = Vec::new();
    for request in reader.yet_to_leave()? {
        let is_due = match which {
            Which::Every => true,
            Which::Due(now) => request.state != State::Held || request.due.is_none_or(|due| due <= now),
        };
        if !is_due || !request.can_be_handed_over() || request.received_from() == Some(id) {
            continue;
        }
        // A binding stays with the cancellation that it waits for.
        let awaited = request.awaits_tag.as_ref().map(|old| reader.latest_request(old)).transpose()?;
        let is_there = |old: &Request| old.state == State::Handed && old.handed_to() == Some(id);
        if awaited.is_none_or(|old| is_there(&old) || going.iter().any(|other| other.id == old.id)) {
            going.push(request);
        }
    }
    // And a replacement can be undone as a whole, or not at all.
    let ids: BTreeSet<_> = going.iter().map(|request| request.id).collect();
    let mut whole = Vec::new();
    for request in going {
        if reader.partner(&request)?.is_none_or(|partner| !partner.is_unsent() || ids.contains(&partner.id)) {
            whole.push(request);
        }
    }
    if !whole.is_empty() {
        whole.truncate(MOST_STORIES.saturating_sub(reader.handed_to(id)?.len()));
    }
    Ok(whole)
}

/// From the commit of this on, the station never sends them. Gives how many it let go of.
pub(super) fn let_go(writer: &mut Writer, peer: &Peer, which: Which) -> Result<usize> {
    let requests = to_hand_over(writer, peer, which)?;
    for request in progress::over(Stage::Recording, &requests) {
        writer.change_request(request, Change::HandedOver { peer: peer.card.id.clone() })?;
    }
    Ok(requests.len())
}

/// The installations in shared fleets that a station has yet to be told of.
pub(super) fn untold(reader: &Reader, peer: &Peer) -> Result<Vec<Tid>> {
    let tids = peer.fleets.iter().map(|fleet| reader.untold_in(fleet.id, &peer.card.id));
    Ok(tids.collect::<Result<Vec<_>>>()?.concat())
}

pub(super) fn note_progress(writer: &mut Writer, peer: &Peer) -> Result<()> {
    let tids = untold(writer, peer)?;
    for tids in tids.chunks(1000) {
        let fact = Fact::ToBeTold { to: peer.card.id.clone(), tids: tids.to_vec(), extent: Extent::Installation };
        writer.record(Event::Station(fact))?;
    }
    Ok(())
}

pub(super) fn has_news_after(reader: &Reader, peer: &Peer, seq: Seq) -> Result<bool> {
    for fleet in &peer.fleets {
        if fleet.since.max(reader.fleet_changed_at(fleet.id)?) > seq {
            return Ok(true);
        }
    }
    Ok(!reader.dealings_after(&peer.card.id, seq, 1)?.is_empty())
}

pub(super) struct Packing<'a> {
    pub own: Card,
    pub journal: &'a str,
    pub now: Timestamp,
    pub vault: &'a Vault,
    /// What the receiver has been told up to.
    pub after: Seq,
    /// Whether it has every request that waits for the receiver, and not only those that have changed.
    pub repeats_handed: bool,
    /// Pictures past this many bytes wait for a later pouch.
    pub picture_bytes: u64,
}

impl Packing<'_> {
    pub fn gather(self, reader: &Reader, peer: &Peer) -> Result<Contents> {
        let (id, last) = (peer.card.id.as_str(), reader.last_seq()?);
        let mut changed = reader.dealings_after(id, self.after, MOST_STORIES + 1)?;
        let mut until = changed.get(MOST_STORIES).map_or(last, |(_, seq)| seq - 1);
        changed.retain(|(_, seq)| *seq <= until);
        let mut tids: BTreeSet<_> = changed.into_iter().map(|(tid, _)| tid).collect();
        if self.repeats_handed {
            tids.extend(reader.handed_to(id)?.iter().filter_map(Request::tid).cloned());
        }

        let (mut stories, mut pictures) = (Vec::new(), Vec::new());
        for tid in progress::over(Stage::Reading, &tids) {
            let told = story::tell(reader, id, tid)?;
            stories.push(told.story);
            pictures.extend(told.pictures.into_iter().filter(|(seq, _)| *seq > self.after));
        }
        pictures.sort();
        let (mut bytes, mut files) = (0, Vec::new());
        for together in pictures.chunk_by(|a, b| a.0 == b.0) {
            bytes += together.iter().map(|(_, file)| self.vault.size(file)).sum::<u64>();
            if bytes > self.picture_bytes && !files.is_empty() {
                until = until.min(together[0].0 - 1);
                break;
            }
            files.extend(together.iter().map(|(_, file)| file.clone()));
        }

        let (mut fleets, mut claims) = (Vec::new(), Claims::new());
        for fleet in &peer.fleets {
            claims.extend(reader.pending_in(fleet.id)?);
            let rows = reader.listings_after(fleet.id, if fleet.since > self.after { 0 } else { self.after })?;
            fleets.extend((!rows.is_empty()).then(|| Fleet { name: fleet.name.clone(), rows }));
        }
        Ok(Contents {
            card: self.own,
            written_at: self.now,
            health: None,
            profile: None,
            journal: (self.journal.to_owned(), last),
            after: self.after,
            until: Place::of(reader, until)?,
            heard: Ledger::read(reader, id)?.heard,
            stories,
            fleets,
            claims,
            pictures: files,
        })
    }
}
