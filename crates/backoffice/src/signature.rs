//! The SOAP envelope and its XML signature, in each form that the manual can be read to ask for.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use bergshamra_c14n::C14nMode;
use domain::{Code, Context, Result, Scheme, SigningKey, Values, value};
use openssl::{
    hash::{MessageDigest, hash},
    pkey::{PKey, Public},
    sign::Verifier,
    x509::X509,
};
use quick_xml::escape::escape;

use crate::{
    Contract,
    contract::{Hash, KeyInfo, Place},
};

const DS: &str = "http://www.w3.org/2000/09/xmldsig#";
const EXCLUSIVE_C14N: &str = "http://www.w3.org/2001/10/xml-exc-c14n#";
const WSS: &str = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-";

/// Who signs: an unlocked key, and the id under which the back office has registered it.
pub struct Identity {
    key: Arc<dyn SigningKey>,
    client_id: String,
    public: PKey<Public>,
    certificate_base64: String,
    issuer: String,
    serial: String,
    fingerprint: String,
}

impl Identity {
    pub fn new(key: Arc<dyn SigningKey>, client_id: &str) -> Result<Self> {
        let der = key.chain().first().ok_or(Code::CertificateUnreadable)?;
        let certificate = X509::from_der(der).context(Code::CertificateUnreadable)?;
        let serial = certificate.serial_number().to_bn().and_then(|number| number.to_dec_str());
        Ok(Self {
            client_id: client_id.to_owned(),
            public: certificate.public_key().context(Code::CertificateUnreadable)?,
            certificate_base64: BASE64_STANDARD.encode(der),
            issuer: issuer_name(&certificate)?,
            serial: serial.context(Code::CertificateUnreadable)?.to_string(),
            fingerprint: hex::encode(&openssl::sha::sha256(&[der, client_id.as_bytes()].concat())[..8]),
            key,
        })
    }

    /// Changes when the certificate or the client id does.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A faulty card or driver can return a wrong signature with no error, so each one is checked.
    fn sign(&self, scheme: Scheme, digest: MessageDigest, message: &[u8]) -> Result<Vec<u8>> {
        let signature = self.key.sign(scheme, message)?;
        let verified = Verifier::new(digest, &self.public).and_then(|mut v| v.verify_oneshot(&signature, message));
        if verified.unwrap_or(false) { Ok(signature) } else { Err(Code::SignatureWrong.into()) }
    }
}

/// The issuer as RFC 4514 writes it: last part first, with special characters escaped.
fn issuer_name(certificate: &X509) -> Result<String> {
    let mut parts = Vec::new();
    for entry in certificate.issuer_name().entries() {
        let text = entry.data().to_string().context(Code::CertificateUnreadable)?;
        let escaped: String =
            text.chars().flat_map(|c| "\\\",+;<>#=".contains(c).then_some('\\').into_iter().chain([c])).collect();
        parts.push(format!("{}={escaped}", entry.object().nid().short_name().context(Code::CertificateUnreadable)?));
    }
    parts.reverse();
    Ok(parts.join(","))
}

/// Exclusive C14N makes a fragment's canonical form the same wherever it is later placed.
fn canonical(fragment: &str) -> Result<Vec<u8>> {
    bergshamra_c14n::canonicalize::<&str>(fragment, C14nMode::Exclusive, None, &[]).context(Code::CryptoFailed)
}

impl Contract {
    /// Builds, validates, signs and verifies one message.
    pub fn envelope(&self, operation: &str, mut values: Values, identity: &Identity) -> Result<Vec<u8>> {
        values.insert(value::CLIENT_ID.to_owned(), identity.client_id.clone());
        let element = self.element(self.operation(operation)?, &values)?;

        let (form, soap) = (&self.spec.signature, self.spec.soap.namespace());
        let id = escape(values.get(value::REQUEST_ID).map_or("body", String::as_str));
        let body = |signature: &str| {
            format!(
                r#"<soap:Body xmlns:soap="{soap}" xmlns:wsu="{WSS}wssecurity-utility-1.0.xsd" wsu:Id="id-{id}">{element}{signature}</soap:Body>"#
            )
        };
        let signature = signature(form.hash, &id, &body(""), &key_info(form.key_info, identity), identity)?;

        let token = if form.key_info == KeyInfo::BinaryToken { binary_token(identity) } else { String::new() };
        let (in_header, in_body) = match form.place {
            Place::Header => (token + &signature, ""),
            Place::Body => (token, signature.as_str()),
        };
        let header = match in_header.as_str() {
            "" => String::new(),
            content => format!(
                r#"<soap:Header><wsse:Security xmlns:wsse="{WSS}wssecurity-secext-1.0.xsd">{content}</wsse:Security></soap:Header>"#
            ),
        };
        let body = body(in_body);
        let envelope = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><soap:Envelope xmlns:soap="{soap}">{header}{body}</soap:Envelope>"#
        );
        Ok(envelope.into_bytes())
    }
}

/// The `Signature` element over `body`, whose id ends in `id`.
fn signature(algorithm: Hash, id: &str, body: &str, key_info: &str, identity: &Identity) -> Result<String> {
    let (scheme, digest, signature_method, digest_method) = match algorithm {
        Hash::Sha1 => (
            Scheme::Pkcs1Sha1,
            MessageDigest::sha1(),
            "http://www.w3.org/2000/09/xmldsig#rsa-sha1",
            "http://www.w3.org/2000/09/xmldsig#sha1",
        ),
        Hash::Sha256 => (
            Scheme::Pkcs1Sha256,
            MessageDigest::sha256(),
            "http://www.w3.org/2001/04/xmldsig-more#rsa-sha256",
            "http://www.w3.org/2001/04/xmlenc#sha256",
        ),
    };
    let body_digest = BASE64_STANDARD.encode(hash(digest, &canonical(body)?).context(Code::CryptoFailed)?);
    // Written in canonical form, so these bytes are the ones to sign.
    let signed_info = format!(
        "<ds:SignedInfo xmlns:ds=\"{DS}\">\
           <ds:CanonicalizationMethod Algorithm=\"{EXCLUSIVE_C14N}\"></ds:CanonicalizationMethod>\
           <ds:SignatureMethod Algorithm=\"{signature_method}\"></ds:SignatureMethod>\
           <ds:Reference URI=\"#id-{id}\">\
             <ds:Transforms>\
               <ds:Transform Algorithm=\"{DS}enveloped-signature\"></ds:Transform>\
               <ds:Transform Algorithm=\"{EXCLUSIVE_C14N}\"></ds:Transform>\
             </ds:Transforms>\
             <ds:DigestMethod Algorithm=\"{digest_method}\"></ds:DigestMethod>\
             <ds:DigestValue>{body_digest}</ds:DigestValue>\
           </ds:Reference>\
         </ds:SignedInfo>"
    );
    let value = BASE64_STANDARD.encode(identity.sign(scheme, digest, signed_info.as_bytes())?);
    Ok(format!(
        r#"<ds:Signature xmlns:ds="{DS}">{signed_info}<ds:SignatureValue>{value}</ds:SignatureValue>{key_info}</ds:Signature>"#
    ))
}

fn key_info(form: KeyInfo, identity: &Identity) -> String {
    let Identity { certificate_base64, issuer, serial, .. } = identity;
    let token_reference = |content: String| {
        format!(
            r#"<wsse:SecurityTokenReference xmlns:wsse="{WSS}wssecurity-secext-1.0.xsd">{content}</wsse:SecurityTokenReference>"#
        )
    };
    let content = match form {
        KeyInfo::None => return String::new(),
        KeyInfo::X509Data => {
            format!("<ds:X509Data><ds:X509Certificate>{certificate_base64}</ds:X509Certificate></ds:X509Data>")
        }
        KeyInfo::IssuerSerial => token_reference(format!(
            "<ds:X509Data><ds:X509IssuerSerial>\
               <ds:X509IssuerName>{}</ds:X509IssuerName><ds:X509SerialNumber>{serial}</ds:X509SerialNumber>\
             </ds:X509IssuerSerial></ds:X509Data>",
            escape(issuer)
        )),
        KeyInfo::BinaryToken => token_reference(format!(
            r##"<wsse:Reference URI="#certificate" ValueType="{WSS}x509-token-profile-1.0#X509v3"/>"##
        )),
    };
    format!("<ds:KeyInfo>{content}</ds:KeyInfo>")
}

fn binary_token(identity: &Identity) -> String {
    format!(
        "<wsse:BinarySecurityToken xmlns:wsu=\"{WSS}wssecurity-utility-1.0.xsd\" wsu:Id=\"certificate\" \
           EncodingType=\"{WSS}soap-message-security-1.0#Base64Binary\" \
           ValueType=\"{WSS}x509-token-profile-1.0#X509v3\">{}</wsse:BinarySecurityToken>",
        identity.certificate_base64
    )
}
