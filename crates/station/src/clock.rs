//! Notices a wrong clock. Requests carry its time and certificates are judged by it, but nothing is lost to it.

use domain::{Code, Problem, Result};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};

use crate::{Call, Station};

const NOTE: &str = "clock";
/// A station may be switched off for months, but time never goes back.
const PLAUSIBLE: std::ops::Range<SignedDuration> = SignedDuration::from_hours(-2)..SignedDuration::from_hours(24 * 180);
const TOLERATED_SKEW: SignedDuration = SignedDuration::from_mins(10);

#[derive(Serialize, Deserialize)]
struct Note {
    /// The latest time that there was no reason to doubt.
    trusted: Timestamp,
    /// Whether the back office's clock disagreed with this one at that time.
    skewed: bool,
}

/// Moves the trusted time along, about hourly, while the clock runs as clocks do.
pub(crate) fn observe(writer: &Writer) -> Result<()> {
    let note = writer.note::<Note>(NOTE)?;
    let passed = note.as_ref().map(|note| writer.now().duration_since(note.trusted));
    if passed.is_none_or(|passed| passed.as_hours() > 0 && PLAUSIBLE.contains(&passed)) {
        writer.set_note(NOTE, &Note { trusted: writer.now(), skewed: note.is_some_and(|note| note.skewed) })?;
    }
    Ok(())
}

/// Takes the back office's word for the time.
pub(crate) fn compare(station: &Station, server: Timestamp) -> Result<()> {
    let skewed = Timestamp::now().duration_since(server).abs() > TOLERATED_SKEW;
    if skewed != station.store.read(|reader| warning(reader, Timestamp::now()))?.is_some() {
        station.unattended().write(|writer| writer.set_note(NOTE, &Note { trusted: server, skewed }))?;
    }
    Ok(())
}

pub(crate) fn warning(reader: &Reader, now: Timestamp) -> Result<Option<Problem>> {
    let doubted = |note: &Note| note.skewed || !PLAUSIBLE.contains(&now.duration_since(note.trusted));
    Ok(reader.note(NOTE)?.filter(doubted).map(|note| Code::ClockWrong.with("date", note.trusted.strftime("%d/%m/%Y"))))
}

pub(crate) fn confirm(call: &Call) -> Result<()> {
    call.write(|writer| writer.set_note(NOTE, &Note { trusted: writer.now(), skewed: false }))
}

pub fn this_year() -> i32 {
    jiff::ZonedDateTime::now().year().into()
}
