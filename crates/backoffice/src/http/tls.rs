//! TLS whose client certificate is the signing key, even one that never leaves a card.
//!
//! It is OpenSSL's, since government servers renegotiate to ask for that certificate, and some have only CBC suites.

use std::{net::IpAddr, pin::Pin, sync::Arc};

use domain::{Code, Context, Problem, Result, Scheme, SigningKey};
use openssl::{
    error::ErrorStack,
    ssl::{
        self, Ssl, SslContext, SslContextBuilder, SslMethod, SslMode, SslOptions, SslRef, SslSession,
        SslSessionCacheMode, SslVerifyMode, SslVersion,
    },
    x509::{
        X509, X509Ref, X509VerifyResult,
        verify::{X509CheckFlags, X509VerifyFlags},
    },
};
use openssl_sys as sys;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_openssl::SslStream;

use super::provider;

/// For TLS 1.2, best first: the server picks an older suite only if it has no other.
const SUITES: &str = "ECDHE+AESGCM:ECDHE+CHACHA20:DHE+AESGCM:ECDHE+AES:DHE+AES:RSA+AES:!aNULL:!PSK:!DSS:!AESCCM";
/// `SSL_OP_LEGACY_SERVER_CONNECT`. Old servers lack RFC 5746, and only a server can mend that.
const OLD_SERVERS: SslOptions = SslOptions::from_bits_retain(1 << 2);
/// `SSL_OP_IGNORE_UNEXPECTED_EOF`. IIS closes with no alert, and a reply that was cut short is not XML.
const BARE_CLOSE: SslOptions = SslOptions::from_bits_retain(1 << 7);

/// What to answer a server that asks for a client certificate.
#[derive(Clone)]
pub enum ClientKey {
    Unlocked(Arc<dyn SigningKey>),
    /// The handshake fails. Going on with no certificate could turn a wait into a refusal.
    Locked,
    /// For a server that is not the back office.
    Anonymous,
}

pub(super) fn parse_roots(roots: &[String]) -> Result<Vec<X509>> {
    let mut certificates = Vec::new();
    for pem in roots {
        let found = X509::stack_from_pem(pem.as_bytes()).ok().filter(|found| !found.is_empty());
        certificates.extend(found.ok_or(Code::CertificateUnreadable)?);
    }
    Ok(certificates)
}

/// For one server.
pub(super) struct Tls {
    context: SslContext,
    has_added_roots: bool,
    /// Resuming spares the card a signature. It is kept as DER, since OpenSSL retires a session that it has used.
    session: Arc<Mutex<Option<Vec<u8>>>>,
}

impl Tls {
    pub fn new(roots: &[String], key: &ClientKey) -> Result<Self> {
        let (added, session) = (parse_roots(roots)?, Arc::<Mutex<_>>::default());
        let build = || {
            let mut context = SslContext::builder(SslMethod::tls_client())?;
            context.set_min_proto_version(Some(SslVersion::TLS1_2))?;
            context.set_cipher_list(SUITES)?;
            context.set_options(OLD_SERVERS | BARE_CLOSE);
            context.set_mode(SslMode::AUTO_RETRY | SslMode::ACCEPT_MOVING_WRITE_BUFFER | SslMode::ENABLE_PARTIAL_WRITE);
            trust(&mut context, &added)?;
            present(&mut context, key, &added)?;
            let latest = session.clone();
            context.set_session_cache_mode(SslSessionCacheMode::CLIENT | SslSessionCacheMode::NO_INTERNAL);
            context.set_new_session_callback(move |_, session| *latest.lock() = session.to_der().ok());
            Ok::<_, ErrorStack>(context.build())
        };
        Ok(Self { context: build().context(Code::TlsFailed)?, has_added_roots: !added.is_empty(), session })
    }

    pub async fn secure<S: AsyncRead + AsyncWrite + Unpin>(&self, host: &str, stream: S) -> Result<SslStream<S>> {
        let mut stream = self.aimed_at(host).and_then(|ssl| SslStream::new(ssl, stream)).context(Code::TlsFailed)?;
        match Pin::new(&mut stream).connect().await {
            Ok(()) => Ok(stream),
            Err(error) => {
                *self.session.lock() = None;
                let lost = if error.ssl_error().is_some() { Code::TlsFailed } else { Code::Offline };
                let cause = failed_handshake(&error).or_else(|| self.distrust(stream.ssl()));
                Err(cause.unwrap_or_else(|| lost.because(error)))
            }
        }
    }

    fn aimed_at(&self, host: &str) -> Result<Ssl, ErrorStack> {
        let mut ssl = Ssl::new(&self.context)?;
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => ssl.param_mut().set_ip(address)?,
            Err(_) => {
                ssl.set_hostname(host)?;
                ssl.param_mut().set_hostflags(X509CheckFlags::NO_PARTIAL_WILDCARDS);
                ssl.param_mut().set_host(host)?;
            }
        }
        if let Some(der) = &*self.session.lock() {
            let session = SslSession::from_der(der)?;
            // SAFETY: the session was made under this same context.
            #[allow(unsafe_code)]
            unsafe {
                ssl.set_session(&session)?;
            }
        }
        Ok(ssl)
    }

    /// Why the server's certificate was not believed, if it was not.
    fn distrust(&self, ssl: &SslRef) -> Option<Problem> {
        let verdict = Some(ssl.verify_result()).filter(|verdict| *verdict != X509VerifyResult::OK)?;
        let lacks_issuer = verdict.as_raw() == sys::X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY;
        let sent: Vec<_> = ssl.peer_cert_chain().into_iter().flatten().collect();
        Some(match sent[..] {
            // A public authority says where its certificate is, and never signs a server's with its root.
            [alone] if lacks_issuer && (self.has_added_roots || alone.authority_info().is_some()) => {
                Code::ServerChainIncomplete.with("issuer", issuer(alone)).because(verdict)
            }
            _ => Code::ServerUntrusted.because(verdict),
        })
    }
}

fn issuer(certificate: &X509Ref) -> String {
    let name = certificate.issuer_name().entries_by_nid(openssl::nid::Nid::COMMONNAME).last();
    name.and_then(|name| name.data().to_string().ok()).unwrap_or_default()
}

/// The cause, where an error shows that a handshake failed over this station's key or certificate.
///
/// Under TLS 1.3, or in a renegotiation, that shows after the request was written, to a server that never acted on it.
pub(super) fn failed_handshake(error: &ssl::Error) -> Option<Problem> {
    /// OpenSSL reports the other side's alert as this plus its number in RFC 8446, section 6.
    const ALERT: i32 = 1000;
    provider::take_key_failure().or_else(|| {
        error.ssl_error()?.errors().iter().find_map(|cause| match cause.reason_code() - ALERT {
            42..=46 | 48 | 49 | 116 => Some(Code::ClientCertificateRefused.because(error)),
            40 | 51 => Some(Code::TlsFailed.because(error)),
            _ => None,
        })
    })
}

fn trust(context: &mut SslContextBuilder, added: &[X509]) -> Result<(), ErrorStack> {
    context.set_verify(SslVerifyMode::PEER);
    // An added intermediate is trusted by itself, as its root would be.
    context.verify_param_mut().set_flags(X509VerifyFlags::PARTIAL_CHAIN)?;
    let system = rustls_native_certs::load_native_certs().certs;
    let system = system.iter().filter_map(|der| X509::from_der(der).ok());
    system.chain(added.iter().cloned()).try_for_each(|root| context.cert_store_mut().add_cert(root))
}

fn present(context: &mut SslContextBuilder, key: &ClientKey, added: &[X509]) -> Result<(), ErrorStack> {
    match key {
        ClientKey::Anonymous => return Ok(()),
        ClientKey::Locked => provider::fail_when_asked(context),
        ClientKey::Unlocked(key) => {
            let held = key.chain().iter().map(|der| X509::from_der(der)).collect::<Result<Vec<_>, _>>()?;
            let own = held.first().ok_or_else(ErrorStack::get)?;
            context.set_certificate(own)?;
            context.set_private_key(&*provider::lend(key.clone(), &*own.public_key()?)?)?;
            for issuer in issuers_of(own, &[&held, added].concat()) {
                context.add_extra_chain_cert(issuer)?;
            }
            sign_only_with(context, key.supports(Scheme::PssSha256))?;
        }
    }
    // This is TLS 1.3's form of asking after the request.
    // SAFETY: the context is alive.
    #[allow(unsafe_code)]
    unsafe {
        sys::SSL_CTX_set_post_handshake_auth(context.as_ptr(), 1);
    }
    Ok(())
}

/// Limits the client's own signatures, and leaves the server's as they are.
#[allow(unsafe_code)]
fn sign_only_with(context: &mut SslContextBuilder, has_pss: bool) -> Result<(), ErrorStack> {
    const SSL_CTRL_SET_CLIENT_SIGALGS_LIST: i32 = 102;
    if !has_pss {
        // TLS 1.3 takes only PSS from an RSA key.
        context.set_max_proto_version(Some(SslVersion::TLS1_2))?;
    }
    let list = if has_pss { c"rsa_pkcs1_sha256:rsa_pss_rsae_sha256" } else { c"rsa_pkcs1_sha256" };
    // SAFETY: the context is alive, and the list is only read.
    match unsafe { sys::SSL_CTX_ctrl(context.as_ptr(), SSL_CTRL_SET_CLIENT_SIGALGS_LIST, 0, list.as_ptr() as _) } {
        1 => Ok(()),
        _ => Err(ErrorStack::get()),
    }
}

/// The chain above a certificate, as far as `known` has it.
fn issuers_of(own: &X509, known: &[X509]) -> Vec<X509> {
    let mut chain = vec![own.clone()];
    while let Some(next) = known
        .iter()
        .find(|issuer| !chain.contains(issuer) && issuer.issued(&chain[chain.len() - 1]) == X509VerifyResult::OK)
    {
        chain.push(next.clone());
    }
    chain.split_off(1)
}
