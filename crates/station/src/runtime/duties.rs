//! The threads of the work that a station does by itself.

use std::{
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::runtime::threads::EndingThreads;

/// Dropping this lets replies on the wire arrive, then stops every thread.
#[derive(Default)]
pub struct Duties {
    /// Each tells one thread to end.
    stops: Vec<Box<dyn FnOnce() + Send>>,
    threads: Vec<JoinHandle<()>>,
    unhurried: EndingThreads,
}

impl Duties {
    /// Runs `work`, which ends soon after `stop` is called.
    pub(crate) fn run(&mut self, work: impl FnOnce() + Send + 'static, stop: impl FnOnce() + Send + 'static) {
        self.threads.push(thread::spawn(work));
        self.stops.push(Box::new(stop));
    }

    /// Runs `duty` again and again, pausing for as long as it says.
    pub(crate) fn repeat<S: Send + Sync + 'static>(
        &mut self,
        on: Arc<S>,
        duty: impl FnMut(&S) -> Duration + Send + 'static,
    ) {
        let thread = self.spawn(on, duty);
        self.threads.push(thread);
    }

    /// The same for a duty that is safe to cut, and so is not waited for long.
    pub(crate) fn repeat_unhurried<S: Send + Sync + 'static>(
        &mut self,
        on: Arc<S>,
        duty: impl FnMut(&S) -> Duration + Send + 'static,
    ) {
        let thread = self.spawn(on, duty);
        self.unhurried.0.push(thread);
    }

    fn spawn<S: Send + Sync + 'static>(
        &mut self,
        on: Arc<S>,
        mut duty: impl FnMut(&S) -> Duration + Send + 'static,
    ) -> JoinHandle<()> {
        let (running, stopped) = mpsc::channel::<()>();
        self.stops.push(Box::new(move || drop(running)));
        thread::spawn(move || while stopped.recv_timeout(duty(&on)) == Err(RecvTimeoutError::Timeout) {})
    }
}

impl Drop for Duties {
    fn drop(&mut self) {
        self.stops.drain(..).for_each(|stop| stop());
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
