//! A tag's story, told from the journal.

use domain::{Attachment, Entry, Event, Problem, RequestId, Result, request, tag};
use jiff::Timestamp;
use serde::Serialize;
use store::Reader;
use ts_rs::TS;

use crate::text::Texts;

/// As much of a message as a screen can use.
const SHOWN_BYTES: usize = 64 << 10;

#[derive(Serialize, TS)]
pub struct Moment {
    #[ts(type = "string")]
    pub at: Timestamp,
    pub by: Option<String>,
    pub request: Option<RequestId>,
    /// Names the Fluent message `moment-WHAT`.
    pub what: String,
    /// For a decision at the hub, names the Fluent message `action-ACTION`.
    pub action: Option<String>,
    pub reason: Option<Problem>,
    pub note: Option<String>,
    /// The envelope that was signed, or the reply that came.
    pub message: Option<String>,
}

impl Moment {
    pub(super) fn new(at: Timestamp, by: Option<String>, what: &str) -> Self {
        Self { at, by, request: None, what: what.to_owned(), action: None, reason: None, note: None, message: None }
    }

    pub fn describe(&self, texts: &Texts) -> String {
        let action = self.action.as_ref().map(|action| texts.term("action", action));
        let more =
            [action, self.by.clone(), self.reason.as_ref().map(|reason| texts.problem(reason)), self.note.clone()];
        let head = format!("{}  {}", texts.time(self.at), texts.term("moment", &self.what));
        more.into_iter().flatten().fold(head, |line, part| format!("{line} · {part}"))
    }
}

pub(crate) fn of(reader: &Reader, story: &str) -> Result<Vec<Moment>> {
    let text = |stored: &Attachment| {
        reader.legible(stored).map(|bytes| backoffice::decode(&bytes[..bytes.len().min(SHOWN_BYTES)], None))
    };
    let with_words = |moment: Moment| Moment { reason: moment.reason.map(|it| reader.with_words(it)), ..moment };
    Ok(tell(reader.history(story)?, text).into_iter().map(with_words).collect())
}

/// `text` gives a message, where it is at hand.
pub(super) fn tell(history: Vec<Entry>, text: impl Fn(&Attachment) -> Option<String>) -> Vec<Moment> {
    let mut moments = Vec::new();
    for entry in history {
        let by_hand = entry.event.is_by_hand();
        let mut moment = Moment::new(entry.at, entry.by, "");
        match entry.event {
            Event::Opened(opening) => {
                let what =
                    opening.subject.tid().map_or("opened".to_owned(), |_| format!("opened_{}", opening.operation));
                (moment.request, moment.what) = (Some(entry.seq), what);
                moment.note = opening.vehicle.map(|vehicle| vehicle.placa.to_string());
            }
            Event::Request { id, change, reply, note, .. } => {
                use request::Change::*;
                (moment.request, moment.what, moment.note) = (Some(id), <&str>::from(&change).to_owned(), note);
                if by_hand {
                    moment.what += "_by_hand";
                }
                moment.message = reply.as_ref().and_then(&text);
                match change {
                    Signed { signed, .. } => moment.message = text(&signed.envelope),
                    Returned { reason } | Refused { reason } | Doubted { reason, .. } | Exhausted { reason } => {
                        moment.reason = Some(reason)
                    }
                    Reported { stage } => moment.what = format!("reported_{}", <&str>::from(stage)),
                    Deferred { reason, .. } => moment.reason = reason,
                    Rejected { reason } if moment.note.is_none() => moment.reason = Some(reason),
                    _ => {}
                }
            }
            Event::Tag { change, .. } => {
                moment.what = <&str>::from(&change).to_owned();
                match change {
                    tag::Change::Scrapped { reason }
                    | tag::Change::Kept { reason }
                    | tag::Change::Reclaimed { reason } => moment.note = Some(reason),
                    tag::Change::CancelledElsewhere { station } => moment.note = Some(station),
                    tag::Change::Attached { exhibit } => moment.what = format!("attached_{}", exhibit.kind),
                    tag::Change::ReadTested { passed: false } => moment.what = "read_failed".to_owned(),
                    _ => {}
                }
            }
            Event::Station(_) => continue,
        }
        moments.push(moment);
    }
    // Photos come several at a time.
    moments.dedup_by(|a, b| a.what == "attached_photo" && (&a.what, a.at, &a.by) == (&b.what, b.at, &b.by));
    moments
}
