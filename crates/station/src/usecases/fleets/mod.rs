//! Customers' lists.

pub mod batch;
pub mod import;
pub mod lists;
