//! What people do, and what they know that they did.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use domain::{Code, Operation, Role, Tid, VehicleForm, rules::Action, tag};
use fastrand::Rng;
use jiff::Timestamp;
use station::{
    Clock, Page,
    command::*,
    usecases::{
        bench::tend::Typed,
        install::{
            bind::Confirmed,
            drafts::{Draft, FieldSource},
            form::Purpose,
            tag_source::TagSource,
        },
        queue::{decide::Decision, view::RequestView},
        settings::PreferenceChanges,
    },
};

use crate::{
    office::{Numbers, identifier, numbers},
    shop::Shop,
};

pub const TRUCKS: usize = 3;
const PEOPLE: [(&str, Role); 3] = [("ana", Role::Technician), ("bia", Role::Technician), ("chefia", Role::Supervisor)];

pub fn truck(number: usize) -> VehicleForm {
    let mut form = training::truck(number as u64);
    form.retain(|name, _| ["placa", "renavam", "chassi", "uf"].contains(&name.as_str()) || name.starts_with("prop"));
    form
}

/// A tag that someone confirmed for a truck.
pub struct Fitting {
    pub truck: usize,
    pub by: &'static str,
    pub at: Timestamp,
    pub glued: bool,
    /// A person gave the tag up.
    pub given_up: bool,
    /// What may be sent for it: the numbers last confirmed, unless that was taken back.
    pub confirmed: Option<Numbers>,
    /// Whether what was last confirmed was a correction.
    pub is_corrected: bool,
    /// The tag whose cancellation was asked for along with it.
    pub replaces: Option<Tid>,
}

/// What a form is for, as its author means it.
#[derive(Clone)]
struct Intent {
    truck: usize,
    /// The glued tag that it corrects.
    corrects: Option<Tid>,
}

pub struct Yard {
    pub shop: Shop,
    pub random: Rng,
    pub fittings: BTreeMap<Tid, Fitting>,
    /// The cancellations that people want, and whether a supervisor has approved each.
    pub cancellations: BTreeMap<Tid, bool>,
    /// Tags about which a supervisor entered something untrue.
    pub misreported: BTreeSet<Tid>,
    /// Customers' lists, by name and plate.
    pub lists: BTreeMap<(String, String), Numbers>,
    parked: BTreeMap<String, Intent>,
    person: (&'static str, Role),
    pub story: Vec<String>,
    /// The kinds of thing that have happened.
    pub done: BTreeSet<String>,
}

impl Yard {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut shop = Shop::new();
        let changes = PreferenceChanges { approve_bindings: Some(random.u8(..4) == 0), ..PreferenceChanges::default() };
        shop.supervisor(SetPreferences { changes }).unwrap();
        (0..4).for_each(|_| drop(shop.prepare(None)));
        Self {
            shop,
            random,
            fittings: BTreeMap::new(),
            cancellations: BTreeMap::new(),
            misreported: BTreeSet::new(),
            lists: BTreeMap::new(),
            parked: BTreeMap::new(),
            person: PEOPLE[0],
            story: Vec::new(),
            done: BTreeSet::new(),
        }
    }

    fn call<U: UseCase>(&self, use_case: U) -> domain::Result<U::Answer> {
        self.shop.call(self.person.0, self.person.1, use_case)
    }

    fn tell(&mut self, what: String) {
        self.story.push(format!("{}: {what}", self.person.0));
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    pub fn step(&mut self) {
        self.person = PEOPLE[self.random.usize(..PEOPLE.len() + 2).min(PEOPLE.len() - 1)];
        let seconds = if self.chance(4) { 20 * 3600 } else { self.random.u64(1..25) };
        self.shop.pass(Duration::from_secs(seconds));
        match self.random.u8(..100) {
            0..6 => {
                let faults = self.random.bool().then_some(&mut self.random);
                let tid = self.shop.prepare(faults);
                self.tell(format!("prepares {tid}"));
            }
            6..26 => self.begin_form(),
            26..31 => self.reopen_form(),
            31..52 => {
                let turns = if self.chance(80) { usize::MAX } else { self.random.usize(1..5) };
                self.tell(format!("lets the sender take {} turns", turns.min(100)));
                self.shop.send(turns, Some(&mut self.random));
            }
            52..87 => self.decide_something(),
            87..92 => self.act_on_a_tag(),
            92..97 => self.change_a_list(),
            _ => {
                self.tell("restarts".into());
                self.shop.restart();
            }
        }
    }

    /// A truck's form, now and then with another's plate or RENAVAM.
    fn typed_form(&mut self, number: usize) -> VehicleForm {
        let mut form = truck(number);
        if self.chance(20) {
            let field = if self.random.bool() { "placa" } else { "renavam" };
            form.insert(field.into(), truck(self.random.usize(..=TRUCKS))[field].clone());
        }
        form
    }

    fn begin_form(&mut self) {
        let number = self.random.usize(..TRUCKS);
        let found = self.call(Search { text: truck(number)["placa"].clone() }).unwrap().vehicles;
        let purpose = match found.into_iter().next().and_then(|vehicle| vehicle.next) {
            Some(purpose @ Purpose::Replacement { .. }) if self.random.bool() => purpose,
            _ => Purpose::New,
        };
        let form = self.typed_form(number);
        self.work_on(Draft { purpose, form, ..Draft::default() }, Intent { truck: number, corrects: None });
    }

    fn reopen_form(&mut self) {
        let drafts = self.call(ListDrafts {}).unwrap();
        assert_eq!(drafts.len(), self.parked.len(), "a parked form is gone");
        let Some(draft) = self.random.choice(drafts) else { return };
        let intent = self.parked.remove(&draft.id).unwrap();
        self.call(SaveDraft { draft: Draft { form: VehicleForm::new(), ..draft.clone() } }).unwrap();
        if intent.corrects.is_some() {
            self.done.insert("reopened-correction".into());
        }
        self.work_on(draft, intent);
    }

    /// As the window does: the form goes where its stored purpose says.
    fn work_on(&mut self, mut draft: Draft, intent: Intent) {
        draft.id = format!("form {}", self.story.len());
        let crlv = truck(intent.truck);
        if (intent.corrects.is_some() || draft.form["placa"] == crlv["placa"]) && self.chance(30) {
            draft = self.call(FillDraft { draft, found: crlv.clone(), source: FieldSource::Crlv }).unwrap();
            assert_eq!(numbers(&draft.form), numbers(&crlv));
            self.call(SaveDraft { draft: Draft { form: VehicleForm::new(), ..draft.clone() } }).unwrap();
        }
        if self.chance(15) {
            self.tell(format!("parks {:?} for truck {}", draft.purpose, intent.truck));
            self.parked.insert(draft.id.clone(), intent);
            return self.call(SaveDraft { draft }).unwrap();
        }
        let check = self.call(CheckForm { form: draft.form.clone(), purpose: draft.purpose.clone() }).unwrap();
        let typed = numbers(&draft.form);
        if self.lists.values().any(|listed| contradict(listed, &typed)) {
            assert!(!check.warnings.is_empty() || !check.errors.is_empty(), "{typed:?} contradicts a list unnoticed");
            self.done.insert("stopped-slip".into());
        }
        let is_heedless = self.chance(60);
        let gives_reason = check.replaces.is_some() && self.chance(85);
        let confirmed = Confirmed {
            form: draft.form,
            accepted: check.warnings.keys().filter(|_| is_heedless).cloned().collect(),
            undoable: self.random.bool(),
            replaces: check.replaces.map(|old| old.tid),
            replace_reason: gives_reason.then(|| "quebrada".into()),
        };
        let replaces = confirmed.replaces.clone().filter(|_| gives_reason);
        let is_clean = check.errors.is_empty() && (is_heedless || check.warnings.is_empty());

        let (tid, source) = self.pick_tag();
        let true_time = self.shop.clock.now();
        let is_clock_wrong = self.chance(3);
        if is_clock_wrong {
            self.shop.clock.0.lock().wall = Timestamp::constant(1_451_606_700, 0);
        }
        let outcome = match draft.purpose.clone() {
            Purpose::Correction { request } => self.call(CorrectBinding { request, confirmed }),
            _ => self.call(BindTag { tag: source, confirmed }),
        };
        if is_clock_wrong {
            self.shop.clock.0.lock().wall = true_time;
        }
        let ended = outcome.as_ref().map(|request| request.id).map_err(|problem| problem.code);
        self.tell(format!(
            "confirms {:?} {typed:?} on truck {}, {tid} at hand: {ended:?}",
            draft.purpose, intent.truck
        ));
        let Ok(request) = outcome else { return };
        assert!(is_clean, "a form was taken with an error, or with a warning that nobody accepted");
        assert_eq!(request.tid.as_ref(), Some(intent.corrects.as_ref().unwrap_or(&tid)), "another tag was taken");
        self.note_confirmation(request, &intent, typed, replaces);
    }

    /// A tag from the stock or, now and then, the number of one that is still in its box.
    fn pick_tag(&mut self) -> (Tid, TagSource) {
        let ready = self.call(ListTags { state: tag::State::Ready, page: Page::ALL }).unwrap();
        let from_stock = self.random.choice(ready).filter(|_| self.chance(85));
        let Some(tag) = from_stock else {
            let tid = self.shop.unpack_tag();
            if self.random.bool() {
                self.shop.office.granted.insert(tid.clone());
            }
            let tag = Typed { id: tid.to_string(), again: tid.to_string() };
            return (tid, TagSource::Keyboard { tag, vouched: true });
        };
        self.shop.present(&tag.tid);
        (tag.tid.clone(), TagSource::Programmer { tid: tag.tid })
    }

    fn note_confirmation(&mut self, request: RequestView, intent: &Intent, typed: Numbers, replaces: Option<Tid>) {
        let glued = self.chance(70);
        let tid = request.tid.unwrap();
        if let Some(old) = &replaces {
            self.cancellations.insert(old.clone(), false);
            self.done.insert("replacement".into());
        }
        if intent.corrects.is_some() {
            self.done.insert("correction".into());
        }
        let first = Fitting {
            truck: intent.truck,
            by: self.person.0,
            at: request.opened_at,
            glued,
            given_up: false,
            confirmed: None,
            is_corrected: false,
            replaces: None,
        };
        let fitting = self.fittings.remove(&tid).filter(|_| intent.corrects.is_some()).unwrap_or(first);
        let is_corrected = intent.corrects.is_some();
        self.fittings.insert(tid, Fitting { confirmed: Some(typed), replaces, is_corrected, ..fitting });
    }

    fn decide_something(&mut self) {
        let open = self.call(ListRequests { filter: station::RequestFilter::Open, page: Page::ALL }).unwrap().requests;
        let Some(request) = self.random.choice(open) else { return };
        let any = [Action::Approve, Action::Withdraw, Action::Scrap, Action::Abandon, Action::Reject, Action::Keep];
        let mut choices = if self.chance(90) { request.actions.clone() } else { any.to_vec() };
        // Left to even chances, few requests would live long enough to meet trouble.
        choices.extend(choices.clone().into_iter().filter(|it| matches!(it, Action::Approve | Action::Correct)));
        let Some(action) = self.random.choice(choices) else { return };
        let tid = request.tid.clone().unwrap();
        if action == Action::Correct {
            let intent = Intent { truck: self.fittings[&tid].truck, corrects: Some(tid) };
            let form = self.typed_form(intent.truck);
            return self.work_on(
                Draft { purpose: Purpose::Correction { request: request.id }, form, ..Draft::default() },
                intent,
            );
        }
        let Some(decision) = self.decision(action, &request) else { return };
        let outcome =
            self.call(Decide { id: request.id, seen: None, decision: decision.clone(), note: Some("motivo".into()) });
        let ended = outcome.as_ref().map(|request| request.id).map_err(|problem| problem.code);
        self.tell(format!(
            "{decision:?} on {} ({} {tid}, {}): {ended:?}",
            request.id, request.operation, request.state
        ));
        assert_eq!(outcome.is_ok(), request.actions.contains(&action), "what is offered is not what can be done");
        if outcome.is_ok() {
            self.done.insert(format!("{action:?}"));
            self.note_decision(&decision, &request, tid);
        }
    }

    fn decision(&mut self, action: Action, request: &RequestView) -> Option<Decision> {
        let tid = request.tid.as_ref()?;
        let was_done = self.shop.office.done.contains(&request.id);
        let is_glued = |tid| self.fittings.get(tid).is_some_and(|fitting| fitting.glued);
        Some(match action {
            Action::Withdraw => {
                let new_tag = request.partner.as_ref().filter(|_| request.operation == Operation::Cancel);
                let new_tag = new_tag.and_then(|partner| partner.tid.as_ref()).unwrap_or(tid);
                Decision::Withdraw {
                    glued: request.permits.get(&action).is_some_and(|it| it.asks_glued) && is_glued(new_tag),
                }
            }
            Action::Reclaim if is_glued(tid) => return None,
            Action::EnterIdentifier if was_done => Decision::EnterIdentifier { identifier: identifier(tid) },
            Action::EnterIdentifier | Action::EnterToken => return None,
            Action::ConfirmDone | Action::ConfirmRefused
                if (action == Action::ConfirmDone) != was_done && self.chance(70) =>
            {
                return None;
            }
            plain => serde_json::from_value(serde_json::json!({ "action": plain })).unwrap(),
        })
    }

    /// The new tag and the old one of the job that a request belongs to.
    fn job_of(&self, request: &RequestView, tid: &Tid) -> (Option<Tid>, Option<Tid>) {
        let is_waiting = |fitting: &Fitting| fitting.confirmed.is_some() && fitting.replaces.as_ref() == Some(tid);
        match request.operation {
            Operation::Bind => (Some(tid.clone()), self.fittings[tid].replaces.clone()),
            Operation::Cancel => (
                self.fittings.iter().find(|(_, fitting)| is_waiting(fitting)).map(|(new, _)| new.clone()),
                Some(tid.clone()),
            ),
            _ => (None, None),
        }
    }

    fn note_decision(&mut self, decision: &Decision, request: &RequestView, tid: Tid) {
        let (new, old) = self.job_of(request, &tid);
        let was_done = self.shop.office.done.contains(&request.id);
        match decision {
            Decision::Approve => {
                if let Some(approved) = old.and_then(|old| self.cancellations.get_mut(&old)) {
                    *approved = true;
                }
            }
            Decision::Resubmit if request.operation == Operation::Cancel => drop(self.cancellations.insert(tid, false)),
            // Only this try is taken back. The refusal before it stands.
            Decision::Withdraw { .. } if request.operation == Operation::Cancel && request.corrects.is_some() => {
                self.cancellations.remove(&tid);
            }
            // A tag that was given up does not come back by being kept, so its replacement is still wanted.
            Decision::Keep if self.shop.tag(&tid).is_some_and(|tag| tag.state == tag::State::Scrapped) => {
                self.note_given_up(&tid)
            }
            Decision::Withdraw { .. } | Decision::Reject | Decision::Keep => {
                self.note_taken_back(decision, request, new, old)
            }
            Decision::Reclaim => drop(self.fittings.remove(&tid)),
            Decision::Scrap | Decision::Abandon => self.note_given_up(&tid),
            Decision::ConfirmDone if !was_done => drop(self.misreported.insert(tid)),
            Decision::ConfirmRefused if was_done => drop(self.misreported.insert(tid)),
            _ => {}
        }
    }

    fn note_taken_back(&mut self, decision: &Decision, request: &RequestView, new: Option<Tid>, old: Option<Tid>) {
        // A cancellation that has left, or may have, cannot be called back.
        let has_left = request.operation == Operation::Bind && request.partner.as_ref().is_some_and(|old| old.was_sent);
        if let Some(old) = old.filter(|_| !has_left) {
            self.cancellations.remove(&old);
            self.done.extend(new.as_ref().map(|_| "undone-replacement".into()));
        }
        let Some((tid, fitting)) = new.and_then(|new| self.fittings.remove_entry(&new)) else { return };
        let mut fitting = Fitting { confirmed: None, replaces: None, ..fitting };
        match decision {
            Decision::Withdraw { glued: true } => fitting.given_up = true,
            Decision::Withdraw { .. } if fitting.is_corrected => drop(self.done.insert("undone-correction".into())),
            Decision::Withdraw { .. } if !fitting.glued => return,
            _ => {}
        }
        self.fittings.insert(tid, fitting);
    }

    /// A tag that replaces it no longer waits for anything.
    fn note_given_up(&mut self, tid: &Tid) {
        self.cancellations.remove(tid);
        for (own, fitting) in &mut self.fittings {
            fitting.given_up |= own == tid;
            fitting.replaces.take_if(|old| old == tid);
        }
    }

    fn act_on_a_tag(&mut self) {
        let Some(tid) = self.random.choice(self.fittings.keys()).cloned() else { return };
        let actions = self.call(GetTag { tid: tid.clone() }).unwrap().actions;
        let action = if self.chance(70) { Action::Cancel } else { Action::Scrap };
        let outcome = match action {
            Action::Cancel => self.call(CancelTag { tid: tid.clone(), reason: "vendido".into() }).map(drop),
            _ => self.call(ScrapTag { tid: tid.clone(), reason: "trincada".into() }),
        };
        self.tell(format!("{action:?} tag {tid}: {outcome:?}"));
        assert_eq!(outcome.is_ok(), actions.contains(&action), "what is offered is not what can be done");
        match (action, outcome) {
            (Action::Cancel, Ok(())) => drop(self.cancellations.insert(tid, false)),
            (_, Ok(())) => self.note_given_up(&tid),
            (_, Err(_)) => {}
        }
    }

    fn change_a_list(&mut self) {
        let name = ["Sul", "Norte"][self.random.usize(..2)].to_owned();
        let number = self.random.usize(..TRUCKS);
        let row = numbers(&self.typed_form(number));
        let key = (name.clone(), row[0].clone());
        if self.chance(20) {
            let removed = self.call(RemoveFromFleet { fleet: name, placa: Some(row[0].parse().unwrap()) });
            self.tell(format!("removes {key:?}: {removed:?}"));
            return assert_eq!(removed.is_ok(), self.lists.remove(&key).is_some());
        }
        let path = self.shop.folder.path().join("list.csv");
        std::fs::write(&path, format!("placa;renavam;chassi\n{}\n", row.join(";"))).unwrap();
        let import =
            ImportFleet { paths: vec![path], choices: Default::default(), name: name.clone(), skip_problems: false };
        let outcome = self.call(import).map(drop).map_err(|problem| problem.code);
        self.tell(format!("imports {row:?} into {name}: {outcome:?}"));
        if outcome.is_ok() {
            let clashes = self.lists.iter().any(|(other, listed)| *other != key && contradict(listed, &row));
            assert!(!clashes, "a row that contradicts another list was imported");
            self.lists.insert(key, row);
        } else {
            assert_eq!(outcome, Err(Code::FleetHasProblems));
        }
    }
}

/// Whether two sets of numbers agree in part, and so cannot both be right.
fn contradict(one: &Numbers, other: &Numbers) -> bool {
    one != other && crate::office::share_one(one, other)
}
