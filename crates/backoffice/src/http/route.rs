//! Opens connections to one server: directly or through a proxy, with TLS or without.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context as Task, Poll},
    time::Duration,
};

use domain::{Code, Context, Result};
use hyper::{Uri, header::HeaderValue};
use hyper_util::{
    client::{
        legacy::connect::{self, Connected, HttpConnector, proxy::Tunnel},
        proxy::matcher::{Intercept, Matcher},
    },
    rt::TokioIo,
};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tower::{ServiceExt, service_fn};
use url::Url;

use super::{
    Connection, Proxy,
    connection::is_loopback,
    failure::{self, Failure},
    patience::patiently,
    tls::{self, ClientKey, Tls},
};

/// Long enough for a handshake that waits for a card.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct Route {
    /// None for a server, or a proxy, that speaks plain HTTP.
    tls: Option<Arc<Tls>>,
    proxy: Option<(Intercept, Option<Arc<Tls>>)>,
}

impl Route {
    pub fn new(connection: &Connection, address: &Url, proxy_password: Option<&str>, key: &ClientKey) -> Result<Self> {
        let tls_for = |scheme: Option<&str>, key: &ClientKey| {
            (scheme == Some("https")).then(|| Tls::new(&connection.roots, key).map(Arc::new)).transpose()
        };
        let target = address.as_str().parse().context(Code::AddressInvalid)?;
        let proxy = match &connection.proxy {
            _ if is_loopback(address) => None,
            Proxy::Direct => None,
            Proxy::System => Matcher::from_system().intercept(&target),
            Proxy::Manual { url, user } => {
                let mut url = Url::parse(url.trim()).context(Code::AddressInvalid)?;
                if let Some(user) = user {
                    // The URL escapes all else by itself.
                    let escaped = |text: &str| text.replace('%', "%25");
                    let password = escaped(proxy_password.unwrap_or_default());
                    let set = url.set_username(&escaped(user)).and(url.set_password(Some(&password)));
                    set.map_err(|()| Code::AddressInvalid)?;
                }
                Matcher::builder()
                    .all(url.as_str())
                    .build_strict()
                    .map_err(|_| Code::AddressInvalid)?
                    .intercept(&target)
            }
        };
        let proxy = proxy.map(|proxy| tls_for(proxy.uri().scheme_str(), &ClientKey::Anonymous).map(|tls| (proxy, tls)));
        Ok(Self { tls: tls_for(Some(address.scheme()), key)?, proxy: proxy.transpose()? })
    }

    /// What each request must show to a proxy that reads it.
    pub fn proxy_credentials(&self) -> Option<&HeaderValue> {
        self.proxy.as_ref().filter(|_| self.tls.is_none())?.0.basic_auth()
    }

    pub async fn open(self: Arc<Self>, server: Uri) -> Result<TokioIo<Wire>> {
        patiently(CONNECT_TIMEOUT, self.reach(server))
            .await
            .ok_or_else(|| Code::Offline.because("no answer in time"))?
    }

    async fn reach(&self, server: Uri) -> Result<TokioIo<Wire>> {
        let Some((proxy, proxy_tls)) = &self.proxy else { return dial(server, self.tls.clone()).await };
        let Some(tls) = &self.tls else {
            let mut wire = dial(proxy.uri().clone(), proxy_tls.clone()).await?;
            wire.inner_mut().ends_at_proxy = true;
            return Ok(wire);
        };
        let proxy_tls = proxy_tls.clone();
        let mut tunnel = Tunnel::new(proxy.uri().clone(), service_fn(move |proxy| dial(proxy, proxy_tls.clone())));
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        let tunnel = tunnel.oneshot(server.clone()).await.map_err(|error| failure::of_connecting(&error))?;
        Ok(Wire::over(tls.secure(server.host().unwrap_or_default(), tunnel.into_inner()).await?))
    }
}

async fn dial(server: Uri, tls: Option<Arc<Tls>>) -> Result<TokioIo<Wire>> {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    let stream = connector.oneshot(server.clone()).await.map_err(|error| failure::of_connecting(&error))?.into_inner();
    Ok(match tls {
        Some(tls) => Wire::over(tls.secure(server.host().unwrap_or_default(), stream).await?),
        None => Wire::over(stream),
    })
}

trait Stream: AsyncRead + AsyncWrite + Send {}
impl<S: AsyncRead + AsyncWrite + Send> Stream for S {}

/// An open connection. Its errors say so when they are those of a late handshake.
pub(super) struct Wire {
    stream: Pin<Box<dyn Stream>>,
    ends_at_proxy: bool,
}

impl Wire {
    fn over(stream: impl Stream + 'static) -> TokioIo<Self> {
        TokioIo::new(Self { stream: Box::pin(stream), ends_at_proxy: false })
    }
}

fn explained(error: io::Error) -> io::Error {
    match error.get_ref().and_then(|cause| cause.downcast_ref()).and_then(tls::failed_handshake) {
        Some(problem) => io::Error::other(Failure::NotSent(problem)),
        None => error,
    }
}

impl connect::Connection for Wire {
    fn connected(&self) -> Connected {
        Connected::new().proxy(self.ends_at_proxy)
    }
}

impl AsyncRead for Wire {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Task, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_read(task, buffer).map_err(explained)
    }
}

impl AsyncWrite for Wire {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Task, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream.as_mut().poll_write(task, bytes).map_err(explained)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Task) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Task) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(task)
    }
}
