//! What an ICP-Brasil certificate says about its holder, in the old form and in that of Resolução 211.

use domain::{CERTIFICATE_NOTICE_DAYS, Code, Context, Documento, Problem, Result};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;
use x509_parser::{
    asn1_rs::{Any, FromDer},
    prelude::{GeneralName, ParsedExtension, X509Certificate, X509Name},
    public_key::PublicKey,
};

const MIN_RSA_BITS: usize = 2048;
const PERSON_DATA: &str = "2.16.76.1.3.1";
const COMPANY_CNPJ: &str = "2.16.76.1.3.3";
const SERIAL_NUMBER: &str = "2.5.4.5";
/// Each with its final dot, since arc 1 is a text prefix of arc 101.
const POLICIES: [(&str, &str); 8] = [
    ("2.16.76.1.2.1.", "A1"),
    ("2.16.76.1.2.2.", "A2"),
    ("2.16.76.1.2.3.", "A3"),
    ("2.16.76.1.2.4.", "A4"),
    ("2.16.76.1.2.201.", "SE-S"),
    ("2.16.76.1.2.202.", "SE-H"),
    ("2.16.76.1.2.401.", "AE-S"),
    ("2.16.76.1.2.402.", "AE-H"),
];

/// The holder that a certificate is given when it is made up for a bare key.
pub(crate) const BARE_KEY: &str = "Chave RSA sem certificado";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Certificate {
    pub holder: String,
    /// The holder's CPF or CNPJ.
    pub document: Option<Documento>,
    /// ICP-Brasil's name for its type, such as A3.
    pub kind: Option<String>,
    pub issuer: String,
    #[ts(type = "string")]
    pub not_before: Timestamp,
    #[ts(type = "string")]
    pub not_after: Timestamp,
    /// It was made up for a key that came with none, so its dates mean nothing.
    pub is_bare_key: bool,
    /// SHA-256, in hex.
    pub fingerprint: String,
    #[serde(skip)]
    rsa_bits: usize,
    #[serde(skip)]
    authenticates_clients: bool,
    #[serde(skip)]
    der: Vec<u8>,
}

impl Certificate {
    pub fn parse(der: &[u8]) -> Result<Self> {
        let (_, x509) = X509Certificate::from_der(der).context(Code::CertificateUnreadable)?;
        let time =
            |time: x509_parser::time::ASN1Time| Timestamp::from_second(time.timestamp()).unwrap_or(Timestamp::MAX);
        let name = common_name(x509.subject());
        let rsa_bits = match x509.public_key().parsed() {
            Ok(key @ PublicKey::RSA(_)) => key.key_size(),
            _ => 0,
        };
        let usage = x509.extended_key_usage().ok().flatten();
        Ok(Self {
            // The old profile ends the name with `:number`.
            holder: name
                .rsplit_once(':')
                .filter(|(_, n)| n.parse::<Documento>().is_ok())
                .map_or(&*name, |(n, _)| n)
                .to_owned(),
            document: document(&x509),
            kind: kind(&x509).map(str::to_owned),
            issuer: common_name(x509.issuer()),
            not_before: time(x509.validity().not_before),
            not_after: time(x509.validity().not_after),
            is_bare_key: name == BARE_KEY,
            fingerprint: hex::encode(openssl::sha::sha256(der)),
            rsa_bits,
            authenticates_clients: usage.is_some_and(|usage| usage.value.client_auth || usage.value.any),
            der: der.to_vec(),
        })
    }

    pub fn der(&self) -> &[u8] {
        &self.der
    }

    pub fn days_left(&self, now: Timestamp) -> i64 {
        self.not_after.duration_since(now).as_hours().div_euclid(24)
    }

    /// Whether it may sign requests now, by the manual's rules.
    pub fn check(&self, now: Timestamp) -> Result<()> {
        let date = |time: Timestamp| time.strftime("%d/%m/%Y");
        if now > self.not_after {
            Err(Code::CertificateExpired.with("date", date(self.not_after)))
        } else if now < self.not_before {
            Err(Code::CertificateNotYetValid.with("date", date(self.not_before)))
        } else if self.rsa_bits < MIN_RSA_BITS {
            Err(Code::KeyTooWeak.with("bits", MIN_RSA_BITS))
        } else if !self.authenticates_clients {
            Err(Code::CertificateUsage.into())
        } else {
            Ok(())
        }
    }

    pub fn expiry_warning(&self, now: Timestamp) -> Option<Problem> {
        let days = self.days_left(now);
        (0..=CERTIFICATE_NOTICE_DAYS).contains(&days).then(|| Code::CertificateExpiring.with("days", days))
    }

    /// The public key, which the back office must register, and then the certificate.
    pub fn to_pem(&self) -> Result<(String, String)> {
        let pem = || {
            let x509 = openssl::x509::X509::from_der(&self.der)?;
            Ok::<_, openssl::error::ErrorStack>([x509.public_key()?.public_key_to_pem()?, x509.to_pem()?])
        };
        Ok(pem().context(Code::CertificateUnreadable)?.map(|pem| String::from_utf8_lossy(&pem).into_owned()).into())
    }
}

fn common_name(name: &X509Name) -> String {
    // OpenSSL knows every string type that old authorities used for accents.
    let name = openssl::x509::X509Name::from_der(name.as_raw()).ok();
    let entry = name.as_ref().and_then(|name| name.entries_by_nid(openssl::nid::Nid::COMMONNAME).last());
    entry.and_then(|entry| entry.data().to_string().ok()).unwrap_or_default()
}

/// Looks only where the rules put the holder's number: other parts of the subject hold the registrar's.
fn document(x509: &X509Certificate) -> Option<Documento> {
    let serial = x509.subject().iter_attributes().find(|part| part.attr_type().to_id_string() == SERIAL_NUMBER);
    let from_subject = serial.and_then(|part| part.as_str().ok()?.parse().ok());
    let company = || other_name(x509, COMPANY_CNPJ)?.parse().ok();
    // The birth date comes first.
    let person = || other_name(x509, PERSON_DATA)?.get(8..19)?.parse().ok();
    from_subject.or_else(company).or_else(person)
}

fn other_name(x509: &X509Certificate, oid: &str) -> Option<String> {
    x509.subject_alternative_name().ok()??.value.general_names.iter().find_map(|name| match name {
        GeneralName::OtherName(id, tagged) if id.to_id_string() == oid => {
            let (_, explicit) = Any::from_der(tagged).ok()?;
            let (_, text) = Any::from_der(explicit.data).ok()?;
            Some(String::from_utf8_lossy(text.data).into_owned())
        }
        _ => None,
    })
}

fn kind(x509: &X509Certificate) -> Option<&'static str> {
    let policies = x509.extensions().iter().find_map(|extension| match extension.parsed_extension() {
        ParsedExtension::CertificatePolicies(policies) => Some(policies),
        _ => None,
    })?;
    let mut ids = policies.iter().map(|policy| policy.policy_id.to_id_string() + ".");
    ids.find_map(|id| POLICIES.iter().find(|(arc, _)| id.starts_with(arc))).map(|(_, kind)| *kind)
}
