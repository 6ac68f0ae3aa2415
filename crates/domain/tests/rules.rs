//! Every state, action and role, written out apart from the code that decides.
//!
//! A cell lists all that is allowed; whatever it leaves out must be refused. An action in capitals is for supervisors.
//! After it, `!` needs a reason, `*` may be done to many at once, `$` costs a tag, and `?` asks whether the tag is glued.
#![allow(clippy::unwrap_used)]

use domain::{
    Attachment, Code, Entry, Event, Fact, Installation, Operation, Request, Role, Tag, TagRecord, Tid, VehicleId,
    installation, lot,
    pouch::Provenance,
    request::{Opening, State, Terms},
    rules::{Action, Asker, Subject, ask},
    tag,
};
use jiff::Timestamp;
use strum::IntoEnumIterator;

#[track_caller]
fn check(what: &str, subject: Subject, cell: &str) {
    for role in [Role::Technician, Role::Supervisor] {
        for action in Action::iter() {
            let name = format!("{action:?}");
            let word =
                cell.split(' ').find(|word| word.trim_end_matches(['!', '*', '$', '?']).eq_ignore_ascii_case(&name));
            let answer = ask(subject, action, Asker { role, name: Some("bia"), has_peer: true });
            let place = format!("{what}: {name} as {role:?}");
            match word {
                None => assert!(answer.is_err_and(|code| code != Code::SupervisorOnly), "{place} is possible"),
                Some(word) if role == Role::Technician && word.starts_with(&name.to_uppercase()) => {
                    assert_eq!(answer, Err(Code::SupervisorOnly), "{place}");
                }
                Some(word) => {
                    let permit = answer.unwrap_or_else(|code| panic!("{place}: {code}"));
                    let terms = [permit.needs_reason, permit.in_bulk, permit.costs_tag, permit.asks_glued];
                    assert_eq!(terms, ['!', '*', '$', '?'].map(|mark| word.contains(mark)), "{place}");
                }
            }
        }
    }
}

fn tid() -> Tid {
    "E2000001".parse().unwrap()
}

/// Opened by ana, and needing no approval.
fn request(operation: Operation, state: State) -> Request {
    let is_about_tag = matches!(operation, Operation::Initialise | Operation::Bind | Operation::Cancel);
    let opening = Opening {
        operation,
        subject: if is_about_tag { domain::Subject::Tag(tid()) } else { domain::Subject::Other("7".into()) },
        vehicle: None,
        values: Attachment { id: 1, digest: String::new() },
        contract: String::new(),
        terms: Terms::default(),
        held_until: None,
        needs_approval: false,
        replaces: None,
        unverified: false,
        overridden: Default::default(),
        fleet: None,
        crlv: None,
        wants_photo: false,
        provenance: None,
    };
    let event = Event::Station(Fact::CrlvRead);
    let entry = Entry { seq: 1, station: String::new(), at: Timestamp::UNIX_EPOCH, by: Some("ana".into()), event };
    Request { state, due: None, ..Request::open(&entry, opening) }
}

fn alone(request: &Request) -> Subject<'_> {
    Subject::Request { request, partner: None }
}

fn awaiting_approval(operation: Operation) -> Request {
    let mut request = request(operation, State::Held);
    request.opening.needs_approval = true;
    Request { awaits_approval: true, ..request }
}

fn approved(operation: Operation, state: State) -> Request {
    Request { awaits_approval: false, state, ..awaiting_approval(operation) }
}

#[test]
fn requests() {
    use Operation::*;
    // Held, queued, polling, refused, in doubt and exhausted. Nothing can be done in any other state.
    let row = |operation| match operation {
        Initialise => [
            "withdraw sendNow",
            "withdraw",
            "sendNow ENTERIDENTIFIER! CONFIRMREFUSED! ABANDON!$",
            "resubmit scrap!$",
            "ENTERIDENTIFIER! ENTERTOKEN! CONFIRMREFUSED! RESEND!* ABANDON!*$",
            "retry* withdraw",
        ],
        Bind => [
            "withdraw? sendNow",
            "withdraw?",
            "sendNow CONFIRMDONE! CONFIRMREFUSED! ABANDON!$",
            "correct scrap!$",
            "CONFIRMDONE!* CONFIRMREFUSED! RESEND!* ABANDON!*$",
            "retry* withdraw?",
        ],
        Cancel => [
            "withdraw sendNow",
            "withdraw",
            "sendNow CONFIRMDONE! CONFIRMREFUSED! ABANDON!$",
            "resubmit KEEP! SCRAP!$",
            "CONFIRMDONE!* CONFIRMREFUSED! RESEND!* ABANDON!*$",
            "retry* withdraw",
        ],
        RequestTids | RegisterSale => [
            "WITHDRAW sendNow",
            "WITHDRAW",
            "sendNow CONFIRMREFUSED! ABANDON!",
            "ACKNOWLEDGE*",
            "ENTERTOKEN! CONFIRMREFUSED! RESEND!* ABANDON!*",
            "retry* WITHDRAW",
        ],
        ConfirmTids | CancelTids | RegisterEps | ConfirmPurchase | CancelSale | Passage => [
            "WITHDRAW sendNow",
            "WITHDRAW",
            "sendNow CONFIRMDONE! CONFIRMREFUSED! ABANDON!",
            "ACKNOWLEDGE*",
            "CONFIRMDONE!* CONFIRMREFUSED! RESEND!* ABANDON!*",
            "retry* WITHDRAW",
        ],
        FetchSale => [
            "withdraw sendNow",
            "withdraw",
            "sendNow CONFIRMREFUSED! ABANDON!",
            "",
            "CONFIRMREFUSED! RESEND!* ABANDON!*",
            "retry* withdraw",
        ],
        Decode => [
            "WITHDRAW sendNow",
            "WITHDRAW",
            "sendNow CONFIRMREFUSED! ABANDON!",
            "",
            "CONFIRMREFUSED! RESEND!* ABANDON!*",
            "retry* WITHDRAW",
        ],
    };
    for operation in Operation::iter() {
        let [held, queued, polling, refused, in_doubt, exhausted] = row(operation);
        for state in State::iter() {
            let cell = match state {
                State::Held => held,
                State::Queued => queued,
                State::Polling => polling,
                State::Refused => refused,
                State::InDoubt => in_doubt,
                State::Exhausted => exhausted,
                State::Handed => "TAKEBACK!*",
                State::Sending | State::Done | State::Withdrawn | State::Abandoned => "",
            };
            check(&format!("{operation} {state}"), alone(&request(operation, state)), cell);
        }
    }
}

#[test]
fn requests_with_a_past() {
    use {Operation::*, State::*};
    let unverified = |state| {
        let mut request = request(Bind, state);
        request.opening.unverified = true;
        request
    };
    let mut keyed_elsewhere = request(Initialise, Polling);
    keyed_elsewhere.opening.terms.keyed_elsewhere = true;
    let mut received = awaiting_approval(Bind);
    received.opening.provenance =
        Some(Provenance::Received { from: "site".into(), key: "key".into(), fitter: Default::default() });
    let rows = [
        ("another station's binding", received, "APPROVE* REJECT!"),
        ("a binding to approve", awaiting_approval(Bind), "APPROVE* REJECT! withdraw?"),
        ("a cancellation to approve", awaiting_approval(Cancel), "APPROVE* REJECT! withdraw"),
        ("an initialisation to approve", awaiting_approval(Initialise), "APPROVE* REJECT! withdraw"),
        ("an approved binding", approved(Bind, Queued), "WITHDRAW?"),
        ("an approved cancellation", approved(Cancel, Queued), "WITHDRAW"),
        ("an approved cancellation, exhausted", approved(Cancel, Exhausted), "retry* WITHDRAW"),
        ("a correction", Request { corrects: Some(1), ..request(Bind, Queued) }, "withdraw"),
        ("a corrected refusal", Request { superseded: true, ..request(Bind, Refused) }, ""),
        ("a pause", Request { attempts: 1, ..request(Bind, Queued) }, "withdraw? sendNow"),
        ("a resend", Request { doubts: 1, ..request(Bind, Queued) }, "CONFIRMDONE! CONFIRMREFUSED! ABANDON!$"),
        ("an unverified tag, bound", unverified(Done), "ACKNOWLEDGE*"),
        ("an unverified tag, seen", Request { reviewed: true, ..unverified(Done) }, ""),
        ("an unverified tag, refused", unverified(Refused), "correct reclaim! scrap!$"),
        ("an unverified tag, refused by hand", Request { by_hand: true, ..unverified(Refused) }, "correct scrap!$"),
        ("an unverified tag, once in doubt", Request { follows_doubt: true, ..unverified(Refused) }, "correct scrap!$"),
        ("a tag keyed elsewhere", keyed_elsewhere, "sendNow ENTERIDENTIFIER! CONFIRMREFUSED! ABANDON!$"),
    ];
    for (what, request, cell) in rows {
        check(what, alone(&request), cell);
    }
}

#[test]
fn the_halves_of_a_replacement() {
    let new = Request { paired: true, awaits_tag: Some(tid()), ..request(Operation::Bind, State::Held) };
    let again = Request { corrects: Some(1), ..awaiting_approval(Operation::Cancel) };
    let rows = [
        (awaiting_approval(Operation::Cancel), "APPROVE* REJECT! withdraw?", "APPROVE* REJECT! withdraw?"),
        (approved(Operation::Cancel, State::Queued), "WITHDRAW?", "WITHDRAW?"),
        (approved(Operation::Cancel, State::Sending), "", "WITHDRAW!?"),
        (approved(Operation::Cancel, State::Done), "", "WITHDRAW!?"),
        (approved(Operation::Cancel, State::Refused), "resubmit KEEP! SCRAP!$", "WITHDRAW?"),
        (again, "APPROVE* REJECT! withdraw", "APPROVE* REJECT! WITHDRAW?"),
    ];
    for (old, of_old, of_new) in rows {
        let old = Request { paired: true, ..old };
        check(&format!("cancellation {}", old.state), Subject::Request { request: &old, partner: Some(&new) }, of_old);
        check(&format!("binding after {}", old.state), Subject::Request { request: &new, partner: Some(&old) }, of_new);
    }
}

#[test]
fn a_supervisor_approves_her_own_request_only_where_there_is_no_other() {
    let own = awaiting_approval(Operation::Cancel);
    let new = Request { opened_by: None, awaits_tag: Some(tid()), ..request(Operation::Bind, State::Held) };
    for subject in [alone(&own), Subject::Request { request: &new, partner: Some(&own) }] {
        let approve =
            |has_peer| ask(subject, Action::Approve, Asker { role: Role::Supervisor, name: Some("ana"), has_peer });
        assert_eq!(approve(true), Err(Code::OwnRequest));
        assert!(approve(false).is_ok());
    }
}

#[test]
fn tags_on_no_vehicle() {
    use tag::State::*;
    for state in tag::State::iter() {
        let cell = match state {
            Blank | Refused => "initialise scrap!$",
            Granted => "scrap!$",
            Suspect => "scrap!$ restock",
            Ready | InTransit | Dispatched => "bind scrap!$",
            Requested | Scrapped => "",
            // These mirror an installation.
            Fitted | Bound | Cancelling | Cancelled => continue,
        };
        let tag = Tag { state, request: Some(1), ..Tag::unseen(tid()) };
        check(&state.to_string(), Subject::Tag(&TagRecord { tag, installation: None }), cell);
    }
}

#[test]
fn tags_with_an_installation() {
    use installation::State::*;
    for state in installation::State::iter() {
        // With the back office's own word on it, and without.
        let (tag_state, sure, unsure) = match state {
            Pending => (tag::State::Fitted, "attach testRead", "attach testRead"),
            Refused => (tag::State::Refused, "attach scrap!$", "attach scrap!$"),
            Bound => (tag::State::Bound, "attach testRead cancel!$", "attach testRead cancel!$"),
            Cancelling => (tag::State::Cancelling, "attach", "attach"),
            CancellationRefused => (tag::State::Cancelling, "attach cancel!$ SCRAP!$", "attach cancel!$ SCRAP!$"),
            Cancelled => (tag::State::Cancelled, "", "cancel!$"),
            Scrapped => (tag::State::Scrapped, "", "cancel!$"),
            // Its tag is on no vehicle.
            Undone => continue,
        };
        for (is_unsure, cell) in [(false, sure), (true, unsure)] {
            let installation = Installation {
                id: 1,
                tid: tid(),
                vehicle: VehicleId { placa: "ABC1234".parse().unwrap(), renavam: None, chassi: None },
                fitted_at: Timestamp::UNIX_EPOCH,
                fitted_by: None,
                station: String::new(),
                fleet: None,
                crlv: None,
                wants_photo: false,
                provenance: None,
                attached: Vec::new(),
                replaces: None,
                state,
                binding: 1,
                confirmed_at: None,
                unsure: is_unsure,
                before_cancellation: None,
                read_test: None,
            };
            let tag = Tag { state: tag_state, request: Some(1), ..Tag::unseen(tid()) };
            let record = TagRecord { tag, installation: Some(installation) };
            check(&format!("{state}, unsure {is_unsure}"), Subject::Tag(&record), cell);
        }
    }
}

#[test]
fn lots() {
    let open = [None, Some(Operation::FetchSale), Some(Operation::ConfirmPurchase), Some(Operation::CancelSale)];
    for state in lot::State::iter() {
        let row = match state {
            lot::State::Asked | lot::State::Cancelled => ["", "", "", ""],
            lot::State::Received => ["checkLot CONFIRMLOT REFUSELOT!", "checkLot", "checkLot", ""],
            lot::State::Confirmed => ["checkLot", "checkLot", "checkLot", ""],
        };
        for (open, cell) in open.into_iter().zip(row) {
            check(&format!("{state:?} with {open:?}"), Subject::Lot { state, open }, cell);
        }
    }
}
