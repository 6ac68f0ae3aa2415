//! Three real stations and one back office, joined only by pouches. A seed replays a month exactly.
//!
//! The site only hands its work over, to head office or to the branch, and may change its mind. The branch passes work on to head office, and in
//! some months also sends by itself now and then. People prepare, move, fit, replace and cancel tags, correct refusals,
//! approve, reject and take work back. What can go wrong:
//! - a pouch is lost, cut short, repeated, delayed or overtaken;
//! - a station crashes after a commit, in some months after every one, or has an older data folder put back;
//! - the back office refuses, requests and replies are lost, and the clocks differ by minutes.
//!
//! `IVCE_MONTHS` sets how many run; `cargo xtask soak` runs 3,000.

mod checks;
mod people;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, mem,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    time::Duration,
};

use domain::{Code, Tid};
use fastrand::Rng;
use jiff::Timestamp;
use station::{
    Destination,
    command::*,
    usecases::{settings::PreferenceChanges, stock::TagChoice},
};

use crate::{
    for_each_seed,
    office::Office,
    setting,
    shop::{Files, Shop, read_files, scratch},
};

const NAMES: [&str; 3] = ["head", "branch", "site"];
const HEAD: usize = 0;
const BRANCH: usize = 1;
const SITE: usize = 2;

/// A tag that is glued to a truck.
struct Fitting {
    truck: usize,
    /// The station and the step of its binding, and then of each correction.
    tries: Vec<(usize, usize)>,
    /// A station has gone back to before one of them.
    is_forgotten: bool,
    /// A supervisor turned it down, or gave it up.
    is_given_up: bool,
}

struct Pouch {
    to: usize,
    path: PathBuf,
    was_delivered: bool,
}

struct Operator {
    shops: Vec<Shop>,
    office: Office,
    random: Rng,
    branch_sends: bool,
    /// In a hundred commits.
    crashes: u8,
    drive: tempfile::TempDir,
    pouches: Vec<Pouch>,
    /// Each station's copy of its data folder, and the step at which that was made.
    copies: Vec<(usize, Files)>,
    /// Which station has each tag that is not glued.
    shelves: BTreeMap<Tid, usize>,
    fittings: BTreeMap<Tid, Fitting>,
    story: Vec<String>,
    done: BTreeSet<String>,
}

impl Operator {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut open = |number: u64| {
            let clock = Timestamp::constant(1_800_000_000 + random.i64(-300..300), 0);
            let mut shop = Shop::in_folder(scratch().into(), clock).unwrap();
            shop.made = number * 1000;
            let changes = PreferenceChanges { approve_bindings: Some(random.u8(..5) == 0), ..Default::default() };
            shop.supervisor(SetPreferences { changes }).unwrap();
            shop
        };
        let mut operator = Self {
            shops: (0..3).map(&mut open).collect(),
            office: Office::default(),
            branch_sends: random.bool(),
            crashes: if random.u8(..6) == 0 { 100 } else { 8 },
            random,
            drive: scratch(),
            pouches: Vec::new(),
            copies: Vec::new(),
            shelves: BTreeMap::new(),
            fittings: BTreeMap::new(),
            story: Vec::new(),
            done: BTreeSet::new(),
        };
        operator.set_up();
        operator
    }

    /// Pairs the stations, and sends the first tags out.
    fn set_up(&mut self) {
        for (from, to) in routes() {
            let path = self.drive.path().join("card");
            self.shops[from]
                .supervisor(SaveStationCard { file: Destination { path: path.clone(), replace: true } })
                .unwrap();
            self.shops[to].supervisor(TrustStation { path, name: NAMES[from].into() }).unwrap();
        }
        for (from, to) in [(BRANCH, HEAD), (SITE, self.random.usize(HEAD..=BRANCH))] {
            self.shops[from].supervisor(ChooseReceiver { name: Some(NAMES[to].into()) }).unwrap();
            self.story.push(format!("{} hands to {}", NAMES[from], NAMES[to]));
        }
        for _ in 0..9 {
            let tid = self.with_office(HEAD, |shop, _| shop.prepare(None));
            self.shelves.insert(tid, HEAD);
        }
        for (from, to) in routes() {
            let pouch = self.write_pouch(from, to, if from == HEAD { 3 } else { 0 });
            self.deliver(pouch);
        }
        self.copies = (0..3).map(|station| self.copy(station)).collect();
    }

    fn tell(&mut self, station: usize, what: String) {
        self.story.push(format!("{}: {what}", NAMES[station]));
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pass(&self, seconds: u64) {
        self.shops.iter().for_each(|shop| shop.pass(Duration::from_secs(seconds)));
    }

    fn with_office<T>(&mut self, station: usize, work: impl FnOnce(&mut Shop, &mut Rng) -> T) -> T {
        let shop = &mut self.shops[station];
        mem::swap(&mut shop.office, &mut self.office);
        let outcome = work(shop, &mut self.random);
        mem::swap(&mut shop.office, &mut self.office);
        outcome
    }

    fn sends(&self, station: usize) -> bool {
        station == HEAD || (station == BRANCH && self.branch_sends)
    }

    /// Each takes one commit, but for a sender that is given many turns.
    fn step(&mut self) {
        let seconds = self.random.u64(5..200);
        self.pass(seconds);
        let mut station = self.random.usize(..3);
        match self.random.u8(..100) {
            0..15 => self.fit(station),
            15..19 => self.prepare(station),
            19..22 => self.cancel(station),
            22..38 => self.decide_something(station),
            38..58 => self.post(station),
            58..82 => {
                let Some(pouch) = self.pick_pouch() else { return };
                self.deliver(pouch);
                station = self.pouches[pouch].to;
            }
            82..94 => {
                station = if self.sends(station) { station } else { HEAD };
                let turns = if self.chance(70) { usize::MAX } else { self.random.usize(1..4) };
                self.tell(station, format!("the sender takes {} turns", turns.min(100)));
                self.with_office(station, |shop, random| shop.send(turns, Some(random)));
            }
            94 if !self.branch_sends => {
                let to = NAMES[self.random.usize(HEAD..=BRANCH)];
                self.shops[SITE].supervisor(ChooseReceiver { name: Some(to.into()) }).unwrap();
                self.tell(SITE, format!("hands to {to}"));
            }
            94..97 => {
                self.tell(station, "is copied".into());
                self.copies[station] = self.copy(station);
            }
            _ => self.restore(station),
        }
        if self.chance(self.crashes) {
            self.tell(station, "crashes".into());
            self.shops[station].restart();
        }
    }

    fn copy(&self, station: usize) -> (usize, Files) {
        (self.story.len(), read_files(self.shops[station].folder.path(), "data"))
    }

    fn restore(&mut self, station: usize) {
        let (step, files) = &self.copies[station];
        let shop = self.shops.remove(station).put_back(files);
        self.shops.insert(station, shop);
        for fitting in self.fittings.values_mut() {
            fitting.is_forgotten |= fitting.tries.iter().any(|(at, then)| *at == station && then > step);
        }
        self.tell(station, "goes back to its copy".into());
    }

    /// The tags go in a box, which always arrives.
    fn write_pouch(&mut self, from: usize, to: usize, tags: usize) -> usize {
        let tids: Vec<_> = self.ready(from).into_iter().take(tags).collect();
        self.shelves.extend(tids.iter().map(|tid| (tid.clone(), to)));
        let path = self.drive.path().join(self.pouches.len().to_string());
        let file = Destination { path: path.clone(), replace: false };
        let tags = TagChoice { tids: tids.clone(), count: 0 };
        let sent = self.shops[from].supervisor(SendPouch { to: NAMES[to].into(), file, tags }).unwrap();
        self.tell(from, format!("writes pouch {} with {tids:?}: {}", self.pouches.len(), counts(&sent)));
        self.pouches.push(Pouch { to, path, was_delivered: false });
        self.pouches.len() - 1
    }

    fn post(&mut self, from: usize) {
        let to = (from + self.random.usize(1..3)) % 3;
        let tags = usize::from(self.chance(25));
        let pouch = self.write_pouch(from, to, tags);
        if self.chance(10) {
            self.tell(from, "crashes as it writes".into());
            let Pouch { path, .. } = self.pouches.remove(pouch);
            let bytes = fs::read(&path).unwrap();
            fs::write(&path, &bytes[..self.random.usize(1..bytes.len())]).unwrap();
            self.shops[from].restart();
            let refusal = self.shops[to].supervisor(ReceivePouch { path: path.clone() }).err().unwrap();
            assert_eq!(refusal.code, Code::PouchCutShort);
            fs::remove_file(path).unwrap();
        }
    }

    /// Mostly one of the latest. Those that are never picked are lost.
    fn pick_pouch(&mut self) -> Option<usize> {
        if self.chance(20) {
            return Some(self.random.usize(..self.pouches.len()));
        }
        let waiting = (0..self.pouches.len()).rev().filter(|pouch| !self.pouches[*pouch].was_delivered);
        self.random.choice(waiting.take(2).collect::<Vec<_>>())
    }

    /// Says whether it brought anything new.
    fn deliver(&mut self, pouch: usize) -> bool {
        let Pouch { to, path, was_delivered } = &mut self.pouches[pouch];
        let (to, received) = (*to, self.shops[*to].supervisor(ReceivePouch { path: path.clone() }).unwrap());
        let kinds = [
            ("repeated", *was_delivered),
            ("doubted", received.in_doubt > 0),
            ("declined", !received.declined.is_empty()),
        ];
        *was_delivered = true;
        self.done.extend(kinds.iter().filter(|(_, happened)| *happened).map(|(kind, _)| kind.to_string()));
        self.tell(to, format!("takes pouch {pouch}: {}", counts(&received)));
        received.requests + received.outcomes + received.tags + received.declined.len() > 0
    }

    /// Until a whole round brings nothing new. A station may need one round to find that it lacks something.
    fn let_pouches_flow(&mut self) {
        let mut quiet = 0;
        for _ in 0..12 {
            self.pass(900);
            let mut has_news = false;
            for (from, to) in routes() {
                if self.sends(from) {
                    self.with_office(from, |shop, _| shop.send(usize::MAX, None));
                }
                let pouch = self.write_pouch(from, to, 0);
                has_news |= self.deliver(pouch);
            }
            quiet = if has_news { 0 } else { quiet + 1 };
            if quiet == 2 {
                return;
            }
        }
        panic!("the pouches never run out of news");
    }

    /// Pouches flow, and careful supervisors deal with all that waits for them.
    fn settle(&mut self) {
        self.story.push("pouches flow again".into());
        for _ in 0..10 {
            self.let_pouches_flow();
            if self.shops.iter().all(|shop| shop.open_requests().is_empty()) {
                return;
            }
            // One station at a time, so that the others hear of its decisions before they make their own.
            [HEAD, BRANCH, SITE].into_iter().any(|station| self.empty_the_queue(station));
        }
        self.tell_what_is_open();
        panic!("the queues cannot be emptied");
    }
}

fn routes() -> impl Iterator<Item = (usize, usize)> {
    [(HEAD, BRANCH), (HEAD, SITE), (BRANCH, SITE), (SITE, BRANCH), (SITE, HEAD), (BRANCH, HEAD)].into_iter()
}

/// Leaves out those that are zero.
fn counts(summary: &impl serde::Serialize) -> String {
    let mut json = serde_json::json!(summary);
    json.as_object_mut().unwrap().retain(|_, value| !["0", "[]", "false"].contains(&value.to_string().as_str()));
    json.to_string()
}

fn run(seed: u64) -> Result<BTreeSet<String>, String> {
    let mut operator = Operator::new(seed);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        for _ in 0..operator.random.usize(30..=120) {
            operator.step();
            operator.check();
        }
        operator.settle();
        operator.check();
        operator.check_all_agree();
        operator.check_old_pouches_do_no_harm();
    }));
    outcome.map(|()| operator.done).map_err(|_| format!("seed {seed} failed after:\n{}", operator.story.join("\n")))
}

#[test]
fn no_fate_of_a_pouch_sends_a_change_twice_or_loses_an_installation() {
    let count = setting("IVCE_MONTHS", 30);
    let done = for_each_seed(count, run);
    let expected = "repeated doubted correction replacement cancellation Approve Reject TakeBack Resend ConfirmDone";
    let missing: Vec<_> = expected.split(' ').filter(|kind| !done.contains(*kind)).collect();
    assert!(count < 30 || missing.is_empty(), "no month had {missing:?}");
}
