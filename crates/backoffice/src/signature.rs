//! The SOAP envelope and its XML signature, in each form that the manual can be read to ask for.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_STANDARD};
use bergshamra_c14n::C14nMode;
use bergshamra_xml::NodeSet;
use domain::{Code, Context, Result, Scheme, Values, value};
use openssl::hash::{MessageDigest, hash};
use quick_xml::escape::escape;
use uppsala::{Document, NodeId};

use crate::{
    Contract, Identity,
    contract::{C14n, Covers, Hash, KeyInfo, Place, SignatureForm},
    writer::Message,
    xml,
};

pub(crate) const DS: &str = "http://www.w3.org/2000/09/xmldsig#";
const WSS: &str = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-";

/// Stands for the signature while a message is checked against its schema.
pub(crate) static SHAPE: LazyLock<String> = LazyLock::new(|| {
    let algorithms = Algorithms::of(Hash::Sha1, C14n::Exclusive);
    let signed_info = algorithms.signed_info("", "AAAA");
    format!(r#"<ds:Signature xmlns:ds="{DS}">{signed_info}<ds:SignatureValue>AAAA</ds:SignatureValue></ds:Signature>"#)
});

struct Algorithms {
    scheme: Scheme,
    digest: MessageDigest,
    mode: C14nMode,
    signature_uri: &'static str,
    digest_uri: &'static str,
    c14n_uri: &'static str,
    /// What the signature's names start with, and the declaration of that.
    ds: &'static str,
    xmlns: String,
}

impl Algorithms {
    fn of(hash: Hash, c14n: C14n) -> Self {
        let (scheme, digest, signature_uri, digest_uri) = match hash {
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
        let (mode, c14n_uri) = match c14n {
            C14n::Exclusive => (C14nMode::Exclusive, "http://www.w3.org/2001/10/xml-exc-c14n#"),
            C14n::Inclusive => (C14nMode::Inclusive, "http://www.w3.org/TR/2001/REC-xml-c14n-20010315"),
        };
        let (ds, xmlns) = naming("ds:", DS, c14n);
        Self { scheme, digest, mode, signature_uri, digest_uri, c14n_uri, ds, xmlns }
    }

    /// Written as exclusive C14N would leave it.
    fn signed_info(&self, reference: &str, digest: &str) -> String {
        let Self { signature_uri, digest_uri, c14n_uri, ds, xmlns, .. } = self;
        format!(
            "<{ds}SignedInfo {xmlns}>\
               <{ds}CanonicalizationMethod Algorithm=\"{c14n_uri}\"></{ds}CanonicalizationMethod>\
               <{ds}SignatureMethod Algorithm=\"{signature_uri}\"></{ds}SignatureMethod>\
               <{ds}Reference URI=\"{reference}\">\
                 <{ds}Transforms>\
                   <{ds}Transform Algorithm=\"{DS}enveloped-signature\"></{ds}Transform>\
                   <{ds}Transform Algorithm=\"{c14n_uri}\"></{ds}Transform>\
                 </{ds}Transforms>\
                 <{ds}DigestMethod Algorithm=\"{digest_uri}\"></{ds}DigestMethod>\
                 <{ds}DigestValue>{digest}</{ds}DigestValue>\
               </{ds}Reference>\
             </{ds}SignedInfo>"
        )
    }

    /// The canonical form of a whole document.
    fn canonical(&self, text: &str) -> Result<Vec<u8>> {
        bergshamra_c14n::canonicalize::<&str>(text, self.mode, None, &[]).context(Code::CryptoFailed)
    }

    /// The canonical form of the first element that `is_wanted`, as it stands in its document.
    fn canonical_part(&self, text: &str, is_wanted: impl Fn(&Document, NodeId) -> bool) -> Result<Vec<u8>> {
        let document = xml::parse(text).context(Code::CryptoFailed)?;
        let part = document.descendants(document.root()).into_iter().find(|node| is_wanted(&document, *node));
        let part = NodeSet::tree_without_comments(part.ok_or(Code::CryptoFailed)?, &document);
        bergshamra_c14n::canonicalize_doc::<&str>(&document, self.mode, Some(&part), &[]).context(Code::CryptoFailed)
    }
}

/// What names in a namespace start with, and the attribute that declares it.
fn naming(prefix: &'static str, namespace: &str, c14n: C14n) -> (&'static str, String) {
    match c14n {
        C14n::Exclusive => (prefix, format!(r#"xmlns:{}="{namespace}""#, prefix.trim_end_matches(':'))),
        C14n::Inclusive => ("", format!(r#"xmlns="{namespace}""#)),
    }
}

/// All of a message's text but its signature.
struct Envelope<'c> {
    form: &'c SignatureForm,
    message: Message<'c>,
    soap: &'static str,
    xmlns: String,
    body_id: Option<String>,
    /// The certificate, where it goes in the header.
    token: String,
}

impl Envelope<'_> {
    fn body(&self, signature: &str) -> String {
        let Self { soap, xmlns, .. } = self;
        let id =
            self.body_id.as_ref().map(|id| format!(r#" xmlns:wsu="{WSS}wssecurity-utility-1.0.xsd" wsu:Id="{id}""#));
        let last = if self.form.place == Place::Body { signature } else { "" };
        format!("<{soap}Body {xmlns}{}>{}{last}</{soap}Body>", id.unwrap_or_default(), self.message.element(signature))
    }

    fn whole(&self, signature: &str) -> String {
        let Self { soap, xmlns, token, .. } = self;
        let mut header = self.message.header();
        if self.form.place == Place::Header || !token.is_empty() {
            let signature = if self.form.place == Place::Header { signature } else { "" };
            header += &format!(
                r#"<wsse:Security xmlns:wsse="{WSS}wssecurity-secext-1.0.xsd">{token}{signature}</wsse:Security>"#
            );
        }
        if !header.is_empty() {
            header = format!("<{soap}Header>{header}</{soap}Header>");
        }
        let body = self.body(signature);
        format!(r#"<?xml version="1.0" encoding="UTF-8"?><{soap}Envelope {xmlns}>{header}{body}</{soap}Envelope>"#)
    }

    /// The document that the signature is part of.
    fn around(&self, signature: &str) -> String {
        self.message.signed_payload(signature).unwrap_or_else(|| self.whole(signature))
    }

    /// The URI of what is signed, and its canonical form.
    fn covered(&self, algorithms: &Algorithms) -> Result<(String, Vec<u8>)> {
        let Some(id) = self.message.signed_id.as_ref().or(self.body_id.as_ref()) else {
            return Ok((String::new(), algorithms.canonical(&self.around(""))?));
        };
        let has_id = |document: &Document, node| {
            let mut attributes = document.element(node).into_iter().flat_map(|element| &element.attributes);
            attributes.any(|attribute| attribute.name.local_name.eq_ignore_ascii_case("id") && attribute.value == *id)
        };
        let bytes = match self.form.covers {
            // The envelope declares nothing that the Body does not.
            Covers::Body => algorithms.canonical(&self.body(""))?,
            Covers::Element | Covers::Document => algorithms.canonical_part(&self.around(""), has_id)?,
        };
        Ok((format!("#{}", escape(id)), bytes))
    }
}

impl Contract {
    /// Builds, validates, signs and verifies one message.
    pub fn envelope(&self, operation: &str, mut values: Values, identity: &Identity) -> Result<Vec<u8>> {
        values.insert(value::CLIENT_ID.to_owned(), identity.client_id.clone());
        let (spec, form) = (self.operation(operation)?, &self.spec.signature);
        let (soap, xmlns) = naming("soap:", self.soap(spec).namespace(), form.c14n);
        let request = escape(values.get(value::REQUEST_ID).map_or("body", String::as_str));
        let envelope = Envelope {
            form,
            message: self.message(spec, &values).map_err(|flaw| self.blame(flaw))?,
            soap,
            xmlns,
            body_id: (form.covers == Covers::Body).then(|| format!("id-{request}")),
            token: if form.key_info == KeyInfo::BinaryToken { binary_token(identity) } else { String::new() },
        };
        let own_id = form.id.as_ref().and_then(|name| values.get(name));
        let signature = signature(&envelope, own_id, identity)?;
        Ok(envelope.whole(&signature).into_bytes())
    }
}

fn signature(envelope: &Envelope, own_id: Option<&String>, identity: &Identity) -> Result<String> {
    let form = envelope.form;
    let algorithms = Algorithms::of(form.hash, form.c14n);
    let Algorithms { scheme, digest, ds, xmlns, .. } = &algorithms;
    let (reference, covered) = envelope.covered(&algorithms)?;
    let covered = BASE64_STANDARD.encode(hash(*digest, &covered).context(Code::CryptoFailed)?);
    let signed_info = algorithms.signed_info(&reference, &covered);
    let id = own_id.map(|id| format!(r#" Id="{}""#, escape(id))).unwrap_or_default();
    let signature = |rest: &str| format!("<{ds}Signature {xmlns}{id}>{signed_info}{rest}</{ds}Signature>");
    let value = match form.c14n {
        C14n::Exclusive => identity.sign(*scheme, *digest, signed_info.as_bytes())?,
        // This form takes in the prefixes declared around it.
        C14n::Inclusive => {
            let is_signed_info = |document: &Document, node| xml::name(document, node) == (Some(DS), "SignedInfo");
            identity.sign(
                *scheme,
                *digest,
                &algorithms.canonical_part(&envelope.around(&signature("")), is_signed_info)?,
            )?
        }
    };
    let (value, key_info) = (BASE64_STANDARD.encode(value), key_info(form.key_info, ds, identity));
    Ok(signature(&format!("<{ds}SignatureValue>{value}</{ds}SignatureValue>{key_info}")))
}

fn key_info(form: KeyInfo, ds: &str, identity: &Identity) -> String {
    let Identity { certificate_base64, issuer, serial, .. } = identity;
    let token_reference = |content: String| {
        format!(
            r#"<wsse:SecurityTokenReference xmlns:wsse="{WSS}wssecurity-secext-1.0.xsd">{content}</wsse:SecurityTokenReference>"#
        )
    };
    let content = match form {
        KeyInfo::None => return String::new(),
        KeyInfo::X509Data => {
            format!("<{ds}X509Data><{ds}X509Certificate>{certificate_base64}</{ds}X509Certificate></{ds}X509Data>")
        }
        KeyInfo::IssuerSerial => token_reference(format!(
            "<{ds}X509Data><{ds}X509IssuerSerial>\
               <{ds}X509IssuerName>{}</{ds}X509IssuerName><{ds}X509SerialNumber>{serial}</{ds}X509SerialNumber>\
             </{ds}X509IssuerSerial></{ds}X509Data>",
            escape(issuer)
        )),
        KeyInfo::BinaryToken => token_reference(format!(
            r##"<wsse:Reference URI="#certificate" ValueType="{WSS}x509-token-profile-1.0#X509v3"/>"##
        )),
    };
    format!("<{ds}KeyInfo>{content}</{ds}KeyInfo>")
}

fn binary_token(identity: &Identity) -> String {
    format!(
        "<wsse:BinarySecurityToken xmlns:wsu=\"{WSS}wssecurity-utility-1.0.xsd\" wsu:Id=\"certificate\" \
           EncodingType=\"{WSS}soap-message-security-1.0#Base64Binary\" \
           ValueType=\"{WSS}x509-token-profile-1.0#X509v3\">{}</wsse:BinarySecurityToken>",
        identity.certificate_base64
    )
}
