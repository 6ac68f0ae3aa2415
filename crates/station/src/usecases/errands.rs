//! The requests of the factory, the committee and roadside readers. Shops never make them.

use std::path::{Path, PathBuf};

use domain::{Code, Operation, RequestId, Result, Subject, Tid, Values, request::State, value};
use serde::Deserialize;
use store::Reader;
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    files::Destination,
    input::required,
    usecases::{
        call::Call,
        new_request::{NewRequest, Setup},
        passages::Read,
        queue::view::{self, RequestView},
        tag_list::read_tag_list,
    },
};

const EP_BYTES: usize = 16;

#[derive(Deserialize, TS)]
#[serde(tag = "errand", rename_all = "snake_case")]
pub enum Errand {
    RequestTids {
        quantity: u32,
    },
    DecideTids {
        order: String,
        approved: bool,
    },
    CancelTids {
        order: String,
    },
    /// With `generate_into`, the EPs are drawn here and saved in that new file. Otherwise `list` has them.
    RegisterEps {
        list: PathBuf,
        generate_into: Option<PathBuf>,
    },
    RegisterSale {
        buyer: String,
        list: PathBuf,
    },
    CancelSale {
        sale: String,
        reason: String,
    },
    Passage {
        read: Read,
    },
    Decode {
        block: String,
    },
}

fn request(operation: Operation, subject: impl ToString) -> NewRequest {
    NewRequest::about(operation, Subject::Other(subject.to_string()))
}

/// A request whose subject is one of its values.
fn about(operation: Operation, name: &str, text: &str) -> Result<NewRequest> {
    required(text).map(|text| request(operation, &text).with(name, text))
}

fn listing(operation: Operation, tags: &[(Tid, Option<String>)]) -> NewRequest {
    let tids: Vec<_> = tags.iter().map(|(tid, _)| tid.as_str()).collect();
    request(operation, format!("{} TIDs", tids.len())).with(value::TIDS, tids.join("\n"))
}

fn protection(list: &Path, generate: bool) -> Result<NewRequest> {
    let mut tags = read_tag_list(list, true)?;
    for (_, ep) in tags.iter_mut().filter(|(_, ep)| generate && ep.is_none()) {
        *ep = Some(hex::encode_upper(random_bytes::<EP_BYTES>()?));
    }
    let eps = tags.iter().map(|(tid, ep)| ep.as_deref().ok_or_else(|| Code::EpMissing.with("tid", tid)));
    Ok(listing(Operation::RegisterEps, &tags).with(value::EPS, eps.collect::<Result<Vec<_>>>()?.join("\n")))
}

pub(crate) fn send(call: &Call, errand: Errand) -> Result<RequestView> {
    let setup = Setup::of(call.data)?;
    let mut generated = None;
    let request = match errand {
        Errand::RequestTids { quantity } => {
            request(Operation::RequestTids, format!("{quantity} TIDs")).with(value::QUANTITY, quantity)
        }
        Errand::DecideTids { order, approved } => {
            about(Operation::ConfirmTids, value::ORDER, &order)?.with(value::APPROVED, approved)
        }
        Errand::CancelTids { order } => about(Operation::CancelTids, value::ORDER, &order)?,
        Errand::RegisterEps { list, generate_into } => {
            let request = protection(&list, generate_into.is_some())?;
            let pairs = request.values[value::TIDS].lines().zip(request.values[value::EPS].lines());
            let lines = [("tid", "ep")].into_iter().chain(pairs).flat_map(|(tid, ep)| [tid, ",", ep, "\n"]);
            generated = generate_into.map(|path| (path, lines.collect::<String>()));
            request
        }
        Errand::RegisterSale { buyer, list } => {
            listing(Operation::RegisterSale, &read_tag_list(&list, false)?).with(value::BUYER, required(&buyer)?)
        }
        Errand::CancelSale { sale, reason } => {
            about(Operation::CancelSale, value::SALE, &sale)?.with(value::REASON, required(&reason)?)
        }
        Errand::Passage { read } => {
            let (identifier, site, at) = read.tidied(&setup.contract, call.data.now())?;
            about(Operation::Passage, value::IDENTIFIER, &identifier)?.with(value::SITE, site).with(value::READ_AT, at)
        }
        Errand::Decode { block } => {
            let block = hex::encode_upper(
                hex::decode(block.trim())
                    .ok()
                    .filter(|bytes| !bytes.is_empty())
                    .ok_or(Code::SchemaViolation.with("field", value::BLOCK))?,
            );
            request(Operation::Decode, &block[..block.len().min(24)]).with(value::BLOCK, block)
        }
    };
    let id = call.write(|writer| {
        let id = twin(writer, &request)?.map_or_else(|| request.open(writer, &setup), Ok)?;
        // After the request has proved valid, and before it can be sent.
        if let Some((path, text)) = generated {
            Destination::save_only_copy(path, &text)?;
        }
        Ok(id)
    })?;
    view::get(call, id)
}

/// The same errand, still unanswered. A command run again after an outage must not order twice.
fn twin(reader: &Reader, new: &NewRequest) -> Result<Option<RequestId>> {
    // Each passage has its own time, and there may be very many.
    let open = if new.operation == Operation::Passage { Vec::new() } else { reader.open_requests()? };
    for old in open.iter().filter(|old| old.opening.operation == new.operation && old.opening.subject == new.subject) {
        let values = reader.values(old)?;
        let answered = matches!(old.state, State::Polling | State::Refused);
        if !answered && new.values.iter().all(|(name, text)| values.get(name) == Some(text)) {
            return Ok(Some(old.id));
        }
    }
    Ok(None)
}

pub(crate) fn answer(call: &Call, id: RequestId) -> Result<Values> {
    call.read(|reader| match reader.request(id)? {
        // A grant may hold the tag's password.
        request if request.tid().is_some() => Err(Code::RequestUnknown.with("id", id)),
        request => reader.learned(&request),
    })
}
