//! The duty that keeps looking at the programmer while a screen wants that.

use std::time::Duration;

use domain::Role;
use programmer::{Doorbell, Kind};

use super::{Mode, is_programmers_fault, tend};
use crate::{Station, settings::Settings};

/// The pause between looks, which is most of the time that a tag takes to show.
const WATCHING: Duration = Duration::from_millis(40);
/// A PC/SC reader tells of a tag by itself, so it is left for longer.
const RESTING: Duration = Duration::from_millis(250);
const AFTER_A_FAULT: Duration = Duration::from_secs(1);

pub(crate) fn keep_watch() -> impl FnMut(&Station) -> Duration + Send {
    let (mut doorbell, mut known) = (Doorbell::default(), None::<(u64, Settings)>);
    move |station| {
        let mode = *station.bench.mode.lock();
        // The bench works in the name of whoever is signed in, and stops when nobody is.
        let Some(call) = (mode != Mode::Off).then(|| station.as_signed_in(Some(Role::Technician)).ok()).flatten()
        else {
            return WATCHING * 2;
        };
        // Reading the settings costs as much as a look, so they are kept until something changes.
        let changes = station.changes.count();
        known = known.take().filter(|(seen, _)| *seen == changes).or_else(|| Some((changes, station.settings().ok()?)));
        let Some((_, settings)) = &known else { return AFTER_A_FAULT };
        if tend(&call, settings, mode == Mode::Batch).is_err_and(|problem| is_programmers_fault(&problem)) {
            return AFTER_A_FAULT;
        }
        let is_pcsc = settings.programmer.as_ref().is_some_and(|choice| choice.kind == Kind::Pcsc);
        if is_pcsc && doorbell.wait(RESTING) { Duration::ZERO } else { WATCHING }
    }
}
