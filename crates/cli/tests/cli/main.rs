//! The product from outside: the real `ivce`, against simulated devices and programs that others wrote.
#![allow(clippy::unwrap_used)]

mod authenticity;
mod backups;
mod contact;
mod demo;
mod desk;
mod drafts;
mod erasure;
mod guards;
mod installations;
mod losses;
mod messages;
mod pouches;
mod profiles;
mod queue;
mod roles;
mod storage;
mod support;
mod vehicles;
mod yard;

// These need Linux's namespaces and pseudo-terminals, or Debian's packages.
#[cfg(target_os = "linux")]
mod linux;
