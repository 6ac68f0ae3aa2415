//! The one way in for what people bring: files, folders, zips and pasted bytes. All but plain text is opened in workers.

mod job;

use std::{
    panic,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use base64::prelude::{BASE64_STANDARD, Engine};
use domain::{Code, Context, Problem, Result};
use job::{Contents, Job, MAX_FILES, MAX_MEGABYTES, Member, Place};
pub use job::{Rendition, WORKER_ROLE, serve};
use parking_lot::Mutex;
use serde::{Deserialize, de::DeserializeOwned};
use ts_rs::TS;
use worker::Worker;

use crate::{
    crlv::{Finding, Key},
    fleet::{self, Table},
};

/// A page takes a fraction of a second, or some seconds in a debug build. A file may take this long, and longer by its size.
const TIME_LIMIT: Duration = Duration::from_secs(if cfg!(debug_assertions) { 90 } else { 15 });
const TIME_FOR_A_MEGABYTE: Duration = Duration::from_secs(10);
/// A file with such a name that is no document is a fault. Any other in a folder is just something else.
const DOCUMENT_EXTENSIONS: [&str; 5] = ["pdf", "jpg", "jpeg", "png", "webp"];
/// A PDF is opened once for this many of its pages to be drawn.
const PAGES_AT_ONCE: usize = 20;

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
    pub holds: Holds,
    item: Item,
}

impl File {
    pub fn findings(&self) -> &[Finding] {
        if let Holds::Crlvs(findings) = &self.holds { findings } else { &[] }
    }

    /// None in a zip.
    pub fn path(&self) -> Option<&Path> {
        if let Place::File(path) = &self.item.place { Some(path.as_ref()) } else { None }
    }
}

fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    // A Mac leaves a hidden `._` file beside each one that it copies, and Office a `~$` file beside one that is open.
    let is_hidden = name
        .file_name()
        .is_some_and(|name| matches!(name.as_encoded_bytes(), [b'.', b'_' | b'~', ..] | [b'~', b'$', ..]));
    let is_one = |own: &std::ffi::OsStr| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension));
    !is_hidden && name.extension().is_some_and(is_one)
}

pub fn is_named_as_a_sheet(name: &Path) -> bool {
    has_extension(name, &["xlsx", "xlsm", "xls", "ods", "csv"])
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
        has_extension(Path::new(&self.name), extensions)
    }

    fn ask<T: DeserializeOwned>(&self, worker: &mut Worker, job: &Job) -> Result<T> {
        let megabytes = (self.bytes >> 20).min(MAX_MEGABYTES) as u32;
        worker.call(job, TIME_LIMIT + TIME_FOR_A_MEGABYTE * megabytes).map_err(|problem| match problem.code {
            Code::WorkerCrashed | Code::WorkerHung if matches!(job, Job::Tables(_)) => {
                Code::FleetUnreadable.because(problem)
            }
            Code::WorkerCrashed | Code::WorkerHung if self.has_extension(&["pdf"]) => Code::PdfDamaged.because(problem),
            Code::WorkerCrashed | Code::WorkerHung => Code::PictureDamaged.because(problem),
            _ => problem,
        })
    }

    fn redraw(&self, worker: &mut Worker, rendition: Rendition, pages: &[usize]) -> Result<Vec<Vec<u8>>> {
        let jpegs: Vec<String> = self.ask(worker, &Job::Redraw(self.place.clone(), rendition, pages.to_vec()))?;
        jpegs.iter().map(|jpeg| BASE64_STANDARD.decode(jpeg).context(Code::PictureDamaged)).collect()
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
            // Its own reader says better what is wrong with it.
            Err(_) if is_named_as_a_sheet(Path::new(&self.name)) => Holds::Other,
            Err(problem) => refused(problem),
        };
        File { name: self.name.clone(), holds, item: self }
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
        let outer = self.on_every_core(&items, |item| item, read);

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
            let inner = self.on_every_core(&members, |item| item, read);
            files.extend(members.into_iter().zip(inner).map(|(member, contents)| member.into_file(contents)));
        }
        Ok(files)
    }

    /// A picture, or a PDF's page from 1, as a JPEG in base64 for a person to look at.
    pub fn show(&self, source: &Source, page: usize) -> Result<String> {
        let item = Item::of(source);
        let mut jpegs = self.with_idle_worker(|worker| item.redraw(worker, Rendition::Shown, &[page]))?;
        Ok(BASE64_STANDARD.encode(jpegs.pop().ok_or(Code::PictureDamaged)?))
    }

    /// Each picture as a new JPEG, with none of its metadata. The problem of one that fails names it.
    pub fn renditions(&self, sources: &[Source], rendition: Rendition) -> Result<Vec<Vec<u8>>> {
        let items: Vec<_> = sources.iter().map(Item::of).collect();
        let redraw = |worker: &mut Worker, item: &Item| {
            item.redraw(worker, rendition, &[1]).map_err(|problem| problem.with("file", &item.name))
        };
        Ok(self.on_every_core(&items, |item| item, redraw).into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// Draws these pages of files that were read, and gives what `keep` makes of each JPEG, in their order. A page that
    /// cannot be drawn gives nothing.
    pub fn documents<T: Send>(&self, pages: &[(&File, usize)], keep: impl Fn(&[u8]) -> T + Sync) -> Vec<Option<T>> {
        let of_one_file = pages.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).flat_map(|pages| pages.chunks(PAGES_AT_ONCE));
        let jobs: Vec<(&File, Vec<usize>)> =
            of_one_file.map(|pages| (pages[0].0, pages.iter().map(|page| page.1).collect())).collect();
        let draw = |worker: &mut Worker, (file, pages): &(&File, Vec<usize>)| {
            let jpegs = file.item.redraw(worker, Rendition::Document, pages).unwrap_or_default();
            (0..pages.len()).map(|place| jpegs.get(place).map(|jpeg| keep(jpeg))).collect::<Vec<_>>()
        };
        self.on_every_core(&jobs, |(file, _)| &file.item, draw).into_iter().flatten().collect()
    }

    /// The lists in a spreadsheet or a CSV file.
    pub fn tables(&self, file: &File) -> Result<Vec<Table>> {
        if let Some(path) = file.path() {
            let bytes = crate::read_file(path, MAX_MEGABYTES)?;
            if !fleet::table::is_a_workbook(&bytes) {
                return fleet::read_tables(&bytes);
            }
        }
        // It is not kept, since it may have grown large.
        file.item.ask(&mut Worker::new(&self.program, WORKER_ROLE), &Job::Tables(file.item.place.clone()))
    }

    fn with_idle_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = self.idle.lock().take();
        let mut worker = idle.unwrap_or_else(|| Worker::new(&self.program, WORKER_ROLE));
        let outcome = work(&mut worker);
        *self.idle.lock() = Some(worker);
        outcome
    }

    fn on_every_core<J: Sync, T: Send>(
        &self,
        items: &[J],
        item_of: fn(&J) -> &Item,
        work: impl Fn(&mut Worker, &J) -> T + Sync,
    ) -> Vec<T> {
        // A worker that has been in a zip holds it open, so it is not kept.
        if let [item] = items
            && !matches!(item_of(item).place, Place::InZip(..))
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
