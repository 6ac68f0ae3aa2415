//! Putting a tag on a vehicle.

pub mod bind;
pub mod day;
pub mod drafts;
pub mod form;
pub mod proof;
pub mod tag_source;
