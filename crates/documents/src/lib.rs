//! The files that people bring and take away. Nothing here knows the store or the back office.

mod sheet;

pub use sheet::Sheet;
