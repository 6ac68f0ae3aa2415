//! What a station enrolled for supervision reads from the hub.

use domain::{Code, Problem, Result};
use hub::{Conflict, Hub, StationSummary};

use crate::{Call, stock};

impl Call<'_> {
    /// Asks the hub, once it holds all of this station's own work.
    pub(crate) fn oversee<T>(&self, ask: impl FnOnce(&Hub) -> Result<T>) -> Result<T> {
        let membership = self.settings()?.hub.ok_or(Code::HubNotJoined)?;
        if !membership.supervises {
            return Err(Code::HubNotSupervising.into());
        }
        // A screen does not wait for a hub that was just found out of reach. The duty keeps trying.
        self.sharing.state.lock().problem.clone().map_or(Ok(()), Err)?;
        let answer = self.hub(&membership).and_then(|hub| {
            if self.is_ahead_of_hub()? {
                self.push(&hub, &mut hub.check_in(&self.store, self.environment)?)?;
            }
            ask(&hub)
        });
        if let Some(problem) = answer.as_ref().err().filter(|problem| problem.code == Code::HubUnreachable) {
            self.note_contact(|contact| contact.problem = Some(problem.clone()));
        }
        answer
    }

    /// For a screen that can fall back on this station alone: the hub's answer, or why there is none where one is due.
    pub(crate) fn try_overseeing<T>(&self, ask: impl FnOnce(&Hub) -> Result<T>) -> (Option<T>, Option<Problem>) {
        match self.oversee(ask) {
            Ok(answer) => (Some(answer), None),
            Err(problem) if matches!(problem.code, Code::HubNotJoined | Code::HubNotSupervising) => (None, None),
            Err(problem) => (None, Some(problem)),
        }
    }

    /// As [`Call::oversee`], for a change that screens should show at once.
    pub(crate) fn change_hub<T>(&self, change: impl FnOnce(&Hub) -> Result<T>) -> Result<T> {
        self.oversee(|hub| change(hub).inspect(|_| drop(self.take_pulse(hub))))
    }
}

/// How another station's records name a person.
pub(crate) fn signature(person: Option<&str>, station: &str) -> String {
    person.map_or_else(|| station.to_owned(), |person| format!("{person} ({station})"))
}

pub(crate) fn stations(call: &Call) -> Result<Vec<StationSummary>> {
    call.oversee(Hub::stations)
}

pub(crate) fn conflicts(call: &Call) -> Result<Vec<Conflict>> {
    call.oversee(Hub::conflicts)
}

pub(crate) fn close_conflict(call: &Call, id: i32, reason: String) -> Result<()> {
    let (reason, membership) = (stock::reason(&reason)?, call.settings()?.hub.ok_or(Code::HubNotJoined)?);
    call.change_hub(|hub| hub.close_conflict(id, &signature(call.by.as_deref(), &membership.name), &reason))
}
