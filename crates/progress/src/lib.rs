//! How far a long job has got. Whoever waits for a job [`watch`]es its thread, and the job's loops hold a [`Meter`].
//!
//! Nothing may depend on a report: work that the station does by itself has no watcher.

use std::{
    cell::RefCell,
    io::{self, Read},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

/// A count is passed on at most this often.
const PACE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "JobStage")]
pub enum Stage {
    Reading,
    Checking,
    Copying,
    Recording,
    Saving,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "JobProgress")]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    /// None where only the end will tell. Then `done` counts rows or files.
    pub total: Option<u64>,
}

type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

thread_local! {
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

/// Runs `job`, and gives `show` the start of each of its stages, and their counts at a pace that people can read.
pub fn watch<T>(show: impl Fn(Progress) + Send + Sync + 'static, job: impl FnOnce() -> T) -> T {
    let outer = WATCHER.replace(Some(Arc::new(show)));
    let outcome = job();
    WATCHER.set(outer);
    outcome
}

/// Begins a stage that has nothing to count.
pub fn begin(stage: Stage) {
    Meter::start(stage, None);
}

/// Counts these as they are taken.
pub fn over<I: IntoIterator<IntoIter: ExactSizeIterator>>(stage: Stage, items: I) -> impl Iterator<Item = I::Item> {
    let items = items.into_iter();
    let meter = Meter::start(stage, Some(items.len() as u64));
    (0..).zip(items).map(move |(done, item)| {
        meter.reach(done);
        item
    })
}

/// Counts the bytes of a source as they are read.
pub fn reading(stage: Stage, source: impl Read, bytes: u64) -> impl Read {
    Metered { source, done: 0, meter: Meter::start(stage, Some(bytes)) }
}

/// One stage of the job on the thread that started it. Other threads may advance it.
pub struct Meter {
    stage: Stage,
    total: Option<u64>,
    watcher: Option<Watcher>,
    told_at: Mutex<Instant>,
}

impl Meter {
    pub fn start(stage: Stage, total: Option<u64>) -> Self {
        let watcher = WATCHER.with_borrow(Clone::clone).filter(|_| total != Some(0));
        if let Some(show) = &watcher {
            show(Progress { stage, done: 0, total });
        }
        Self { stage, total, watcher, told_at: Mutex::new(Instant::now()) }
    }

    pub fn reach(&self, done: u64) {
        let Some(show) = &self.watcher else { return };
        let mut told_at = self.told_at.lock();
        if told_at.elapsed() >= PACE {
            *told_at = Instant::now();
            show(Progress { stage: self.stage, done, total: self.total });
        }
    }
}

struct Metered<R> {
    source: R,
    done: u64,
    meter: Meter,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.source.read(buffer)?;
        self.done += bytes as u64;
        self.meter.reach(self.done);
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, thread};

    use super::*;

    fn told(job: impl FnOnce()) -> Vec<Progress> {
        let (sender, receiver) = mpsc::channel();
        watch(move |progress| _ = sender.send(progress), job);
        begin(Stage::Saving);
        receiver.try_iter().collect()
    }

    #[test]
    fn a_watcher_hears_each_stage_begin_and_a_slow_one_advance() {
        let heard = told(|| {
            begin(Stage::Copying);
            over(Stage::Checking, 0..3).for_each(|_| thread::sleep(PACE));
        });
        assert_eq!(heard[0], Progress { stage: Stage::Copying, done: 0, total: None });
        assert_eq!(heard[1], Progress { stage: Stage::Checking, done: 0, total: Some(3) });
        assert_eq!(heard.last(), Some(&Progress { stage: Stage::Checking, done: 2, total: Some(3) }));
    }

    #[test]
    fn a_watcher_hears_nothing_of_other_threads_jobs_or_of_an_empty_stage() {
        let heard = told(|| {
            thread::scope(|scope| _ = scope.spawn(|| begin(Stage::Copying)));
            assert_eq!(over(Stage::Checking, 0..0).count(), 0);
        });
        assert_eq!(heard, []);
    }
}
