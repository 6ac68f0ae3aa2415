//! The profile: the set-up that an operator's stations share, signed by the one station that publishes it.

pub mod following;
pub(crate) mod publishing;
mod signed;
pub(crate) mod travel;
