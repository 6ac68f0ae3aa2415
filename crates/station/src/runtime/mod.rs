//! What runs beneath the use cases: the open data file, the clock, change notices, and the station's own threads.

pub(crate) mod calendar;
pub(crate) mod changes;
pub(crate) mod clock;
pub(crate) mod contact;
pub(crate) mod contracts;
pub(crate) mod data;
pub(crate) mod duties;
pub(crate) mod postbox;
pub(crate) mod relay;
pub(crate) mod sending;
pub(crate) mod session;
pub(crate) mod settling;
pub(crate) mod signals;
pub(crate) mod threads;
