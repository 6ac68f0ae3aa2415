//! The keys that sign requests: A3 cards through PKCS#11, A1 files, and what their ICP-Brasil certificates say.
//!
//! Nothing here stores a PIN or a password, or offers one a second time. Vendors' modules load only in a worker.

mod card;
mod certificate;
mod file;
mod module;
mod modules;
mod readers;
pub mod secrets;

pub use card::{CardKey, Module};
pub use certificate::Certificate;
pub use file::FileKey;
pub use module::{PinState, Token, WORKER_ROLE, serve};
pub use modules::installed_modules;
pub use readers::Readers;
