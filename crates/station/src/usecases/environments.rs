//! Changing the environment that a data folder works in.

use domain::{Code, Environment, Result, Role};

use crate::{
    folder::Folder,
    usecases::{
        accounts::{self, Credentials},
        call::Call,
    },
};

/// Leaving an environment stops its sending and its backups, so one that has accounts is left only by a supervisor.
pub(crate) fn must_vouch_to_leave(call: &Call) -> Result<bool> {
    Ok(call.role != Some(Role::Supervisor) && call.read(|reader| reader.has_accounts())?)
}

pub(crate) fn choose(call: &Call, environment: Environment, supervisor: Option<Credentials>) -> Result<()> {
    if environment != call.data.environment && must_vouch_to_leave(call)? {
        accounts::verify_supervisor(&call.data.store, &supervisor.ok_or(Code::SupervisorOnly)?, call.data.now())?;
    }
    call.data.folder.choose_environment(environment)
}

/// The same with no station open. Gives how many open requests stop, if it leaves an environment that has accounts.
pub fn choose_for(
    folder: &Folder,
    environment: Environment,
    supervisor: impl FnOnce() -> Result<Credentials>,
) -> Result<Option<usize>> {
    let current = folder.environment()?;
    if current == environment || !accounts::exist_in(folder, current) {
        return folder.choose_environment(environment).map(|()| None);
    }
    let data = accounts::open(folder, current)?;
    choose(&Call::unattended(&data), environment, Some(supervisor()?))?;
    Ok(Some(data.read(|reader| reader.open_by_state())?.values().sum::<i64>() as usize))
}
