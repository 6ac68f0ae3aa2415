//! How far the link can be trusted. Each change on the wire when it breaks becomes a doubt, so trust is earned.

use std::time::Duration;

use domain::{Delivery, Problem, Verdict, request::Part};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Now, Outage, policy::Pacer};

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
    /// The back office does not know this client. Requests wait until a person mends that.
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
    /// Failures since the last good answer, of probes and of requests.
    failed_probes: u32,
    failed_requests: u32,
    /// Answers still needed, after a lost reply, before the window may grow.
    unsteady: u32,
}

impl Link {
    pub fn new() -> Self {
        Self {
            phase: Phase::Closed(Duration::ZERO),
            status: LinkStatus::Unknown,
            failed_probes: 0,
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

    /// Something changed that may have mended the link, or a person asked for a try.
    pub fn recheck(&mut self) {
        (self.failed_probes, self.failed_requests) = (0, 0);
        if self.phase != Phase::Probing {
            self.phase = Phase::Closed(Duration::ZERO);
        }
    }

    /// Treats the link as one that has just lost a reply.
    pub fn distrust(&mut self, pacer: &Pacer) {
        self.unsteady = pacer.policy.steady_after;
    }

    pub fn probed(&mut self, outcome: &Result<(), Outage>, now: Now, pacer: &mut Pacer) {
        // A request that ended while the probe was out knows better.
        if self.phase != Phase::Probing {
            return;
        }
        match outcome {
            Ok(()) => {
                (self.phase, self.failed_probes) = (Phase::Open(1), 0);
                // A probe is unsigned, so it cannot show that the back office now knows this client.
                if !matches!(self.status, LinkStatus::Paused { .. }) {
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
                Verdict::UnknownClient(problem) => {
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
                verdict => self.answered(matches!(verdict, Verdict::TryLater(_)), pacer.policy.parallel),
            },
        }
    }

    fn answered(&mut self, busy: bool, parallel: usize) {
        // An answer that was already on its way when the link closed does not reopen it.
        if let Phase::Open(window) = &mut self.phase {
            (self.status, self.failed_requests) = (LinkStatus::Online, 0);
            self.unsteady = self.unsteady.saturating_sub(1);
            *window = if busy || self.unsteady > 0 { 1 } else { parallel.min(*window + 1) };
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
