//! Customers' lists.

pub mod batch;
mod crew;
pub mod import;
pub mod lists;
