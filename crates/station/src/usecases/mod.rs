//! What a person asks for. A use case starts no thread, and takes no lock of another's.

pub mod accounts;
pub mod backups;
pub mod bench;
pub(crate) mod call;
pub mod contracts;
pub mod doctor;
pub mod environments;
pub mod errands;
pub mod fleets;
pub mod hub;
pub mod hub_admin;
pub mod install;
pub mod keys;
pub mod lots;
pub(crate) mod new_request;
pub mod passages;
pub mod queue;
pub mod records;
pub mod rehearsal;
pub mod review;
pub mod settings;
pub mod status;
pub mod stock;
pub mod tag_list;
pub mod vehicles;
