//! A request to the back office, from the moment a person confirms it until it is settled.

mod change;

pub use change::Change;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoStaticStr};
use ts_rs::TS;

use crate::{
    Attachment, Authenticity, Entry, FieldProblems, FleetId, InstallationId, Operation, Problem, Seq, Subject, Tid,
    VehicleId,
    pouch::{Handover, Provenance},
};

/// The sequence number of the event that opened the request.
pub type RequestId = Seq;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    Display,
    IntoStaticStr,
    strum::EnumString,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "RequestState")]
pub enum State {
    /// Kept back: so that it can be undone, until a supervisor approves it, or until an older tag is cancelled.
    Held,
    /// Waits for a signature, the link or its next try.
    Queued,
    /// Another station owns it, and this one waits for its answer.
    Handed,
    /// May be on the wire. Found after a crash, it is in doubt.
    Sending,
    /// The back office accepted it and gave a token.
    Polling,
    Done,
    /// The back office said no, or a supervisor did. A corrected request may follow.
    Refused,
    /// The back office may have acted. Only the contract or a person can allow another send.
    InDoubt,
    /// The back office said "try later" too many times.
    Exhausted,
    /// Taken back before the back office acted on it.
    Withdrawn,
    /// Given up with its outcome unknown, along with its tag.
    Abandoned,
}

impl State {
    /// Whether its outcome is final.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Done | Self::Refused | Self::Withdrawn | Self::Abandoned)
    }
}

/// What the request's contract promises, copied here so that the sender needs no contract.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// A read can tell whether the back office acted.
    pub query: bool,
    /// The back office recognises the same bytes and does not act twice.
    pub safe_repeat: bool,
    /// Other equipment keys the tag, so a grant needs no write.
    pub keyed_elsewhere: bool,
}

/// What a person asked for, and on what terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub operation: Operation,
    pub subject: Subject,
    pub vehicle: Option<VehicleId>,
    /// The request's [`crate::Values`], which name the owner.
    pub values: Attachment,
    /// The digest of a stored contract. Once sent, the request stays with it.
    pub contract: String,
    pub terms: Terms,
    pub held_until: Option<Timestamp>,
    pub needs_approval: bool,
    /// The vehicle's old tag, which must be cancelled before this one is bound.
    pub replaces: Option<Tid>,
    /// Whether nobody vouches that the tag was initialised.
    pub unverified: bool,
    /// Warnings that the technician saw and confirmed.
    pub overridden: FieldProblems,
    /// The customer's list that the vehicle is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fleet: Option<FleetId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crlv: Option<Authenticity>,
    /// For a binding: the station asked for a photo of each installation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wants_photo: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

/// Why a request needs a person.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Concern {
    Approval,
    InDoubt,
    Refused,
    Exhausted,
    Overdue,
    /// An unconfirmed binding of a station that was revoked or has fallen silent. Only a hub knows it.
    Stranded,
    /// Granted long ago, and never written.
    Unwritten,
    Unverified,
    Overridden,
}

impl Concern {
    /// Whether the request can go no further by itself.
    pub fn is_stuck(self) -> bool {
        !matches!(self, Self::Unverified | Self::Overridden)
    }
}

/// An envelope ready for the wire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    pub envelope: Attachment,
    /// Stands for the certificate and client id that made it.
    pub signer: String,
}

/// The two envelopes of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The operation itself.
    Change,
    /// The poll, or the query that settles a doubt. It only reads, so it can be sent any number of times.
    Question,
}

/// What the sender does with a request once it is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    Release,
    Send,
    Ask,
}

/// The hub holds these as earlier releases wrote them, so a field that those lack has a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: RequestId,
    /// Its latest event.
    pub head: Seq,
    pub opening: Opening,
    pub opened_at: Timestamp,
    pub opened_by: Option<String>,
    pub state: State,
    /// When it entered this state.
    pub since: Timestamp,
    pub changed_at: Timestamp,
    /// When the sender next acts on it. None while it is on the wire, settled, or waiting for a person.
    pub due: Option<Timestamp>,
    /// Tries that counted: "try later" answers while queued, questions asked afterwards.
    pub attempts: u32,
    /// How many sends ended with their outcome unknown. Above zero, a refusal may be the echo of a success.
    pub doubts: u32,
    pub change: Option<Signed>,
    pub question: Option<Signed>,
    pub token: Option<String>,
    pub identifier: Option<String>,
    /// The [`crate::Values`] of its replies so far, which may include the tag's password.
    pub learned: Option<Attachment>,
    pub reason: Option<Problem>,
    pub awaits_approval: bool,
    /// Set until the tag that it replaces is cancelled.
    pub awaits_tag: Option<Tid>,
    pub reviewed: bool,
    #[serde(default)]
    pub installation: Option<InstallationId>,
    /// The refused binding or cancellation that it is another try at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrects: Option<RequestId>,
    /// It is half of a replacement: a cancellation and a binding that were asked for in one act.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paired: bool,
    /// It was refused, and its tag has moved on since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
    /// Its outcome is what a person entered, and not a reply.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// An earlier binding of its installation was refused by hand, so the back office may hold that one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_doubt: bool,
    /// The latest, which stays once it has been answered or taken back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handover: Option<Handover>,
}

impl Request {
    pub fn open(entry: &Entry, opening: Opening) -> Self {
        Self {
            id: entry.seq,
            head: entry.seq,
            opened_at: entry.at,
            opened_by: entry.by.clone(),
            awaits_approval: opening.needs_approval,
            awaits_tag: opening.replaces.clone(),
            reviewed: false,
            installation: None,
            corrects: None,
            paired: false,
            superseded: false,
            by_hand: false,
            follows_doubt: false,
            handover: None,
            state: if opening.held_until.is_some() || opening.needs_approval || opening.replaces.is_some() {
                State::Held
            } else {
                State::Queued
            },
            since: entry.at,
            changed_at: entry.at,
            due: Some(opening.held_until.unwrap_or(entry.at)),
            attempts: 0,
            doubts: 0,
            change: None,
            question: None,
            token: None,
            identifier: None,
            learned: None,
            reason: None,
            opening,
        }
    }

    pub fn tid(&self) -> Option<&Tid> {
        self.opening.subject.tid()
    }

    /// What every station that has it knows it by.
    pub fn key(&self) -> &str {
        match &self.opening.provenance {
            Some(Provenance::Received { key, .. }) => key,
            _ => &self.opening.values.digest,
        }
    }

    /// The station that handed it to this one.
    pub fn received_from(&self) -> Option<&str> {
        match &self.opening.provenance {
            Some(Provenance::Received { from, .. }) => Some(from),
            _ => None,
        }
    }

    /// The station that this one handed it to.
    pub fn handed_to(&self) -> Option<&str> {
        self.handover.as_ref().map(|handover| handover.to.as_str())
    }

    /// Only work on tags goes in a pouch.
    pub fn can_be_handed_over(&self) -> bool {
        self.tid().is_some() && (self.is_unsent() || self.awaits_resend())
    }

    /// Names the story that its events belong to: its tag's, or else its own.
    pub fn story(&self) -> String {
        self.tid().map_or_else(|| format!("#{}", self.id), Tid::to_string)
    }

    /// Whether anything is still to be done about it. A refusal about a tag is closed by what becomes of the tag.
    pub fn is_open(&self) -> bool {
        match self.state {
            State::Refused if self.tid().is_some() => !self.superseded,
            State::Refused => !self.reviewed && !self.opening.operation.is_read(),
            state => !state.is_settled(),
        }
    }

    /// Whether all that it needs of a supervisor is to be seen.
    pub fn awaits_review(&self) -> bool {
        match self.concern() {
            Some(Concern::Refused) => self.tid().is_none(),
            concern => matches!(concern, Some(Concern::Unverified | Concern::Overridden)),
        }
    }

    /// Whether the back office certainly has not acted on it, and is not about to.
    pub fn is_unsent(&self) -> bool {
        matches!(self.state, State::Held | State::Queued | State::Exhausted) && self.doubts == 0
    }

    /// A refused binding counts, since its correction takes its date. One that another station dated does not.
    pub fn can_be_redated(&self) -> bool {
        let awaits_correction = self.opening.operation == Operation::Bind && self.concern() == Some(Concern::Refused);
        (self.is_unsent() || awaits_correction) && self.opening.provenance.is_none()
    }

    /// Whether an older copy of the data that has it so may have been overtaken by a send.
    pub fn may_have_left(&self) -> bool {
        matches!(self.state, State::Held | State::Queued | State::Sending | State::Exhausted)
    }

    /// Whether only a hold or a pause keeps it back.
    pub fn is_resting(&self) -> bool {
        match self.state {
            State::Held => !self.is_blocked(),
            State::Queued => self.attempts > 0,
            state => state == State::Polling,
        }
    }

    /// Whether this binding and `cancellation` were asked for in one act, which is one transaction.
    pub fn was_opened_with(&self, cancellation: &Self) -> bool {
        cancellation.id + 1 == self.id
            && cancellation.opened_at == self.opened_at
            && cancellation.opened_by == self.opened_by
    }

    /// Whether more than time keeps it back.
    pub fn is_blocked(&self) -> bool {
        self.awaits_approval || self.awaits_tag.is_some()
    }

    /// What needs a person whatever the time is.
    pub fn concern(&self) -> Option<Concern> {
        match self.state {
            State::Held if self.awaits_approval => Some(Concern::Approval),
            State::InDoubt if self.due.is_none() => Some(Concern::InDoubt),
            State::Refused => self.is_open().then_some(Concern::Refused),
            State::Exhausted => Some(Concern::Exhausted),
            State::Withdrawn | State::Abandoned => None,
            _ if self.reviewed => None,
            _ if self.opening.unverified => Some(Concern::Unverified),
            _ => (!self.opening.overridden.is_empty()).then_some(Concern::Overridden),
        }
    }

    /// Whether a person may enter what the back office told them.
    pub fn outcome_is_unknown(&self) -> bool {
        matches!(self.state, State::Polling | State::InDoubt) || self.awaits_resend()
    }

    fn is_asking(&self) -> bool {
        self.state == State::Polling || (self.state == State::InDoubt && self.due.is_some())
    }

    /// The envelope that it needs and lacks.
    pub fn unsigned(&self) -> Option<Part> {
        match self.state {
            State::Held | State::Queued if self.change.is_none() => Some(Part::Change),
            _ if self.is_asking() && self.question.is_none() => Some(Part::Question),
            _ => None,
        }
    }

    /// Whether it was in doubt, and is to go again.
    fn awaits_resend(&self) -> bool {
        matches!(self.state, State::Held | State::Queued) && self.doubts > 0
    }

    /// Whether it is sent again by itself because the back office recognises the same bytes, which a new signature would
    /// change.
    pub fn repeats_its_bytes(&self) -> bool {
        let terms = self.opening.terms;
        terms.safe_repeat && !terms.query && !self.opening.operation.is_read()
    }

    /// Whether it holds an envelope that should be signed again by `signer`.
    pub fn is_signed_by_another(&self, signer: &str) -> bool {
        let stale = |part: &Option<Signed>| part.as_ref().is_some_and(|signed| signed.signer != signer);
        ((self.is_unsent() || (self.awaits_resend() && !self.repeats_its_bytes())) && stale(&self.change))
            || (self.is_asking() && stale(&self.question))
    }

    pub fn step(&self) -> Option<Step> {
        match self.state {
            State::Held => (!self.is_blocked()).then_some(Step::Release),
            _ if self.unsigned().is_some() => None,
            State::Queued => Some(Step::Send),
            _ => self.is_asking().then_some(Step::Ask),
        }
    }
}
