//! How far two stations have heard each other. It only keeps pouches small: if it is lost, they carry everything.

use domain::{Result, Seq};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use store::{Note, Reader, Writer};

/// An event of one station's journal. After a restore, its number may stand for another.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub seq: Seq,
    hash: String,
}

impl Place {
    pub fn of(reader: &Reader, seq: Seq) -> Result<Self> {
        Ok(Self { seq, hash: hex::encode(reader.hash_at(seq)?) })
    }

    /// Its number, or zero if this journal does not have it.
    pub fn here(&self, reader: &Reader) -> Result<Seq> {
        Ok(if Self::of(reader, self.seq)? == *self { self.seq } else { 0 })
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The other station has all that this one had to tell up to here.
    pub acknowledged: Seq,
    /// And the reverse, in that one's journal.
    pub heard: Option<Place>,
    /// The `journal` of the latest pouch from it, and when that came.
    pub latest: Option<((String, Seq), Timestamp)>,
    /// It has not been told that its latest pouch came.
    pub owes_receipt: bool,
    /// The most that its clock was seen to be ahead of this one's.
    pub ahead: SignedDuration,
    /// How far the last pouch that was left for it at the hub went, and when that was.
    pub posted: Option<(Seq, Timestamp)>,
}

/// With the end of the journal at the time, since a restore can bring back a note whose events are lost.
fn note(peer: &str) -> Note<(Ledger, Place)> {
    Note::keyed("ledger", peer)
}

impl Ledger {
    pub fn read(reader: &Reader, peer: &str) -> Result<Self> {
        Ok(match reader.note(&note(peer))? {
            Some((ledger, end)) if end.here(reader)? == end.seq => ledger,
            Some((ledger, _)) => Self { ahead: ledger.ahead, ..Self::default() },
            None => Self::default(),
        })
    }

    pub fn write(self, writer: &Writer, peer: &str) -> Result<()> {
        writer.set_note(&note(peer), &(self, Place::of(writer, writer.last_seq()?)?))
    }
}
