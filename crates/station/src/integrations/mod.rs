//! Other systems that hear of this station's work: the hub, the shop's own, and a broker.

pub(crate) mod broker;
pub(crate) mod elsewhere;
pub(crate) mod hub;
pub(crate) mod webhook;
