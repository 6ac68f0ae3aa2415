//! The sender: what to sign and send when, and what each outcome means for a request.
//!
//! It touches nothing but the store. Its caller gives it the time and the outcomes of earlier [`Work`], and carries
//! out the work that it returns. So a simulation with virtual time runs exactly the code that a station runs.

mod acquaintance;
mod link;
mod policy;
mod sender;
mod settle;

use std::time::Duration;

pub use acquaintance::{Acquaintance, Trial};
use domain::{Delivery, Problem, Request, Result, request::Part};
use jiff::Timestamp;
pub use link::LinkStatus;
pub use policy::{Pacer, Policy};
pub use sender::Sender;
use store::{Note, PackedValues};

/// For processes that are not the sender.
pub const LINK_NOTE: Note<LinkStatus> = Note::named("link");

/// One moment, on two clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// For what outlives the process. It may jump.
    pub wall: Timestamp,
    /// Since any fixed moment. It never jumps.
    pub steady: Duration,
}

/// One of a request's envelopes, with what is needed to write it or to read its reply.
#[derive(Clone, Debug)]
pub struct Job {
    pub request: Request,
    pub part: Part,
    pub values: PackedValues,
}

#[derive(Debug)]
pub enum Work {
    Sign(Job),
    /// The intent is already on the disk.
    Send(Job, Vec<u8>),
    /// Find out whether the back office can be reached, with a request that changes nothing.
    Probe,
    /// Find out whether it takes this station's messages, with a signed read.
    Trial,
}

#[derive(Debug)]
pub enum Outcome {
    Signed {
        job: Job,
        signer: String,
        envelope: Result<Vec<u8>>,
    },
    Delivered(Job, Delivery),
    /// With the HTTP status that came.
    Probed(Result<u16, Outage>),
    Tried(Trial),
}

/// What the station has to send with, at a turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Means<'a> {
    /// Stands for the address, the contract, the key and the client id.
    pub set_up: &'a str,
    /// Stands for the unlocked key and the client id, if there are both.
    pub signer: Option<&'a str>,
    /// Whether [`Work::Trial`] can be carried out.
    pub has_trial: bool,
}

/// Why the back office cannot be used.
#[derive(Clone, Debug)]
pub struct Outage {
    pub problem: Problem,
    pub retry_after: Option<Duration>,
}

/// What a turn of the sender asks of its caller.
#[derive(Debug, Default)]
pub struct Turn {
    pub work: Vec<Work>,
    /// How soon to take another turn, if no outcome or new request comes first.
    pub again_in: Option<Duration>,
}

impl From<Problem> for Outage {
    fn from(problem: Problem) -> Self {
        Self { problem, retry_after: None }
    }
}
