//! Carrying out what a person decides about a request.

use std::{collections::HashSet, time::Duration};

use domain::{
    Code, Event, Problem, Request, RequestId, Result,
    request::{Change, State},
    rules::{Action, Permit, Subject},
    tag, value,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};
use ts_rs::TS;

use crate::{
    input,
    usecases::{
        call::Call,
        new_request::{NewRequest, Setup},
        queue::{
            replacement::{self, Pair},
            view::{self, RequestView},
        },
        stock,
    },
};

/// How long a binding is held while a person is asked about undoing it. It is the longest time to undo, too.
const PAUSE: Duration = Duration::from_secs(600);

/// An [`Action`] on a request, with what the person entered for it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
    Acknowledge,
    SendNow,
    /// A tag that is already glued cannot be used again, and is scrapped.
    Withdraw {
        glued: bool,
    },
    TakeBack,
    WriteOff,
    Retry,
    Resend,
    ConfirmDone,
    EnterIdentifier {
        identifier: String,
    },
    EnterToken {
        token: String,
    },
    ConfirmRefused,
    Abandon,
    Resubmit,
    Keep,
    Reclaim,
    Scrap,
}

impl Decision {
    pub fn action(&self) -> Action {
        match self {
            Self::Approve => Action::Approve,
            Self::Reject => Action::Reject,
            Self::Acknowledge => Action::Acknowledge,
            Self::SendNow => Action::SendNow,
            Self::Withdraw { .. } => Action::Withdraw,
            Self::TakeBack => Action::TakeBack,
            Self::WriteOff => Action::WriteOff,
            Self::Retry => Action::Retry,
            Self::Resend => Action::Resend,
            Self::ConfirmDone => Action::ConfirmDone,
            Self::EnterIdentifier { .. } => Action::EnterIdentifier,
            Self::EnterToken { .. } => Action::EnterToken,
            Self::ConfirmRefused => Action::ConfirmRefused,
            Self::Abandon => Action::Abandon,
            Self::Resubmit => Action::Resubmit,
            Self::Keep => Action::Keep,
            Self::Reclaim => Action::Reclaim,
            Self::Scrap => Action::Scrap,
        }
    }

    /// Refuses a decision that lacks the reason which its terms call for.
    pub(super) fn check_reason(&self, permit: Permit, note: Option<&str>) -> Result<()> {
        let needs_reason = permit.needs_reason || matches!(self, Self::Withdraw { glued: true });
        if needs_reason && note.is_none() { Err(Code::ReasonRequired.into()) } else { Ok(()) }
    }
}

pub(super) fn tidy_note(note: Option<String>) -> Result<Option<String>> {
    note.filter(|note| !note.trim().is_empty()).map(|note| input::reason(&note)).transpose()
}

/// A decision with its reason, and all that carrying it out needs from outside the transaction.
pub(super) struct Ruling<'a> {
    call: &'a Call<'a>,
    decision: Decision,
    note: Option<String>,
    /// Only a decision that opens a request, or sends one again, needs it.
    setup: Result<Setup>,
    /// The bytes that the contract makes of an identifier that was entered.
    tag_data: Option<String>,
}

impl<'a> Ruling<'a> {
    pub fn new(call: &'a Call, decision: Decision, note: Option<String>) -> Result<Self> {
        Ok(Self { call, decision, note: tidy_note(note)?, setup: Setup::of(call.data), tag_data: None })
    }

    /// For one request, whose contract says how an identifier is written.
    pub fn about(call: &'a Call, id: RequestId, mut decision: Decision, note: Option<String>) -> Result<Self> {
        let mut tag_data = None;
        if let Decision::EnterIdentifier { identifier } = &mut decision {
            let contract = call.data.contract(&call.read(|reader| reader.request(id))?.opening.contract)?;
            *identifier = contract.read_typed(value::IDENTIFIER, identifier.trim())?;
            tag_data = contract.tag_data_of(identifier)?;
        }
        Ok(Self { tag_data, ..Self::new(call, decision, note)? })
    }

    /// Applies it, unless the request has changed state since it was `seen`. Gives the request that now stands.
    pub fn rule(&self, writer: &mut Writer, id: RequestId, seen: Option<Timestamp>) -> Result<RequestId> {
        let request = writer.request(id)?;
        let partner = writer.partner(&request)?;
        let permit = self.permit(writer, &request, partner.as_ref())?;
        // Undoing is as good a moment after the hold has ended, as long as nothing was sent.
        if seen.is_some_and(|seen| seen != request.since) && !matches!(self.decision, Decision::Withdraw { .. }) {
            return Err(Code::RequestMovedOn.into());
        }
        self.decision.check_reason(permit, self.note.as_deref())?;
        self.apply(writer, &request, partner.as_ref())
    }

    fn permit(&self, reader: &Reader, request: &Request, partner: Option<&Request>) -> Result<Permit> {
        self.call.permit(reader, Subject::Request { request, partner }, self.decision.action())
    }

    fn apply(&self, writer: &mut Writer, request: &Request, partner: Option<&Request>) -> Result<RequestId> {
        let pair = Pair { request, partner, note: self.note.as_deref() };
        let reason = self.note.clone().unwrap_or_default();
        let tid = || request.tid().ok_or(Code::RequestMovedOn);
        let due = writer.now();
        let record = |writer: &mut Writer, change| {
            let note = self.note.clone();
            writer.record(Event::Request { id: request.id, follows: request.head, change, reply: None, note }).map(drop)
        };
        match &self.decision {
            Decision::Approve => pair.approve(writer)?,
            Decision::Reject => pair.reject(writer)?,
            Decision::Withdraw { glued } => {
                pair.withdraw(writer)?;
                if *glued {
                    stock::give_up(self.call, writer, pair.new_tag().ok_or(Code::FreesNoTag)?, reason)?;
                }
            }
            Decision::Resubmit => return self.resubmit(writer, request),
            Decision::Scrap => stock::give_up(self.call, writer, tid()?, reason)?,
            Decision::Keep => {
                replacement::make_room_for(writer, tid()?)?;
                writer.change_tag(&writer.known_tag(tid()?)?, tag::Change::Kept { reason })?;
            }
            Decision::Reclaim => {
                writer.change_tag(&writer.known_tag(tid()?)?, tag::Change::Reclaimed { reason })?;
            }
            Decision::Acknowledge => record(writer, Change::Reviewed)?,
            Decision::SendNow if request.state == State::Held => record(writer, Change::Released)?,
            Decision::SendNow => record(writer, Change::Rescheduled { due })?,
            Decision::TakeBack => record(writer, Change::TakenBack)?,
            Decision::WriteOff => return Err(Code::RequestMovedOn.into()),
            Decision::Retry => record(writer, Change::Requeued { due })?,
            Decision::Resend => {
                record(writer, Change::Requeued { due })?;
                if self.needs_new_signature(request) {
                    writer.change_request(&writer.request(request.id)?, Change::Unsigned)?;
                }
            }
            Decision::ConfirmDone => {
                let learned = writer.attach_json(&writer.learned(request)?)?;
                record(writer, Change::Done { identifier: None, learned })?;
            }
            Decision::EnterIdentifier { identifier } => {
                let identifier = input::required(identifier)?;
                let told = [
                    Some((value::IDENTIFIER, &identifier)),
                    self.tag_data.as_ref().map(|data| (value::TAG_DATA, data)),
                ];
                let learned = learn(writer, request, told.into_iter().flatten())?;
                writer.check_identifier_is_free(&identifier, tid()?)?;
                record(writer, Change::Done { identifier: Some(identifier), learned })?;
            }
            Decision::EnterToken { token } => {
                let token = input::required(token)?;
                let learned = learn(writer, request, [(value::TOKEN, &token)])?;
                record(writer, Change::Accepted { token, learned, due })?;
            }
            Decision::ConfirmRefused => record(writer, Change::Refused { reason: Code::RefusalReported.into() })?,
            Decision::Abandon => record(writer, Change::Abandoned)?,
        }
        Ok(request.id)
    }

    /// Whether the certificate or the client id has changed since it was signed, or the back office says so.
    fn needs_new_signature(&self, request: &Request) -> bool {
        let signer = self.setup.as_ref().ok().and_then(|setup| setup.settings.signer());
        let is_old = request.change.as_ref().zip(signer).is_some_and(|(signed, signer)| signed.signer != signer);
        let is_turned_away = |reason: &Problem| matches!(reason.code, Code::ClientUnknown | Code::SecurityRefused);
        is_old || request.reason.as_ref().is_some_and(is_turned_away)
    }

    fn resubmit(&self, writer: &mut Writer, refused: &Request) -> Result<RequestId> {
        let record = writer.known_record(refused.tid().ok_or(Code::RequestMovedOn)?)?;
        let again = match writer.cancel_reason(refused) {
            Some(reason) => NewRequest::cancellation(writer, &record, &reason)?,
            None => NewRequest::new(refused.opening.operation, record.tag.tid),
        };
        again.open(writer, self.setup.as_ref().map_err(Clone::clone)?)
    }
}

/// Adds what a person was told to what the request's replies have said.
fn learn<'t>(
    writer: &Writer,
    request: &Request,
    told: impl IntoIterator<Item = (&'t str, &'t String)>,
) -> Result<domain::Attachment> {
    let mut values = writer.learned(request)?;
    values.extend(told.into_iter().map(|(name, text)| (name.to_owned(), text.clone())));
    writer.attach_json(&values)
}

pub(crate) fn decide(
    call: &Call,
    id: RequestId,
    seen: Option<Timestamp>,
    decision: Decision,
    note: Option<String>,
) -> Result<RequestView> {
    let ruling = Ruling::about(call, id, decision, note)?;
    view::get(call, call.write(|writer| ruling.rule(writer, id, seen))?)
}

/// Passes over the requests that the decision does not fit. Gives how many it was applied to.
pub(crate) fn decide_many(call: &Call, ids: Vec<RequestId>, decision: Decision, note: Option<String>) -> Result<usize> {
    let ruling = Ruling::new(call, decision, note)?;
    call.write(|writer| {
        let mut applied = 0;
        let mut decided_as_partners = HashSet::new();
        for id in ids {
            let request = writer.request(id)?;
            let partner = writer.partner(&request)?;
            match ruling.permit(writer, &request, partner.as_ref()) {
                Ok(permit) if permit.in_bulk => {
                    ruling.decision.check_reason(permit, ruling.note.as_deref())?;
                    ruling.apply(writer, &request, partner.as_ref())?;
                    if matches!(ruling.decision, Decision::Approve) {
                        decided_as_partners.extend(partner.map(|partner| partner.id));
                    }
                    applied += 1;
                }
                _ => applied += usize::from(decided_as_partners.remove(&id)),
            }
        }
        Ok(applied)
    })
}

/// Stops a binding's time to undo, while the person is asked about it.
pub(crate) fn pause_undo(call: &Call, id: RequestId) -> Result<()> {
    hold_for(call, id, PAUSE)
}

/// Gives the binding its time to undo again, from the start.
pub(crate) fn resume_undo(call: &Call, id: RequestId) -> Result<()> {
    hold_for(call, id, call.settings()?.preferences.undo())
}

fn hold_for(call: &Call, id: RequestId, time: Duration) -> Result<()> {
    call.write(|writer| {
        let request = writer.request(id)?;
        if request.state == State::Held && request.is_resting() {
            writer.change_request(&request, Change::Rescheduled { due: writer.now() + time })?;
        }
        Ok(())
    })
}
