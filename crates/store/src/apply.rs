//! The one place that writes the current-state tables, live and in replay.

use domain::{
    Code, Entry, Event, Fact, Installation, Request, RequestId, Result, Seq, Tag, TagRecord, Tid, VehicleId,
    installation,
    request::{self, Change, Concern, Opening},
    tag,
};
use rusqlite::params;

use crate::{
    dealings::answer_subject,
    sql::{Reader, to_json},
};

/// The tables that a replay of the journal rebuilds.
pub(crate) const DERIVED_TABLES: [&str; 8] =
    ["requests", "tags", "installations", "lots", "lot_tags", "flows", "facts", "dealings"];

pub(crate) const SETTINGS: &str = "settings";
pub(crate) const LOSS: &str = "loss";
pub(crate) const DISTRUSTED: &str = "distrusted";

pub(crate) fn pin_subject(certificate: &str) -> String {
    format!("pin {certificate}")
}

pub(crate) fn dispute_subject(number: &str) -> String {
    format!("disputed {number}")
}

impl Reader<'_> {
    /// Gives the story that the event belongs to. The caller's transaction must not outlive an event that is refused.
    ///
    /// `source` holds the attachments, which a replay does not copy. `at_hand` is any request, as it is stored now.
    pub(crate) fn apply(&self, entry: &Entry, source: &Reader, at_hand: Option<Request>) -> Result<Option<String>> {
        let story = self.put_subject(entry, source, at_hand)?;
        self.put_dealings(entry, story.as_deref())?;
        Ok(story)
    }

    fn put_subject(&self, entry: &Entry, source: &Reader, at_hand: Option<Request>) -> Result<Option<String>> {
        let request = match &entry.event {
            Event::Opened(opening) => self.open_request(entry, opening)?,
            Event::Request { id, follows, change, .. } => {
                let request = match at_hand {
                    Some(request) if request.id == *id => request,
                    _ => self.request(*id)?,
                };
                self.move_request(entry, request, *follows, change)?
            }
            Event::Tag { tid, follows, change } => {
                let before = self.record_or_unseen(tid)?;
                if before.tag.latest() != *follows {
                    return Err(Code::TagMovedOn.into());
                }
                self.put_record(&before.clone().after(entry, change)?, &before, None)?;
                return Ok(Some(tid.to_string()));
            }
            Event::Station(fact) => return self.put_fact(fact).map(|()| None),
        };
        self.put_lot(&request, source)?;
        self.put_request(&request)?;
        Ok(Some(request.story()))
    }

    fn open_request(&self, entry: &Entry, opening: &Opening) -> Result<Request> {
        let mut request = Request::open(entry, opening.clone());
        let Some(tid) = opening.subject.tid() else { return Ok(request) };
        let before = self.record_or_unseen(tid)?;
        let record = before.clone().open(entry, &mut request)?;
        self.put_record(&record, &before, Some(request.id))?;
        if let Some(old) = &opening.replaces {
            let cancellation = self.latest_request(old)?;
            if request.was_opened_with(&cancellation) {
                request.paired = true;
                self.put_request(&Request { paired: true, ..cancellation })?;
            }
        } else if let Some(refusal) = request.corrects.filter(|_| record.tag.state == tag::State::Cancelling) {
            request.paired = self.request(refusal)?.paired;
        }
        Ok(request)
    }

    fn move_request(&self, entry: &Entry, request: Request, follows: Seq, change: &Change) -> Result<Request> {
        if request.head != follows {
            return Err(Code::RequestMovedOn.into());
        }
        let was_settled = request.state.is_settled();
        let request = request.after(entry, change)?;
        let Some(tid) = request.tid() else { return Ok(request) };
        if request.state.is_settled() && !was_settled {
            let restored = request.corrects.filter(|_| *change == Change::Reverted);
            let restored = restored.map(|id| self.request(id)).transpose()?;
            let before = self.known_record(tid)?;
            self.put_record(&before.clone().settle(entry, &request, restored.as_ref())?, &before, Some(request.id))?;
        }
        if matches!(change, Change::Redated { .. }) {
            self.run(
                "UPDATE requests SET opened_at = ?2 WHERE id = ?1",
                (request.id, request.opened_at.as_millisecond()),
            )?;
            let before = self.known_record(tid)?;
            self.put_record(&before.clone().redate(&request), &before, Some(request.id))?;
        }
        Ok(request)
    }

    fn put_fact(&self, fact: &Fact) -> Result<()> {
        let subject = match fact {
            Fact::PinOffered { certificate }
            | Fact::PinAccepted { certificate }
            | Fact::PinFailed { certificate, .. } => pin_subject(certificate),
            Fact::SettingsChanged { .. } => SETTINGS.to_owned(),
            Fact::WorkLost(_) | Fact::LossClosed { .. } => LOSS.to_owned(),
            Fact::Distrusted { .. } => DISTRUSTED.to_owned(),
            Fact::Answered { tid, answer, .. } => answer_subject(tid, &format!("{} {}", answer.from, answer.key)),
            Fact::LotChecked { sale, tids } => return self.mark_seen(sale, tids),
            Fact::LotUnchecked { sale, tids } => return self.mark_unseen(sale, tids),
            Fact::CrlvDisputed { numbers } => {
                return numbers.iter().try_for_each(|number| self.put_fact_about(dispute_subject(number), fact));
            }
            Fact::AccountChanged { .. }
            | Fact::Paired { .. }
            | Fact::ProfilePublished { .. }
            | Fact::ProfileTaken { .. }
            | Fact::ProfileFollowed { .. }
            | Fact::ToBeTold { .. }
            | Fact::PouchReceived { .. }
            | Fact::Passed(_)
            | Fact::Erased { .. }
            | Fact::Restored { .. }
            | Fact::Unreadable
            | Fact::Emptied { .. }
            | Fact::FleetImported { .. }
            | Fact::FleetEdited { .. }
            | Fact::CrlvRead => return Ok(()),
        };
        self.put_fact_about(subject, fact)
    }

    fn put_fact_about(&self, subject: String, fact: &Fact) -> Result<()> {
        self.run("REPLACE INTO facts VALUES (?1, ?2)", [subject, to_json(fact)]).map(drop)
    }

    fn put_request(&self, request: &Request) -> Result<()> {
        let concern = request.concern();
        let refusal = request.reason.as_ref().filter(|_| request.state == request::State::Refused);
        let waits_for = request.awaits_tag.as_ref().filter(|_| !request.state.is_settled());
        self.run(
            "INSERT INTO requests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13) ON CONFLICT DO UPDATE
             SET state = ?3, open = ?4, unsigned = ?5, step = ?6, due = ?7, concern = ?9, stuck = ?10, refusal = ?11,
                 after_tag = ?12, doc = ?13",
            params![
                request.id,
                request.opening.operation.name(),
                <&str>::from(request.state),
                request.is_open(),
                request.unsigned().is_some(),
                request.step().map(<&str>::from),
                request.due.map(|due| due.as_millisecond()),
                request.opened_at.as_millisecond(),
                concern.map(<&str>::from),
                concern.is_some_and(Concern::is_stuck),
                refusal.map(|reason| reason.args.get("result").map_or("", String::as_str)),
                waits_for.map(Tid::as_str),
                to_json(request),
            ],
        )
        .map(drop)
    }

    /// `in_hand` is the request that the caller is about to store.
    fn put_record(&self, record: &TagRecord, before: &TagRecord, in_hand: Option<RequestId>) -> Result<()> {
        if let Some(installation) = record.installation.as_ref().filter(|_| record.installation != before.installation)
        {
            self.put_installation(installation, before.installation.as_ref())?;
        }
        self.put_tag(&record.tag, &before.tag)?;
        if record.refusal() != before.refusal() {
            for (refusal, superseded) in [(before.refusal(), true), (record.refusal(), false)] {
                if let Some(id) = refusal.filter(|_| refusal != in_hand) {
                    self.put_request(&Request { superseded, ..self.request(id)? })?;
                }
            }
        }
        let has_gone = !record.installation_state().is_some_and(installation::State::is_standing);
        if before.tag.state == tag::State::Cancelling && has_gone {
            for request in self.waiting_for(&record.tag.tid)? {
                self.put_request(&Request { awaits_tag: None, ..request })?;
            }
        }
        Ok(())
    }

    fn put_tag(&self, tag: &Tag, before: &Tag) -> Result<()> {
        self.run(
            "INSERT INTO tags VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET state = ?2, head = ?3, doc = ?4",
            params![tag.tid.as_str(), <&str>::from(tag.state), tag.head, to_json(tag)],
        )?;
        if tag.state == before.state {
            return Ok(());
        }
        for (state, change) in [(before.state, -1), (tag.state, 1)] {
            // A blank tag is counted nowhere, since one that was never seen is blank too.
            if state != tag::State::Blank {
                let sql = "INSERT INTO flows VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET change = change + ?3";
                self.run(sql, (<&str>::from(state), tag.since.as_second() / 3600, change))?;
            }
        }
        Ok(())
    }

    fn put_installation(&self, installation: &Installation, before: Option<&Installation>) -> Result<()> {
        let is_live = installation.state.is_live();
        let was_live = before.is_some_and(|before| before.state.is_live());
        if is_live && !was_live {
            self.check_has_no_live_tag(&installation.vehicle, Some(&installation.tid))?;
        }
        let vehicle = (installation.state != installation::State::Undone).then_some(&installation.vehicle);
        let (placa, renavam, chassi) = VehicleId::keys_of(vehicle);
        // SQLite rewrites the index of every column that is set, even to the same value, and an accepted binding
        // changes none of these.
        let is_only_bound = before.is_some_and(|before| before.state == installation::State::Pending) && is_live;
        let is_alike = |before: &Installation| {
            before.fitted_at == installation.fitted_at && before.lacks_photo() == installation.lacks_photo()
        };
        if is_only_bound && before.is_some_and(is_alike) {
            return self
                .run("UPDATE installations SET doc = ?2 WHERE id = ?1", (installation.id, to_json(installation)))
                .map(drop);
        }
        self.run(
            "REPLACE INTO installations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
            params![
                installation.id,
                is_live,
                installation.state.is_standing(),
                installation.counts(),
                installation.fitted_at.as_millisecond(),
                installation.fitted_by,
                placa,
                renavam,
                chassi,
                to_json(installation),
                installation.lacks_photo(),
            ],
        )?;
        if is_live != was_live {
            let live = if is_live { Some(installation) } else { before };
            live.iter().try_for_each(|live| self.mark_fitted(&live.vehicle.placa.key()))?;
        }
        Ok(())
    }
}
