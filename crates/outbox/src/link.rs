//! How far the link can be trusted. Each change on the wire when it breaks becomes a doubt, so trust is earned.

use std::time::Duration;

use domain::{Delivery, Problem, Verdict, request::Part};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Now, Outage, Trial, policy::Pacer};

/// What people are told about the back office.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum LinkStatus {
    #[default]
    Unknown,
    Online,
    /// Requests wait, at no cost.
    Offline {
        problem: Problem,
        #[ts(type = "string")]
        since: Timestamp,
    },
    /// Something in the set-up is wrong. Requests wait until a person mends it.
    Paused {
        problem: Problem,
        #[ts(type = "string")]
        since: Timestamp,
    },
}

#[derive(Clone, Debug, PartialEq)]
enum Phase {
    /// Nothing is sent until a probe, due at this steady time, succeeds.
    Closed(Duration),
    Probing,
    /// Up to this many changes may be on the wire.
    Open(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    phase: Phase,
    pub status: LinkStatus,
    /// When the back office last answered anything.
    heard: Option<Now>,
    /// Failures since the last good answer, of probes, of trials and of requests.
    failed_probes: u32,
    failed_trials: u32,
    failed_requests: u32,
    /// Answers still needed, after a lost reply, before the window may grow.
    unsteady: u32,
}

impl Link {
    pub fn new() -> Self {
        Self {
            phase: Phase::Closed(Duration::ZERO),
            status: LinkStatus::Unknown,
            heard: None,
            failed_probes: 0,
            failed_trials: 0,
            failed_requests: 0,
            unsteady: 0,
        }
    }

    /// How many changes may be on the wire. Zero also stops questions.
    pub fn window(&self) -> usize {
        if let Phase::Open(window) = self.phase { window } else { 0 }
    }

    pub fn probe_at(&self) -> Option<Duration> {
        if let Phase::Closed(at) = self.phase { Some(at) } else { None }
    }

    pub fn start_probe(&mut self) {
        self.phase = Phase::Probing;
    }

    /// For a probe whose outcome is of no use.
    pub fn probe_again(&mut self) {
        if self.phase == Phase::Probing {
            self.phase = Phase::Closed(Duration::ZERO);
        }
    }

    /// Something changed that may have mended the link, or a person asked for a try.
    pub fn recheck(&mut self) {
        (self.failed_probes, self.failed_trials, self.failed_requests) = (0, 0, 0);
        if self.phase != Phase::Probing {
            self.phase = Phase::Closed(Duration::ZERO);
        }
    }

    /// The steady clock stands still through a suspend, so both are asked.
    pub fn has_lain_idle(&self, now: Now, pacer: &Pacer) -> bool {
        let since = |heard: Now| (now.steady - heard.steady).max(now.wall.duration_since(heard.wall).unsigned_abs());
        self.heard.is_none_or(|heard| since(heard) > pacer.policy.idle)
    }

    /// Treats the link as one that has just lost a reply.
    pub fn distrust(&mut self, pacer: &Pacer) {
        self.unsteady = pacer.policy.steady_after;
    }

    /// For an answer after which the next change may fare no better.
    pub fn narrow(&mut self) {
        if let Phase::Open(window) = &mut self.phase {
            *window = 1;
        }
    }

    /// With `trial_follows`, it is for that to say how the back office is.
    pub fn probed(&mut self, outcome: &Result<u16, Outage>, trial_follows: bool, now: Now, pacer: &mut Pacer) {
        // A request that ended while the probe was out knows better.
        if self.phase != Phase::Probing {
            return;
        }
        match outcome {
            Ok(_) => {
                (self.phase, self.failed_probes, self.heard) = (Phase::Open(1), 0, Some(now));
                // A probe is unsigned, so it cannot show that the set-up is now right.
                if !trial_follows && !matches!(self.status, LinkStatus::Paused { .. }) {
                    self.status = LinkStatus::Online;
                }
            }
            Err(outage) => {
                let pause = pacer.pause(self.failed_probes, pacer.policy.longest_probe_pause, outage.retry_after);
                self.failed_probes += 1;
                self.phase = Phase::Closed(now.steady + pause);
                self.status = LinkStatus::Offline { problem: outage.problem.clone(), since: self.bad_since(now) };
            }
        }
    }

    pub fn tried(&mut self, trial: Trial, now: Now, pacer: &mut Pacer) {
        if self.phase != Phase::Probing {
            return;
        }
        let since = self.bad_since(now);
        let (status, longest, asked) = match trial {
            Trial::Passed | Trial::Refused(_) | Trial::Unexplained(_) => {
                (self.phase, self.status) = (Phase::Open(1), LinkStatus::Online);
                (self.failed_trials, self.heard) = (0, Some(now));
                return;
            }
            Trial::TurnedAway(problem) => {
                (LinkStatus::Paused { problem, since }, pacer.policy.longest_retry_pause, None)
            }
            Trial::Failed(Outage { problem, retry_after }) => {
                (LinkStatus::Offline { problem, since }, pacer.policy.longest_poll_pause, retry_after)
            }
        };
        self.phase = Phase::Closed(now.steady + pacer.pause(self.failed_trials, longest, asked));
        self.failed_trials += 1;
        self.status = status;
    }

    pub fn delivered(&mut self, part: Part, delivery: &Delivery, now: Now, pacer: &mut Pacer) {
        let since = self.bad_since(now);
        let offline = |problem: &Problem| LinkStatus::Offline { problem: problem.clone(), since };
        let (short, long) = (pacer.policy.longest_probe_pause, pacer.policy.longest_retry_pause);
        match delivery {
            Delivery::NotSent(problem) => self.close(offline(problem), short, None, now, pacer),
            Delivery::Unknown { problem, retry_after, .. } => {
                self.distrust(pacer);
                // A question that keeps failing slows only itself down.
                if part == Part::Question {
                    self.failed_requests = 0;
                }
                // The long limit matters where probes pass and every request fails: each try then costs a doubt.
                self.close(offline(problem), long, *retry_after, now, pacer);
            }
            Delivery::Answered(reply) => match &reply.verdict {
                Verdict::TurnedAway(problem) => {
                    self.close(
                        LinkStatus::Paused { problem: problem.clone(), since },
                        long,
                        reply.retry_after,
                        now,
                        pacer,
                    );
                }
                Verdict::TryLater(problem) if reply.retry_after.is_some() => {
                    self.close(offline(problem), short, reply.retry_after, now, pacer);
                }
                Verdict::TryLater(_) => self.answered(1, now),
                _ => self.answered(pacer.policy.parallel, now),
            },
        }
    }

    fn answered(&mut self, widest: usize, now: Now) {
        self.heard = Some(now);
        // An answer that was already on its way when the link closed does not reopen it.
        if let Phase::Open(window) = &mut self.phase {
            (self.status, self.failed_requests) = (LinkStatus::Online, 0);
            self.unsteady = self.unsteady.saturating_sub(1);
            *window = if self.unsteady > 0 { 1 } else { widest.min(*window + 1) };
        }
    }

    fn close(&mut self, status: LinkStatus, longest: Duration, asked: Option<Duration>, now: Now, pacer: &mut Pacer) {
        // Requests that fail together are one failure.
        if self.window() > 0 {
            self.failed_requests += 1;
        }
        let at = now.steady + pacer.pause(self.failed_requests.saturating_sub(1), longest, asked);
        self.phase = Phase::Closed(at.max(self.probe_at().unwrap_or_default()));
        self.status = status;
    }

    fn bad_since(&self, now: Now) -> Timestamp {
        match self.status {
            LinkStatus::Offline { since, .. } | LinkStatus::Paused { since, .. } => since.min(now.wall),
            LinkStatus::Unknown | LinkStatus::Online => now.wall,
        }
    }
}
