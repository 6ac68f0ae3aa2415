//! TLS whose client certificate is the signing key, even one that never leaves a card.

use std::{fmt, sync::Arc};

use domain::{Code, Context, Problem, Result, Scheme, SigningKey};
use rustls::{
    ClientConfig, OtherError, SignatureAlgorithm, SignatureScheme,
    client::ResolvesClientCert,
    pki_types::{CertificateDer, pem::PemObject},
    sign::{self, CertifiedKey},
    version::{TLS12, TLS13},
};

/// What to answer a server that asks for a client certificate.
#[derive(Clone)]
pub enum ClientKey {
    Unlocked(Arc<dyn SigningKey>),
    /// The handshake fails with this problem. Going on with no certificate could turn a wait into a refusal.
    Locked(Problem),
    /// For a server that is not the back office.
    Anonymous,
}

pub(super) fn parse_roots(roots: &[String]) -> Result<Vec<CertificateDer<'static>>> {
    let mut certificates = Vec::new();
    for pem in roots {
        let found = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
        certificates.extend(found.ok().filter(|found| !found.is_empty()).ok_or(Code::CertificateUnreadable)?);
    }
    Ok(certificates)
}

/// Trusts what the system trusts and `roots`, and presents no certificate.
pub fn anonymous_tls(roots: &[String]) -> Result<ClientConfig> {
    config(roots, ClientKey::Anonymous)
}

pub(super) fn config(roots: &[String], key: ClientKey) -> Result<ClientConfig> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    // On Windows, extra roots take a chain engine of their own, which Wine cannot make.
    let verifier = match roots {
        [] => rustls_platform_verifier::Verifier::new(provider.clone()),
        _ => rustls_platform_verifier::Verifier::new_with_extra_roots(parse_roots(roots)?, provider.clone()),
    };
    // TLS 1.3 takes only PSS from an RSA key.
    let versions: &[_] = if key.supports(Scheme::PssSha256) { &[&TLS13, &TLS12] } else { &[&TLS12] };
    let builder =
        ClientConfig::builder_with_provider(provider).with_protocol_versions(versions).context(Code::TlsFailed)?;
    // rustls calls any verifier but its own dangerous. This one is the operating system's.
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier.context(Code::TlsFailed)?));
    Ok(builder.with_client_cert_resolver(Arc::new(key)))
}

impl ClientKey {
    fn supports(&self, scheme: Scheme) -> bool {
        match self {
            Self::Unlocked(key) => key.supports(scheme),
            Self::Locked(_) | Self::Anonymous => true,
        }
    }
}

impl fmt::Debug for ClientKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ClientKey")
    }
}

impl ResolvesClientCert for ClientKey {
    fn resolve(&self, _issuers: &[&[u8]], _schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        let chain = match self {
            Self::Unlocked(key) => key.chain().iter().cloned().map(CertificateDer::from).collect(),
            Self::Locked(_) => Vec::new(),
            Self::Anonymous => return None,
        };
        Some(Arc::new(CertifiedKey::new(chain, Arc::new(self.clone()))))
    }

    fn has_certs(&self) -> bool {
        true
    }
}

impl sign::SigningKey for ClientKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn sign::Signer>> {
        let ours = [
            (SignatureScheme::RSA_PSS_SHA256, Scheme::PssSha256),
            (SignatureScheme::RSA_PKCS1_SHA256, Scheme::Pkcs1Sha256),
        ];
        let (name, scheme) =
            ours.into_iter().find(|(name, scheme)| offered.contains(name) && self.supports(*scheme))?;
        Some(Box::new(Handshake { key: self.clone(), name, scheme }))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::RSA
    }
}

#[derive(Debug)]
struct Handshake {
    key: ClientKey,
    name: SignatureScheme,
    scheme: Scheme,
}

impl sign::Signer for Handshake {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        let signature = match &self.key {
            ClientKey::Unlocked(key) => tokio::task::block_in_place(|| key.sign(self.scheme, message)),
            ClientKey::Locked(problem) => Err(problem.clone()),
            ClientKey::Anonymous => Err(Code::KeyLocked.into()),
        };
        signature.map_err(|problem| rustls::Error::Other(OtherError(Arc::new(problem))))
    }

    fn scheme(&self) -> SignatureScheme {
        self.name
    }
}
