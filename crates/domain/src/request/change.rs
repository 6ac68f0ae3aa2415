//! What can happen to a request, and in which states.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{
    Attachment, Code, Entry, Operation, Problem, Request, Result,
    pouch::{Handover, PeerId, Provenance, Stage},
    request::{Part, Signed, State, Step, Terms},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(tag = "to", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Signed {
        part: Part,
        signed: Signed,
    },
    /// The certificate or the client id changed, so what is yet to be sent is signed again.
    Unsigned,
    /// The station has a new contract, and this request is to go under it.
    Moved {
        contract: String,
        terms: Terms,
    },
    /// The back office's clock showed that its date was wrong, and the back office has not seen it.
    Redated {
        at: Timestamp,
        values: Attachment,
    },
    Released,
    Approved,
    /// It may not go. A binding ends refused, since its tag is on the truck; anything else ends withdrawn.
    Rejected {
        reason: Problem,
    },
    /// A supervisor has seen its overridden warnings, its unverified tag, or a refusal that concerns no tag.
    Reviewed,
    /// The data came from a backup or another machine, where it may have been sent since.
    Restored,
    /// What is stored of it is damaged, so it waits for a person.
    SetAside,
    /// Recorded before the pouch exists.
    HandedOver {
        peer: PeerId,
    },
    /// The station that has it told how far it has got.
    Reported {
        stage: Stage,
    },
    /// It is this station's to decide, though another may have sent it.
    TakenBack,
    /// Ends a binding that was opened only to stand for another station's.
    Recognised,
    /// Recorded before the first byte leaves.
    Sent,
    /// Nothing was processed, for a reason that is not the request's. It costs no attempt.
    Returned {
        reason: Problem,
    },
    /// The back office said "try later", or a question must be asked again.
    Deferred {
        reason: Option<Problem>,
        due: Timestamp,
    },
    /// The clock went back, or a person wants it tried now.
    Rescheduled {
        due: Timestamp,
    },
    Accepted {
        token: String,
        learned: Attachment,
        due: Timestamp,
    },
    Done {
        identifier: Option<String>,
        learned: Attachment,
    },
    Refused {
        reason: Problem,
    },
    /// With `ask_at`, the contract's query is tried before a person is.
    Doubted {
        reason: Problem,
        ask_at: Option<Timestamp>,
    },
    Exhausted {
        reason: Problem,
    },
    /// The contract or a person allows it to go again.
    Requeued {
        due: Timestamp,
    },
    Withdrawn,
    /// Withdrawn, so that the refusal which it corrects stands again.
    Reverted,
    Abandoned,
}

impl Change {
    pub(crate) fn attachment(&mut self) -> Option<&mut Attachment> {
        match self {
            Self::Signed { signed, .. } => Some(&mut signed.envelope),
            Self::Redated { values, .. } => Some(values),
            Self::Accepted { learned, .. } | Self::Done { learned, .. } => Some(learned),
            _ => self.reason()?.said.as_mut(),
        }
    }

    pub fn reason(&mut self) -> Option<&mut Problem> {
        match self {
            Self::Rejected { reason }
            | Self::Returned { reason }
            | Self::Refused { reason }
            | Self::Doubted { reason, .. }
            | Self::Exhausted { reason } => Some(reason),
            Self::Deferred { reason, .. } => reason.as_mut(),
            _ => None,
        }
    }
}

impl Request {
    fn allows(&self, change: &Change) -> bool {
        use State::{Exhausted, Handed, Held, InDoubt, Sending};
        let awaits_outcome = self.state == Sending || self.outcome_is_unknown();
        match change {
            Change::Signed { part, .. } => self.unsigned() == Some(*part),
            Change::Unsigned => self.is_unsent() || self.awaits_resend() || self.is_asking(),
            Change::Moved { .. } => self.is_unsent() || self.awaits_resend(),
            Change::Withdrawn => self.is_unsent(),
            Change::Rejected { .. } => self.is_unsent() || matches!(self.state, Held | Handed | InDoubt),
            Change::HandedOver { .. } => self.can_be_handed_over(),
            Change::Reported { .. } => self.state == Handed,
            Change::TakenBack => self.state == Handed || self.can_be_handed_over(),
            Change::Recognised => self.is_unsent() && self.opening.provenance == Some(Provenance::Recognised),
            Change::Redated { .. } => self.can_be_redated(),
            Change::Reverted => self.is_unsent() && self.corrects.is_some(),
            Change::Released => self.step() == Some(Step::Release),
            Change::Approved => self.state == Held && self.awaits_approval,
            Change::Reviewed => self.awaits_review(),
            Change::Restored => self.may_have_left(),
            Change::SetAside => self.is_unsent() || self.outcome_is_unknown(),
            Change::Sent => self.step() == Some(Step::Send),
            Change::Returned { .. } | Change::Exhausted { .. } => self.state == Sending,
            Change::Deferred { .. } => self.state == Sending || self.is_asking(),
            Change::Rescheduled { .. } => self.due.is_some(),
            Change::Accepted { .. } => awaits_outcome && self.opening.operation.poll().is_some(),
            Change::Done { .. } | Change::Refused { .. } => awaits_outcome || self.state == Handed,
            Change::Doubted { .. } => awaits_outcome,
            Change::Requeued { .. } => matches!(self.state, InDoubt | Exhausted),
            Change::Abandoned => self.outcome_is_unknown() || self.state == Handed,
        }
    }

    /// The request after `change`, which `entry` records.
    pub fn after(mut self, entry: &Entry, change: &Change) -> Result<Self> {
        if !self.allows(change) {
            return Err(Code::RequestMovedOn.because(format!("{} while {}", <&str>::from(change), self.state)));
        }
        let before = self.state;
        match change.clone() {
            Change::Signed { part: Part::Change, signed } => self.change = Some(signed),
            Change::Signed { part: Part::Question, signed } => self.question = Some(signed),
            Change::Unsigned if self.is_asking() => self.question = None,
            Change::Unsigned => self.change = None,
            Change::Moved { contract, terms } => {
                (self.opening.contract, self.opening.terms, self.change) = (contract, terms, None);
                self.question = None;
                // What was approved is no longer what would be sent.
                if self.opening.needs_approval {
                    self.awaits_approval = true;
                    self.enter(State::Held, Some(entry.at), None);
                }
            }
            Change::Redated { at, values } => {
                self.opened_at = at;
                self.opening.values = values;
                self.change = None;
            }
            Change::Rejected { reason } => {
                let is_binding = self.opening.operation == Operation::Bind;
                self.enter(if is_binding { State::Refused } else { State::Withdrawn }, None, Some(reason));
            }
            Change::Released => self.enter(State::Queued, Some(entry.at), None),
            Change::Approved => self.awaits_approval = false,
            Change::Reviewed => self.reviewed = true,
            Change::Restored => {
                self.doubts += 1;
                self.enter(State::InDoubt, self.opening.terms.query.then_some(entry.at), Some(Code::Restored.into()));
            }
            Change::SetAside if self.is_unsent() => self.enter(State::Refused, None, Some(Code::RequestDamaged.into())),
            Change::SetAside => {
                self.doubts = self.doubts.max(1);
                self.enter(State::InDoubt, None, Some(Code::RequestDamaged.into()));
            }
            Change::HandedOver { peer: to } => {
                self.handover = Some(Handover { to, seq: entry.seq, at: entry.at, stage: Stage::OnItsWay });
                self.enter(State::Handed, None, None);
            }
            Change::Reported { stage } => self.handover.iter_mut().for_each(|handover| handover.stage = stage),
            Change::TakenBack => {
                self.doubts += 1;
                self.enter(State::InDoubt, None, Some(Code::TakenBack.into()));
            }
            Change::Recognised => self.enter(State::Done, None, None),
            Change::Sent => self.enter(State::Sending, None, None),
            // It goes to the back of the line, so one request that is turned away does not hold up the others.
            Change::Returned { reason } => self.enter(State::Queued, Some(entry.at), Some(reason)),
            Change::Deferred { reason, due } => {
                self.attempts += 1;
                self.enter(if before == State::Sending { State::Queued } else { before }, Some(due), reason);
            }
            Change::Rescheduled { due } => self.due = Some(due),
            Change::Accepted { token, learned, due } => {
                (self.token, self.learned, self.question, self.attempts) = (Some(token), Some(learned), None, 0);
                self.enter(State::Polling, Some(due), None);
            }
            Change::Done { identifier, learned } => {
                (self.identifier, self.learned) = (identifier, Some(learned));
                self.enter(State::Done, None, None);
            }
            Change::Refused { reason } => self.enter(State::Refused, None, Some(reason)),
            Change::Doubted { reason, ask_at } => {
                // A query can be used again; the poll of a token that the back office forgot cannot.
                if before == State::Polling {
                    self.question = None;
                }
                (self.doubts, self.attempts) = (self.doubts + 1, 0);
                self.enter(State::InDoubt, ask_at, Some(reason));
            }
            Change::Exhausted { reason } => self.enter(State::Exhausted, None, Some(reason)),
            Change::Requeued { due } => {
                self.attempts = 0;
                self.enter(if self.is_blocked() { State::Held } else { State::Queued }, Some(due), None);
            }
            Change::Withdrawn | Change::Reverted => self.enter(State::Withdrawn, None, None),
            Change::Abandoned => self.enter(State::Abandoned, None, None),
        }
        self.by_hand |= self.state.is_settled() && entry.event.is_by_hand();
        if self.state != before {
            self.since = entry.at;
        }
        Ok(Self { head: entry.seq, changed_at: entry.at, ..self })
    }

    fn enter(&mut self, state: State, due: Option<Timestamp>, reason: Option<Problem>) {
        (self.state, self.due, self.reason) = (state, due, reason);
    }
}
