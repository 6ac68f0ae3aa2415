//! What a person can decide about a request.

use std::sync::Arc;

use backoffice::Contract;
use domain::{
    Code, Event, Operation, Request, RequestId, Result, Role,
    request::{Change, Concern, State},
    tag, value,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};
use ts_rs::TS;

use super::RequestView;
use crate::{
    Call,
    contracts::NewRequest,
    install,
    settings::{Settings, required},
    stock,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Approve,
    Acknowledge,
    SendNow,
    Withdraw,
    Retry,
    Resend,
    ConfirmDone,
    EnterIdentifier,
    EnterToken,
    ConfirmRefused,
    Abandon,
    /// Fill the form again; see [`crate::install::TagSource::Refusal`].
    Correct,
    Resubmit,
    Scrap,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Decision {
    Approve,
    /// Takes note of an unverified tag, an overridden warning, or a refusal that concerns no tag.
    Acknowledge,
    /// Ends a hold or a pause.
    SendNow,
    /// Takes back an unsent request. A tag that is already glued cannot be used again, and is scrapped.
    Withdraw {
        glued: bool,
    },
    /// Gives an exhausted request new attempts.
    Retry,
    /// Sends the same bytes again, though the back office may have acted on them.
    Resend,
    /// The next four enter what the back office told the person.
    ConfirmDone,
    EnterIdentifier {
        identifier: String,
    },
    EnterToken {
        token: String,
    },
    ConfirmRefused,
    /// Gives up the request and its tag.
    Abandon,
    /// Asks again for an initialisation or a cancellation that was refused.
    Resubmit,
    /// Closes a refusal by giving up its tag.
    Scrap,
}

impl Action {
    pub(super) fn possible_here(reader: &Reader, request: &Request) -> Result<Vec<Self>> {
        let tag = request.tid().filter(|_| request.state == State::Refused).map(|tid| reader.known_tag(tid));
        let stands = tag.transpose()?.is_some_and(|tag| tag.is_refused() && tag.request == Some(request.id));
        Ok(Self::possible(request, stands))
    }

    /// What the request's state allows, whoever asks. A refusal about a tag `stands` until something is done about it.
    pub(super) fn possible(request: &Request, stands: bool) -> Vec<Self> {
        use Action::*;
        let opening = &request.opening;
        let initialises = opening.operation == Operation::Initialise;
        let done = if initialises && !opening.terms.keyed_elsewhere { EnterIdentifier } else { ConfirmDone };
        // A list cannot be taken down over the phone, and an order or a sale goes on by its token.
        let can_be_told = initialises || opening.operation.answer().or(opening.operation.poll()).is_none();
        let (unknown, in_doubt) = (request.outcome_is_unknown(), request.state == State::InDoubt);
        let refused = stands && request.state == State::Refused && request.tid().is_some();
        let paused = match request.state {
            State::Held => !request.is_blocked(),
            State::Queued => request.attempts > 0,
            state => state == State::Polling,
        };
        let table = [
            (Approve, request.concern() == Some(Concern::Approval)),
            (Acknowledge, request.awaits_review()),
            (Retry, request.state == State::Exhausted),
            (Withdraw, request.is_unsent()),
            (SendNow, paused),
            (done, unknown && can_be_told),
            (EnterToken, in_doubt && opening.operation.poll().is_some()),
            (ConfirmRefused, unknown),
            (Resend, in_doubt),
            (Abandon, unknown),
            (if opening.operation == Operation::Bind { Correct } else { Resubmit }, refused),
            (Scrap, refused),
        ];
        table.into_iter().filter(|(_, possible)| *possible).map(|(action, _)| action).collect()
    }

    /// Whether this caller may take it.
    pub(super) fn check_allowed(self, reader: &Reader, call: &Call, request: &Request) -> Result<()> {
        use Action::*;
        // Scrapping a tag whose cancellation was refused lets its replacement go ahead.
        let frees_vehicle = self == Scrap && request.opening.operation == Operation::Cancel;
        let for_technicians = matches!(self, SendNow | Withdraw | Retry | Correct | Resubmit | Scrap) && !frees_vehicle;
        if !for_technicians && call.role != Some(Role::Supervisor) {
            return Err(Code::SupervisorOnly.into());
        }
        let is_another_supervisor = |account: &store::Account| {
            account.role == Some(Role::Supervisor) && Some(&account.name) != call.by.as_ref()
        };
        if self == Approve
            && call.by.is_some()
            && call.by == request.opened_by
            && reader.accounts()?.iter().any(is_another_supervisor)
        {
            return Err(Code::OwnRequest.into());
        }
        Ok(())
    }
}

impl Decision {
    pub(super) fn action(&self) -> Action {
        match self {
            Self::Approve => Action::Approve,
            Self::Acknowledge => Action::Acknowledge,
            Self::SendNow => Action::SendNow,
            Self::Withdraw { .. } => Action::Withdraw,
            Self::Retry => Action::Retry,
            Self::Resend => Action::Resend,
            Self::ConfirmDone => Action::ConfirmDone,
            Self::EnterIdentifier { .. } => Action::EnterIdentifier,
            Self::EnterToken { .. } => Action::EnterToken,
            Self::ConfirmRefused => Action::ConfirmRefused,
            Self::Abandon => Action::Abandon,
            Self::Resubmit => Action::Resubmit,
            Self::Scrap => Action::Scrap,
        }
    }

    pub(super) fn checked_note(&self, note: Option<String>) -> Result<Option<String>> {
        let note = note.filter(|note| !note.trim().is_empty());
        (note.is_some() || self.needs_reason()).then(|| stock::reason(&note.unwrap_or_default())).transpose()
    }

    /// Whether it overrules what the station knows, or costs a tag.
    fn needs_reason(&self) -> bool {
        !matches!(
            self,
            Self::Approve
                | Self::Acknowledge
                | Self::SendNow
                | Self::Withdraw { glued: false }
                | Self::Retry
                | Self::Resubmit
        )
    }
}

/// A decision with its reason, and all that carrying it out needs from outside the transaction.
pub(super) struct Ruling<'a> {
    call: &'a Call<'a>,
    decision: Decision,
    note: Option<String>,
    settings: Settings,
    contract: Result<Arc<Contract>>,
}

impl<'a> Ruling<'a> {
    fn new(call: &'a Call, decision: Decision, note: Option<String>) -> Result<Self> {
        let (note, settings) = (decision.checked_note(note)?, call.settings()?);
        Ok(Self { call, decision, note, contract: call.usable_contract(&settings), settings })
    }

    /// For one request, whose contract says how an identifier is written.
    pub fn about(call: &'a Call, id: RequestId, mut decision: Decision, note: Option<String>) -> Result<Self> {
        if let Decision::EnterIdentifier { identifier } = &mut decision {
            let contract = call.contract(Some(&call.store.read(|reader| reader.request(id))?.opening.contract))?;
            *identifier = contract.read_typed(value::IDENTIFIER, identifier.trim())?;
        }
        Self::new(call, decision, note)
    }

    /// Applies it, unless the request has changed state since it was `seen`.
    pub fn rule(&self, writer: &mut Writer, id: RequestId, seen: Option<Timestamp>) -> Result<RequestId> {
        let request = writer.request(id)?;
        self.check(writer, &request)?;
        // Undoing is as good a moment after the hold has ended, as long as nothing was sent.
        if seen.is_some_and(|seen| seen != request.since) && !matches!(self.decision, Decision::Withdraw { .. }) {
            return Err(Code::RequestMovedOn.into());
        }
        self.apply(writer, &request)
    }

    fn check(&self, reader: &Reader, request: &Request) -> Result<()> {
        let action = self.decision.action();
        action.check_allowed(reader, self.call, request)?;
        if Action::possible_here(reader, request)?.contains(&action) {
            Ok(())
        } else {
            Err(Code::RequestMovedOn.into())
        }
    }

    /// Gives the request that now stands for the job.
    fn apply(&self, writer: &mut Writer, request: &Request) -> Result<RequestId> {
        let (Self { decision, note, .. }, id) = (self, request.id);
        if let (Decision::Resubmit, Some(tid)) = (decision, request.tid()) {
            let again = match writer.values(request)?.get(value::REASON) {
                Some(reason) => install::cancellation(writer, tid, reason)?,
                None => NewRequest::new(request.opening.operation, tid.clone()),
            };
            return again.open(writer, &self.settings, &*self.contract.clone()?);
        }
        if let Some(change) = change(writer, request, decision)? {
            writer.record(Event::Request { id, follows: request.head, change, reply: None, note: note.clone() })?;
        }
        if let (Decision::Scrap | Decision::Withdraw { glued: true }, Some(tid)) = (decision, request.tid()) {
            let tag = writer.known_tag(tid)?;
            writer.change_tag(&tag, tag::Change::Scrapped { reason: note.clone().unwrap_or_default() })?;
        }
        Ok(id)
    }
}

pub(crate) fn decide(
    call: &Call,
    id: RequestId,
    seen: Option<Timestamp>,
    decision: Decision,
    note: Option<String>,
) -> Result<RequestView> {
    let ruling = Ruling::about(call, id, decision, note)?;
    super::view(call, call.write(|writer| ruling.rule(writer, id, seen))?)
}

pub(super) fn check_fits_many(decision: &Decision) -> Result<()> {
    if matches!(decision, Decision::EnterIdentifier { .. } | Decision::EnterToken { .. }) {
        return Err(Code::RequestMovedOn.because("a token or an identifier belongs to one request"));
    }
    Ok(())
}

/// Passes over the requests that the decision does not fit. Gives how many it was applied to.
pub(crate) fn decide_many(call: &Call, ids: Vec<RequestId>, decision: Decision, note: Option<String>) -> Result<usize> {
    check_fits_many(&decision)?;
    let ruling = Ruling::new(call, decision, note)?;
    call.write(|writer| {
        let mut applied = 0;
        for id in ids {
            let request = writer.request(id)?;
            if ruling.check(writer, &request).is_ok() {
                ruling.apply(writer, &request)?;
                applied += 1;
            }
        }
        Ok(applied)
    })
}

/// None for a decision that leaves the request as it is.
fn change(writer: &Writer, request: &Request, decision: &Decision) -> Result<Option<Change>> {
    let due = writer.now();
    let learn = |name: &str, text: &str| {
        let text = required(text)?;
        let mut values = writer.learned(request)?;
        values.insert(name.to_owned(), text.clone());
        writer.attach_json(&values).map(|learned| (text, learned))
    };
    Ok(Some(match decision {
        Decision::Approve => Change::Approved,
        Decision::Acknowledge => Change::Reviewed,
        Decision::SendNow if request.state == State::Held => Change::Released,
        Decision::SendNow => Change::Rescheduled { due },
        Decision::Withdraw { .. } => Change::Withdrawn,
        Decision::Retry | Decision::Resend => Change::Requeued { due },
        Decision::ConfirmDone => {
            Change::Done { identifier: None, learned: writer.attach_json(&writer.learned(request)?)? }
        }
        Decision::EnterIdentifier { identifier } => {
            let (identifier, learned) = learn(value::IDENTIFIER, identifier)?;
            request.tid().map(|tid| writer.check_identifier_is_free(&identifier, tid)).transpose()?;
            Change::Done { identifier: Some(identifier), learned }
        }
        Decision::EnterToken { token } => {
            let (token, learned) = learn(value::TOKEN, token)?;
            Change::Accepted { token, learned, due }
        }
        Decision::ConfirmRefused => Change::Refused { reason: Code::RefusalReported.into() },
        Decision::Abandon => Change::Abandoned,
        Decision::Resubmit | Decision::Scrap => return Ok(None),
    }))
}
