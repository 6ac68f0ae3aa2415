//! The back office's HTTP server.

use std::{io, net::SocketAddr, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, Limited, StreamBody, combinators::UnsyncBoxBody};
use hyper::{
    Method, Request, Response,
    body::{Bytes, Frame, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::{
    net::TcpSocket,
    runtime::{self, Runtime},
    task::JoinSet,
};

use super::{Fault, Office, faults::Wire};

const MAX_REQUEST_BYTES: usize = 16 << 20;

/// Serves an [`Office`] on loopback until it is dropped.
pub struct Server {
    office: Arc<Office>,
    address: SocketAddr,
    link: Mutex<Option<Link>>,
}

enum Link {
    Up(#[expect(dead_code, reason = "dropping it closes the port and every connection")] Runtime),
    /// Bound but not listening: connections are refused, and no other program can take the port.
    Cut(TcpSocket),
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second program bind the same port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    Ok(socket)
}

/// A child that another thread is starting holds a copy of the closed listener, until its own program is loaded.
fn bind_again(address: SocketAddr) -> io::Result<TcpSocket> {
    for _ in 0..100 {
        match bind(address) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                std::thread::sleep(std::time::Duration::from_millis(50))
            }
            outcome => return outcome,
        }
    }
    bind(address)
}

impl Server {
    /// Takes the address. Nothing is served until [`Server::set_online`].
    pub fn bind(office: Office, address: SocketAddr) -> Result<Self> {
        ensure!(address.ip().is_loopback(), "the sandbox trusts its clients, so it listens only on loopback");
        let socket = bind(address)?;
        Ok(Self { office: Arc::new(office), address: socket.local_addr()?, link: Mutex::new(Some(Link::Cut(socket))) })
    }

    pub fn office(&self) -> &Office {
        &self.office
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Connects or cuts the simulated network.
    pub fn set_online(&self, online: bool) -> Result<()> {
        let mut link = self.link.lock();
        if online && matches!(*link, Some(Link::Up(_))) {
            return Ok(());
        }
        let socket = match link.take() {
            Some(Link::Cut(socket)) => socket,
            other => {
                drop(other);
                bind_again(self.address)?
            }
        };
        *link = Some(if online { Link::Up(serve(self.office.clone(), socket)?) } else { Link::Cut(socket) });
        Ok(())
    }
}

fn serve(office: Arc<Office>, socket: TcpSocket) -> Result<Runtime> {
    let runtime = runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let listener = runtime.block_on(async { socket.listen(1024) })?;
    runtime.spawn(async move {
        let mut connections = JoinSet::new();
        while let Ok((stream, _)) = listener.accept().await {
            let _ = stream.set_nodelay(true);
            let office = office.clone();
            let service = service_fn(move |request| respond(office.clone(), request));
            connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            while connections.try_join_next().is_some() {}
        }
    });
    Ok(runtime)
}

/// An error drops the connection with no response.
async fn respond(office: Arc<Office>, request: Request<Incoming>) -> Result<Response<UnsyncBoxBody<Bytes, io::Error>>> {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let schema = office.services.iter().find(|service| service.schema_file == path);
    let wire = match (head.method, office.service(path), schema) {
        (Method::POST, Some(service), _) => {
            let body =
                Limited::new(body, MAX_REQUEST_BYTES).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
            let fault = office.faults.lock().draw(&body);
            ensure!(fault != Some(Fault::RequestLost), "request lost");
            let busy = matches!(fault, Some(Fault::Busy | Fault::BusyForASecond | Fault::ClientFault));
            Wire::after(fault, office.answer(service, &body, busy)).context("reply lost")?
        }
        (Method::GET, Some(service), _) => {
            let host = head.headers.get("host").and_then(|host| host.to_str().ok()).unwrap_or("localhost");
            Wire::xml(200, service.wsdl.replace("//localhost/", &format!("//{}/", quick_xml::escape::escape(host))))
        }
        (Method::GET, _, Some(service)) => Wire::xml(200, service.schema),
        _ => Wire::new(404, "text/plain", "no such service"),
    };
    let mut response = Response::builder().status(wire.status).header("content-length", wire.body.len());
    for (name, value) in wire.headers {
        response = response.header(name, value);
    }
    let mut body = Bytes::from(wire.body);
    body.truncate(if wire.breaks { body.len() / 2 } else { body.len() });
    // Yielding lets the first half leave before the connection is dropped.
    let breakage = stream::iter(wire.breaks.then_some(())).then(|()| async {
        tokio::task::yield_now().await;
        Err(io::Error::other("cut short"))
    });
    Ok(response.body(StreamBody::new(stream::iter([Ok(Frame::data(body))]).chain(breakage)).boxed_unsync())?)
}
