//! Whether the clock's date can be believed. A binding carries that date for good, so a wrong one must not leave.

use std::ops::Range;

use domain::{Code, Operation, Problem, Result, Seq, Values, request::Change, value};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use store::{Note, Reader, Writer};

const TRUST: Note<Trust> = Note::named("clock");
/// The start of 2026, before any station ran. A PC whose battery has died wakes up earlier.
const EARLIEST: Timestamp = Timestamp::constant(1_767_225_600, 0);
/// A station may be switched off for months, but time never goes back.
const PLAUSIBLE: Range<SignedDuration> = SignedDuration::from_hours(-2)..SignedDuration::from_hours(24 * 180);
const TOLERANCE: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Trust {
    /// The latest time that there was no reason to doubt.
    trusted: Timestamp,
    /// Whether the back office's clock disagreed with this one at that time, and no person has ruled on it.
    skewed: bool,
    /// How far ahead the back office's clock was, when the two were last compared.
    skew: SignedDuration,
    /// The skew that a person last ruled to be the back office's fault.
    accepted: SignedDuration,
    /// The end of the journal and the true time, at that comparison.
    compared: Option<(Seq, Timestamp)>,
}

/// The time as a request carries it.
pub(crate) fn stamp(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Moves the trusted time along, about hourly, while the clock runs as clocks do.
pub(crate) fn observe(writer: &Writer, now: Timestamp) -> Result<()> {
    let trust = writer.note(&TRUST)?;
    let passed = trust.as_ref().map(|trust| now.duration_since(trust.trusted));
    if now >= EARLIEST && passed.is_none_or(|passed| passed.as_hours() > 0 && PLAUSIBLE.contains(&passed)) {
        writer.set_note(&TRUST, &Trust { trusted: now, ..trust.unwrap_or_default() })?;
    }
    Ok(())
}

pub(crate) fn warning(reader: &Reader, now: Timestamp) -> Result<Option<Problem>> {
    let trust = reader.note(&TRUST)?;
    let is_doubted = |trust: &Trust| trust.skewed || !PLAUSIBLE.contains(&now.duration_since(trust.trusted));
    if now >= EARLIEST && !trust.as_ref().is_some_and(is_doubted) {
        return Ok(None);
    }
    let trusted = trust.map_or(EARLIEST, |trust| trust.trusted);
    Ok(Some(Code::ClockWrong.with("date", trusted.strftime("%d/%m/%Y"))))
}

/// A person says that the clock is right, even if the back office's goes on disagreeing as it did.
pub(crate) fn confirm(writer: &Writer) -> Result<()> {
    let trust = writer.note(&TRUST)?.unwrap_or_default();
    writer.set_note(&TRUST, &Trust { trusted: writer.now(), skewed: false, accepted: trust.skew, ..trust })?;
    warning(writer, writer.now())?.map_or(Ok(()), Err)
}

/// What a comparison with the back office's clock shows of the requests made since the one before.
pub(crate) struct Finding {
    /// They come after this event.
    after: Seq,
    /// They were truly made at some time in this period.
    period: Range<Timestamp>,
    /// How far this clock is behind.
    lag: SignedDuration,
}

/// Takes the back office's word for the time.
pub(crate) fn compare(writer: &Writer, server: Timestamp) -> Result<Finding> {
    let now = writer.now();
    let trust = writer.note(&TRUST)?.unwrap_or_default();
    let skew = server.duration_since(now);
    let was_confirmed = (skew - trust.accepted).abs() <= TOLERANCE;
    // A back office from before there were stations has the wrong clock itself.
    let skewed = skew.abs() > TOLERANCE && !was_confirmed && server >= EARLIEST;
    let true_time = if skewed { server } else { now };

    let (after, earliest) = trust.compared.unwrap_or((0, EARLIEST));
    let last_seq = writer.last_seq()?;
    if skewed != warning(writer, now)?.is_some() || skewed != trust.skewed || last_seq > after {
        writer.set_note(
            &TRUST,
            &Trust { trusted: true_time, skewed, skew, compared: Some((last_seq, true_time)), ..trust },
        )?;
    }
    Ok(Finding { after, period: earliest.min(true_time)..true_time, lag: true_time.duration_since(now) })
}

impl Finding {
    /// Mends the unsent requests whose date cannot have been true.
    pub fn redate(&self, writer: &mut Writer) -> Result<()> {
        let tolerated = self.period.start - TOLERANCE..self.period.end + TOLERANCE;
        for request in writer.opened_outside(self.after, &tolerated)? {
            // A binding carries the date of its installation, which a correction is later than.
            let (since, dated) = match request.installation.filter(|_| request.opening.operation == Operation::Bind) {
                Some(id) => (id, writer.installation(id)?.fitted_at),
                None => (request.id, request.opened_at),
            };
            if !request.can_be_redated() || since <= self.after || tolerated.contains(&dated) {
                continue;
            }
            let shifted = dated + self.lag;
            let at = if self.period.contains(&shifted) { shifted } else { self.period.end };
            // One that is damaged is the sender's to set aside.
            let Ok(mut values) = writer.attached_json::<Values>(&request.opening.values) else { continue };
            values.insert(value::TIME.to_owned(), stamp(at));
            let values = writer.attach_json(&values)?;
            writer.change_request(&request, Change::Redated { at, values })?;
        }
        Ok(())
    }
}
