//! A time limit that does not run while the machine is suspended.

use std::{pin::pin, time::Duration};

use tokio::time::{Instant, timeout};

const TICK: Duration = Duration::from_millis(500);

/// None if `work` took longer than `limit`.
///
/// A plain time-out fires as the machine wakes, before the reply that came meanwhile is read. So time is counted in
/// ticks, and one that ended far too late is not counted.
pub(super) async fn patiently<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    let mut waited = Duration::ZERO;
    while waited < limit {
        let started = Instant::now();
        if let Ok(outcome) = timeout(TICK, &mut work).await {
            return Some(outcome);
        }
        if started.elapsed() < TICK * 2 {
            waited += TICK;
        }
    }
    None
}
