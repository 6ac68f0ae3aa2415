//! What a transport error means, and whether the request can have got through.

use std::{error::Error, io, iter};

use domain::{Code, Problem};
use rustls::AlertDescription as Alert;

pub(super) struct Failure {
    pub problem: Problem,
    /// No byte of the request can have been processed.
    pub before_request: bool,
}

/// An error and all its causes. `io::Error::source` skips the error that it wraps, so that one is asked for apart.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |error| match error.downcast_ref::<io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as &(dyn Error + 'static)),
        None => (*error).source(),
    })
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let story = causes(&error).map(ToString::to_string).collect::<Vec<_>>().join(": ");
        let tls = causes(&error).find_map(|cause| cause.downcast_ref::<rustls::Error>());
        let connecting = error.is_connect();
        let (code, before_request) = match tls {
            // The key failed inside the handshake, which is no fault of the network.
            Some(rustls::Error::Other(other)) if other.0.is::<Problem>() => {
                let problem = other.0.downcast_ref().cloned().unwrap_or_else(|| Code::TlsFailed.into());
                return Self { problem, before_request: true };
            }
            // Under TLS 1.3 this arrives after the request was written, from a server that never read it.
            Some(rustls::Error::AlertReceived(
                Alert::BadCertificate
                | Alert::UnsupportedCertificate
                | Alert::CertificateRevoked
                | Alert::CertificateExpired
                | Alert::CertificateUnknown
                | Alert::CertificateRequired
                | Alert::UnknownCA,
            )) => (Code::ClientCertificateRefused, true),
            Some(rustls::Error::InvalidCertificate(_)) if connecting => (Code::ServerUntrusted, true),
            Some(_) if connecting => (Code::TlsFailed, true),
            // The HTTP library does not export the types of these errors.
            _ if connecting && story.contains("proxy authorization required") => (Code::ProxyRefused, true),
            _ if connecting && story.contains("dns error") => (Code::DnsFailed, true),
            _ if connecting || error.is_builder() => (Code::Offline, true),
            _ if error.is_timeout() => (Code::ReplyTimeout, false),
            _ => (Code::ReplyLost, false),
        };
        Self { problem: code.because(story), before_request }
    }
}
