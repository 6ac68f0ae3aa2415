//! Certificates shaped like ICP-Brasil's, from an authority that nobody trusts.

use anyhow::Result;
use openssl::{
    asn1::{Asn1Object, Asn1OctetString, Asn1Time},
    bn::{BigNum, MsbOption},
    ec::{EcGroup, EcKey},
    hash::MessageDigest,
    nid::Nid,
    pkcs12::Pkcs12,
    pkey::{PKey, Private},
    rsa::Rsa,
    x509::{
        X509, X509Builder, X509Extension, X509Name,
        extension::{BasicConstraints, ExtendedKeyUsage, KeyUsage, SubjectAlternativeName},
    },
};

/// A key and its certificate.
#[derive(Clone)]
pub struct Credential {
    pub key: PKey<Private>,
    pub certificate: X509,
}

/// A certificate policy under 2.16.76.1.2.3, which marks an A3 certificate.
const A3_POLICY: &[u8] = b"\x30\x0A\x30\x08\x06\x06\x60\x4C\x01\x02\x03\x01";

fn rsa_key() -> Result<PKey<Private>> {
    Ok(PKey::from_rsa(Rsa::generate(2048)?)?)
}

impl Credential {
    pub fn authority() -> Result<Self> {
        Self::of_authority("AC de Treinamento", rsa_key()?, None)
    }

    /// Unlike ICP-Brasil's, it has an elliptic key, which takes no time to make.
    pub fn quick_authority() -> Result<Self> {
        let curve = EcGroup::from_curve_name(Nid::X9_62_PRIME256V1)?;
        Self::of_authority("AC de Treinamento", PKey::from_ec_key(EcKey::generate(&curve)?)?, None)
    }

    pub fn intermediate(&self, name: &str) -> Result<Self> {
        Self::of_authority(name, rsa_key()?, Some(self))
    }

    fn of_authority(name: &str, key: PKey<Private>, issuer: Option<&Self>) -> Result<Self> {
        Self::issue(name, key, 3650, issuer, |builder| {
            builder.append_extension(BasicConstraints::new().critical().ca().build()?)?;
            Ok(builder.append_extension(KeyUsage::new().key_cert_sign().build()?)?)
        })
    }

    /// A company's A3 certificate, valid for `days` more.
    pub fn company(&self, name: &str, cnpj: &str, days: i64) -> Result<Self> {
        Self::issue(&format!("{name}:{cnpj}"), rsa_key()?, days, Some(self), |builder| {
            let octets = [&[0x04, cnpj.len() as u8], cnpj.as_bytes()].concat();
            let mut names = SubjectAlternativeName::new();
            names.other_name2(Asn1Object::from_str("2.16.76.1.3.3")?, &octets);
            builder.append_extension(names.build(&builder.x509v3_context(None, None))?)?;
            let (policies, policy) = (Asn1Object::from_str("2.5.29.32")?, Asn1OctetString::new_from_bytes(A3_POLICY)?);
            builder.append_extension(X509Extension::new_from_der(&policies, false, &policy)?)?;
            builder.append_extension(KeyUsage::new().digital_signature().non_repudiation().build()?)?;
            Ok(builder.append_extension(ExtendedKeyUsage::new().client_auth().email_protection().build()?)?)
        })
    }

    /// A TLS server's certificate for this machine.
    pub fn localhost(&self) -> Result<Self> {
        Self::issue("localhost", rsa_key()?, 30, Some(self), |builder| {
            let names = SubjectAlternativeName::new()
                .dns("localhost")
                .ip("127.0.0.1")
                .build(&builder.x509v3_context(None, None))?;
            builder.append_extension(names)?;
            Ok(builder.append_extension(ExtendedKeyUsage::new().server_auth().build()?)?)
        })
    }

    fn issue(
        name: &str,
        key: PKey<Private>,
        days: i64,
        issuer: Option<&Self>,
        extend: impl FnOnce(&mut X509Builder) -> Result<()>,
    ) -> Result<Self> {
        let mut subject = X509Name::builder()?;
        for (field, text) in [("C", "BR"), ("O", "Sem valor legal"), ("CN", name)] {
            subject.append_entry_by_text(field, text)?;
        }
        let subject = subject.build();
        let mut serial = BigNum::new()?;
        serial.rand(63, MsbOption::ONE, false)?;
        let in_days = |days: i64| Asn1Time::from_unix((jiff::Timestamp::now().as_second() + days * 86_400) as _);
        let mut builder = X509::builder()?;
        builder.set_version(2)?;
        builder.set_serial_number(&*serial.to_asn1_integer()?)?;
        builder.set_subject_name(&subject)?;
        builder.set_issuer_name(issuer.map_or(&subject, |issuer| issuer.certificate.subject_name()))?;
        builder.set_not_before(&*in_days(-365)?)?;
        builder.set_not_after(&*in_days(days)?)?;
        builder.set_pubkey(&key)?;
        extend(&mut builder)?;
        builder.sign(issuer.map_or(&key, |issuer| &issuer.key), MessageDigest::sha256())?;
        Ok(Self { key, certificate: builder.build() })
    }

    /// The key, then the certificate.
    pub fn to_pem(&self) -> Result<Vec<u8>> {
        Ok([self.key.private_key_to_pem_pkcs8()?, self.certificate.to_pem()?].concat())
    }

    pub fn to_pfx(&self, password: &str) -> Result<Vec<u8>> {
        Ok(Pkcs12::builder().name("a3").pkey(&self.key).cert(&self.certificate).build2(password)?.to_der()?)
    }
}
