//! A real station in a scratch folder, with a clock, a programmer and a sender that move only when told to.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use domain::{Code, Delivery, Environment, Result, Role, Scheme, SigningKey, Tid};
use fastrand::Rng;
use jiff::Timestamp;
use outbox::{Means, Now, Outcome, Policy, Sender, Turn, Work};
use parking_lot::Mutex;
use programmer::{BytePort, Gen2};
use sandbox::devices::{Bench, Chip, Gen2Tag, Mercury, SerialDevice, SharedBench, Transmitter};
use station::{
    Clock, Folder, Page, RequestFilter, StandIns, Station,
    command::*,
    usecases::{queue::view::RequestView, stock::TagView},
};
use store::Store;

use crate::office::Office;

pub struct SetClock(pub Mutex<Now>);

impl Clock for SetClock {
    fn now(&self) -> Timestamp {
        self.0.lock().wall
    }

    fn steady(&self) -> Duration {
        self.0.lock().steady
    }
}

/// The sender is driven by hand, so the station signs nothing itself.
struct NoKey;

impl SigningKey for NoKey {
    fn chain(&self) -> &[Vec<u8>] {
        &[]
    }

    fn supports(&self, _: Scheme) -> bool {
        false
    }

    fn sign(&self, _: Scheme, _: &[u8]) -> Result<Vec<u8>> {
        Err(Code::KeyLocked.into())
    }
}

/// A serial line to a simulated module, on which nothing is waited for.
struct Line(Mercury, Vec<u8>);

impl BytePort for Line {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.1.extend(self.0.receive(bytes));
        Ok(())
    }

    fn receive(&mut self, buffer: &mut Vec<u8>, _: Duration) -> Result<bool> {
        let heard = !self.1.is_empty();
        buffer.append(&mut self.1);
        Ok(heard)
    }
}

pub struct Shop {
    pub station: Station,
    pub office: Office,
    pub clock: Arc<SetClock>,
    store: Store,
    sender: Sender,
    bench: SharedBench<Gen2Tag>,
    shelf: BTreeMap<Tid, Gen2Tag>,
    /// The serial number of the last tag that it unpacked.
    pub made: u64,
    pub folder: Arc<tempfile::TempDir>,
}

pub fn scratch() -> tempfile::TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn read_files(root: &Path, folder: &str) -> Files {
    let files = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
    let files = files.map(|entry| (Path::new(folder).join(entry.file_name()), fs::read(entry.path()).unwrap()));
    files.filter(|(path, _)| path.extension().is_none_or(|ending| ending != "db-shm")).collect()
}

pub fn data_folder(root: &Path) -> Folder {
    Folder::locate(Some(root.join("data"))).unwrap().with_marks_in(root.join("marks"))
}

fn open(root: &Path, clock: &Arc<SetClock>, bench: &SharedBench<Gen2Tag>) -> Result<(Station, Store)> {
    let bench = bench.clone();
    let programmer = move || {
        let line = Line(Mercury::new(bench.clone(), Transmitter::default(), true), Vec::new());
        Ok(Box::new(Gen2(programmer::Mercury::open(line)?)) as _)
    };
    let stand_ins = StandIns {
        address: String::new(),
        key: Arc::new(NoKey),
        programmer: Box::new(programmer),
        crlv_key: training::crlv_key().unwrap(),
    };
    let site = data_folder(root).site(Environment::Treinamento);
    let station = Station::open_with(data_folder(root), Environment::Treinamento, Some(stand_ins), clock.clone())?;
    Ok((station, Store::open(&site.file, Environment::Treinamento)?.settle(site, clock.now())?))
}

impl Shop {
    pub fn new() -> Self {
        Self::in_folder(scratch().into(), Timestamp::constant(1_800_000_000, 0)).unwrap()
    }

    pub fn in_folder(folder: Arc<tempfile::TempDir>, wall: Timestamp) -> Result<Self> {
        let clock = Arc::new(SetClock(Mutex::new(Now { wall, steady: Duration::ZERO })));
        let bench = Bench::shared();
        let (station, store) = open(folder.path(), &clock, &bench)?;
        let sender = Sender::new(Policy::default(), 0);
        Ok(Self {
            station,
            office: Office::default(),
            clock,
            store,
            sender,
            bench,
            shelf: BTreeMap::new(),
            made: 0,
            folder,
        })
    }

    /// The same shop after a power cut, in a world of its own.
    pub fn copy(&self) -> Self {
        let folder = scratch();
        fs::create_dir(folder.path().join("data")).unwrap();
        for name in ["data/treinamento.db", "data/treinamento.db-wal"] {
            fs::copy(self.folder.path().join(name), folder.path().join(name)).unwrap();
        }
        Self {
            office: self.office.clone(),
            made: self.made,
            ..Self::in_folder(folder.into(), self.clock.now()).unwrap()
        }
    }

    /// Replies that the sender had not yet recorded are lost.
    pub fn restart(&mut self) {
        (self.station, self.store) = open(self.folder.path(), &self.clock, &self.bench).unwrap();
        self.sender = Sender::new(Policy::default(), 0);
    }

    /// With an older copy of its data folder put back, and no trace of the newer one there.
    pub fn put_back(self, files: &Files) -> Self {
        let Self { station, store, .. } = self;
        drop((station, store));
        let root = self.folder.path();
        fs::remove_dir_all(root.join("data")).unwrap();
        fs::create_dir(root.join("data")).unwrap();
        files.iter().for_each(|(path, bytes)| fs::write(root.join(path), bytes).unwrap());
        let (station, store) = open(root, &self.clock, &self.bench).unwrap();
        Self { station, store, sender: Sender::new(Policy::default(), 0), ..self }
    }

    /// Folds the log into the data file, as SQLite does now and then.
    pub fn checkpoint(&self) {
        self.store.forget_old_pages().unwrap();
    }

    pub fn pass(&self, time: Duration) {
        let mut now = self.clock.0.lock();
        now.wall += time;
        now.steady += time;
    }

    pub fn call<U: UseCase>(&self, by: &str, role: Role, use_case: U) -> Result<U::Answer> {
        self.pass(Duration::from_millis(1));
        self.station.call_as(by, role, self.clock.now(), use_case)
    }

    pub fn supervisor<U: UseCase>(&self, use_case: U) -> Result<U::Answer> {
        self.call("chefia", Role::Supervisor, use_case)
    }

    pub fn open_requests(&self) -> Vec<RequestView> {
        self.supervisor(ListRequests { filter: RequestFilter::Open, page: Page::ALL }).unwrap().requests
    }

    pub fn tag(&self, tid: &Tid) -> Option<TagView> {
        self.supervisor(GetTag { tid: tid.clone() }).ok()
    }

    pub fn unpack_tag(&mut self) -> Tid {
        self.made += 1;
        let tag = Gen2Tag::blank(self.made);
        let tid: Tid = tag.tid().parse().unwrap();
        self.shelf.insert(tid.clone(), tag);
        tid
    }

    /// Puts a tag on the programmer, in place of any that is there.
    pub fn present(&mut self, tid: &Tid) {
        let mut bench = self.bench.lock();
        self.shelf.extend(bench.replace(Vec::new()).into_iter().map(|tag| (tag.tid().parse().unwrap(), tag)));
        bench.replace(self.shelf.remove(tid).into_iter().collect());
    }

    /// A new tag, taken as far towards ready as the link lets it go.
    pub fn prepare(&mut self, faults: Option<&mut Rng>) -> Tid {
        let tid = self.unpack_tag();
        self.present(&tid);
        self.supervisor(TendBench { initialise: true }).unwrap();
        self.send(usize::MAX, faults);
        self.supervisor(TendBench { initialise: false }).unwrap();
        tid
    }

    /// Lets the sender take up to this many turns. With no `faults`, the link and the back office behave.
    pub fn send(&mut self, turns: usize, faults: Option<&mut Rng>) {
        self.try_to_send(turns, faults).unwrap();
    }

    pub fn try_to_send(&mut self, turns: usize, mut faults: Option<&mut Rng>) -> Result<()> {
        self.sender.recheck();
        for _ in 0..turns.min(100) {
            self.pass(Duration::from_millis(1));
            let now = *self.clock.0.lock();
            let Turn { work, again_in } =
                self.sender.turn(&self.store, now, Means { signer: Some("key"), ..Means::default() })?;
            if work.is_empty() && again_in != Some(Duration::ZERO) {
                break;
            }
            for work in work {
                let outcome = match work {
                    Work::Probe | Work::Trial => Outcome::Probed(Ok(200)),
                    Work::Sign(job) => {
                        Outcome::Signed { job, signer: "key".into(), envelope: Ok(b"envelope".to_vec()) }
                    }
                    Work::Send(job, _) => {
                        let delivery = match faults.as_mut().map(|random| random.u8(..10)) {
                            Some(0) => Delivery::lost(Code::ReplyLost),
                            Some(1) => {
                                self.office.answer(&job, false);
                                Delivery::lost(Code::ReplyLost)
                            }
                            Some(2..=4) => Delivery::Answered(self.office.answer(&job, true)),
                            _ => Delivery::Answered(self.office.answer(&job, false)),
                        };
                        Outcome::Delivered(job, delivery)
                    }
                };
                self.sender.report(outcome);
            }
        }
        Ok(())
    }
}
