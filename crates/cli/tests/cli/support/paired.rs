//! A head office with the key, and a site with no key, no address and no client id.

use sandbox::office::Server;
use serde_json::Value;

use super::{Desk, SUPERVISOR, shop};

pub fn keyless() -> Desk {
    let site = Desk::new();
    site.ok("environment producao");
    site.ok(&format!("user init {SUPERVISOR}"));
    site.ok("contract use --accept-reconstructed");
    site
}

pub fn trust(desk: &Desk, other: &Desk, name: &str) {
    let saved = other.ok(&format!("station card {} --force", desk.path("card.json").display()));
    assert_eq!(desk.ok(&format!("station trust card.json --name {name}")), saved);
}

/// They know each other as "matriz" and "obra".
pub fn paired() -> (Desk, Desk, Server) {
    let ((head, server), site) = (shop(), keyless());
    trust(&head, &site, "obra");
    trust(&site, &head, "matriz");
    (head, site, server)
}

/// Leaves the pouch at the receiver, as `in.malote`.
#[track_caller]
pub fn send(from: &Desk, to: &Desk, name_and_options: &str) -> Value {
    from.ok(&format!("pouch send {} --force --to {name_and_options}", to.path("in.malote").display()))
}

#[track_caller]
pub fn carry(from: &Desk, to: &Desk, name_and_options: &str) -> Value {
    send(from, to, name_and_options);
    to.ok("pouch receive in.malote")
}
