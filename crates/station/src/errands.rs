//! The requests of the factory, the committee and roadside readers. Shops never make them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use domain::{Code, Operation, RequestId, Result, Subject, Tid, Values, value};
use serde::Deserialize;
use ts_rs::TS;

use crate::{
    Call,
    contracts::NewRequest,
    passages::Read,
    queue::{self, RequestView},
    settings::required,
};

/// One message carries a whole list, and must stay well inside what a back office reads.
const MOST_TAGS: usize = 50_000;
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

/// A file with one TID a line, each perhaps followed by its EP. A line that starts with `tid` is a header.
pub fn read_tag_list(path: &Path) -> Result<Vec<(Tid, Option<String>)>> {
    let (text, mut seen, mut tags) = (crate::read_text(path, 16)?, HashSet::new(), Vec::new());
    for (number, line) in (1..).zip(text.split(['\n', '\r']).filter(|line| !line.is_empty())) {
        let fault = || Code::TagListInvalid.with("line", number).with("path", path.display());
        let cells = line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"'));
        let (tid, ep) = match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
            [] => continue,
            [first, ..] if first.eq_ignore_ascii_case("tid") => continue,
            [tid] => (tid, None),
            [tid, ep] if hex::decode(ep).is_ok() => (tid, Some(ep.to_uppercase())),
            _ => return Err(fault()),
        };
        let tid = tid.parse::<Tid>().ok().filter(|tid| seen.insert(tid.to_string())).ok_or_else(fault)?;
        tags.push((tid, ep));
    }
    if (1..=MOST_TAGS).contains(&tags.len()) { Ok(tags) } else { Err(Code::TagListSize.with("limit", MOST_TAGS)) }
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

fn protection(list: &Path, generate_into: Option<&Path>) -> Result<NewRequest> {
    let mut tags = read_tag_list(list)?;
    if let Some(path) = generate_into {
        let mut text = String::from("tid,ep\n");
        for (tid, ep) in tags.iter_mut() {
            let drawn = hex::encode_upper(crate::random_bytes::<EP_BYTES>()?);
            text.extend([tid.as_str(), ",", ep.get_or_insert(drawn), "\n"]);
        }
        crate::files::write_only_copy(path, &text)?;
    }
    let eps = tags.iter().map(|(tid, ep)| ep.as_deref().ok_or_else(|| Code::EpMissing.with("tid", tid)));
    Ok(listing(Operation::RegisterEps, &tags).with(value::EPS, eps.collect::<Result<Vec<_>>>()?.join("\n")))
}

pub(crate) fn send(call: &Call, errand: Errand) -> Result<RequestView> {
    let settings = call.settings()?;
    let contract = call.usable_contract(&settings)?;
    let request = match errand {
        Errand::RequestTids { quantity } => {
            request(Operation::RequestTids, format!("{quantity} TIDs")).with(value::QUANTITY, quantity)
        }
        Errand::DecideTids { order, approved } => {
            about(Operation::ConfirmTids, value::ORDER, &order)?.with(value::APPROVED, approved)
        }
        Errand::CancelTids { order } => about(Operation::CancelTids, value::ORDER, &order)?,
        Errand::RegisterEps { list, generate_into } => protection(&list, generate_into.as_deref())?,
        Errand::RegisterSale { buyer, list } => {
            listing(Operation::RegisterSale, &read_tag_list(&list)?).with(value::BUYER, required(&buyer)?)
        }
        Errand::CancelSale { sale, reason } => {
            about(Operation::CancelSale, value::SALE, &sale)?.with(value::REASON, required(&reason)?)
        }
        Errand::Passage { read } => {
            let (identifier, site, at) = read.checked(&contract)?;
            about(Operation::Passage, value::IDENTIFIER, &identifier)?.with(value::SITE, site).with(value::READ_AT, at)
        }
        Errand::Decode { block } => {
            let block = hex::encode_upper(hex::decode(block.trim()).map_err(|_| Code::SchemaViolation)?);
            request(Operation::Decode, &block[..block.len().min(24)]).with(value::BLOCK, block)
        }
    };
    queue::view(call, call.write(|writer| request.open(writer, &settings, &contract))?)
}

pub(crate) fn answer(call: &Call, id: RequestId) -> Result<Values> {
    call.store.read(|reader| match reader.request(id)? {
        // A grant may hold the tag's password.
        request if request.tid().is_some() => Err(Code::RequestUnknown.with("id", id)),
        request => reader.learned(&request),
    })
}
