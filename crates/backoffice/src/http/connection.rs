use std::time::Duration;

use domain::{Code, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

/// How a station reaches its back office.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Connection {
    pub address: Option<String>,
    /// The manual names plain HTTP, which shows owners' data to the network. Loopback needs no such choice.
    pub allow_plain_http: bool,
    pub proxy: Proxy,
    /// PEM certificates trusted beside the system's.
    pub roots: Vec<String>,
    /// How long to wait for a reply.
    pub timeout_s: u32,
}

impl Default for Connection {
    fn default() -> Self {
        Self { address: None, allow_plain_http: false, proxy: Proxy::System, roots: Vec::new(), timeout_s: 60 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Proxy {
    /// The environment's, or Windows' fixed proxy.
    System,
    Direct,
    /// Its password is never stored with it.
    Manual {
        url: String,
        user: Option<String>,
    },
}

impl Connection {
    pub fn checked_address(&self) -> Result<Url> {
        let address = web_address(self.address.as_deref().ok_or(Code::AddressMissing)?)?;
        if address.scheme() == "http" && !self.allow_plain_http && !is_loopback(&address) {
            return Err(Code::PlainHttp.into());
        }
        Ok(address)
    }

    /// Refuses settings that could not work. The address may still be missing.
    pub fn check(&self) -> Result<()> {
        if let Proxy::Manual { url, .. } = &self.proxy {
            web_address(url)?;
        }
        super::tls::parse_roots(&self.roots)?;
        self.address.as_ref().map_or(Ok(()), |_| self.checked_address().map(drop))
    }

    /// The longest that a request can be on the wire.
    pub fn longest_exchange(&self) -> Duration {
        super::route::CONNECT_TIMEOUT + Duration::from_secs(self.timeout_s.into())
    }

    pub fn is_loopback(&self) -> bool {
        self.checked_address().is_ok_and(|address| is_loopback(&address))
    }
}

/// A password inside the address would be stored in the clear, so it is refused.
fn web_address(text: &str) -> Result<Url> {
    let plain = |url: &Url| url.username().is_empty() && url.password().is_none() && url.query().is_none();
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https") && plain(url));
    Ok(url.ok_or(Code::AddressInvalid)?)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
