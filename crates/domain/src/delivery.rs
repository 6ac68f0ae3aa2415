use std::{collections::BTreeMap, time::Duration};

use crate::Problem;

/// What a message says, by console name. A contract maps these names to XML.
pub type Values = BTreeMap<String, String>;

/// Names of the console values that are not vehicle fields.
pub mod value {
    pub const TID: &str = "tid";
    pub const CLIENT_ID: &str = "client_id";
    /// Unique among all requests of all stations, and the same each time a request is sent.
    pub const REQUEST_ID: &str = "request_id";
    /// When the person confirmed the request, in RFC 3339.
    pub const TIME: &str = "time";
    /// Why a tag is cancelled.
    pub const REASON: &str = "reason";
    pub const RESULT: &str = "result";
    pub const MESSAGE: &str = "message";
    pub const TOKEN: &str = "token";
    /// The IVC-e number that the back office grants.
    pub const IDENTIFIER: &str = "identifier";
    /// Hex bytes to write to the tag, where they differ from the identifier.
    pub const TAG_DATA: &str = "tag_data";
    /// Four hex bytes, where the back office chooses the tag's password.
    pub const TAG_PASSWORD: &str = "tag_password";

    /// A list, like [`EPS`]: one item a line.
    pub const TIDS: &str = "tids";
    pub const EPS: &str = "eps";
    pub const QUANTITY: &str = "quantity";
    /// The token of a request for TIDs.
    pub const ORDER: &str = "order";
    /// The token of a sale.
    pub const SALE: &str = "sale";
    /// The client id of the operator that a lot is sold to.
    pub const BUYER: &str = "buyer";
    /// `true` or `false`: the committee's decision, or whether a sale is confirmed.
    pub const APPROVED: &str = "approved";
    /// Where a tag was read, and when.
    pub const SITE: &str = "site";
    pub const READ_AT: &str = "read_at";
    /// What a reader got from a tag, in hex.
    pub const BLOCK: &str = "block";

    #[rustfmt::skip]
    pub const ALL: &[&str] = &[
        TID, CLIENT_ID, REQUEST_ID, TIME, REASON, RESULT, MESSAGE, TOKEN, IDENTIFIER, TAG_DATA, TAG_PASSWORD,
        TIDS, EPS, QUANTITY, ORDER, SALE, BUYER, APPROVED, SITE, READ_AT, BLOCK,
    ];
}

/// How a send ended, as far as this station can tell.
#[derive(Clone, Debug)]
pub enum Delivery {
    /// No byte of the request can have been processed, so it is safe to send later.
    NotSent(Problem),
    /// The back office may have acted. A second `vinculaIVCe` could bind twice.
    Unknown {
        problem: Problem,
        bytes: Vec<u8>,
        retry_after: Option<Duration>,
    },
    Answered(Reply),
}

impl Delivery {
    /// The link broke with nothing received.
    pub fn lost(problem: impl Into<Problem>) -> Self {
        Self::Unknown { problem: problem.into(), bytes: Vec::new(), retry_after: None }
    }
}

/// A reply that the contract explains and that is about the request sent.
#[derive(Clone, Debug)]
pub struct Reply {
    pub verdict: Verdict,
    pub values: Values,
    /// The body, exactly as received.
    pub bytes: Vec<u8>,
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Done,
    /// Accepted; the result must be asked for with the token.
    Pending,
    /// Not processed; the same bytes may be sent again.
    TryLater(Problem),
    Refused(Problem),
    /// The operation never ran, and the cause is in the set-up: the address, the contract, the key or the client id.
    #[strum(serialize = "unknown-client")]
    TurnedAway(Problem),
    /// The back office has no record of what a poll or a query asked about.
    NotFound(Problem),
}
