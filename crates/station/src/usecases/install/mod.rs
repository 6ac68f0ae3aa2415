//! Putting a tag on a vehicle.

pub mod bind;
pub mod drafts;
pub mod form;
pub mod tag_source;
