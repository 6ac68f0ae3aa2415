//! The one way in for CRLVs: files, folders, zips and pasted bytes. All of them are opened in workers.

mod job;

use std::{
    panic,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use domain::{Code, Context, Problem, Result};
use job::{Contents, Job, MAX_FILES, MAX_MEGABYTES, Member, Place};
pub use job::{WORKER_ROLE, serve};
use parking_lot::Mutex;
use serde::{Deserialize, de::DeserializeOwned};
use ts_rs::TS;
use worker::Worker;

use crate::crlv::{Finding, Key};

/// A page takes a fraction of a second. A file may take this long, and longer by its size.
const TIME_LIMIT: Duration = Duration::from_secs(15);
const TIME_FOR_A_MEGABYTE: Duration = Duration::from_secs(10);
/// A file with such a name that is no document is a fault. Any other in a folder is just something else.
const DOCUMENT_EXTENSIONS: [&str; 5] = ["pdf", "jpg", "jpeg", "png", "webp"];

/// Something that a person hands in.
#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DocumentSource")]
pub enum Source {
    /// A file, a zip or a folder.
    Path(PathBuf),
    /// A pasted picture, or a camera's frame.
    Base64(String),
}

/// One file that was handed in, by itself or in a folder or a zip.
pub struct File {
    pub name: String,
    /// None in a zip.
    pub path: Option<PathBuf>,
    pub holds: Holds,
}

pub enum Holds {
    /// It is a PDF or a picture, or is named as one. There is always at least one finding.
    Crlvs(Vec<Finding>),
    /// Such as a spreadsheet.
    Other,
}

/// A file that is still to be read.
struct Item {
    name: String,
    place: Place,
    bytes: u64,
}

impl Item {
    fn file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = std::fs::metadata(path).map_or(0, |metadata| metadata.len());
        Self { name, place: Place::File(path.into()), bytes }
    }

    fn of(source: &Source) -> Self {
        match source {
            Source::Path(path) => Self::file(path),
            Source::Base64(text) => {
                Self { name: String::new(), place: Place::Base64(text.clone()), bytes: text.len() as u64 }
            }
        }
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = Path::new(&self.name);
        // A Mac leaves a hidden `._` file beside each one that it copies.
        let is_hidden = name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_one = |own: &std::ffi::OsStr| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension));
        !is_hidden && name.extension().is_some_and(is_one)
    }

    fn ask<T: DeserializeOwned>(&self, worker: &mut Worker, job: &Job) -> Result<T> {
        let megabytes = (self.bytes >> 20).min(MAX_MEGABYTES) as u32;
        worker.call(job, TIME_LIMIT + TIME_FOR_A_MEGABYTE * megabytes).map_err(|problem| match problem.code {
            Code::WorkerCrashed | Code::WorkerHung if self.has_extension(&["pdf"]) => Code::PdfDamaged.because(problem),
            Code::WorkerCrashed | Code::WorkerHung => Code::PictureDamaged.because(problem),
            _ => problem,
        })
    }

    fn into_file(self, contents: Result<Contents>) -> File {
        let refused = |problem: Problem| Holds::Crlvs(vec![Err(problem.into())]);
        let holds = match contents {
            Ok(Contents::Crlvs(findings)) => Holds::Crlvs(findings),
            Ok(_) if self.has_extension(&DOCUMENT_EXTENSIONS) => refused(Code::NotAPdf.into()),
            Ok(_) if self.has_extension(&["zip"]) && matches!(self.place, Place::InZip(..)) => {
                refused(Code::ZipInZip.into())
            }
            Ok(_) => Holds::Other,
            Err(problem) => refused(problem),
        };
        let path = if let Place::File(path) = self.place { Some(path.into()) } else { None };
        File { name: self.name, path, holds }
    }
}

pub struct Intake {
    program: PathBuf,
    /// Kept from one single file to the next, since starting a worker takes longer than reading a PDF.
    idle: Mutex<Option<Worker>>,
}

impl Intake {
    /// `program` is started as the worker.
    pub fn new(program: PathBuf) -> Self {
        Self { program, idle: Mutex::default() }
    }

    /// Reads every file, on every core, and gives them in the order of their paths. `tick` hears of each one done.
    pub fn read(&self, sources: &[Source], keys: &[Key], tick: impl Fn(usize) + Sync) -> Result<Vec<File>> {
        let items = gather(sources)?;
        let done = AtomicUsize::new(0);
        let read = |worker: &mut Worker, item: &Item| {
            let contents = match &item.place {
                Place::File(path) if job::is_plainly_other(path.as_ref()) => Ok(Contents::Other),
                place => item.ask(worker, &Job::Read(place.clone(), keys.to_vec())),
            };
            tick(done.fetch_add(1, Ordering::Relaxed) + 1);
            contents
        };
        let outer = self.on_every_core(&items, read);

        let mut count = items.len();
        let mut files = Vec::new();
        for (item, contents) in items.into_iter().zip(outer) {
            let (Place::File(zip), Ok(Contents::Zip(members))) = (&item.place, &contents) else {
                files.push(item.into_file(contents));
                continue;
            };
            count = count - 1 + members.len();
            check_count(count)?;
            let member = |Member { index, name, bytes }: &Member| Item {
                name: name.clone(),
                place: Place::InZip(zip.clone(), *index),
                bytes: *bytes,
            };
            let members: Vec<_> = members.iter().map(member).collect();
            let inner = self.on_every_core(&members, read);
            files.extend(members.into_iter().zip(inner).map(|(member, contents)| member.into_file(contents)));
        }
        Ok(files)
    }

    /// A picture, or a PDF's page from 1, as a JPEG in base64 for a person to look at.
    pub fn show(&self, source: &Source, page: usize) -> Result<String> {
        let item = Item::of(source);
        self.with_idle_worker(|worker| item.ask(worker, &Job::Show(item.place.clone(), page)))
    }

    fn with_idle_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = self.idle.lock().take();
        let mut worker = idle.unwrap_or_else(|| Worker::new(&self.program, WORKER_ROLE));
        let outcome = work(&mut worker);
        *self.idle.lock() = Some(worker);
        outcome
    }

    fn on_every_core<T: Send>(&self, items: &[Item], work: impl Fn(&mut Worker, &Item) -> T + Sync) -> Vec<T> {
        // A worker that has been in a zip holds it open, so it is not kept.
        if let [item] = items
            && !matches!(item.place, Place::InZip(..))
        {
            return vec![self.with_idle_worker(|worker| work(worker, item))];
        }
        let next = AtomicUsize::new(0);
        let take_turns = || {
            let mut worker = Worker::new(&self.program, WORKER_ROLE);
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            turns.map_while(|turn| Some((turn, work(&mut worker, items.get(turn)?)))).collect::<Vec<_>>()
        };
        let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
        let mut done: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..workers).map(|_| scope.spawn(take_turns)).collect();
            let join =
                |thread: thread::ScopedJoinHandle<_>| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            threads.into_iter().flat_map(join).collect()
        });
        done.sort_by_key(|(turn, _)| *turn);
        done.into_iter().map(|(_, outcome)| outcome).collect()
    }
}

fn check_count(files: usize) -> Result<()> {
    if files > MAX_FILES { Err(Code::FleetTooLong.with("limit", MAX_FILES)) } else { Ok(()) }
}

fn gather(sources: &[Source]) -> Result<Vec<Item>> {
    let (mut files, mut folders, mut pasted) = (Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        match source {
            Source::Path(path) if path.is_dir() => folders.push(path.clone()),
            Source::Path(path) => files.push(path.clone()),
            Source::Base64(_) => pasted.push(Item::of(source)),
        }
    }
    while let Some(folder) = folders.pop() {
        let entries = std::fs::read_dir(&folder).context(Code::FileUnreadable.with("path", folder.display()))?;
        for entry in entries.flatten() {
            // Links to folders are not followed, since they can form a ring.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if !entry.path().is_dir() {
                files.push(entry.path());
            }
            check_count(files.len())?;
        }
    }
    files.sort();
    Ok(files.iter().map(|path| Item::file(path)).chain(pasted).collect())
}
