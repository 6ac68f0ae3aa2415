//! Talks to the back office: contracts, SOAP, XML signatures, HTTP and TLS.
//!
//! No field name or result code is written here; a [`Contract`] supplies them all. Nothing here stores or retries.

mod broker;
pub mod contract;
mod element;
mod fault;
mod http;
mod identity;
mod reader;
mod signature;
mod writer;
mod xml;

pub use broker::Broker;
pub use contract::Contract;
pub use http::{ClientKey, Connection, Proxy, Response, Transport};
pub use identity::Identity;
pub use reader::decode;
