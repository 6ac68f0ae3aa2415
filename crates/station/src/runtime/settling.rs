//! Waiting for the sender to do all that it can.

use std::{thread, time::Duration};

use domain::{Code, Problem, Result, request::State};
use outbox::{LINK_NOTE, LinkStatus};

use crate::runtime::{changes::Duty, contact::KeyHolder, data::Data};

/// It gives up after this long with no progress, or a longer time-out; sooner if the back office or the data file cannot be used.
const PATIENCE: Duration = Duration::from_secs(60);
const PATIENCE_OFFLINE: Duration = Duration::from_secs(15);

pub(crate) fn wait(data: &Data, keys: &dyn KeyHolder) -> Result<()> {
    let mut changes = 0;
    let mut progress = None;
    let mut progress_at = data.clock.steady();
    let mut usable_at = progress_at;
    loop {
        let settings = data.settings()?;
        let can_sign = keys.identity(&settings).is_some();
        let (moving, mut states, link) = data.read(|reader| {
            let moving = reader.has_moving_requests()? || (can_sign && !reader.unsigned(1)?.is_empty());
            Ok((moving, reader.open_by_state()?, reader.note(&LINK_NOTE)?.unwrap_or_default()))
        })?;
        if !moving {
            return Ok(());
        }
        // Going to the wire and coming back is no progress.
        let sending = states.remove(&State::Sending).unwrap_or(0);
        *states.entry(State::Queued).or_default() += sending;
        let now = data.clock.steady();
        if progress.as_ref() != Some(&states) {
            progress = Some(states);
            progress_at = now;
            usable_at = now;
        }
        let unusable = match link {
            LinkStatus::Offline { problem, .. } => !matches!(problem.code, Code::BackofficeBusy | Code::HttpStatus),
            link => matches!(link, LinkStatus::Paused { .. }),
        };
        let is_stopped = |fault: &Problem| matches!(fault.code, Code::DataDamaged | Code::DataWentBack);
        if !unusable && !data.changes.faults().get(&Duty::Sender).is_some_and(is_stopped) {
            usable_at = now;
        }
        let patience = PATIENCE.max(Duration::from_secs(settings.connection.timeout_s.into()));
        let has_had_enough = now > progress_at + patience || now > usable_at + PATIENCE_OFFLINE;
        // A reply that is out ends by itself, in the time that the settings allow.
        let awaits_reply = sending > 0 && now < progress_at + patience + settings.connection.longest_exchange();
        if has_had_enough && !awaits_reply {
            return data.changes.faults().remove(&Duty::Sender).map_or(Ok(()), Err);
        }
        // Counting is work too, so it is not done after every commit.
        thread::sleep(Duration::from_millis(15));
        changes = data.changes.wait(changes, Duration::from_millis(200));
    }
}
