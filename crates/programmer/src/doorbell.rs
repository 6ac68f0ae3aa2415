//! Waiting for a tag to come or go, where the system can tell that with no polling.

use std::time::Duration;

use pcsc::{Context, Error, ReaderState, Scope, State};

/// Watches every PC/SC reader, on a context of its own so that the programmer stays free meanwhile.
#[derive(Default)]
pub struct Doorbell(Option<(Context, Vec<ReaderState>)>);

impl Doorbell {
    /// Returns once a reader differs from when this last returned, or after `patience`. False if it could not wait.
    pub fn wait(&mut self, patience: Duration) -> bool {
        let connect = || {
            let context = Context::establish(Scope::User)?;
            let names = context.list_readers_owned()?.into_iter().chain([pcsc::PNP_NOTIFICATION().to_owned()]);
            Ok::<_, Error>((context, names.map(|name| ReaderState::new(name, State::UNAWARE)).collect()))
        };
        let Ok((context, mut readers)) = self.0.take().map_or_else(connect, Ok) else { return false };
        let is_new = readers[0].current_state() == State::UNAWARE;
        if !matches!(context.get_status_change(patience, &mut readers), Ok(()) | Err(Error::Timeout)) {
            return false;
        }
        // The last entry stands for the list of readers, which is made again once that changes.
        let replugged = !is_new && readers[readers.len() - 1].event_state().contains(State::CHANGED);
        readers.iter_mut().for_each(ReaderState::sync_current_state);
        self.0 = (!replugged).then_some((context, readers));
        !is_new && !replugged
    }
}
