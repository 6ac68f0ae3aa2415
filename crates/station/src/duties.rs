//! The work that a station does by itself: sending, watching the card and the programmer, backups, webhooks and the hub.

use std::{
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use domain::{Code, Result};
use outbox::{LINK_NOTE, LinkStatus, Policy};

use crate::{
    Station,
    relay::Relay,
    sending::{self, Message},
    threads::Stragglers,
    webhook::Webhook,
};

const KEY_WATCH: Duration = Duration::from_millis(500);
/// [`Station::settle_requests`] gives up after this long with no progress, or sooner if the back office cannot be used.
const PATIENCE: Duration = Duration::from_secs(60);
const PATIENCE_OFFLINE: Duration = Duration::from_secs(15);

/// The station's threads. Dropping this lets replies on the wire arrive, then stops them.
pub struct Duties {
    station: Arc<Station>,
    threads: Vec<JoinHandle<()>>,
    stragglers: Stragglers,
    /// Dropping one of these wakes and ends its thread.
    leashes: Vec<mpsc::Sender<()>>,
}

impl Duties {
    pub fn start(station: &Arc<Station>, policy: Policy) -> Self {
        let (post, inbox) = mpsc::channel();
        *station.sender.lock() = Some(post.clone());
        let own = station.clone();
        let sender = thread::spawn(move || sending::run(&own, &policy, &post, &inbox));
        let mut duties = Self {
            station: station.clone(),
            threads: vec![sender],
            stragglers: Stragglers::default(),
            leashes: Vec::new(),
        };
        duties.repeat(|station| {
            let _ = station.watch_key(false);
            KEY_WATCH
        });
        duties.repeat(crate::bench::keep_watch());
        duties.repeat(crate::backups::daily);
        let mut relay = Relay::default();
        duties.repeat(move |station| relay.run(station, &Webhook));
        let sharing = duties.spawn(crate::sharing::keep_in_step());
        duties.stragglers.0.push(sharing);
        duties
    }

    fn repeat(&mut self, duty: impl FnMut(&Station) -> Duration + Send + 'static) {
        let thread = self.spawn(duty);
        self.threads.push(thread);
    }

    /// Runs `duty` again and again, pausing for as long as it says.
    fn spawn(&mut self, mut duty: impl FnMut(&Station) -> Duration + Send + 'static) -> JoinHandle<()> {
        let ((leash, held), station) = (mpsc::channel(), self.station.clone());
        self.leashes.push(leash);
        thread::spawn(move || while held.recv_timeout(duty(&station)) == Err(RecvTimeoutError::Timeout) {})
    }
}

impl Station {
    /// Waits until nothing more can move without a person, or the back office stays out of reach.
    pub fn settle_requests(&self) -> Result<()> {
        self.watch_key(false)?;
        let (mut changes, mut progress, mut progress_at, mut usable_at) = (0, None, Instant::now(), Instant::now());
        loop {
            let can_sign = self.identity(&self.settings()?).is_some();
            let (moving, mut states, link) = self.store.read(|reader| {
                let moving = reader.has_moving_requests()? || (can_sign && !reader.unsigned(1)?.is_empty());
                Ok((moving, reader.open_by_state()?, reader.note(LINK_NOTE)?.unwrap_or_default()))
            })?;
            // Going to the wire and coming back is no progress.
            let sending = states.remove("sending").unwrap_or(0);
            *states.entry("queued".to_owned()).or_default() += sending;
            if progress.as_ref() != Some(&states) {
                (progress, progress_at, usable_at) = (Some(states), Instant::now(), Instant::now());
            }
            let unusable = match link {
                LinkStatus::Offline { problem, .. } => !matches!(problem.code, Code::BackofficeBusy | Code::HttpStatus),
                link => matches!(link, LinkStatus::Paused { .. }),
            };
            if !unusable {
                usable_at = Instant::now();
            }
            if !moving || progress_at.elapsed() > PATIENCE || usable_at.elapsed() > PATIENCE_OFFLINE {
                // The caller may be about to exit, and the shop's system should hear of what was just done.
                let mut relay = Relay::default();
                while relay.step(self, &Webhook).unwrap_or(false) {}
                return self.sender_fault.lock().clone().filter(|_| moving).map_or(Ok(()), Err);
            }
            // Counting is work too, so it is not done after every commit.
            thread::sleep(Duration::from_millis(15));
            changes = self.wait_for_change(changes, Duration::from_millis(200));
        }
    }
}

impl Drop for Duties {
    fn drop(&mut self) {
        self.station.tell_sender(Message::Stop);
        self.leashes.clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
        *self.station.sender.lock() = None;
    }
}
