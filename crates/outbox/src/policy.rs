use std::time::Duration;

/// The sender's limits and pauses.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Most requests on the wire at once.
    pub parallel: usize,
    /// Answers in a row, after a lost reply, before changes go side by side again.
    pub steady_after: u32,
    /// "Try later" answers before a request is exhausted; also the limit on queries and on safe repeats.
    pub attempts: u32,
    /// A link that has carried nothing for this long is probed before a change goes.
    pub idle: Duration,
    /// The first pause. Each further one is twice as long, up to one of the limits below.
    pub first_pause: Duration,
    pub longest_probe_pause: Duration,
    pub longest_poll_pause: Duration,
    pub longest_retry_pause: Duration,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            parallel: 8,
            steady_after: 10,
            attempts: 10,
            idle: Duration::from_secs(5),
            first_pause: Duration::from_secs(1),
            longest_probe_pause: Duration::from_secs(15),
            longest_poll_pause: Duration::from_secs(5 * 60),
            longest_retry_pause: Duration::from_secs(15 * 60),
        }
    }
}

/// A server that asks for more than a day is taken to be wrong.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Makes pauses from a [`Policy`]. The jitter keeps stations from returning all at once after an outage.
#[derive(Clone, Debug)]
pub struct Pacer {
    pub policy: Policy,
    pub random: fastrand::Rng,
}

impl Pacer {
    pub fn pause(&mut self, earlier_tries: u32, longest: Duration, retry_after: Option<Duration>) -> Duration {
        let doubled = self.policy.first_pause.saturating_mul(1 << earlier_tries.min(20)).min(longest);
        let jittered = doubled.mul_f64(0.75 + self.random.f64() / 4.0);
        jittered.max(retry_after.unwrap_or_default().min(LONGEST_RETRY_AFTER))
    }
}
