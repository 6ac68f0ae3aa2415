//! The words of the job: identifiers, vehicles, events, and the state machines of tags and requests.
//!
//! Nothing here reads a file, a clock or a device.

mod delivery;
mod environment;
mod event;
mod identifier;
mod key;
mod operation;
mod problem;
pub mod request;
pub mod tag;
mod vehicle;

pub use delivery::{Delivery, Reply, Values, Verdict, value};
pub use environment::Environment;
pub use event::{Attachment, Entry, Event, Fact, Passage, Role, Seq};
pub use identifier::{Chassi, Cnpj, Cpf, Documento, Placa, Renavam, Tid};
pub use key::{Scheme, SigningKey};
pub use operation::{Operation, Subject};
pub use problem::{Code, Context, Problem, Result};
pub use request::{Request, RequestId};
pub use tag::Tag;
pub use vehicle::{Field, FieldProblems, Vehicle, VehicleForm, VehicleId, fold};
