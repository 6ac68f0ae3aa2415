//! The tag that lies on the programmer.

pub mod standing;
pub mod tend;
pub(crate) mod watch;
mod write;
