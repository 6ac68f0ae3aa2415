//! What a person can decide about a request.

use domain::{
    Code, Event, Operation, Request, RequestId, Result,
    request::{Change, State},
    tag, value,
};
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};
use ts_rs::TS;

use super::RequestView;
use crate::{Call, contracts::NewRequest, settings::sendable, stock};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Action {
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

#[derive(Clone, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Decision {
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
    /// Asks again for an initialisation that was refused.
    Resubmit,
    /// Closes a refusal by giving up its tag.
    Scrap,
}

impl Action {
    pub(super) fn allowed(reader: &Reader, request: &Request) -> Result<Vec<Self>> {
        use Action::*;
        let opening = &request.opening;
        let initialises = opening.operation == Operation::Initialise;
        let done = if initialises && !opening.terms.keyed_elsewhere { EnterIdentifier } else { ConfirmDone };
        let still_refused = || {
            reader
                .known_tag(&opening.tid)
                .map(|tag| tag.state == tag::State::Refused && tag.request == Some(request.id))
        };
        Ok(match request.state {
            State::Held => vec![Withdraw, SendNow],
            State::Queued if request.is_unsent() => {
                (request.attempts > 0).then_some(SendNow).into_iter().chain([Withdraw]).collect()
            }
            State::Queued => vec![Abandon],
            State::Polling => vec![SendNow, done, Abandon],
            State::InDoubt => [done]
                .into_iter()
                .chain(initialises.then_some(EnterToken))
                .chain([ConfirmRefused, Resend, Abandon])
                .collect(),
            State::Exhausted => vec![Retry, Withdraw],
            State::Refused if still_refused()? => vec![if initialises { Resubmit } else { Correct }, Scrap],
            State::Sending | State::Done | State::Refused | State::Withdrawn | State::Abandoned => Vec::new(),
        })
    }
}

impl Decision {
    fn action(&self) -> Action {
        match self {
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

    /// Whether it overrules what the station knows, or costs a tag.
    fn needs_reason(&self) -> bool {
        !matches!(self, Self::SendNow | Self::Withdraw { glued: false } | Self::Retry | Self::Resubmit)
    }
}

pub(crate) fn decide(
    call: &Call,
    id: RequestId,
    seen: Option<String>,
    decision: Decision,
    note: Option<String>,
) -> Result<RequestView> {
    let note = note.filter(|note| !note.trim().is_empty());
    let note =
        (note.is_some() || decision.needs_reason()).then(|| stock::reason(&note.unwrap_or_default())).transpose()?;
    let settings = call.settings()?;
    let contract = call.usable_contract(&settings);
    let id = call.write(|writer| {
        let request = writer.request(id)?;
        let stale = seen.is_some_and(|seen| seen.parse().ok() != Some(request.since));
        // Undoing is as good a moment after the hold has ended, as long as nothing was sent.
        let stale = stale && !matches!(decision, Decision::Withdraw { .. });
        if stale || !Action::allowed(writer, &request)?.contains(&decision.action()) {
            return Err(Code::RequestMovedOn.into());
        }
        let tid = request.opening.tid.clone();
        if let Decision::Resubmit = decision {
            return NewRequest::new(request.opening.operation, tid).open(writer, &settings, &*contract?);
        }
        if let Some(change) = change(writer, &request, &decision)? {
            writer.record(Event::Request { id, follows: request.head, change, reply: None, note: note.clone() })?;
        }
        if matches!(decision, Decision::Scrap | Decision::Withdraw { glued: true }) {
            let tag = writer.known_tag(&tid)?;
            writer.change_tag(&tag, tag::Change::Scrapped { reason: note.unwrap_or_default() })?;
        }
        Ok(id)
    })?;
    super::view(call, id)
}

/// None for a decision that leaves the request as it is.
fn change(writer: &Writer, request: &Request, decision: &Decision) -> Result<Option<Change>> {
    let due = writer.now();
    let learn = |name: &str, text: &str| {
        let text = sendable(text)?.ok_or(Code::Required)?;
        let mut values = writer.learned(request)?;
        values.insert(name.to_owned(), text.clone());
        writer.attach_json(&values).map(|learned| (text, learned))
    };
    Ok(Some(match decision {
        Decision::SendNow if request.state == State::Held => Change::Released,
        Decision::SendNow => Change::Rescheduled { due },
        Decision::Withdraw { .. } => Change::Withdrawn,
        Decision::Retry | Decision::Resend => Change::Requeued { due },
        Decision::ConfirmDone => {
            Change::Done { identifier: None, learned: writer.attach_json(&writer.learned(request)?)? }
        }
        Decision::EnterIdentifier { identifier } => {
            let (identifier, learned) = learn(value::IDENTIFIER, identifier)?;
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
