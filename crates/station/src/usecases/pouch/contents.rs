//! What a pouch holds. `docs/pouch.md` describes it.

use domain::{
    Authenticity, Operation, Problem, RequestId, Seq, Tid, Values,
    exhibit::{FileKey, Kind, Remarks},
    pouch::{Fitter, Stage},
};
use hub::Health;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{ReadyTag, SharedListing};

use crate::{
    claims::Claims,
    peers::Card,
    usecases::{install::recognise::Binding, pouch::ledger::Place},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    /// The sender's own.
    pub card: Card,
    pub written_at: Timestamp,
    /// These two go only in a file. A hub has its own place for each.
    pub health: Option<Health>,
    pub profile: Option<String>,
    /// The sender's present id and its last event, by which an older pouch is told from a newer.
    pub journal: (String, Seq),
    /// It tells of all that changed at the sender after this event, and up to that one.
    pub after: Seq,
    pub until: Place,
    /// How much of the receiver's journal the sender has been told of.
    pub heard: Option<Place>,
    pub stories: Vec<Story>,
    pub fleets: Vec<Fleet>,
    /// All that the sender has in the fleets that the two share.
    pub claims: Claims,
    /// The files that follow, by name.
    pub pictures: Vec<String>,
}

impl Contents {
    pub fn is_empty(&self) -> bool {
        self.stories.is_empty() && self.fleets.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fleet {
    pub name: String,
    pub rows: Vec<SharedListing>,
}

/// How one tag stands at the sender.
#[derive(Serialize, Deserialize)]
pub(super) struct Story {
    pub tag: ReadyTag,
    /// The sender has sent it to the receiver, ready to be fitted: the consignment's key, and its time.
    pub consigned: Option<(String, Timestamp)>,
    /// All that the two stations both have about it.
    pub items: Vec<Item>,
    /// Set once the back office holds its binding, or may.
    pub binding: Option<Binding>,
    pub ending: Option<Ending>,
    pub exhibits: Vec<Exhibit>,
}

/// A request or a consignment.
#[derive(Serialize, Deserialize)]
pub(super) struct Item {
    pub key: String,
    pub progress: Progress,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    /// The sender has let go of it, and waits for the receiver.
    Handed(Box<Handed>),
    Open(Stage),
    Ended(Outcome),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Handed {
    /// At the sender. Requests are opened in this order.
    pub id: RequestId,
    pub operation: Operation,
    pub values: Values,
    /// For a binding, these two are its installation's.
    pub at: Timestamp,
    pub by: Option<String>,
    /// Set where the sender only passes it on.
    pub fitter: Option<Fitter>,
    pub let_go_at: Timestamp,
    /// As the sender last heard.
    pub stage: Stage,
    pub fleet: Option<String>,
    pub crlv: Option<Authenticity>,
    /// The fields whose warnings a person accepted.
    pub accepted: Vec<String>,
    pub unverified: bool,
    /// The sender's own rules ask for an approval that it has not had.
    pub awaits_approval: bool,
    /// The vehicle's old tag, which is yet to be cancelled.
    pub awaits_tag: Option<Tid>,
    pub paired: bool,
    /// The back office may have had it already.
    pub in_doubt: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Outcome {
    pub verdict: Verdict,
    pub at: Timestamp,
    /// A person entered it, and it is no reply of the back office's.
    pub by_hand: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Done {
        identifier: Option<String>,
        learned: Values,
    },
    Refused(Problem),
    /// A supervisor turned it down before it was sent.
    Withdrawn(Problem),
    Abandoned,
}

/// What became of the tag without a request that both stations have.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    Cancelled,
    Scrapped,
    /// Its binding was refused, and it had not been glued.
    Reclaimed,
    /// Its cancellation was refused, and that was left so.
    Kept,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Exhibit {
    pub at: Timestamp,
    pub by: Option<String>,
    pub shows: Shows,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Shows {
    Picture { kind: Kind, key: FileKey, removed: bool },
    Remarks(Remarks),
}
