//! CRLVs, and the keys that prove them.

pub mod keys;
pub mod reading;
