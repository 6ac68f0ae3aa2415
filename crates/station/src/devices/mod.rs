//! Sessions with the signing key and the programmer. Each owns its locks, behind private fields.

pub(crate) mod bench;
pub(crate) mod keys;
pub mod scanner;
