//! The real sender and store against a simulated world, in virtual time. A seed replays a schedule exactly.
//!
//! The fault model:
//! - a send may not leave, be lost before or after the back office acts, or be answered "try later" or "who are you";
//! - the back office may refuse a request for good, or forget a token;
//! - a probe may fail, and the key may be away;
//! - a person may set a wrong address and mend it later, or renew the certificate, after which the old one is unknown;
//! - the process may be told to stop, and then waits for its replies;
//! - the process may die just before or just after any commit, while what it put on the wire travels on;
//! - the wall clock may jump years either way;
//! - a person may withdraw a request, or resend one in doubt.
//!
//! `IVCE_SCHEDULES` sets how many schedules run; `cargo xtask soak` runs 10,000.
#![allow(clippy::unwrap_used)]

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use domain::{
    Code, Delivery, Environment, Event, Operation, Reply, Request, RequestId, Tid, Values, VehicleId, Verdict,
    request::{Change, Opening, Part, State, Terms},
    tag,
};
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use outbox::{Job, Means, Now, Outage, Outcome, Policy, Sender, Trial, Turn, Work};
use store::{Page, RequestFilter, Store};

const JOBS: usize = 6;
const FAULTS_END: Duration = Duration::from_secs(120);
const RETRY_AFTER: Duration = Duration::from_secs(20);

#[derive(Default)]
struct AtOffice {
    /// Times that the change was taken up, whether granted or refused.
    arrivals: u32,
    resends_allowed: u32,
    carried_out: bool,
    token_forgotten: bool,
    /// Sends of the change whose reply the station never got to record.
    replies_lost: u32,
}

enum Happening {
    Accept(usize),
    Person,
    /// A person sets the address.
    Address {
        is_right: bool,
    },
    Renewal,
    Stop,
    /// Sent by the process that had this life.
    Arrive(u32, Box<Job>, Vec<u8>),
    Report(u32, Box<Outcome>),
}

#[derive(Clone, Copy)]
struct Crash {
    at_commit: u32,
    after_it: bool,
}

struct World {
    random: Rng,
    store: Store,
    sender: Sender,
    terms: Terms,
    fault_rate: f64,
    crash: Option<Crash>,
    steady: Duration,
    clock_error: SignedDuration,
    agenda: BTreeMap<(Duration, u64), Happening>,
    office: BTreeMap<RequestId, AtOffice>,
    /// How many times the process has died.
    life: u32,
    commits: u32,
    /// What this process has been told of the link, for checking its manners.
    link_proven: bool,
    quiet_until: Duration,
    answers_since_loss: u32,
    changes_on_wire: u32,
    heard_at: Duration,
    /// Whether a trial must pass before a change goes.
    is_suspect: bool,
    has_trial: bool,
    /// How many times the address was set, and whether it is right.
    address: (u32, bool),
    /// How many times the certificate was renewed.
    key: u32,
    is_stopping: bool,
    /// Changes that were put on the wire, whose outcome no commit has.
    unrecorded: BTreeSet<RequestId>,
    reported: Vec<RequestId>,
}

impl World {
    fn faulty(&mut self, share: f64) -> bool {
        self.steady < FAULTS_END && self.random.f64() < self.fault_rate * share
    }

    fn now(&self) -> Now {
        Now {
            wall: Timestamp::from_second(1_800_000_000).unwrap() + self.steady + self.clock_error,
            steady: self.steady,
        }
    }

    fn within(&mut self, milliseconds: u64, happening: Happening) {
        let at = self.steady + Duration::from_millis(self.random.u64(1..milliseconds));
        self.agenda.insert((at, self.random.u64(..)), happening);
    }

    fn requests(&self) -> Vec<Request> {
        self.store.read(|reader| reader.requests(RequestFilter::All, Timestamp::MIN, Page::ALL)).unwrap()
    }

    fn accept(&mut self, number: usize) {
        let tid: Tid = format!("{number:08}").parse().unwrap();
        let binds = number.is_multiple_of(2);
        let vehicle =
            binds.then(|| VehicleId { placa: format!("ABC{number:04}").parse().unwrap(), renavam: None, chassi: None });
        let (terms, held) = (self.terms, self.random.bool());
        let id = self.store.write(None, self.now().wall, |writer| {
            if binds {
                let change =
                    tag::Change::Adopted { origin: tag::Origin::Imported, identifier: None, image: None, grant: None };
                writer.record(Event::Tag { tid: tid.clone(), follows: None, change })?;
            }
            writer.record(Event::Opened(Box::new(Opening {
                operation: if binds { Operation::Bind } else { Operation::Initialise },
                values: writer.attach_json(&Values::new())?,
                contract: String::new(),
                held_until: held.then(|| writer.now() + Duration::from_secs(30)),
                overridden: BTreeMap::new(),
                needs_approval: false,
                replaces: None,
                unverified: false,
                fleet: None,
                crlv: None,
                wants_photo: false,
                provenance: None,
                subject: domain::Subject::Tag(tid),
                vehicle,
                terms,
            })))
        });
        self.office.insert(id.unwrap(), AtOffice::default());
    }

    fn person(&mut self) {
        let Some(request) = self.random.clone().choice(self.requests()) else { return };
        let change = match request.state {
            State::InDoubt => Change::Requeued { due: self.now().wall },
            _ if request.is_unsent() => Change::Withdrawn,
            _ => return,
        };
        self.office.get_mut(&request.id).unwrap().resends_allowed += u32::from(request.state == State::InDoubt);
        self.store.write(Some("person"), self.now().wall, |writer| writer.change_request(&request, change)).unwrap();
    }

    fn office_acts(&mut self, job: &Job) -> (Verdict, Values) {
        let (request, still_pending, forgets) = (&job.request, self.faulty(2.0), self.faulty(0.1));
        let record = self.office.get_mut(&request.id).unwrap();
        let refusal = || Code::BackofficeRefused.into();
        let value = |name: &str| Values::from([(name.to_owned(), request.id.to_string())]);
        let accepted = match request.opening.operation {
            Operation::Initialise => (Verdict::Pending, value("token")),
            _ => (Verdict::Done, Values::new()),
        };
        match (job.part, request.state) {
            (Part::Change, _) => {
                record.arrivals += 1;
                // One job in each schedule is always refused.
                let refuses = request.story().ends_with('4') || (record.carried_out && !self.terms.safe_repeat);
                record.carried_out |= !refuses;
                if refuses { (Verdict::Refused(refusal()), Values::new()) } else { accepted }
            }
            (_, State::Polling) if record.token_forgotten || forgets => {
                record.token_forgotten = true;
                (Verdict::NotFound(refusal()), Values::new())
            }
            (_, State::Polling) if still_pending => (Verdict::Pending, Values::new()),
            (_, State::Polling) => (Verdict::Done, value("identifier")),
            _ if record.carried_out => accepted,
            _ => (Verdict::NotFound(refusal()), Values::new()),
        }
    }

    fn signer(&self) -> String {
        format!("key {}", self.key)
    }

    fn deliver(&mut self, job: &Job, envelope: &[u8]) -> Delivery {
        let answer = |(verdict, values), retry_after| {
            Delivery::Answered(Reply { verdict, values, bytes: b"reply".to_vec(), retry_after })
        };
        if !self.address.1 || envelope != self.signer().as_bytes() {
            let cause = if self.address.1 { Code::ClientUnknown } else { Code::AddressWrong };
            return answer((Verdict::TurnedAway(cause.into()), Values::new()), None);
        }
        match self.faulty(1.0).then(|| self.random.u8(..6)) {
            None => answer(self.office_acts(job), None),
            Some(0) => Delivery::NotSent(Code::Offline.into()),
            Some(1) => Delivery::lost(Code::ReplyLost),
            Some(2) => answer(
                (Verdict::TryLater(Code::BackofficeBusy.into()), Values::new()),
                self.random.bool().then_some(RETRY_AFTER),
            ),
            Some(3) => answer((Verdict::TurnedAway(Code::ClientUnknown.into()), Values::new()), None),
            Some(_) => {
                self.office_acts(job);
                Delivery::lost(Code::ReplyLost)
            }
        }
    }

    fn report(&mut self, outcome: Outcome) {
        match &outcome {
            Outcome::Probed(result) => (self.link_proven, self.heard_at) = (result.is_ok(), self.steady),
            Outcome::Tried(trial) => {
                self.is_suspect &= !matches!(trial, Trial::Passed);
                self.heard_at = self.steady;
            }
            Outcome::Delivered(job, delivery) => {
                self.heard_at = self.steady;
                if job.part == Part::Change {
                    let is_lost = matches!(delivery, Delivery::Unknown { .. });
                    self.changes_on_wire -= 1;
                    self.reported.push(job.request.id);
                    self.is_suspect |= is_lost;
                    self.office.get_mut(&job.request.id).unwrap().replies_lost += u32::from(is_lost);
                }
                match delivery {
                    Delivery::NotSent(_) => self.link_proven = false,
                    Delivery::Unknown { .. } => (self.link_proven, self.answers_since_loss) = (false, 0),
                    Delivery::Answered(Reply { retry_after: Some(pause), .. }) => {
                        self.quiet_until = self.steady + *pause
                    }
                    Delivery::Answered(_) => self.answers_since_loss = self.answers_since_loss.saturating_add(1),
                }
            }
            Outcome::Signed { .. } => {}
        }
        self.sender.report(outcome);
    }

    fn carry_out(&mut self, work: Work) {
        let life = self.life;
        match work {
            Work::Sign(job) => {
                let signer = self.signer();
                let envelope = if self.faulty(0.3) { Err(Code::CardRemoved.into()) } else { Ok(signer.clone().into()) };
                self.within(400, Happening::Report(life, Box::new(Outcome::Signed { job, signer, envelope })));
            }
            Work::Probe => {
                let result = if self.faulty(1.0) {
                    Err(Outage { problem: Code::Offline.into(), retry_after: None })
                } else {
                    Ok(200)
                };
                self.within(300, Happening::Report(life, Box::new(Outcome::Probed(result))));
            }
            Work::Trial => {
                let trial = match self.faulty(1.0) {
                    true => Trial::from(Delivery::lost(Code::ReplyLost)),
                    false if self.address.1 => Trial::Passed,
                    false => Trial::TurnedAway(Code::AddressWrong.into()),
                };
                self.within(300, Happening::Report(life, Box::new(Outcome::Tried(trial))));
            }
            Work::Send(job, envelope) => {
                assert!(self.link_proven, "sent with no probe since the link failed");
                assert!(self.steady >= self.quiet_until, "sent before Retry-After had passed");
                if job.part == Part::Change {
                    let steady = self.answers_since_loss >= Policy::default().steady_after;
                    assert!(steady || self.changes_on_wire == 0, "changes went side by side on an unsteady link");
                    assert!(self.steady - self.heard_at <= Policy::default().idle, "sent over a link that lay idle");
                    assert!(!(self.has_trial && self.is_suspect), "a change went before the harmless read");
                    self.changes_on_wire += 1;
                }
                self.within(2000, Happening::Arrive(life, Box::new(job), envelope));
            }
        }
    }

    /// A pause that was asked for under another set-up no longer binds.
    fn set_up_changed(&mut self) {
        (self.is_suspect, self.quiet_until) = (true, Duration::ZERO);
    }

    fn die(&mut self) {
        self.life += 1;
        for id in std::mem::take(&mut self.unrecorded) {
            self.office.get_mut(&id).unwrap().replies_lost += 1;
        }
        (self.is_stopping, self.reported) = (false, Vec::new());
        self.sender = Sender::new(Policy::default(), self.random.u64(..));
        (self.link_proven, self.quiet_until, self.answers_since_loss, self.changes_on_wire) =
            (false, Duration::ZERO, u32::MAX, 0);
    }

    fn commit(&mut self, signer: Option<&str>) -> Turn {
        let (set_up, now) = (format!("{} {}", self.address.0, self.key), self.now());
        let turn = match self.is_stopping {
            true => self.sender.wind_down(&self.store, now).map(|()| Turn::default()),
            false => self.sender.turn(&self.store, now, Means { set_up: &set_up, signer, has_trial: self.has_trial }),
        };
        let turn = turn.unwrap();
        let reported = std::mem::take(&mut self.reported);
        self.unrecorded.retain(|id| !reported.contains(id));
        for work in &turn.work {
            if let Work::Send(Job { request, part: Part::Change, .. }, _) = work {
                self.unrecorded.insert(request.id);
            }
        }
        turn
    }

    /// Takes one turn, unless the process dies around it. Gives how soon the next is due.
    fn turn(&mut self) -> Option<Duration> {
        self.commits += 1;
        let planned = self.crash.filter(|crash| crash.at_commit == self.commits).map(|crash| crash.after_it);
        let crash = planned.or_else(|| self.faulty(0.1).then(|| self.random.bool()));
        let signer = (!self.faulty(0.5)).then(|| self.signer());
        let turn = (crash != Some(false)).then(|| self.commit(signer.as_deref()));
        match (turn, crash) {
            (_, None) if self.is_stopping && self.sender.is_idle() => {
                assert!(self.unrecorded.is_empty(), "it stopped in good order with a reply unrecorded");
                self.die();
                Some(Duration::from_secs(1))
            }
            (Some(turn), None) => {
                turn.work.into_iter().for_each(|work| self.carry_out(work));
                if signer.is_some() { turn.again_in } else { Some(Duration::from_secs(1)) }
            }
            (turn, _) => {
                // Some of what it was about to send may have left.
                let mut work = turn.unwrap_or_default().work;
                work.truncate(self.random.usize(..=work.len()));
                work.into_iter().for_each(|work| self.carry_out(work));
                self.die();
                Some(Duration::from_millis(self.random.u64(1..3000)))
            }
        }
    }

    fn maybe_jump_clock(&mut self) {
        if self.faulty(0.03) {
            self.clock_error = SignedDuration::from_hours(self.random.i64(-5..=5) * 24 * 365);
        }
    }

    fn run(&mut self) {
        loop {
            self.maybe_jump_clock();
            let wake = self.turn().map(|wait| self.steady + wait.max(Duration::from_millis(1)));
            let next = self.agenda.first_key_value().map(|((at, _), _)| *at);
            let Some(at) = wake.into_iter().chain(next).min() else { return };
            assert!(at < Duration::from_secs(24 * 3600), "the queue did not drain once the faults had stopped");
            self.steady = at;
            match self.agenda.first_entry().filter(|entry| entry.key().0 == at).map(|entry| entry.remove()) {
                Some(Happening::Accept(number)) => self.accept(number),
                Some(Happening::Person) => self.person(),
                Some(Happening::Address { is_right }) => {
                    self.address = (self.address.0 + 1, is_right);
                    self.set_up_changed();
                    if !is_right {
                        self.within(60_000, Happening::Address { is_right: true });
                    }
                }
                Some(Happening::Renewal) => {
                    self.key += 1;
                    self.set_up_changed();
                }
                Some(Happening::Stop) => self.is_stopping = true,
                Some(Happening::Arrive(life, job, envelope)) => {
                    let delivery = self.deliver(&job, &envelope);
                    self.within(2000, Happening::Report(life, Box::new(Outcome::Delivered(*job, delivery))));
                }
                Some(Happening::Report(life, outcome)) if life == self.life => self.report(*outcome),
                Some(Happening::Report(..)) | None => {}
            }
        }
    }

    fn check(&self) {
        let requests = self.requests();
        assert_eq!(requests.len(), JOBS, "an accepted job is gone");
        let listed =
            self.store.read(|reader| reader.requests(RequestFilter::Attention, Timestamp::MIN, Page::ALL)).unwrap();
        for request in requests {
            let record = &self.office[&request.id];
            // Where the contract has a query, a refusal leaves no trace for it to find, and is simply asked for again.
            let allowed = self.terms.safe_repeat || (self.terms.query && !record.carried_out);
            assert!(allowed || record.arrivals <= 1 + record.resends_allowed, "a change reached the back office twice");
            let is_explained = record.replies_lost > 0 || record.token_forgotten;
            assert!(request.doubts == 0 || is_explained, "a doubt that no lost reply explains: {request:?}");
            match request.state {
                State::Done => assert!(record.carried_out, "done, and the back office never did it"),
                State::Withdrawn => assert_eq!(record.arrivals, 0, "withdrawn after the back office had it"),
                State::Refused | State::Exhausted => {
                    assert!(!record.carried_out && listed.contains(&request), "{request:?}")
                }
                State::InDoubt => {
                    assert!(listed.contains(&request) && request.due.is_none());
                    let has_old_bytes = request.repeats_its_bytes() && self.key > 0;
                    let hopeless = record.token_forgotten
                        || !record.carried_out
                        || has_old_bytes
                        || request.doubts >= Policy::default().attempts;
                    assert!(self.terms == Terms::default() || hopeless, "the contract could have settled {request:?}");
                }
                state => panic!("left {state} with nothing more to happen"),
            }
        }
        self.store.read(|reader| reader.audit()).expect("the tables differ from a replay of the journal");
    }
}

/// Runs one schedule and checks it. Gives how many turns it took.
fn simulate(seed: u64, crash: Option<Crash>) -> u32 {
    // Shown only if the test fails.
    println!("seed {seed}, crash {:?}", crash.map(|crash| (crash.at_commit, crash.after_it)));
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let mut random = Rng::with_seed(seed);
    let mut world = World {
        store: Store::open(&folder.path().join("station.db"), Environment::Producao).unwrap(),
        sender: Sender::new(Policy::default(), seed),
        terms: Terms { query: seed % 4 == 2, safe_repeat: seed % 4 == 3, keyed_elsewhere: false },
        fault_rate: random.f64() / 2.0,
        random,
        crash,
        steady: Duration::ZERO,
        clock_error: SignedDuration::ZERO,
        agenda: BTreeMap::new(),
        office: BTreeMap::new(),
        life: 0,
        commits: 0,
        link_proven: false,
        quiet_until: Duration::ZERO,
        answers_since_loss: u32::MAX,
        changes_on_wire: 0,
        heard_at: Duration::ZERO,
        is_suspect: true,
        has_trial: seed % 3 != 2,
        address: (0, true),
        key: 0,
        is_stopping: false,
        unrecorded: BTreeSet::new(),
        reported: Vec::new(),
    };
    for slip in [Happening::Address { is_right: false }, Happening::Renewal, Happening::Stop] {
        if world.random.bool() {
            world.within(20_000, slip);
        }
    }
    (0..JOBS).for_each(|number| world.within(8000, Happening::Accept(number)));
    (0..2).for_each(|_| world.within(60_000, Happening::Person));
    world.run();
    world.check();
    world.commits
}

fn schedules() -> u64 {
    std::env::var("IVCE_SCHEDULES").map_or(300, |count| count.parse().unwrap())
}

#[test]
fn no_schedule_of_faults_loses_a_job_or_repeats_a_change() {
    for seed in 0..schedules() {
        simulate(seed, None);
    }
}

#[test]
fn three_repeats_under_a_replaced_key_do_not_stop_the_queue() {
    simulate(1127, None);
}

#[test]
fn nor_does_a_crash_before_or_after_any_commit() {
    for seed in 0..(schedules() / 400).max(1) {
        for at_commit in 1..=simulate(seed, None) {
            simulate(seed, Some(Crash { at_commit, after_it: false }));
            simulate(seed, Some(Crash { at_commit, after_it: true }));
        }
    }
}
