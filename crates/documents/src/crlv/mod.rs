//! Reads the vehicle from a CRLV-e. That a file reads well says nothing of whether it is authentic.

mod layout;
mod page;

use std::{
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use domain::{Code, Context, Problem, Result, VehicleForm};
use page::Page;
use pdf_extract::Document;
use worker::Worker;

pub const WORKER_ROLE: &str = "pdf";
const MAX_MEGABYTES: u64 = 20;
const MAX_PAGES: usize = 1000;
/// A page takes milliseconds.
const TIME_LIMIT: Duration = Duration::from_secs(15);
const MEMORY_LIMIT_MEGABYTES: u64 = 2048;

/// Runs this process as the worker that parses PDFs.
pub fn serve() -> ! {
    worker::limit_memory(MEMORY_LIMIT_MEGABYTES);
    worker::serve(|path: PathBuf| parse(&crate::read_file(&path, MAX_MEGABYTES)?))
}

/// Reads files in workers, on every core. Each gives its CRLVs' fields as printed. `tick` hears of each file done.
pub fn read_all(program: &Path, paths: &[PathBuf], tick: impl Fn(usize) + Sync) -> Vec<Result<Vec<VehicleForm>>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = Worker::new(program, WORKER_ROLE);
        let indices =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|index| *index < paths.len());
        let read = |index: usize| {
            let forms = worker.call(&paths[index], TIME_LIMIT).map_err(|problem| match problem.code {
                Code::WorkerCrashed | Code::WorkerHung => Code::PdfDamaged.because(problem),
                _ => problem,
            });
            tick(index + 1);
            (index, forms)
        };
        indices.map(read).collect::<Vec<_>>()
    };
    let workers = thread::available_parallelism().map_or(1, usize::from).min(paths.len());
    let mut read: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    });
    read.sort_by_key(|(index, _)| *index);
    read.into_iter().map(|(_, forms)| forms).collect()
}

/// The PDF library panics on some files, and may loop or exhaust memory on others: call this only in a worker.
pub fn parse(bytes: &[u8]) -> Result<Vec<VehicleForm>> {
    let has = |marker: &[u8], within: usize| {
        bytes[..bytes.len().min(within)].windows(marker.len()).any(|window| window == marker)
    };
    if !has(b"%PDF-", 1024) {
        return Err(Code::NotAPdf.into());
    }
    let unopened = || if has(b"/Encrypt", usize::MAX) { Code::PdfProtected } else { Code::PdfDamaged };
    let document = Document::load_mem(bytes).map_err(|error| unopened().because(error))?;
    // One that needs no password to be read has been decrypted by now.
    let numbers: Vec<_> = document.get_pages().into_keys().collect();
    if document.is_encrypted() || numbers.is_empty() {
        return Err(unopened().into());
    }
    if numbers.len() > MAX_PAGES {
        return Err(Code::PdfTooLong.with("limit", MAX_PAGES));
    }
    let (mut forms, mut why_none) = (Vec::new(), Problem::from(Code::PdfScan));
    for number in numbers {
        let mut page = Page::default();
        // A page at a time, because the library keeps fonts by name and joined files reuse the names.
        let drawn =
            panic::catch_unwind(AssertUnwindSafe(|| pdf_extract::output_doc_page(&document, &mut page, number)));
        drawn.map_err(|_| Code::PdfDamaged)?.context(Code::PdfDamaged)?;
        match layout::read(&page) {
            Ok(form) => forms.push(form),
            Err(problem) if problem.code == Code::CrlvLayout => return Err(problem.with("page", number)),
            Err(problem) if why_none.code == Code::PdfScan || problem.code == Code::PdfIsAtpv => why_none = problem,
            Err(_) => {}
        }
    }
    if forms.is_empty() { Err(why_none) } else { Ok(forms) }
}
