//! Putting a tag on a vehicle.

pub mod bind;
pub mod day;
pub mod drafts;
pub mod form;
pub mod proof;
pub(crate) mod recognise;
pub mod tag_source;
