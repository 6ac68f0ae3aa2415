//! Finding out what keeps a station from working.

pub mod diagnosis;
pub mod finding;
mod network;
