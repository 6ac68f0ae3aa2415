//! Threads that work for the station, and must be gone before it is.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use thread_priority::ThreadPriority;

/// A card or a link can hang for minutes, and work on either is safe to cut, so stopping waits only this long.
const GRACE: Duration = Duration::from_secs(2);
/// On a scale up to 99.
const BELOW_NORMAL: u8 = 25;

/// Threads that have been told to end. Dropping this waits for them, since each keeps the data file open.
#[derive(Default)]
pub(crate) struct EndingThreads(pub Vec<JoinHandle<()>>);

impl Drop for EndingThreads {
    fn drop(&mut self) {
        let deadline = Instant::now() + GRACE;
        while !self.0.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        self.0.drain(..).filter(JoinHandle::is_finished).for_each(|thread| drop(thread.join()));
    }
}

/// A thread for each core, behind commits, replies and screens. Dropping it drops the jobs that have not begun.
pub(crate) struct Pool<Job> {
    closed: Arc<AtomicBool>,
    jobs: mpsc::Sender<Job>,
    /// Dropped after `jobs`, whose closing wakes them.
    _threads: EndingThreads,
}

impl<Job: Send + 'static> Pool<Job> {
    pub fn new(work: impl Fn(Job) + Clone + Send + 'static) -> Self {
        let ((jobs, waiting), closed) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let waiting = Arc::new(Mutex::new(waiting));
        let start = |_| {
            let (waiting, closed, work) = (waiting.clone(), closed.clone(), work.clone());
            thread::spawn(move || {
                let _ = ThreadPriority::Crossplatform(BELOW_NORMAL.try_into().unwrap_or_default()).set_for_current();
                let jobs = std::iter::from_fn(|| waiting.lock().recv().ok());
                jobs.take_while(|_| !closed.load(Ordering::Relaxed)).for_each(work);
            })
        };
        let threads = (0..thread::available_parallelism().map_or(1, |cores| cores.get().min(4))).map(start).collect();
        Self { closed, jobs, _threads: EndingThreads(threads) }
    }

    pub fn give(&self, job: Job) {
        let _ = self.jobs.send(job);
    }
}

impl<Job> Drop for Pool<Job> {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::Relaxed);
    }
}
