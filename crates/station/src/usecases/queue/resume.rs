//! Going on after the queue stopped because its first requests all got the same fault.

use domain::{Code, Operation, Problem, Request, Result, request::State};
use outbox::Acquaintance;
use serde::Serialize;
use store::Reader;
use ts_rs::TS;

use crate::{
    runtime::postbox::Message,
    usecases::{
        call::Call,
        contracts,
        install::bind,
        new_request::Setup,
        queue::decide::{Decision, Ruling},
    },
};

/// The requests that had a common fault, and still wait for a person because of it.
#[derive(Default, PartialEq, Serialize, TS)]
pub struct Struck {
    pub refused: usize,
    pub in_doubt: usize,
}

fn waiting(reader: &Reader, acquaintance: &Acquaintance) -> Vec<Request> {
    let requests = acquaintance.struck.iter().filter_map(|id| reader.request(*id).ok());
    let is_refused =
        |request: &Request| request.state == State::Refused && request.is_open() && request.tid().is_some();
    requests.filter(|request| request.state == State::InDoubt || is_refused(request)).collect()
}

impl Struck {
    pub(crate) fn of(reader: &Reader, acquaintance: &Acquaintance) -> Self {
        let requests = waiting(reader, acquaintance);
        let in_doubt = requests.iter().filter(|request| request.state == State::InDoubt).count();
        Self { refused: requests.len() - in_doubt, in_doubt }
    }

    /// For once the set-up has changed, which lets the rest of the queue go by itself.
    pub(crate) fn reminder(&self) -> Option<Problem> {
        let count = self.refused + self.in_doubt;
        (count > 0).then(|| Code::CommonFaultLeft.with("count", count))
    }
}

/// Lets the queue go on, and puts back in it what the fault refused. Gives what was put back.
///
/// Those that it left in doubt go too only with a supervisor's `reason`.
pub(crate) fn resume(call: &Call, reason: Option<String>) -> Result<Struck> {
    let setup = Setup::of(call.data)?;
    let resend = reason.map(|reason| Ruling::new(call, Decision::Resend, Some(reason))).transpose()?;
    let resubmit = Ruling::new(call, Decision::Resubmit, None)?;
    let put_back = call.write(|writer| {
        let mut acquaintance = Acquaintance::read(writer).resumed(writer);
        let mut put_back = Struck::default();
        for request in waiting(writer, &acquaintance) {
            match &resend {
                Some(resend) if request.state == State::InDoubt => {
                    resend.rule(writer, request.id, None)?;
                    // The contract that it stayed with may be the very cause.
                    contracts::move_to(writer, &writer.request(request.id)?, &setup.contract, &setup.settings)?;
                    put_back.in_doubt += 1;
                }
                None if request.state == State::InDoubt => {}
                // One that now needs more than a repeat stays refused, for a person to correct.
                _ if request.opening.operation == Operation::Bind => {
                    put_back.refused += usize::from(bind::repeat(call, writer, &setup, &request).is_ok());
                }
                _ => put_back.refused += usize::from(resubmit.rule(writer, request.id, None).is_ok()),
            }
        }
        acquaintance.struck = waiting(writer, &acquaintance).iter().map(|request| request.id).collect();
        acquaintance.write(writer).map(|()| put_back)
    })?;
    call.data.sender.tell(Message::Recheck);
    Ok(put_back)
}
