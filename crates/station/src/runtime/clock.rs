//! The one source of the time, which a test can replace.

use std::time::{Duration, Instant};

use jiff::{Timestamp, civil::Date, tz::TimeZone};

pub trait Clock: Send + Sync {
    /// It can be set, and so can jump.
    fn now(&self) -> Timestamp;

    /// Since any fixed moment. It never jumps, and stands still while the machine sleeps.
    fn steady(&self) -> Duration;

    /// In this machine's time zone.
    fn today(&self) -> Date {
        self.now().to_zoned_datetime(TimeZone::system()).date()
    }
}

pub struct SystemClock(Instant);

impl Default for SystemClock {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clock for SystemClock {
    #[allow(clippy::disallowed_methods)]
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn steady(&self) -> Duration {
        self.0.elapsed()
    }
}
