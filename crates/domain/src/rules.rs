//! Who may do what, and when. Every route asks [`ask`], and every view carries its answers.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator};
use ts_rs::TS;

use crate::{
    Code, Operation, Request, Role, TagRecord, installation, lot,
    request::{Concern, State},
    tag,
};

/// In the order in which they are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Lets a held request go, and with it the other half of its replacement.
    Approve,
    /// Turns down a request that waits for approval. A binding becomes a refusal, since its tag is on the truck.
    Reject,
    /// Takes note of an unverified tag, an overridden warning, or a refusal that concerns no tag.
    Acknowledge,
    /// Gives an exhausted request new attempts.
    Retry,
    /// Takes back an unsent request, and with it the other half of its replacement.
    Withdraw,
    /// Stops waiting for the station that it was handed to. That one may have sent it, so it is in doubt.
    TakeBack,
    /// Gives up, at the hub, a binding of a revoked station. No request's own station is ever asked it.
    WriteOff,
    /// Ends a hold or a pause.
    SendNow,
    /// The next four enter what the back office told a person.
    ConfirmDone,
    EnterIdentifier,
    EnterToken,
    ConfirmRefused,
    /// Sends it again, though the back office may have acted on it.
    Resend,
    /// Gives up a request whose outcome is unknown, and its tag if it has one.
    Abandon,
    /// Sends a refused binding again, with its form mended.
    Correct,
    /// Asks again for an initialisation or a cancellation that was refused.
    Resubmit,
    /// Closes a refused cancellation by leaving the tag as it was.
    Keep,
    /// Closes the refused binding of an unverified tag that was never glued, so that it can be initialised.
    Reclaim,
    Scrap,

    Initialise,
    Bind,
    TestRead,
    /// Adds photos or remarks to its installation, or takes a photo off.
    Attach,
    Cancel,
    /// Says that a suspect tag is on no vehicle.
    Restock,

    /// Records a tag as delivered, or takes that back.
    CheckLot,
    ConfirmLot,
    RefuseLot,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// `partner` is the other half of its replacement, where that is known.
    Request {
        request: &'a Request,
        partner: Option<&'a Request>,
    },
    Tag(&'a TagRecord),
    /// `open` is the operation of its open request.
    Lot {
        state: lot::State,
        open: Option<Operation>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Asker<'a> {
    pub role: Role,
    pub name: Option<&'a str>,
    /// Whether the station has a supervisor other than this person.
    pub has_peer: bool,
}

/// The terms on which an action is allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Permit {
    pub needs_reason: bool,
    /// It may be done to many at once.
    pub in_bulk: bool,
    /// A tag is lost to it, for good.
    pub costs_tag: bool,
    /// It ends an installation, so the person must say whether the tag was glued.
    pub asks_glued: bool,
}

/// The least role for an action that the subject's state allows, and its terms.
type Rule = (Role, Permit);

const PLAIN: Permit = Permit { needs_reason: false, in_bulk: false, costs_tag: false, asks_glued: false };
const ROUTINE: Permit = Permit { in_bulk: true, ..PLAIN };
const REASONED: Permit = Permit { needs_reason: true, ..PLAIN };
const COSTLY: Permit = Permit { costs_tag: true, ..REASONED };

pub fn ask(subject: Subject, action: Action, asker: Asker) -> Result<Permit, Code> {
    let (least, permit) = match subject {
        Subject::Request { request, partner } => of_request(request, partner, action).ok_or(Code::RequestMovedOn)?,
        Subject::Tag(record) => of_tag(record, action).ok_or(Code::TagMovedOn)?,
        Subject::Lot { state, open } => of_lot(state, open, action)?,
    };
    if asker.role < least {
        return Err(Code::SupervisorOnly);
    }
    if let (Subject::Request { request, partner }, Action::Approve) = (subject, action) {
        let is_own = |request: &Request| request.awaits_approval && request.opened_by.as_deref() == asker.name;
        if asker.name.is_some() && asker.has_peer && (is_own(request) || partner.is_some_and(is_own)) {
            return Err(Code::OwnRequest);
        }
    }
    Ok(permit)
}

/// All that this person may do with the subject now.
pub fn offers(subject: Subject, asker: Asker) -> impl Iterator<Item = (Action, Permit)> {
    Action::iter().filter_map(move |action| Some((action, ask(subject, action, asker).ok()?)))
}

fn of_request(request: &Request, partner: Option<&Request>, action: Action) -> Option<Rule> {
    use Role::{Supervisor, Technician};
    let operation = request.opening.operation;
    let awaits_approval = |request: &Request| request.concern() == Some(Concern::Approval);
    let to_approve = awaits_approval(request) || (request.is_unsent() && partner.is_some_and(awaits_approval));
    let unknown = request.outcome_is_unknown();
    let in_doubt = request.state == State::InDoubt;
    // A request that is merely late is not settled by ticking everything.
    let overruling = Permit { in_bulk: in_doubt, ..REASONED };
    let refused = request.state == State::Refused && request.is_open() && request.tid().is_some();
    let is_surely_unbound = !request.by_hand && !request.follows_doubt;
    let initialises = operation == Operation::Initialise;
    // A list cannot be taken down over the phone, and an order or a sale goes on by its token.
    let can_be_told = operation.answer().is_none() && operation.poll().is_none();

    let (possible, least, permit) = match action {
        Action::Approve => (to_approve, Supervisor, ROUTINE),
        Action::Reject => (to_approve && request.is_unsent(), Supervisor, REASONED),
        Action::Acknowledge => (request.awaits_review(), Supervisor, ROUTINE),
        Action::Retry => (request.state == State::Exhausted, Technician, ROUTINE),
        // Nobody here can say whether the tag of another station's binding was glued.
        Action::Withdraw if request.received_from().is_some() => return None,
        Action::Withdraw => return request.is_unsent().then(|| withdrawal(request, partner)),
        Action::TakeBack => (request.state == State::Handed, Supervisor, Permit { in_bulk: true, ..REASONED }),
        Action::WriteOff => return None,
        Action::SendNow => (request.is_resting(), Technician, PLAIN),
        Action::ConfirmDone => (unknown && can_be_told, Supervisor, overruling),
        Action::EnterIdentifier => (unknown && initialises, Supervisor, REASONED),
        Action::EnterToken => (in_doubt && operation.poll().is_some(), Supervisor, REASONED),
        Action::ConfirmRefused => (unknown, Supervisor, REASONED),
        Action::Resend => (in_doubt, Supervisor, overruling),
        Action::Abandon => (unknown, Supervisor, Permit { costs_tag: request.tid().is_some(), ..overruling }),
        Action::Correct => (refused && operation == Operation::Bind, Technician, PLAIN),
        Action::Resubmit => (refused && operation != Operation::Bind, Technician, PLAIN),
        Action::Keep => (refused && operation == Operation::Cancel, Supervisor, REASONED),
        Action::Reclaim => (refused && request.opening.unverified && is_surely_unbound, Technician, REASONED),
        Action::Scrap => (refused, scrapper(operation == Operation::Cancel), COSTLY),
        Action::Initialise
        | Action::Bind
        | Action::TestRead
        | Action::Attach
        | Action::Cancel
        | Action::Restock
        | Action::CheckLot
        | Action::ConfirmLot
        | Action::RefuseLot => return None,
    };
    possible.then_some((least, permit))
}

/// What a supervisor asked for or approved, only a supervisor takes back.
fn withdrawal(request: &Request, partner: Option<&Request>) -> Rule {
    let was_approved = |request: &Request| request.opening.needs_approval && !request.awaits_approval;
    // Then the vehicle is left with no tag at all.
    let old_tag_is_lost = partner.is_some_and(|old| !old.is_unsent() && old.state != State::Refused);
    let (is_supervisors, ends_installation) = match request.opening.operation {
        Operation::Initialise | Operation::FetchSale => (false, false),
        Operation::Bind => {
            let old_tag_is_going = partner.is_some_and(|old| was_approved(old) || old.corrects.is_some());
            (old_tag_is_going, request.corrects.is_none())
        }
        Operation::Cancel => {
            let new_tag_is_first_try = partner.is_none_or(|new| new.corrects.is_none());
            (false, request.paired && request.corrects.is_none() && new_tag_is_first_try)
        }
        _ => (true, false),
    };
    let least = if is_supervisors || was_approved(request) { Role::Supervisor } else { Role::Technician };
    (least, Permit { asks_glued: ends_installation, needs_reason: old_tag_is_lost, ..PLAIN })
}

/// The back office may still hold a tag whose cancellation it refused, and scrapping it lets a replacement go ahead.
fn scrapper(cancellation_was_refused: bool) -> Role {
    if cancellation_was_refused { Role::Supervisor } else { Role::Technician }
}

fn of_tag(record: &TagRecord, action: Action) -> Option<Rule> {
    use Action::*;
    let cancellation_refused = record.installation_state() == Some(installation::State::CancellationRefused);
    let can_be_cancelled = record.installation.as_ref().is_some_and(|installation| installation.can_be_cancelled());
    let (possible, least, permit) = match action {
        Initialise => (record.can_be_initialised(), Role::Technician, PLAIN),
        Bind => (record.tag.state.is_unused(), Role::Technician, PLAIN),
        TestRead => (record.tag.state.is_live(), Role::Technician, PLAIN),
        Attach => (record.installation.as_ref().is_some_and(|it| it.state.is_standing()), Role::Technician, PLAIN),
        Cancel => (can_be_cancelled, Role::Technician, COSTLY),
        Restock => (record.tag.state == tag::State::Suspect, Role::Technician, PLAIN),
        Scrap => (record.can_be_scrapped(), scrapper(cancellation_refused), COSTLY),
        Approve | Reject | Acknowledge | Retry | Withdraw | TakeBack | WriteOff | SendNow | ConfirmDone
        | EnterIdentifier | EnterToken | ConfirmRefused | Resend | Abandon | Correct | Resubmit | Keep | Reclaim
        | CheckLot | ConfirmLot | RefuseLot => return None,
    };
    possible.then_some((least, permit))
}

fn of_lot(state: lot::State, open: Option<Operation>, action: Action) -> Result<Rule, Code> {
    let is_refused = state == lot::State::Cancelled || open == Some(Operation::CancelSale);
    match action {
        Action::CheckLot if is_refused => Err(Code::LotRefused),
        Action::CheckLot if state == lot::State::Asked => Err(Code::LotUnknown),
        Action::CheckLot => Ok((Role::Technician, PLAIN)),
        Action::ConfirmLot | Action::RefuseLot if open.is_some() => Err(Code::LotBusy),
        Action::ConfirmLot if state == lot::State::Received => Ok((Role::Supervisor, PLAIN)),
        Action::RefuseLot if state == lot::State::Received => Ok((Role::Supervisor, REASONED)),
        _ => Err(Code::LotNotOpen),
    }
}
