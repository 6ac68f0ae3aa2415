//! HTTP to the back office. Every failure is sorted by one question: can the request have been processed?
//!
//! No redirect is followed and nothing is retried, since either would post a change a second time.

mod connection;
mod failure;
mod patience;
mod provider;
mod response;
mod route;
mod tls;

use std::{sync::Arc, time::Duration};

pub use connection::{Connection, Proxy};
use domain::{Code, Delivery, Result, Values};
use failure::Failure;
use http_body_util::Full;
use hyper::{Request, Uri, body::Bytes, header, http::request};
use hyper_util::{
    client::legacy::Client,
    rt::{TokioExecutor, TokioIo, TokioTimer},
};
use patience::patiently;
pub use response::Response;
use route::{Route, Wire};
pub use tls::ClientKey;
use tower::util::BoxCloneSyncService;
use url::Url;

use crate::{Contract, contract::Soap};

/// A change written to a connection that the server has just closed would end in doubt, so none lies idle for long.
const POOL_IDLE: Duration = Duration::from_secs(1);

pub struct Transport {
    client: Client<BoxCloneSyncService<Uri, TokioIo<Wire>, domain::Problem>, Full<Bytes>>,
    route: Arc<Route>,
    address: Url,
    patience: Duration,
}

impl Transport {
    pub fn new(connection: &Connection, proxy_password: Option<&str>, key: ClientKey) -> Result<Self> {
        let address = connection.checked_address()?;
        let route = Arc::new(Route::new(connection, &address, proxy_password, &key)?);
        let own = route.clone();
        let connector = BoxCloneSyncService::new(tower::service_fn(move |server| own.clone().open(server)));
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(POOL_IDLE)
            .build(connector);
        Ok(Self { client, route, address, patience: connection.longest_exchange() })
    }

    /// Appends rather than resolves, so that no contract can point a signed request at another host.
    fn url(&self, path: &str) -> String {
        let url = match path.trim_start_matches('/') {
            tail if tail.is_empty() || tail.starts_with('?') => format!("{}{tail}", self.address),
            tail => format!("{}/{tail}", self.address.as_str().trim_end_matches('/')),
        };
        // Parsing escapes what a path cannot hold.
        Url::parse(&url).map_or(url, String::from)
    }

    /// Posts one envelope, once. `sent` holds the values that it was made from.
    pub async fn send(&self, contract: &Contract, operation: &str, sent: &Values, envelope: Vec<u8>) -> Delivery {
        let spec = match contract.operation(operation) {
            Ok(spec) => spec,
            Err(problem) => return Delivery::NotSent(problem),
        };
        let (post, action) = (Request::post(self.url(&spec.path)), &spec.action);
        let post = match contract.soap(spec) {
            Soap::V11 => post
                .header(header::CONTENT_TYPE, "text/xml; charset=utf-8")
                .header("SOAPAction", format!("\"{action}\"")),
            Soap::V12 => {
                post.header(header::CONTENT_TYPE, format!("application/soap+xml; charset=utf-8; action=\"{action}\""))
            }
        };
        match self.exchange(post, envelope).await {
            Ok(response) => contract.interpret(operation, sent, response),
            Err(failure) => failure.into(),
        }
    }

    /// Posts JSON to the address itself. Gives the response only if it was not a success.
    pub async fn post_json(&self, body: String, headers: &[(&'static str, String)]) -> Result<Option<Response>> {
        let post = Request::post(self.address.as_str()).header(header::CONTENT_TYPE, "application/json");
        let post = headers.iter().fold(post, |post, (name, value)| post.header(*name, value));
        Ok(Some(self.exchange(post, body.into()).await?).filter(|response| !(200..300).contains(&response.status)))
    }

    async fn get(&self, path: &str) -> Result<Response> {
        Ok(self.exchange(Request::get(self.url(path)), Vec::new()).await?)
    }

    /// The XML document at a path under the address.
    pub async fn fetch(&self, path: &str) -> Result<String> {
        let response = self.get(path).await?;
        match response.status {
            200 if response.is_web_page() => Err(Code::NotAWsdl.into()),
            200 => Ok(response.text()),
            status => Err(response.refusal().unwrap_or_else(|| Code::HttpStatus.with("status", status))),
        }
    }

    /// Fetches the contract's harmless address. Gives the problem, if any, and the response, if one came.
    pub async fn probe(&self, contract: &Contract) -> (Result<()>, Option<Response>) {
        let response = match self.get(&contract.spec.probe).await {
            Ok(response) => response,
            Err(problem) => return (Err(problem), None),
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

    async fn exchange(&self, request: request::Builder, body: Vec<u8>) -> Result<Response, Failure> {
        let mut request = request
            .header(header::USER_AGENT, concat!("ivce-console/", env!("CARGO_PKG_VERSION")))
            .header(header::ACCEPT, "*/*");
        if let Some(credentials) = self.route.proxy_credentials() {
            request = request.header(header::PROXY_AUTHORIZATION, credentials);
        }
        let request =
            request.body(body.into()).map_err(|error| Failure::NotSent(Code::AddressInvalid.because(error)))?;
        let exchange = async {
            match self.client.request(request).await {
                Ok(incoming) => Response::read(incoming).await,
                Err(error) if error.is_connect() => Err(Failure::NotSent(failure::of_connecting(&error))),
                Err(error) => Err(Failure::of_exchange(&error)),
            }
        };
        patiently(self.patience, exchange).await.unwrap_or_else(|| Err(Failure::Lost(Code::ReplyTimeout.into())))
    }
}
