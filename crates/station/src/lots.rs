//! Buying tags: receive a lot, check the delivery against it, then confirm or refuse.

use domain::{Code, Event, Fact, Operation, Result, Subject, Tid, value};
use serde::Serialize;
use store::{Lot, LotState, Page, Reader};
use ts_rs::TS;

use crate::{
    Call,
    contracts::NewRequest,
    queue::{self, RequestView, Scene},
    settings::required,
};

#[derive(Serialize, TS)]
pub struct LotView {
    #[serde(flatten)]
    pub lot: Lot,
    /// Its latest request, while that is open.
    pub request: Option<RequestView>,
    pub can_decide: bool,
}

#[derive(Serialize, TS)]
pub struct LotList {
    pub total: i64,
    pub lots: Vec<LotView>,
}

#[derive(Serialize, TS)]
pub struct LotDetail {
    #[serde(flatten)]
    pub lot: LotView,
    pub missing_tids: Vec<String>,
    pub extra_tids: Vec<String>,
}

fn known(reader: &Reader, sale: &str) -> Result<Lot> {
    reader.lot(sale)?.ok_or_else(|| Code::LotUnknown.with("sale", sale))
}

fn view(scene: &Scene, sale: &str) -> Result<LotView> {
    let lot = known(scene.reader, sale)?;
    let request = Some(scene.reader.request(lot.request)?).filter(|request| !request.is_closed());
    let can_decide = lot.state == LotState::Received && request.is_none();
    Ok(LotView { lot, can_decide, request: request.map(|request| scene.view(request)).transpose()? })
}

pub(crate) fn list(call: &Call, page: Page) -> Result<LotList> {
    call.with_scene(|scene| {
        let (sales, total) = scene.reader.lots(page)?;
        Ok(LotList { total, lots: sales.iter().map(|sale| view(scene, sale)).collect::<Result<_>>()? })
    })
}

pub(crate) fn detail(call: &Call, sale: String, limit: u32) -> Result<LotDetail> {
    let sale = required(&sale)?;
    call.with_scene(|scene| {
        let tids = |missing| scene.reader.lot_differences(&sale, missing, limit);
        Ok(LotDetail { lot: view(scene, &sale)?, missing_tids: tids(true)?, extra_tids: tids(false)? })
    })
}

/// A lot has one open change at a time, so a double click makes one.
fn ask(call: &Call, operation: Operation, sale: &str, reason: Option<String>) -> Result<RequestView> {
    let (settings, sale) = (call.settings()?, required(sale)?);
    let contract = call.usable_contract(&settings)?;
    let mut request = NewRequest::about(operation, Subject::Lot(sale.clone())).with(value::SALE, &sale);
    request.values.extend(reason.map(|reason| (value::REASON.to_owned(), reason)));
    let id = call.write(|writer| {
        let lot = writer.lot(&sale)?;
        let latest = lot.as_ref().map(|lot| writer.request(lot.request)).transpose()?;
        match latest.filter(|latest| !latest.is_closed()) {
            Some(open) if open.opening.operation == operation => Ok(open.id),
            Some(open) if !operation.is_read() => Err(Code::LotBusy.with("id", open.id)),
            None if !operation.is_read() && lot.is_none_or(|lot| lot.state != LotState::Received) => {
                Err(Code::LotNotOpen.into())
            }
            _ => request.open(writer, &settings, &contract),
        }
    })?;
    queue::view(call, id)
}

pub(crate) fn receive(call: &Call, sale: String) -> Result<RequestView> {
    ask(call, Operation::FetchSale, &sale, None)
}

pub(crate) fn decide(call: &Call, sale: String, refusal: Option<String>) -> Result<RequestView> {
    match refusal {
        Some(reason) => ask(call, Operation::CancelSale, &sale, Some(required(&reason)?)),
        None => ask(call, Operation::ConfirmPurchase, &sale, None),
    }
}

pub(crate) fn check(call: &Call, sale: String, tids: Vec<Tid>) -> Result<Vec<Tid>> {
    let sale = required(&sale)?;
    call.write(|writer| {
        if known(writer, &sale)?.state == LotState::Asked {
            return Err(Code::LotUnknown.with("sale", &sale));
        }
        let mut extra = Vec::new();
        for tid in &tids {
            extra.extend((!writer.lot_lists(&sale, tid)?).then(|| tid.clone()));
        }
        writer.record(Event::Station(Fact::LotChecked { sale, tids })).map(|_| extra)
    })
}
