//! A lot: a sale of tags that this station buys.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use ts_rs::TS;

use crate::{Code, Operation, Request, Values, request, value};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS, EnumString, IntoStaticStr, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "LotState")]
pub enum State {
    /// Asked for, with no list of tags yet.
    Asked,
    Received,
    Confirmed,
    /// Refused by this station, or taken back by the factory. Its tags are not the station's.
    Cancelled,
}

impl State {
    /// The state once `request` has changed. `learned` is what its replies have said.
    pub fn after(self, request: &Request, learned: &Values) -> Self {
        let confirmed = matches!(learned.get(value::APPROVED).map(String::as_str), Some("true" | "1"));
        let refused = request.reason.as_ref().is_some_and(|reason| reason.code == Code::BackofficeRefused);
        match (request.opening.operation, request.state) {
            (Operation::ConfirmPurchase, request::State::Done) => Self::Confirmed,
            (Operation::CancelSale, request::State::Done) => Self::Cancelled,
            (Operation::FetchSale, request::State::Done) if confirmed || self == Self::Confirmed => Self::Confirmed,
            (Operation::FetchSale, request::State::Done) => Self::Received,
            // The factory has taken the sale back. Should it show again, so does the lot.
            (Operation::FetchSale, request::State::Refused) if refused && self == Self::Received => Self::Cancelled,
            _ => self,
        }
    }
}
