//! The one place that writes the current-state tables, live and in replay.

use domain::{Code, Entry, Event, Fact, Request, Result, Tag, Tid, VehicleId, request::Change, tag};
use rusqlite::params;

use crate::sql::{Reader, to_json};

/// The tables that a replay of the journal rebuilds.
pub(crate) const DERIVED_TABLES: [&str; 6] = ["requests", "tags", "lots", "lot_tags", "flows", "facts"];

pub(crate) const SETTINGS: &str = "settings";

pub(crate) fn pin_subject(certificate: &str) -> String {
    format!("pin {certificate}")
}

impl Reader<'_> {
    /// Gives the story that the event belongs to. An event that is refused changes nothing.
    ///
    /// `source` holds the attachments, which a replay does not copy. `at_hand` is any request, as it is stored now.
    pub(crate) fn apply(&self, entry: &Entry, source: &Reader, at_hand: Option<Request>) -> Result<Option<String>> {
        let tag_or_unseen = |tid: &Tid, tag: Option<Tag>| tag.unwrap_or_else(|| Tag::unseen(tid.clone(), entry));
        match &entry.event {
            Event::Opened(opening) => {
                let request = Request::open(entry, (**opening).clone());
                if let Some(tid) = request.tid() {
                    let before = tag_or_unseen(tid, self.tag(tid)?);
                    self.put_tag(&before.clone().requested(entry, &request)?, &before)?;
                }
                self.put_lot(&request, source)?;
                self.put_request(&request).map(|()| Some(request.story()))
            }
            Event::Request { id, follows, change, .. } => {
                let request = at_hand.filter(|request| request.id == *id).map_or_else(|| self.request(*id), Ok)?;
                if request.head != *follows {
                    return Err(Code::RequestMovedOn.into());
                }
                let request = request.after(entry, change)?;
                // A review changes nothing, and may come after the tag has moved on.
                let settled = Tag::state_after(&request).filter(|_| *change != Change::Reviewed);
                if let Some((tid, state)) = request.tid().zip(settled) {
                    let before = self.known_tag(tid)?;
                    self.put_tag(&before.clone().settled(entry, &request, state), &before)?;
                }
                self.put_lot(&request, source)?;
                self.put_request(&request).map(|()| Some(request.story()))
            }
            Event::Tag { tid, follows, change } => {
                let tag = self.tag(tid)?;
                if tag.as_ref().map(|tag| tag.head) != *follows {
                    return Err(Code::TagMovedOn.into());
                }
                let before = tag_or_unseen(tid, tag);
                self.put_tag(&before.clone().after(entry, change)?, &before)?;
                Ok(Some(tid.to_string()))
            }
            Event::Station(fact) => {
                let subject = match fact {
                    Fact::PinOffered { certificate }
                    | Fact::PinAccepted { certificate }
                    | Fact::PinFailed { certificate, .. } => pin_subject(certificate),
                    Fact::SettingsChanged { .. } => SETTINGS.to_owned(),
                    Fact::LotChecked { sale, tids } => return self.mark_seen(sale, tids).map(|()| None),
                    Fact::AccountChanged { .. }
                    | Fact::Passed(_)
                    | Fact::Erased { .. }
                    | Fact::Restored { .. }
                    | Fact::FleetImported { .. } => return Ok(None),
                };
                self.run("REPLACE INTO facts VALUES (?1, ?2)", [subject, to_json(fact)])?;
                Ok(None)
            }
        }
    }

    fn put_request(&self, request: &Request) -> Result<()> {
        self.run(
            "INSERT INTO requests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT DO UPDATE
             SET state = ?3, open = ?4, unsigned = ?5, step = ?6, due = ?7, concern = ?10, after_tag = ?11, doc = ?12",
            params![
                request.id,
                request.opening.operation.name(),
                <&str>::from(request.state),
                !request.is_closed(),
                request.unsigned().is_some(),
                request.step().map(<&str>::from),
                request.due.map(|due| due.as_millisecond()),
                request.opened_at.as_millisecond(),
                request.opened_by,
                request.concern().map(<&str>::from),
                request.awaits_tag.as_ref().map(Tid::as_str),
                to_json(request),
            ],
        )
        .map(drop)
    }

    fn put_tag(&self, tag: &Tag, before: &Tag) -> Result<()> {
        let is_live = |tag: &Tag| matches!(tag.state, tag::State::Fitted | tag::State::Bound);
        if let Some(vehicle) = tag.vehicle.as_ref().filter(|_| is_live(tag) && !is_live(before)) {
            self.check_has_no_live_tag(vehicle, Some(&tag.tid))?;
        }
        let (placa, renavam, chassi) = VehicleId::keys_of(tag.vehicle.as_ref());
        // SQLite rewrites the index of every column that is set, even to the same value, and these are scattered pages.
        let vehicle = if tag.vehicle == before.vehicle { "" } else { ", placa = ?4, renavam = ?5, chassi = ?6" };
        self.run(
            &format!(
                "INSERT INTO tags VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT DO UPDATE SET state = ?2, head = ?3, doc = ?7 {vehicle}"
            ),
            params![tag.tid.as_str(), <&str>::from(tag.state), tag.head, placa, renavam, chassi, to_json(tag)],
        )?;
        if is_live(tag) != is_live(before) {
            let vehicle = if is_live(tag) { &tag.vehicle } else { &before.vehicle };
            vehicle.iter().try_for_each(|vehicle| self.mark_fitted(&vehicle.placa.key()))?;
        }
        if before.is_refused() && !tag.is_refused() {
            self.run("UPDATE requests SET open = 0, concern = NULL WHERE id = ?1", [before.request])?;
        }
        if tag.state == before.state {
            return Ok(());
        }
        // A blank tag is counted nowhere, since one that was never seen is blank too.
        for (state, change) in
            [(before.state, -1), (tag.state, 1)].into_iter().filter(|(state, _)| *state != tag::State::Blank)
        {
            let sql = "INSERT INTO flows VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET change = change + ?3";
            self.run(sql, (<&str>::from(state), tag.since.as_second() / 3600, change))?;
        }
        if before.state == tag::State::Cancelling && tag.state != tag::State::Bound {
            let waiting: Vec<Request> = self.docs(
                "SELECT doc FROM requests WHERE after_tag = ?1 AND open AND state != 'refused'",
                [tag.tid.as_str()],
            )?;
            waiting.into_iter().try_for_each(|request| self.put_request(&Request { awaits_tag: None, ..request }))?;
        }
        Ok(())
    }
}
