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
    let is_rejected = |request: &Request| {
        let is_unread = request.reason.as_ref().is_some_and(|reason| reason.code == Code::MessageRejected);
        is_unread && request.state == State::Refused && request.is_open() && request.tid().is_some()
    };
    requests.filter(|request| request.state == State::InDoubt || is_rejected(request)).collect()
}

impl Struck {
    fn among(requests: &[Request]) -> Self {
        let in_doubt = requests.iter().filter(|request| request.state == State::InDoubt).count();
        Self { refused: requests.len() - in_doubt, in_doubt }
    }

    pub(crate) fn of(reader: &Reader, acquaintance: &Acquaintance) -> Self {
        Self::among(&waiting(reader, acquaintance))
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
        let mut acquaintance = Acquaintance::read(writer).resumed();
        let mut requests = waiting(writer, &acquaintance);
        requests.retain(|request| request.state != State::InDoubt || resend.is_some());
        for request in &requests {
            match &resend {
                Some(resend) if request.state == State::InDoubt => {
                    resend.rule(writer, request.id, None)?;
                    // The contract that it stayed with may be the very cause.
                    contracts::move_to(writer, &writer.request(request.id)?, &setup.contract, &setup.settings)?;
                }
                _ if request.opening.operation == Operation::Bind => bind::repeat(call, writer, &setup, request)?,
                _ => drop(resubmit.rule(writer, request.id, None)?),
            }
        }
        acquaintance.struck.clear();
        acquaintance.write(writer).map(|()| Struck::among(&requests))
    })?;
    call.data.sender.tell(Message::Recheck);
    Ok(put_back)
}
