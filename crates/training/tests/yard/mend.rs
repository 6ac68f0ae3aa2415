//! A careful supervisor, who can phone the back office, gets every truck bound with only what the station offers.

use std::time::Duration;

use domain::{Operation, Tid, request::State, rules::Action, tag};
use station::{
    command::*,
    usecases::{
        install::{bind::Confirmed, tag_source::TagSource},
        queue::{decide::Decision, view::RequestView},
    },
};

use crate::{
    office::{Numbers, identifier, numbers, share_one},
    people::{TRUCKS, truck},
    shop::Shop,
};

pub fn bind_every_truck(shop: &mut Shop) {
    empty_the_queue(shop);
    for form in (0..TRUCKS).map(truck) {
        let own = numbers(&form);
        if is_bound(shop, &own) {
            continue;
        }
        for tid in tags_in_the_way(shop, &own) {
            let cancelled = shop.supervisor(CancelTag { tid: tid.clone(), reason: "engano".into() });
            assert!(cancelled.is_ok(), "{tid} keeps {own:?} from being bound, and cannot be cancelled");
        }
        empty_the_queue(shop);
        let tid = shop.prepare(None);
        let accepted = ["placa", "renavam", "chassi"].map(String::from).to_vec();
        let confirmed = Confirmed { form, accepted, ..Confirmed::default() };
        shop.supervisor(BindTag { tag: TagSource::Programmer { tid }, confirmed }).unwrap();
        empty_the_queue(shop);
    }
    for own in (0..TRUCKS).map(|number| numbers(&truck(number))) {
        assert!(is_bound(shop, &own), "{own:?} cannot reach bound");
    }
}

fn is_bound(shop: &Shop, own: &Numbers) -> bool {
    let is_bound_here = |tid| shop.tag(tid).is_some_and(|tag| tag.state == tag::State::Bound);
    shop.office.bound.iter().any(|(tid, bound)| bound == own && is_bound_here(tid))
}

/// Those that the back office holds under any of the truck's numbers, and those that the station believes it does.
fn tags_in_the_way(shop: &Shop, own: &Numbers) -> Vec<Tid> {
    let held = shop.office.bound.iter().filter(|(_, bound)| share_one(bound, own));
    let mut tids: Vec<_> = held.map(|(tid, _)| tid.clone()).collect();
    for tag in shop.supervisor(ListTags { state: tag::State::Bound, page: station::Page::ALL }).unwrap() {
        let form = shop.supervisor(GetRequest { id: tag.request.unwrap() }).unwrap().installation.unwrap().binding;
        let form = shop.supervisor(GetRequest { id: form }).unwrap().form;
        if share_one(&numbers(&form), own) && !tids.contains(&tag.tid) {
            tids.push(tag.tid);
        }
    }
    tids
}

fn empty_the_queue(shop: &mut Shop) {
    for _ in 0..20 {
        shop.pass(Duration::from_secs(900));
        shop.send(usize::MAX, None);
        let open = shop.open_requests();
        if open.is_empty() {
            return;
        }
        for request in open {
            if let Some(decision) = next_step(shop, &request) {
                // An earlier decision of this round may have covered it.
                let _ = shop.supervisor(Decide { id: request.id, seen: None, decision, note: Some("apurado".into()) });
            }
        }
    }
    let left: Vec<_> =
        shop.open_requests().iter().map(|request| (request.id, request.state, request.waits_for)).collect();
    panic!("the queue cannot be emptied: {left:?}");
}

fn next_step(shop: &Shop, request: &RequestView) -> Option<Decision> {
    let tid = request.tid.as_ref()?;
    let was_done = shop.office.done.contains(&request.id);
    Some(match (request.state, request.operation) {
        (State::InDoubt, Operation::Initialise) if was_done => {
            Decision::EnterIdentifier { identifier: identifier(tid) }
        }
        (State::InDoubt, _) if was_done => Decision::ConfirmDone,
        (State::InDoubt, _) => Decision::ConfirmRefused,
        (State::Refused, Operation::Cancel) if shop.office.bound.contains_key(tid) => Decision::Resubmit,
        (State::Refused, _) => Decision::Scrap,
        _ if request.actions.contains(&Action::Approve) => Decision::Approve,
        _ => return None,
    })
}
