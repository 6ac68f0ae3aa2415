//! HTTP to the back office. Every failure is sorted by one question: can the request have been processed?

mod connection;
mod failure;
mod tls;

use std::time::Duration;

pub use connection::{Connection, Proxy};
use domain::{Code, Context, Delivery, Problem, Result, Values};
use jiff::Timestamp;
use reqwest::{RequestBuilder, header, redirect};
pub use tls::{ClientKey, anonymous_tls};
use url::Url;

use crate::{Contract, contract::Soap};

const MAX_REPLY_BYTES: usize = 16 << 20;
/// Long enough for a handshake that waits for a card.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A change written to a connection that the server has just closed would end in doubt, so none lies idle for long.
const POOL_IDLE: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    pub charset: Option<String>,
    pub retry_after: Option<Duration>,
    /// The server's clock.
    pub date: Option<Timestamp>,
}

impl Response {
    pub(crate) fn is_web_page(&self) -> bool {
        let start = String::from_utf8_lossy(&self.body[..self.body.len().min(512)]).to_lowercase();
        start.contains("<html") || start.contains("<!doctype html")
    }

    /// Why a proxy or the server's front end turned the request away without passing it on.
    pub(crate) fn stopped_at_the_door(&self) -> Option<Problem> {
        // nginx finishes the handshake whatever the client certificate, and objects afterwards with this page.
        let names_certificate =
            || self.is_web_page() && String::from_utf8_lossy(&self.body).contains("SSL certificate");
        match self.status {
            407 => Some(Code::ProxyRefused.into()),
            511 => Some(Code::CaptivePortal.into()),
            400 if names_certificate() => Some(Code::ClientCertificateRefused.because("HTTP 400")),
            _ => None,
        }
    }
}

pub struct Transport {
    client: reqwest::Client,
    address: Url,
}

impl Transport {
    pub fn new(connection: &Connection, proxy_password: Option<&str>, key: ClientKey) -> Result<Self> {
        let address = connection.checked_address()?;
        let builder = reqwest::Client::builder()
            .tls_backend_preconfigured(tls::config(&connection.roots, key)?)
            .user_agent(concat!("ivce-console/", env!("CARGO_PKG_VERSION")))
            // Following a 307 would post the change a second time.
            .redirect(redirect::Policy::none())
            .retry(reqwest::retry::never())
            .pool_idle_timeout(POOL_IDLE)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CONNECT_TIMEOUT + Duration::from_secs(connection.timeout_s.into()));
        let builder = match &connection.proxy {
            _ if connection::is_loopback(&address) => builder.no_proxy(),
            Proxy::Direct => builder.no_proxy(),
            Proxy::System => builder,
            Proxy::Manual { url, user } => {
                let proxy = reqwest::Proxy::all(url.clone()).context(Code::AddressInvalid)?;
                builder.proxy(match user {
                    Some(user) => proxy.basic_auth(user, proxy_password.unwrap_or_default()),
                    None => proxy,
                })
            }
        };
        Ok(Self { client: builder.build().context(Code::TlsFailed)?, address })
    }

    /// Appends rather than resolves, so that no contract can point a signed request at another host.
    fn url(&self, path: &str) -> String {
        match path.trim_start_matches('/') {
            tail if tail.is_empty() || tail.starts_with('?') => format!("{}{tail}", self.address),
            tail => format!("{}/{tail}", self.address.as_str().trim_end_matches('/')),
        }
    }

    /// Posts one envelope, once. `sent` holds the values that it was made from.
    pub async fn send(&self, contract: &Contract, operation: &str, sent: &Values, envelope: Vec<u8>) -> Delivery {
        let spec = match contract.operation(operation) {
            Ok(spec) => spec,
            Err(problem) => return Delivery::NotSent(problem),
        };
        let (post, action) = (self.client.post(self.url(&spec.path)).body(envelope), &spec.action);
        let post = match contract.spec.soap {
            Soap::V11 => post
                .header(header::CONTENT_TYPE, "text/xml; charset=utf-8")
                .header("SOAPAction", format!("\"{action}\"")),
            Soap::V12 => {
                post.header(header::CONTENT_TYPE, format!("application/soap+xml; charset=utf-8; action=\"{action}\""))
            }
        };
        match exchange(post).await {
            Ok(response) => contract.interpret(operation, sent, response),
            Err(failure) if failure.before_request => Delivery::NotSent(failure.problem),
            Err(failure) => Delivery::lost(failure.problem),
        }
    }

    /// Posts JSON to the address itself. Gives the response only if it was not a success.
    pub async fn post_json(&self, body: String, headers: &[(&'static str, String)]) -> Result<Option<Response>> {
        let post = self.client.post(self.address.clone()).header(header::CONTENT_TYPE, "application/json").body(body);
        let response = exchange(headers.iter().fold(post, |post, (name, value)| post.header(*name, value))).await;
        Ok(Some(response.map_err(|failure| failure.problem)?).filter(|response| !(200..300).contains(&response.status)))
    }

    /// Fetches the contract's harmless address. Gives the problem, if any, and the response, if one came.
    pub async fn probe(&self, contract: &Contract) -> (Result<()>, Option<Response>) {
        let response = match exchange(self.client.get(self.url(&contract.spec.probe))).await {
            Ok(response) => response,
            Err(failure) => return (Err(failure.problem), None),
        };
        // A server need not publish its WSDL, so most statuses show that it is there. These come from in between.
        let problem = response.stopped_at_the_door().or_else(|| match response.status {
            status @ (429 | 502..=504) => Some(Code::GatewayDown.with("status", status)),
            status @ 300..400 => Some(Code::AddressRedirects.with("status", status)),
            200 if self.address.scheme() == "http" && response.is_web_page() => Some(Code::CaptivePortal.into()),
            _ => None,
        });
        (problem.map_or(Ok(()), Err), Some(response))
    }
}

async fn exchange(request: RequestBuilder) -> Result<Response, failure::Failure> {
    let mut incoming = request.send().await?;
    let text = |name| incoming.headers().get(name).and_then(|value| value.to_str().ok());
    let time = |name| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text(name)?).ok();
    let date = time(header::DATE);
    let seconds = text(header::RETRY_AFTER).and_then(|text| text.trim().parse().ok()).map(Duration::from_secs);
    // Measured against the server's own clock, since this machine's may be wrong.
    let until = || time(header::RETRY_AFTER)?.duration_since(date.unwrap_or_else(Timestamp::now)).try_into().ok();
    let media = text(header::CONTENT_TYPE).and_then(|text| text.parse::<mime::Mime>().ok());
    let mut response = Response {
        status: incoming.status().as_u16(),
        body: Vec::new(),
        charset: media.and_then(|media| Some(media.get_param(mime::CHARSET)?.to_string())),
        retry_after: seconds.or_else(until),
        date,
    };
    let announced = incoming.content_length().unwrap_or(0);
    while announced <= MAX_REPLY_BYTES as u64 && response.body.len() <= MAX_REPLY_BYTES {
        match incoming.chunk().await? {
            Some(chunk) => response.body.extend_from_slice(&chunk),
            None => return Ok(response),
        }
    }
    Err(failure::Failure {
        problem: Code::ReplyTooLarge.with("megabytes", MAX_REPLY_BYTES >> 20),
        before_request: false,
    })
}
