//! The pouch: the one way in which requests, their outcomes, ready tags and fleets move between paired stations.
//!
//! A pouch tells how things stand, and not what changed. So taking one in twice, late or out of order does no harm.

mod accept;
mod contents;
mod envelope;
mod exhibits;
mod fleets;
mod ledger;
mod pack;
pub mod pairing;
pub(crate) mod post;
mod story;
pub mod transfer;
pub mod unpack;
