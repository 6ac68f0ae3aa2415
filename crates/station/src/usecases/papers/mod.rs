//! What a shop hands to its customer: a receipt, a dossier and a fleet's closing list.

pub mod closing;
pub mod installation;
pub mod stationery;
