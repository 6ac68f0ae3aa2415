//! What people do at the three stations. They tell the truth, and can phone the back office.

use domain::{Operation, Role, Tid, VehicleForm, request::State, rules::Action, tag};
use station::{
    Page,
    command::*,
    usecases::{
        bench::tend::Typed,
        install::{bind::Confirmed, form::Purpose, tag_source::TagSource},
        queue::{decide::Decision, view::RequestView},
    },
};

use crate::{
    office::{Arrival, identifier},
    people::truck,
    pouches::{Fitting, HEAD, Operator},
};

/// Each binding has an owner's name of its own, and each cancellation a reason, by which the changes are told apart.
pub const MARKS: [&str; 2] = ["proprietario_nome", domain::value::REASON];

impl Operator {
    pub fn tags(&self, station: usize, state: tag::State) -> Vec<Tid> {
        let tags = self.shops[station].supervisor(ListTags { state, page: Page::ALL }).unwrap();
        tags.into_iter().map(|tag| tag.tid).collect()
    }

    pub fn ready(&self, station: usize) -> Vec<Tid> {
        self.tags(station, tag::State::Ready)
    }

    fn mark(&self) -> String {
        format!("TRANSPORTES {}", self.story.len())
    }

    fn confirmed(&self, station: usize, number: usize, purpose: Purpose) -> Confirmed {
        let mut form: VehicleForm = truck(number);
        form.insert(MARKS[0].into(), self.mark()).unwrap();
        let check = self.shops[station].supervisor(CheckForm { form: form.clone(), purpose }).unwrap();
        let replaces = check.replaces.map(|old| old.tid);
        let replace_reason = replaces.as_ref().map(|_| self.mark());
        Confirmed { form, accepted: check.warnings.into_keys().collect(), undoable: false, replaces, replace_reason }
    }

    /// Starts a new tag, finishes those that were granted, and finds the suspect ones that are still on the shelf.
    pub fn prepare(&mut self, station: usize) {
        let on_shelf =
            |state| self.tags(station, state).into_iter().filter(|tid| self.shelves.get(tid) == Some(&station));
        let (granted, suspect): (Vec<_>, Vec<_>) =
            (on_shelf(tag::State::Granted).collect(), on_shelf(tag::State::Suspect).collect());
        let shop = &mut self.shops[station];
        suspect.into_iter().for_each(|tid| shop.supervisor(RestockTag { tid }).unwrap());
        let tid = shop.unpack_tag();
        for tid in granted.iter().chain([&tid]) {
            shop.present(tid);
            shop.supervisor(TendBench { initialise: true }).unwrap();
        }
        self.tell(station, format!("starts {tid}, and finishes {granted:?}"));
        self.shelves.insert(tid, station);
    }

    /// Now and then the truck already has a tag, from any station.
    pub fn fit(&mut self, station: usize) {
        let Some(tid) = self.random.choice(self.ready(station)) else { return self.prepare(station) };
        let fitted = self.random.choice(self.fittings.values().map(|fitting| fitting.truck).collect::<Vec<_>>());
        let number = fitted.filter(|_| self.chance(25)).unwrap_or(self.story.len());
        let confirmed = self.confirmed(station, number, Purpose::New);
        let replaces = confirmed.replaces.clone();
        let tag = TagSource::Keyboard { tag: Typed { id: tid.to_string(), again: tid.to_string() }, vouched: false };
        let outcome = self.shops[station].call("ana", Role::Technician, BindTag { tag, confirmed });
        let ended = outcome.as_ref().map(|request| request.id).map_err(|problem| problem.code);
        self.tell(station, format!("fits {tid} to truck {number} in place of {replaces:?}: {ended:?}"));
        if outcome.is_ok() {
            self.done.extend(replaces.map(|_| "replacement".to_owned()));
            self.shelves.remove(&tid);
            let fitting = Fitting {
                truck: number,
                tries: vec![(station, self.story.len())],
                is_forgotten: false,
                is_given_up: false,
            };
            self.fittings.insert(tid, fitting);
        }
    }

    pub fn cancel(&mut self, station: usize) {
        let Some(tid) = self.random.choice(self.tags(station, tag::State::Bound)) else { return };
        let cancel = CancelTag { tid: tid.clone(), reason: self.mark() };
        let id = self.shops[station].call("ana", Role::Technician, cancel).unwrap().id;
        self.tell(station, format!("asks to cancel {tid}: {id}"));
        self.done.insert("cancellation".into());
    }

    pub fn decide_something(&mut self, station: usize) {
        let Some(request) = self.random.choice(self.shops[station].open_requests()) else { return };
        let offers = |action| request.actions.contains(&action);
        if offers(Action::Correct) && self.chance(80) {
            return self.correct(station, &request);
        }
        let decision = match self.careful_decision(station, &request) {
            Some(Decision::Approve) if self.chance(20) => Decision::Reject,
            // A pouch that is still on its way may have it, and nothing could tell the station that this one sends it.
            Some(Decision::Resend) if station != HEAD && self.sends(station) => return,
            None if offers(Action::TakeBack) && self.chance(25) => Decision::TakeBack,
            None => return,
            Some(decision) => decision,
        };
        self.decide(station, &request, decision);
    }

    fn correct(&mut self, station: usize, refused: &RequestView) {
        let tid = refused.tid.as_ref().unwrap();
        let confirmed = self.confirmed(station, self.fittings[tid].truck, Purpose::Correction { request: refused.id });
        let outcome =
            self.shops[station].call("ana", Role::Technician, CorrectBinding { request: refused.id, confirmed });
        let ended = outcome.map(|request| request.id).map_err(|problem| problem.code);
        self.tell(station, format!("corrects {} ({tid}): {ended:?}", refused.id));
        self.fittings.get_mut(tid).unwrap().tries.push((station, self.story.len()));
        self.done.insert("correction".into());
    }

    /// What the back office says over the phone: whether it has had this very change, and whether it made it.
    fn phone(&self, station: usize, request: &RequestView) -> Option<bool> {
        let form = self.shops[station].supervisor(GetRequest { id: request.id }).unwrap().form;
        let is_it = |arrival: &&Arrival| {
            let is_marked_so = match request.operation {
                Operation::Bind => arrival.values.get(MARKS[0]) == form.get(MARKS[0]),
                _ => arrival.values.get(MARKS[1]) == request.cancel_reason.as_ref(),
            };
            arrival.operation == request.operation && Some(&arrival.tid) == request.tid.as_ref() && is_marked_so
        };
        self.office.arrivals.iter().find(is_it).map(|arrival| arrival.was_done)
    }

    fn careful_decision(&self, station: usize, request: &RequestView) -> Option<Decision> {
        let tid = request.tid.as_ref()?;
        let is_bound = self.office.bound.contains_key(tid);
        Some(match (request.state, request.operation) {
            (State::InDoubt, operation) => match self.phone(station, request) {
                Some(true) if operation == Operation::Initialise => {
                    Decision::EnterIdentifier { identifier: identifier(tid) }
                }
                Some(true) => Decision::ConfirmDone,
                Some(false) => Decision::ConfirmRefused,
                None => Decision::Resend,
            },
            (State::Refused, Operation::Cancel) if is_bound => Decision::Keep,
            // Another station's correction went through, and a pouch will say so.
            (State::Refused, Operation::Bind) if is_bound && !self.fittings[tid].is_forgotten => return None,
            (State::Refused, _) => Decision::Scrap,
            _ if request.actions.contains(&Action::Approve) => Decision::Approve,
            _ => return None,
        })
    }

    fn decide(&mut self, station: usize, request: &RequestView, decision: Decision) {
        let (id, tid, action) = (request.id, request.tid.clone().unwrap(), decision.action());
        let outcome = self.shops[station].supervisor(Decide { id, seen: None, decision, note: Some("apurado".into()) });
        let ended = outcome.map(drop).map_err(|problem| problem.code);
        self.tell(station, format!("{action:?} on {id} ({} {tid}): {ended:?}", request.operation));
        self.done.insert(format!("{action:?}"));
        if let Some(fitting) = self.fittings.get_mut(&tid).filter(|_| action == Action::Scrap && ended.is_ok()) {
            fitting.is_given_up = true;
        }
    }

    /// Says whether there was anything to decide.
    pub fn empty_the_queue(&mut self, station: usize) -> bool {
        let before = self.story.len();
        for request in self.shops[station].open_requests() {
            if let Some(decision) = self.careful_decision(station, &request) {
                self.decide(station, &request, decision);
            }
        }
        self.story.len() > before
    }

    pub fn tell_what_is_open(&mut self) {
        for station in 0..3 {
            for RequestView { id, operation, tid, state, waits_for, reason, .. } in self.shops[station].open_requests()
            {
                let reason = reason.map(|problem| problem.code);
                self.tell(station, format!("has {id} open: {operation} {tid:?} {state} {waits_for:?} {reason:?}"));
            }
        }
    }
}
