//! Encrypted copies of the data file: making, finding and restoring them, and erasing from them.

mod archive;
pub(crate) mod erasing;
mod locks;
pub(crate) mod making;
mod pictures;
pub mod restoring;
pub mod shelf;
